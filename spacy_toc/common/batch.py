"""Map a job over a stream of records on several cores, in order and in bounded memory."""

import multiprocessing
import os
import signal
import time
from collections import deque
from collections.abc import Callable, Iterable, Iterator
from concurrent.futures import BrokenExecutor, Future, ProcessPoolExecutor
from itertools import islice
from typing import Any, TypeVar

from .console import ONE_THREAD
from .errors import InputError

Item = TypeVar("Item")
Result = TypeVar("Result")

_CHUNK_SECONDS = 0.05  # Long enough to hide the cost of sending a chunk to a worker.
_LARGEST_CHUNK = 64
_CHUNKS_PER_WORKER = 8  # Waiting, so that one long record does not leave the others idle.
_job: Callable[[Any], Any] | None = None


def ordered_map(
    make_job: Callable[[], Callable[[Item], Result]],
    items: Iterable[Item | InputError],
    jobs: int = 1,
) -> Iterator[Result | InputError]:
    """Yield each item's result, or its `InputError`.

    Each process calls `make_job` once, to load its pipeline, so `make_job` must pickle.
    """
    if jobs == 1:
        job = make_job()
        yield from (attempt(job, item) for item in items)
        return
    os.environ.update(ONE_THREAD)
    pool = ProcessPoolExecutor(
        jobs, multiprocessing.get_context("spawn"), signal.signal, (signal.SIGINT, signal.SIG_DFL)
    )
    pending: deque[Future[tuple[list[Any], float]]] = deque()
    remaining, size = iter(items), 1
    try:
        while (chunk := list(islice(remaining, size))) or pending:
            if chunk:
                pending.append(pool.submit(_run_chunk, make_job, chunk))
            while pending and (
                not chunk or pending[0].done() or len(pending) > jobs * _CHUNKS_PER_WORKER
            ):
                results, seconds = pending.popleft().result()
                fitting = int(_CHUNK_SECONDS * len(results) / max(seconds, 1e-6))
                size = max(1, min(fitting, 2 * size, _LARGEST_CHUNK))
                yield from results
    except BrokenExecutor:
        raise InputError("a worker was killed, perhaps for memory: try fewer --jobs") from None
    finally:
        pool.shutdown(cancel_futures=True)


def attempt(job: Callable[[Item], Result], item: Item | InputError) -> Result | InputError:
    """Return the item's result, or its error as a value."""
    try:
        return item if isinstance(item, InputError) else job(item)
    except InputError as error:
        return error


def _run_chunk(make_job: Callable[[], Any], chunk: list[Any]) -> tuple[list[Any], float]:
    global _job
    if _job is None:
        _job = make_job()
    started = time.perf_counter()
    results = [attempt(_job, item) for item in chunk]
    return results, time.perf_counter() - started
