"""The cores that a command was given for one piece of work, which it may share out."""

from collections.abc import Iterator
from contextlib import contextmanager
from contextvars import ContextVar

CORES = ContextVar("cores", default=1)


@contextmanager
def on_cores(count: int) -> Iterator[None]:
    """A transformer that is first run in here takes so many threads at least."""
    token = CORES.set(count)
    try:
        yield
    finally:
        CORES.reset(token)
