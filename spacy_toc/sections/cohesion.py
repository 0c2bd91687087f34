"""How each unit's vocabulary ties it to the text before and after, at many scales.

Results have a row for each feature and a column for each unit. A first axis of two is for whole
units and for their first sentences.
"""

from typing import NamedTuple

import numpy as np

from ..common.ml.vectors import multiply

_UNIT_WINDOWS = np.array([1, 2, 3, 5, 8])
_WORD_WINDOWS = np.array([120, 300, 700, 1500, 3500])
_NEIGHBOURS = np.array([-4, -3, -2, -1, 1, 2, 3, 4])
_CHAIN_GAPS = np.array([1, 200, 1000])  # Words to a stem's next use; then further, then never.
_CHAIN_KINDS = len(_CHAIN_GAPS) + 2
_TINY = 1e-6


class Windows(NamedTuple):
    """For each scale and each gap before a unit: its left window's start and its right's end."""

    lefts: np.ndarray
    rights: np.ndarray


def windows(positions: np.ndarray) -> Windows:
    """Return windows of a few units, and of some numbers of words."""
    size = len(positions) - 1
    gaps = np.arange(size)
    lefts = np.searchsorted(positions, positions[:-1] - _WORD_WINDOWS[:, None], side="right") - 1
    rights = np.searchsorted(positions, positions[:-1] + _WORD_WINDOWS[:, None])
    return Windows(
        np.maximum(np.vstack([gaps - _UNIT_WINDOWS[:, None], lefts]), 0),
        np.minimum(np.vstack([gaps + _UNIT_WINDOWS[:, None], rights]), size),
    )


def products_of(vectors: np.ndarray) -> np.ndarray:
    """Return the dot products of whole units, and of first sentences, with whole units."""
    _, size, width = vectors.shape
    return multiply(vectors.reshape(2 * size, width), vectors[0].T).reshape(2, size, size)


class Cosines:
    """Cosines among units and windows of units, all from one table of dot products."""

    def __init__(self, products: np.ndarray, squares: np.ndarray) -> None:
        """Take what `products_of` returns, and the squared lengths."""
        self._size = size = products.shape[1]
        self._here = here = np.arange(size)
        self._squares, self._lengths = squares, np.sqrt(squares + _TINY)
        self._products = products
        products[0, here, here] = squares[0]
        # With running sums, the product of any two windows takes four look-ups.
        self._row_sums = np.zeros((2, size, size + 1))
        self._row_sums[:, :, 1:] = products
        self._row_sums.cumsum(axis=2, out=self._row_sums)
        self._sums = np.zeros((size + 1, size + 1))
        for above, own, total in zip(self._sums, self._row_sums[0], self._sums[1:]):
            np.add(above, own, out=total)  # Several times quicker than `cumsum` down columns.

    @classmethod
    def of(cls, vectors: np.ndarray) -> "Cosines":
        """Take a vector for each whole unit, and one for its first sentence."""
        return cls(products_of(vectors), np.einsum("kij,kij->ki", vectors, vectors))

    def all(self, spans: Windows) -> np.ndarray:
        """Return every kind of cosine."""
        across = self.across_gaps(spans)
        sides = self.with_windows(spans)
        return np.vstack(
            [*self.with_neighbours(), self.within(), across, _relative(across), *sides]
        )

    def with_neighbours(self) -> np.ndarray:
        """Of each unit with single units near it."""
        others = self._here + _NEIGHBOURS[:, None]
        exists = (others >= 0) & (others < self._size)
        others *= exists
        lengths = self._lengths[:, None] * self._lengths[0, others]
        return self._products[:, self._here, others] * exists / lengths

    def within(self) -> np.ndarray:
        """Of each unit's first sentence with the rest of it."""
        shared = self._products[1, self._here, self._here]
        rest = np.sqrt(np.maximum(self._squares.sum(0) - 2 * shared, 0) + _TINY)
        return np.clip((shared - self._squares[1]) / (self._lengths[1] * rest + 0.1), -1, 1)

    def across_gaps(self, spans: Windows) -> np.ndarray:
        """Of the windows on the two sides of each gap."""
        (lefts, rights), here, sums = spans, self._here, self._sums
        products = sums[here, rights] - sums[here, here] - sums[lefts, rights] + sums[lefts, here]
        return products / (self._length(lefts, here) * self._length(here, rights))

    def with_windows(self, spans: Windows) -> np.ndarray:
        """Of each unit with the windows before it, and with those after it."""
        here, sums = self._here, self._row_sums
        beyond = np.minimum(spans.rights + 1, self._size)
        back = sums[:, here, here][:, None] - sums[:, here, spans.lefts]
        ahead = sums[:, here, beyond] - sums[:, here, here + 1][:, None]
        sides = back / self._length(spans.lefts, here), ahead / self._length(here + 1, beyond)
        return np.concatenate(sides, axis=1) / self._lengths[:, None]

    def _length(self, starts: np.ndarray, ends: np.ndarray) -> np.ndarray:
        corners = self._sums.diagonal()
        squares = corners[starts] + corners[ends] - 2 * self._sums[starts, ends]
        return np.sqrt(np.maximum(squares, 0) + 0.01)


def _relative(across: np.ndarray) -> np.ndarray:
    """How far each gap's cosine is from the passage's usual one."""
    deviations = across - across[:, 1:].sum(1, keepdims=True) / max(across.shape[1] - 1, 1)
    deviations[:, 0] = 0
    return deviations / (4 * np.sqrt((deviations**2).mean(1, keepdims=True) + 1e-4))


def chains(
    stems: np.ndarray, owners: np.ndarray, weights: np.ndarray, positions: np.ndarray
) -> np.ndarray:
    """Return the shares of each unit's stems by how far off their last and next uses are.

    The uses are sorted by stem and then by unit.
    """
    size = len(positions) - 1
    distances = positions[owners[1:]] - positions[owners[:-1] + 1]
    links = np.full(len(stems) + 1, _CHAIN_KINDS - 1)
    linked = stems[1:] == stems[:-1]
    links[1:-1][linked] = np.searchsorted(_CHAIN_GAPS, distances[linked], side="right")
    cells = (links[:-1] * _CHAIN_KINDS + links[1:]) * size + owners
    totals = np.array([np.bincount(cells, row, _CHAIN_KINDS**2 * size) for row in weights])
    totals = totals.reshape(2, -1, size)
    return np.sqrt(totals / (totals.sum(1, keepdims=True) + 1)).reshape(-1, size)
