"""Section 4.1: drop a document's sentences while that brings the rest no further from the query.

Sim(S, Q) is a cosine. Q's length is the same for every S, so only S·Q and |S|² are kept.
"""

from typing import NamedTuple

import numpy as np

from spacy_toc.common.runtime.kernels import kernel

from ..index.bags import Bags

_TOLERANCE = 1e-9  # Similarities this close are equal: the earliest such sentence goes.


class _Sentences(NamedTuple):
    bounds: np.ndarray
    terms: np.ndarray
    values: np.ndarray  # c(w, s) = tf(w, s) × log df(w)
    products: np.ndarray  # s·Q


def align(bags: Bags, documents: np.ndarray, weights: np.ndarray, query: np.ndarray) -> np.ndarray:
    """Return a mask of the sentences kept. `documents` has their bounds; `query`, term counts."""
    values = bags.counts * weights[bags.terms]
    products = bags.row_sums(values * (weights * query)[bags.terms])
    kept = np.zeros(len(bags), bool)
    _align(_Sentences(bags.bounds, bags.terms, values, products), documents, bags.width, kept)
    return kept


@kernel
def _align(sentences: _Sentences, documents: np.ndarray, width: int, kept: np.ndarray) -> None:
    rest = np.zeros(width)  # The vector of S.
    for document in range(len(documents) - 1):
        first, last = documents[document], documents[document + 1]
        product, square = sentences.products[first:last].sum(), 0.0
        if product == 0:
            continue
        for row in range(first, last):
            square += _change(sentences, row, rest, 1)
            _add(sentences, row, rest, 1)
        kept[first:last] = True
        while True:
            row = _least_needed(sentences, first, last, kept, rest, product, square)
            if row < 0:
                break
            kept[row] = False
            product -= sentences.products[row]
            square += _change(sentences, row, rest, -1)
            _add(sentences, row, rest, -1)
        rest[sentences.terms[sentences.bounds[first] : sentences.bounds[last]]] = 0


@kernel
def _least_needed(
    sentences: _Sentences,
    first: int,
    last: int,
    kept: np.ndarray,
    rest: np.ndarray,
    product: float,
    square: float,
) -> int:
    """Return the sentence whose removal leaves the highest similarity; -1 if any would lower it."""
    dropped, best = -1, product / square**0.5 - 2 * _TOLERANCE
    for row in range(first, last):
        left = product - sentences.products[row]
        if kept[row] and left > _TOLERANCE:
            similarity = left / (square + _change(sentences, row, rest, -1)) ** 0.5
            if similarity > best + _TOLERANCE:
                dropped, best = row, similarity
    return dropped


@kernel
def _change(sentences: _Sentences, row: int, rest: np.ndarray, sign: int) -> float:
    """Return how |S|² would change, were a sentence added or taken away."""
    change = 0.0
    for entry in range(sentences.bounds[row], sentences.bounds[row + 1]):
        value = sign * sentences.values[entry]
        change += value * (2 * rest[sentences.terms[entry]] + value)
    return change


@kernel
def _add(sentences: _Sentences, row: int, rest: np.ndarray, sign: int) -> None:
    for entry in range(sentences.bounds[row], sentences.bounds[row + 1]):
        rest[sentences.terms[entry]] += sign * sentences.values[entry]
