"""Operations on rows of numbers."""

from functools import cache
from threading import Lock

import numpy as np
from threadpoolctl import ThreadpoolController

_ONE_THREAD = 1 << 18  # Multiplications. OpenBLAS shares out no smaller product.
_limiting = Lock()  # The limit is the process's: two at once would restore the wrong one.


def by_highest(values: np.ndarray) -> np.ndarray:
    """Divide each row by its highest value."""
    return values / np.maximum(values.max(axis=-1, keepdims=True, initial=0), 1e-9)


def unit_length(vectors: np.ndarray) -> np.ndarray:
    """Scale each row to length one. Zeros stay zeros."""
    return vectors / np.sqrt(np.einsum("...i,...i", vectors, vectors) + 1e-12)[..., None]


def multiply(x: np.ndarray, y: np.ndarray, out: np.ndarray | None = None) -> np.ndarray:
    """Return `x @ y`, on one core: at our sizes, BLAS's threads cost more than they save."""
    if len(x) * y.size > _ONE_THREAD and any(b.num_threads > 1 for b in _blas().lib_controllers):
        with _limiting, _blas().limit(limits=1):
            return np.matmul(x, y, out=out)
    return np.matmul(x, y, out=out)


@cache
def _blas() -> ThreadpoolController:
    return ThreadpoolController().select(user_api="blas")


def project(vectors: np.ndarray, direction: np.ndarray) -> np.ndarray:
    """Multiply rows by a vector, in their own precision."""
    return multiply(vectors, direction.astype(vectors.dtype))


def sigmoid(logits: np.ndarray) -> np.ndarray:
    """The logistic function, safe from overflow."""
    return 0.5 + 0.5 * np.tanh(0.5 * logits)


def softmax(logits: np.ndarray) -> np.ndarray:
    """Return chances that sum to one."""
    chances = np.exp(logits - logits.max())
    return chances / chances.sum()
