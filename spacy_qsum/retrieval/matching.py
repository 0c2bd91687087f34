"""Count a question's keywords in passages, and in windows of several sizes around sentences."""

import numpy as np

from spacy_toc.common.runtime.kernels import kernel

from ..index.index import Index

WINDOWS = (
    "in the sentence",
    "beside it",
    "nearby",
    "in the region",
    "just before",
    "before",
    "after",
    "in the paragraph",
    "opening the paragraph",
    "in the paragraph before",
    "earlier in the source",
    "in the source",
)
_NEIGHBOURS = 0.6, 0.4, 0.25  # What the following passages get of a passage's score.


def window_table(index: Index) -> tuple[np.ndarray, np.ndarray]:
    """Return the start and end of each sentence's windows, in positions, and their BM25 k1."""
    start, end = index.bounds[:-1], index.bounds[1:]
    first, last = (index.bounds[index.source_bounds[index.sources + side]] for side in (0, 1))
    blocks, openers = index.sentences.blocks, index.block_bounds
    opening = index.bounds[openers[blocks]]
    windows = [
        (start, end, 0.5),
        (start - 30, end + 30, 0.8),
        (start - 120, end + 120, 1.5),
        (start - 450, end + 450, 3),
        (start - 80, start, 1),
        (start - 350, start, 2),
        (end, end + 250, 1.5),
        (opening, index.bounds[openers[blocks + 1]], 1.2),
        (opening, index.bounds[openers[blocks] + 1], 0.5),
        (index.bounds[openers[(blocks - 1).clip(0)]], opening, 1.2),
        (first, start, 1),
        (first, last, 0.5 + (last - first) / 300),
    ]
    edges = np.empty((len(start), len(windows), 2), np.int32)
    saturations = np.empty(edges.shape[:2], np.float32)
    for column, (low, high, k1) in enumerate(windows):
        inside = np.maximum(low, first), np.minimum(high, last)
        edges[:, column] = np.column_stack(inside)
        # A short source fills only part of a window, and so needs fewer occurrences.
        saturations[:, column] = k1 * (0.3 + 0.7 * (inside[1] - inside[0] + 1) / (high - low + 1))
    return edges, saturations


def passage_idf(index: Index, positions: np.ndarray, likeness: np.ndarray) -> float:
    """Return a keyword's IDF over the passages. One with only a like term counts in part."""
    spread = _passages_with(positions, likeness, index.passage_at)
    return float(np.log((len(index.passage_words) + 1) / (spread + 0.5)))


@kernel
def _passages_with(positions: np.ndarray, likeness: np.ndarray, passage_at: np.ndarray) -> float:
    spread, hits, last = 0.0, 0.0, -1
    for entry in range(len(positions)):
        if passage_at[positions[entry]] != last:
            spread, hits, last = spread + min(hits, 1), 0.0, passage_at[positions[entry]]
        hits += likeness[entry]
    return spread + min(hits, 1)


@kernel
def match_passages(
    positions: np.ndarray,
    likeness: np.ndarray,
    weight: float,
    passage_at: np.ndarray,
    sources: np.ndarray,
    scores: np.ndarray,
    source_hits: np.ndarray,
) -> None:
    """Add a keyword's BM25 score to its passages and their neighbours."""
    hits = 0.0
    for entry in range(len(positions)):
        passage = passage_at[positions[entry]]
        hits += likeness[entry]
        if entry + 1 < len(positions) and passage_at[positions[entry + 1]] == passage:
            continue
        score = weight * hits / (hits + 1)
        scores[passage] += score
        source_hits[sources[passage]] += hits
        for distance in range(1, len(_NEIGHBOURS) + 1):
            later, earlier = passage + distance, passage - distance
            if later < len(scores) and sources[later] == sources[passage]:
                scores[later] += _NEIGHBOURS[distance - 1] * score
            if earlier >= 0 and sources[earlier] == sources[passage]:
                scores[earlier] += 0.7 * _NEIGHBOURS[distance - 1] * score
        hits = 0.0


@kernel
def match_windows(
    positions: np.ndarray,
    likeness: np.ndarray,
    edges: np.ndarray,
    saturations: np.ndarray,
    weights: np.ndarray,
    scores: np.ndarray,
) -> None:
    """Add a keyword to `scores[weighting, window, sentence]`: as BM25, but last as mere presence.

    Windows only move forward from one sentence to the next, so two cursors can follow them.
    """
    for window in range(edges.shape[1]):
        first = last = 0
        hits = 0.0
        for row in range(len(edges)):
            while last < len(positions) and positions[last] < edges[row, window, 1]:
                hits += likeness[last]
                last += 1
            while first < last and positions[first] < edges[row, window, 0]:
                hits -= likeness[first]
                first += 1
            if first < last:
                saturated = hits / (hits + saturations[row, window])
                for weighting in range(len(weights) - 1):
                    scores[weighting, window, row] += weights[weighting] * saturated
                scores[-1, window, row] += weights[-1] * (hits if hits < 1 else 1)


@kernel
def average_windows(
    values: np.ndarray, weights: np.ndarray, edges: np.ndarray, window: int, means: np.ndarray
) -> None:
    """Fill `means` with each row of `values`, averaged over the sentences in a window."""
    for feature in range(len(values)):
        first = last = 0
        total = weight = 0.0
        for row in range(len(edges)):
            while last < len(edges) and (last <= row or edges[last, 0, 0] < edges[row, window, 1]):
                total += weights[last] * values[feature, last]
                weight += weights[last]
                last += 1
            while edges[first, 0, 0] < edges[row, window, 0]:
                total -= weights[first] * values[feature, first]
                weight -= weights[first]
                first += 1
            means[feature, row] = total / weight
