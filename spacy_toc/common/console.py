"""What both commands print: results on standard output, all else on standard error."""

from __future__ import annotations

import functools
import io
import json
import os
import re
import sys
from collections.abc import Callable, Iterable, Iterator
from typing import TYPE_CHECKING, Any, TypeVar, cast

from .errors import InputError

if TYPE_CHECKING:
    from typer import Typer

Item = TypeVar("Item")
Command = TypeVar("Command", bound=Callable[..., None])

ONE_THREAD = dict.fromkeys(("OMP_NUM_THREADS", "OPENBLAS_NUM_THREADS", "MKL_NUM_THREADS"), "1")
# Terminal controls, overrides of the writing direction, and halves of surrogate pairs.
_CONTROLS = re.compile("[\x00-\x08\x0b-\x1f\x7f-\x9f\u2028-\u202e\u2066-\u2069\ud800-\udfff]")
_reported: set[str] = set()


def harmless(text: str) -> str:
    """Replace the characters that would steer a terminal."""
    return _CONTROLS.sub(lambda match: " " if match[0].isspace() else "\ufffd", text)


def json_line(value: Any) -> str:
    """Return one line of JSON that keeps every character, with the controls escaped."""
    line = json.dumps(value, ensure_ascii=False)
    return _CONTROLS.sub(lambda match: f"\\u{ord(match[0]):04x}", line)


def write(text: str) -> None:
    """Print a result, unless it is empty."""
    if text:
        print(harmless(text.rstrip("\n")), flush=True)


def note(message: str) -> None:
    """Print one line on standard error."""
    print(harmless(" ".join(message.splitlines())), file=sys.stderr, flush=True)


def report(error: InputError) -> None:
    """Print an error and go on. The command will end with status 2."""
    _reported.add("error")
    note(f"error: {error}")


def skip_errors(results: Iterable[Item | InputError]) -> Iterator[Item]:
    """Report the errors among `results` and yield the rest."""
    for result in results:
        if isinstance(result, InputError):
            report(result)
        else:
            yield result


def progress(items: Iterable[Item], description: str, total: int | None = None) -> Iterator[Item]:
    """Yield `items`, under a progress bar if standard error is a terminal."""
    if not sys.stderr.isatty():
        yield from items
        return
    from rich import progress as bars
    from rich.console import Console

    columns = bars.TextColumn(description, markup=False), bars.BarColumn()
    with bars.Progress(
        *columns,
        bars.MofNCompleteColumn(),
        bars.TimeElapsedColumn(),
        console=Console(stderr=True),
        transient=True,
        redirect_stdout=False,
        redirect_stderr=False,
    ) as bar:
        task = bar.add_task(description, total=total)
        for item in items:
            bar.stop()  # The caller may print, and its lines must not mix with the bar.
            yield item
            bar.advance(task)
            bar.start()


def announce_compiling() -> None:
    """On a terminal, say why the first run is slow as soon as Numba starts to compile."""
    if not sys.stderr.isatty():
        return
    from numba.core import event

    class Announcer(event.Listener):
        def on_start(self, _: event.Event) -> None:
            if "compiling" not in _reported:
                _reported.add("compiling")
                note("Compiling for this machine; later runs start faster.")

        def on_end(self, _: event.Event) -> None:
            pass

    event.register("numba:compile", Announcer())


def command(function: Command) -> Command:
    """Wrap a command: UTF-8 output, and one line and status 2 for bad input."""

    @functools.wraps(function)
    def guarded(*args: Any, **kwargs: Any) -> None:
        _reported.discard("error")
        for stream in (sys.stdout, sys.stderr):
            if isinstance(stream, io.TextIOWrapper):
                stream.reconfigure(encoding="utf-8", errors="replace")
        try:
            function(*args, **kwargs)
        except InputError as error:
            report(error)
        except BrokenPipeError:  # As under `| head`. Python flushes once more when it exits.
            os.dup2(os.open(os.devnull, os.O_WRONLY), sys.stdout.fileno())
        except OSError as error:
            report(InputError(f"{error.filename or 'output'}: {error.strerror or error}"))
        if "error" in _reported:
            raise SystemExit(2)

    return cast(Command, guarded)


def make_app(name: str, summary: str, commands: Iterable[Callable[..., None]]) -> Typer:
    """Group the commands, and offer them under `python -m spacy NAME` when spaCy is running."""
    from typer import Typer

    app = Typer(help=summary, add_completion=False, pretty_exceptions_enable=False)
    for function in commands:
        app.command()(command(function))
    if "spacy.cli._util" in sys.modules:
        sys.modules["spacy.cli._util"].app.add_typer(app, name=name)
    return app


def run(app: Typer) -> None:
    """Run a command line. A mistake in its options is one line too."""
    for variable, threads in ONE_THREAD.items():  # Our matrices are too small to share out.
        os.environ.setdefault(variable, threads)
    try:
        sys.exit(app(sys.argv[1:] or ["--help"], standalone_mode=False))
    except Exception as error:
        if not hasattr(error, "format_message"):  # Typer's error classes move between releases.
            raise
        note(f"error: {error.format_message()}")
        sys.exit(2)
