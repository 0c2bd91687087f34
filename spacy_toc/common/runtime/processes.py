"""Map a job over a stream of records on several cores, in order and in bounded memory."""

import multiprocessing
import os
import signal
import threading
import time
from collections import deque
from collections.abc import Callable, Iterable, Iterator
from concurrent.futures import BrokenExecutor, Future, ProcessPoolExecutor
from itertools import chain, islice
from typing import Any, TypeVar

from .console import ONE_THREAD
from .cores import on_cores
from .errors import InputError

Item = TypeVar("Item")
Result = TypeVar("Result")

_Timed = tuple[list[Any], float]  # Results, and the seconds that they took.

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
    A lone item stays in this process, and its transformer gets all the cores.
    """
    remaining = iter(items)
    opening = list(islice(remaining, 2 * (jobs > 1)))
    remaining = chain(opening, remaining)
    if len(opening) < 2:
        job = make_job()
        for item in remaining:
            with on_cores(jobs):
                result = attempt(job, item)
            yield result
        return
    os.environ.update(ONE_THREAD)
    pool = _Pool(make_job, jobs)
    pending: deque[tuple[list[Any], Future[_Timed]]] = deque()
    size = 1
    try:
        while (chunk := list(islice(remaining, size))) or pending:
            if chunk:
                pending.append((chunk, pool.submit(chunk)))
            while pending and (
                not chunk or pending[0][1].done() or len(pending) > jobs * _CHUNKS_PER_WORKER
            ):
                results, seconds = pool.collect(*pending.popleft())
                fitting = int(_CHUNK_SECONDS * len(results) / max(seconds, 1e-6))
                size = max(1, min(fitting, 2 * size, _LARGEST_CHUNK))
                yield from results
    except BrokenExecutor:
        raise InputError("the workers are killed as they start: try fewer --jobs") from None
    finally:
        pool.close()


def attempt(job: Callable[[Item], Result], item: Item | InputError) -> Result | InputError:
    """Return the item's result, or its error as a value."""
    try:
        return item if isinstance(item, InputError) else job(item)
    except InputError as error:
        return error
    except MemoryError:
        return InputError(f"{_name(item)}: out of memory")


class _Pool:
    """Workers that are started anew when the system kills one."""

    def __init__(self, make_job: Callable[[], Any], jobs: int) -> None:
        self._make_job, self._jobs = make_job, jobs
        self._executor = self._start()

    def submit(self, chunk: list[Any]) -> Future[_Timed]:
        try:
            return self._executor.submit(_run_chunk, self._make_job, chunk)
        except BrokenExecutor:
            self._executor = self._start()
            return self._executor.submit(_run_chunk, self._make_job, chunk)

    def collect(self, chunk: list[Any], future: Future[_Timed]) -> _Timed:
        try:
            return future.result()
        except BrokenExecutor:  # All waiting work is lost: try it singly, to find the cause.
            self.submit([]).result()  # Raises again if no worker can even start.
            return [self._alone(item) for item in chunk], _CHUNK_SECONDS * len(chunk)

    def close(self) -> None:
        self._executor.shutdown(cancel_futures=True)

    def _alone(self, item: Any) -> Any:
        try:
            return self.submit([item]).result()[0][0]
        except BrokenExecutor:
            return InputError(f"{_name(item)}: its worker was killed, perhaps for want of memory")

    def _start(self) -> ProcessPoolExecutor:
        return ProcessPoolExecutor(self._jobs, multiprocessing.get_context("spawn"), _start_worker)


def _name(item: Any) -> str:
    return str(getattr(item, "where", "a record"))


def _start_worker() -> None:
    signal.signal(signal.SIGINT, signal.SIG_DFL)
    threading.Thread(target=_end_with_parent, daemon=True).start()


def _end_with_parent() -> None:
    if parent := multiprocessing.parent_process():
        parent.join()
        os._exit(1)


def _run_chunk(make_job: Callable[[], Any], chunk: list[Any]) -> _Timed:
    global _job
    if _job is None:
        _job = make_job()
    started = time.perf_counter()
    results = [attempt(_job, item) for item in chunk]
    return results, time.perf_counter() - started
