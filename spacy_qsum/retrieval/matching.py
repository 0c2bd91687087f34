"""Count a question's keywords in passages, and in windows of several sizes around sentences."""

import numpy as np

from spacy_toc.common.text.ragged import runs_of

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
_EARLIER = 0.7  # Of that, for those before it.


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


def passage_hits(
    index: Index, positions: np.ndarray, likeness: np.ndarray
) -> tuple[np.ndarray, np.ndarray]:
    """Return the passages that have a keyword, and how often each does."""
    passages = index.passage_at.take(positions)
    runs = runs_of(passages)[:-1]
    return passages[runs], np.add.reduceat(likeness, runs)


def passage_idf(index: Index, positions: np.ndarray, likeness: np.ndarray) -> float:
    """Return a keyword's IDF over the passages. One with only a like term counts in part."""
    spread = np.minimum(passage_hits(index, positions, likeness)[1], 1).sum()
    return float(np.log((len(index.passage_words) + 1) / (spread + 0.5)))


def with_neighbours(scores: np.ndarray, sources: np.ndarray) -> np.ndarray:
    """Give each passage something of the scores of those near it in its source."""
    spread = scores.copy()
    for distance, share in enumerate(_NEIGHBOURS, 1):
        shares = share * (sources[distance:] == sources[:-distance])
        spread[distance:] += shares * scores[:-distance]
        spread[:-distance] += _EARLIER * shares * scores[distance:]
    return spread


def window_hits(positions: np.ndarray, likeness: np.ndarray, edges: np.ndarray) -> np.ndarray:
    """Count a keyword in windows. `edges` is (start or end, window, sentence)."""
    starts, ends = np.concatenate([[0], likeness.cumsum()])[positions.searchsorted(edges)]
    return ends - starts


def window_means(
    values: np.ndarray, weights: np.ndarray, edges: np.ndarray, window: int
) -> np.ndarray:
    """Return each row of `values`, averaged over the sentences that start in a window."""
    firsts, ends = edges[:, 0, 0].searchsorted(edges[:, window].T)
    ends = np.maximum(ends, np.arange(1, len(edges) + 1))
    sums = np.zeros((len(values) + 1, len(edges) + 1))
    np.cumsum(np.vstack([values * weights, weights]), axis=1, out=sums[:, 1:])
    totals = sums[:, ends] - sums[:, firsts]
    return totals[:-1] / totals[-1]
