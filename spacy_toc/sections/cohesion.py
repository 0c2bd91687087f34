"""How each unit's vocabulary ties it to the text before and after, at many scales."""

import numpy as np
from thinc.api import NumpyOps

_gemm = NumpyOps().gemm  # On one thread, unlike NumPy's.

_UNIT_WINDOWS = np.array([1, 2, 3, 5, 8])
_WORD_WINDOWS = np.array([120, 300, 700, 1500, 3500])
_NEIGHBOURS = np.array([-4, -3, -2, -1, 1, 2, 3, 4])
_CHAIN_GAPS = np.array([1, 200, 1000])  # Words to a stem's next use; then further, then never.
_CHAIN_KINDS = len(_CHAIN_GAPS) + 2
_TINY = 1e-6

SIMILARITIES = 2 * len(_NEIGHBOURS) + 1 + 6 * (len(_UNIT_WINDOWS) + len(_WORD_WINDOWS))
CHAINS = 2 * _CHAIN_KINDS**2


def windows(positions: np.ndarray) -> tuple[np.ndarray, np.ndarray]:
    """Return, for each scale and each gap before a unit, where its windows start and end."""
    size = len(positions) - 1
    gaps = np.arange(size)
    lefts = np.searchsorted(positions, positions[:-1] - _WORD_WINDOWS[:, None], side="right") - 1
    rights = np.searchsorted(positions, positions[:-1] + _WORD_WINDOWS[:, None])
    return (
        np.maximum(np.vstack([gaps - _UNIT_WINDOWS[:, None], lefts]), 0),
        np.minimum(np.vstack([gaps + _UNIT_WINDOWS[:, None], rights]), size),
    )


def similarities(
    units: np.ndarray,
    openings: np.ndarray,
    squares: np.ndarray,
    lefts: np.ndarray,
    rights: np.ndarray,
) -> np.ndarray:
    """Return cosines, a row for each feature, from vectors of units and their first sentences.

    `squares` has the two kinds' squared lengths, since the vectors may leave out what is unshared.
    """
    size = len(units)
    here = np.arange(size)
    products = np.zeros((2, size, size), np.float32)
    if units.size:
        _gemm(np.vstack([units, openings]), units, trans2=True, out=products.reshape(-1, size))
    products[0, here, here] = squares[0]
    lengths = np.sqrt(squares + _TINY)

    others = here + _NEIGHBOURS[:, None]
    exists = (others >= 0) & (others < size)
    others *= exists
    near = products[:, here, others] * exists / (lengths[:, None] * lengths[0, others])
    rest = np.sqrt(np.maximum(squares.sum(0) - 2 * products[1, here, here], 0) + _TINY)
    within = np.clip((products[1, here, here] - squares[1]) / (lengths[1] * rest + 0.1), -1, 1)

    # With running sums, the product of any two windows takes four look-ups.
    along = np.zeros((2, size, size + 1))
    np.cumsum(products, axis=2, out=along[:, :, 1:])
    sums = np.zeros((size + 1, size + 1))
    np.cumsum(along[0], axis=0, out=sums[1:])
    corners = sums.diagonal()

    def length(start: np.ndarray, end: np.ndarray) -> np.ndarray:
        return np.sqrt(np.maximum(corners[start] + corners[end] - 2 * sums[start, end], 0) + 0.01)

    beyond = np.minimum(rights + 1, size)
    left = length(lefts, here)
    across = sums[here, rights] - corners[here] - sums[lefts, rights] + sums[lefts, here]
    across /= left * length(here, rights)
    back = (along[:, here, here][:, None] - along[:, here, lefts]) / left
    ahead = (along[:, here, beyond] - along[:, here, here + 1][:, None]) / length(here + 1, beyond)
    deviations = across - across[:, 1:].sum(1, keepdims=True) / max(size - 1, 1)
    deviations[:, 0] = 0
    deviations /= 4 * np.sqrt((deviations**2).mean(1, keepdims=True) + 1e-4)
    sides = np.concatenate([back, ahead], axis=1) / lengths[:, None]
    return np.vstack([*near, within, across, deviations, *sides])


def chains(
    stems: np.ndarray, owners: np.ndarray, weights: np.ndarray, positions: np.ndarray
) -> np.ndarray:
    """Return the shares of each unit's stems by how far off their last and next uses are.

    The uses are sorted by stem and then by unit. `weights` has a row for whole units and one for
    first sentences.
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
