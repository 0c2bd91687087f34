"""Compile hot loops with Numba, once per installation where a cache can be written."""

from collections.abc import Callable
from typing import Any, TypeVar, cast

import numba

Function = TypeVar("Function", bound=Callable[..., Any])


def kernel(function: Function) -> Function:
    """Compile `function` at its first call."""
    try:
        return cast(Function, numba.njit(cache=True)(function))
    except RuntimeError:  # Neither the package's folder nor the user's cache is writable.
        return cast(Function, numba.njit(function))
