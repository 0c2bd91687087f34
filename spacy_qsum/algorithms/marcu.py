"""Marcu's alignment: drop a document's sentences while that brings the rest nearer the query."""

import numpy as np

from .arrays import Bags, gather, owners_of, renumber

_TOLERANCE = 1e-9


def align(bags: Bags, documents: np.ndarray, weights: np.ndarray, query: np.ndarray) -> np.ndarray:
    """Return a mask of the sentences kept. `documents` has their bounds; `query`, term counts.

    Each document's term vector, its length and its product with the query are updated as
    sentences go, and every document takes its next step at once.
    """
    kept = np.zeros(len(bags), bool)
    overlaps = bags.row_sums(bags.counts * (weights**2 * query)[bags.terms])
    rows, bounds = gather(documents, (np.add.reduceat(overlaps, documents[:-1]) > 0).nonzero()[0])
    if not len(rows):
        return kept
    bags, overlaps, owners, firsts = bags.take(rows), overlaps[rows], owners_of(bounds), bounds[:-1]
    values = bags.counts * weights[bags.terms]
    cells = renumber(owners[bags.rows] * bags.width + bags.terms)[1]
    totals = np.bincount(cells, values)  # Each document's weight for each of its terms.
    squares = bags.row_sums(values**2)
    products = np.add.reduceat(overlaps, firsts)
    lengths = np.add.reduceat(bags.row_sums(values * totals[cells]), firsts)  # Squared.
    numbers, present = np.arange(len(rows)), np.ones(len(rows), bool)

    while True:
        shortened = lengths[owners] - 2 * bags.row_sums(values * totals[cells]) + squares
        without = (products[owners] - overlaps) / np.sqrt(np.maximum(shortened, 1e-6))
        without[~present] = -1
        best = np.maximum.reduceat(without, firsts) * (1 - _TOLERANCE)
        going_on = best * (1 + 2 * _TOLERANCE) >= products / np.sqrt(lengths)
        if not going_on.any():
            break
        earliest = np.minimum.reduceat(
            np.where(without >= best[owners], numbers, len(rows)), firsts
        )
        dropped = earliest[going_on]
        present[dropped] = False
        products[going_on] -= overlaps[dropped]
        lengths[going_on] = shortened[dropped]
        entries = gather(bags.bounds, dropped)[0]
        totals[cells[entries]] -= values[entries]
    kept[rows[present]] = True
    return kept
