"""What both commands print: results on standard output, all else on standard error."""

from __future__ import annotations

import functools
import io
import json
import os
import re
import sys
from collections.abc import Callable, Iterable, Iterator
from typing import TYPE_CHECKING, Any, Literal, TextIO, TypeVar, cast

from .errors import InputError

if TYPE_CHECKING:
    from rich.progress import Progress
    from typer import Typer

Item = TypeVar("Item")
Command = TypeVar("Command", bound=Callable[..., None])

ONE_THREAD = dict.fromkeys(("OMP_NUM_THREADS", "OPENBLAS_NUM_THREADS", "MKL_NUM_THREADS"), "1")
# Terminal controls, overrides of the writing direction, and halves of surrogate pairs.
_CONTROLS = re.compile("[\x00-\x08\x0b-\x1f\x7f-\x9f\u2028-\u202e\u2066-\u2069\ud800-\udfff]")
_state: set[Literal["command", "bars", "compiling", "error"]] = set()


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
        _print(text.rstrip("\n"), sys.stdout)


def note(message: str) -> None:
    """Print one line on standard error."""
    _print(" ".join(message.splitlines()), sys.stderr)


def report(error: InputError) -> None:
    """Print an error and go on. The command will end with status 2."""
    _state.add("error")
    note(f"error: {error}")


def skip_errors(results: Iterable[Item | InputError]) -> Iterator[Item]:
    """Report the errors among `results` and yield the rest."""
    for result in results:
        if isinstance(result, InputError):
            report(result)
        else:
            yield result


def progress(items: Iterable[Item], description: str, total: int | None = None) -> Iterator[Item]:
    """Yield `items`, under a progress bar if this is a command and standard error a terminal."""
    if "command" not in _state or not sys.stderr.isatty():
        yield from items
        return
    bars = _bars()
    task = bars.add_task(description, total=total)
    bars.start()
    try:
        for item in items:
            yield item
            bars.advance(task)
    finally:
        bars.remove_task(task)
        if not bars.tasks:
            bars.stop()


@functools.cache
def _bars() -> Progress:
    from rich import progress as bars
    from rich.console import Console

    _state.add("bars")
    return bars.Progress(
        bars.TextColumn("{task.description}", markup=False),
        bars.BarColumn(),
        bars.MofNCompleteColumn(),
        bars.TimeElapsedColumn(),
        console=Console(stderr=True),
        transient=True,
        redirect_stdout=False,
        redirect_stderr=False,
    )


def _print(line: str, stream: TextIO) -> None:
    under_bars = "bars" in _state and _bars().live.is_started and stream.isatty()
    if under_bars:
        _bars().stop()
    print(harmless(line), file=stream, flush=True)
    if under_bars:
        _bars().start()


def announce_compiling() -> None:
    """On a terminal, say why the first run is slow as soon as Numba starts to compile."""
    if "command" not in _state or not sys.stderr.isatty():
        return
    from numba.core import event

    class Announcer(event.Listener):
        def on_start(self, _: event.Event) -> None:
            if "compiling" not in _state:
                _state.add("compiling")
                note("Compiling for this machine; later runs start faster.")

        def on_end(self, _: event.Event) -> None:
            pass

    event.register("numba:compile", Announcer())


def command(function: Command) -> Command:
    """Wrap a command: UTF-8 output, and one line and status 2 for bad input."""

    @functools.wraps(function)
    def guarded(*args: Any, **kwargs: Any) -> None:
        _state.discard("error")
        _state.add("command")
        for stream in (sys.stdout, sys.stderr):
            if isinstance(stream, io.TextIOWrapper):
                stream.reconfigure(encoding="utf-8", errors="replace")
        try:
            function(*args, **kwargs)
        except InputError as error:
            report(error)
        except MemoryError:
            report(InputError("out of memory"))
        except BrokenPipeError:  # As under `| head`. Python flushes once more when it exits.
            os.dup2(os.open(os.devnull, os.O_WRONLY), sys.stdout.fileno())
        except OSError as error:
            report(InputError(f"{error.filename or 'output'}: {error.strerror or error}"))
        finally:
            _state.discard("command")
            if "bars" in _state:
                _bars().stop()
        if "error" in _state:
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
