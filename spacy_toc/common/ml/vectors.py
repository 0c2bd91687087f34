"""Operations on rows of numbers."""

import numpy as np


def by_highest(values: np.ndarray) -> np.ndarray:
    """Divide each row by its highest value."""
    return values / np.maximum(values.max(axis=-1, keepdims=True, initial=0), 1e-9)


def unit_length(vectors: np.ndarray) -> np.ndarray:
    """Scale each row to length one. Zeros stay zeros."""
    return vectors / np.sqrt(np.einsum("...i,...i", vectors, vectors) + 1e-12)[..., None]


def project(vectors: np.ndarray, direction: np.ndarray) -> np.ndarray:
    """Multiply rows by a vector. `@` would wake BLAS's threads, which cost more than they save."""
    return np.einsum("ij,j->i", vectors, direction.astype(vectors.dtype))


def sigmoid(logits: np.ndarray) -> np.ndarray:
    """The logistic function, safe from overflow."""
    return 0.5 + 0.5 * np.tanh(0.5 * logits)


def softmax(logits: np.ndarray) -> np.ndarray:
    """Return chances that sum to one."""
    chances = np.exp(logits - logits.max())
    return chances / chances.sum()
