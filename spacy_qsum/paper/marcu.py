"""Marcu's alignment: drop a document's sentences while that brings the rest nearer the query."""

import numpy as np

from spacy_toc.common.runtime.kernels import kernel

from ..index.bags import Bags

_TOLERANCE = 1e-9  # Similarities this close are equal: the earliest such sentence goes.


def align(bags: Bags, documents: np.ndarray, weights: np.ndarray, query: np.ndarray) -> np.ndarray:
    """Return a mask of the sentences kept. `documents` has their bounds; `query`, term counts."""
    values = bags.counts * weights[bags.terms]
    overlaps = bags.row_sums(values * (weights * query)[bags.terms])
    kept = np.zeros(len(bags), bool)
    _align(bags.bounds, bags.terms, values, overlaps, documents, np.zeros(bags.width), kept)
    return kept


@kernel
def _align(
    bounds: np.ndarray,
    terms: np.ndarray,
    values: np.ndarray,
    overlaps: np.ndarray,
    documents: np.ndarray,
    totals: np.ndarray,
    kept: np.ndarray,
) -> None:
    """Update the rest's term vector, squared length and product with the query as sentences go."""
    for document in range(len(documents) - 1):
        first, last = documents[document], documents[document + 1]
        product = length = 0.0
        for row in range(first, last):
            product += overlaps[row]
        if product == 0:
            continue
        for entry in range(bounds[first], bounds[last]):
            length += values[entry] * (2 * totals[terms[entry]] + values[entry])
            totals[terms[entry]] += values[entry]
        kept[first:last] = True
        while True:
            dropped, best, best_length = -1, product / length**0.5 - 2 * _TOLERANCE, 0.0
            for row in range(first, last):
                if kept[row] and product - overlaps[row] > _TOLERANCE:
                    rest = length
                    for entry in range(bounds[row], bounds[row + 1]):
                        rest -= values[entry] * (2 * totals[terms[entry]] - values[entry])
                    similarity = (product - overlaps[row]) / rest**0.5
                    if similarity > best + _TOLERANCE:
                        dropped, best, best_length = row, similarity, rest
            if dropped < 0:
                break
            kept[dropped], product, length = False, product - overlaps[dropped], best_length
            for entry in range(bounds[dropped], bounds[dropped + 1]):
                totals[terms[entry]] -= values[entry]
        for entry in range(bounds[first], bounds[last]):
            totals[terms[entry]] = 0
