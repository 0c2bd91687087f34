"""Compile hot loops with Numba, once per installation where a cache can be written."""

from collections.abc import Callable
from contextlib import suppress
from typing import Any, TypeVar, cast

import numba
from numba.core.caching import FunctionCache

from .console import announce_compiling

announce_compiling()
Function = TypeVar("Function", bound=Callable[..., Any])


class _ForgivingCache(FunctionCache):
    """A cache that is damaged or cannot be written only means compiling again."""

    def load_overload(self, signature: Any, context: Any) -> Any:
        try:
            return super().load_overload(signature, context)
        except Exception:  # Unpickling raises many kinds.
            with suppress(OSError):
                self.flush()
            return None

    def save_overload(self, signature: Any, compiled: Any) -> None:
        with suppress(Exception):
            super().save_overload(signature, compiled)


def kernel(function: Function) -> Function:
    """Compile `function` at its first call."""
    compiled: Any = numba.njit(function)
    with suppress(RuntimeError):  # Neither the package's folder nor the user's cache is writable.
        compiled._cache = _ForgivingCache(function)
    return cast(Function, compiled)
