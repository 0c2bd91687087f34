"""Count the adjacent words of a stream, in memory that grows with the distinct pairs only."""

from collections import defaultdict
from collections.abc import Iterable, Sequence
from dataclasses import dataclass
from itertools import count

import numpy as np

Neighbours = tuple[np.ndarray, np.ndarray, np.ndarray]  # Bounds for each word, words, counts.
_LEAST_BATCH = 1 << 21


@dataclass
class Bigrams:
    """The last token counts as followed by the first, so each token starts and ends one pair."""

    words: list[str]  # Commonest first.
    frequencies: np.ndarray
    firsts: np.ndarray
    seconds: np.ndarray
    counts: np.ndarray

    def neighbours(self) -> tuple[Neighbours, Neighbours]:
        """Return the words that follow each word, and those that precede it."""

        def group(keys: np.ndarray, others: np.ndarray) -> Neighbours:
            order = np.argsort(keys)
            return np.append(0, np.bincount(keys).cumsum()), others[order], self.counts[order]

        return group(self.firsts, self.seconds), group(self.seconds, self.firsts)


def count_bigrams(chunks: Iterable[Sequence[str]]) -> Bigrams:
    """Count over consecutive chunks of one sequence of tokens."""
    ids: dict[str, int] = defaultdict(count().__next__)
    pairs = counts = last = np.empty(0, np.int64)
    batch: list[np.ndarray] = []
    waiting = 0
    for chunk in chunks:
        tokens = np.append(last, np.fromiter(map(ids.__getitem__, chunk), np.int64, len(chunk)))
        batch.append(tokens[:-1] << 32 | tokens[1:])
        last, waiting = tokens[-1:], waiting + len(chunk)
        if waiting > max(_LEAST_BATCH, len(pairs)):
            pairs, counts = _add(pairs, counts, batch)
            batch, waiting = [], 0
    pairs, counts = _add(pairs, counts, [*batch, last << 32])

    firsts, seconds = pairs >> 32, pairs & 0xFFFFFFFF
    frequencies = np.bincount(firsts, counts).astype(np.int64)
    order = np.argsort(-frequencies, kind="stable")
    ranks = np.argsort(order).astype(np.int32)
    words = np.array(list(ids), object)[order].tolist()
    return Bigrams(words, frequencies[order], ranks[firsts], ranks[seconds], counts)


def _add(
    pairs: np.ndarray, counts: np.ndarray, batch: list[np.ndarray]
) -> tuple[np.ndarray, np.ndarray]:
    new_pairs, new_counts = np.unique(np.concatenate(batch), return_counts=True)
    pairs, places = np.unique(np.append(pairs, new_pairs), return_inverse=True)
    return pairs, np.bincount(places, np.append(counts, new_counts)).astype(np.int64)
