"""Time functions and commands in new processes, and print tables."""

import resource
import shutil
import subprocess
import sys
import time
from collections.abc import Callable, Iterable, Sequence
from concurrent.futures import ProcessPoolExecutor
from multiprocessing import get_context
from pathlib import Path
from typing import Any, NamedTuple, TypeVar

Result = TypeVar("Result")

# Gets a tool's lazy loading done, without showing it the text to be timed.
WARM_UP = (
    "The ferry leaves the north pier at dawn, and it returns before the evening tide turns. "
    "Its crew checks the engine, the ropes and the lamps on every crossing.\n\n"
) * 40


class Usage(NamedTuple):
    cpu: float
    wall: float
    megabytes: float


def timed(function: Callable[..., Result], *arguments: Any) -> tuple[float, Result]:
    """Return the CPU seconds of a call, and its result."""
    start = time.process_time()
    result = function(*arguments)
    return time.process_time() - start, result


def fresh(function: Callable[..., Result], *arguments: Any) -> Result:
    """Call a function in a new process, so that no cache has seen its input."""
    with ProcessPoolExecutor(1, get_context("spawn")) as pool:
        return pool.submit(function, *arguments).result()


def run(program: str | Path, *arguments: object, repeats: int = 1) -> Usage:
    """Run a command, and return the usage of its fastest run."""
    executable = shutil.which(program, path=Path(sys.executable).parent) or str(program)
    command = [executable, *map(str, arguments)]
    # A child's peak memory starts from its parent's, so a small process stands between.
    usages = (
        subprocess.check_output([sys.executable, "-I", __file__, *command]) for _ in range(repeats)
    )
    return min(Usage(*map(float, usage.split())) for usage in usages)


def table(header: Sequence[str], rows: Iterable[Sequence[str]], *, labels: int = 1) -> str:
    """Return a Markdown table. Columns after the first `labels` hold figures."""
    rule = ["---"] * labels + ["--:"] * (len(header) - labels)
    return "\n".join(f"| {' | '.join(row)} |" for row in (header, rule, *rows))


def _report_usage(command: list[str]) -> None:
    start = time.perf_counter()
    subprocess.run(command, stdout=subprocess.DEVNULL, check=True)
    used = resource.getrusage(resource.RUSAGE_CHILDREN)
    unit = 1e6 if sys.platform == "darwin" else 1e3
    print(used.ru_utime + used.ru_stime, time.perf_counter() - start, used.ru_maxrss / unit)


if __name__ == "__main__":
    _report_usage(sys.argv[1:])
