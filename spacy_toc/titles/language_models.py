"""Bigram and trigram models: of words, from the text itself; of tags, from training titles."""

from collections.abc import Sequence

import numpy as np

from ..common.text.ragged import HASH_STEP, columns
from .tags import Tag

BOUNDARY_TAG = Tag.PUNCT
_HIGH_BITS = np.uint64(0xFFFFFFFF00000000)
_SMOOTHING = 1.0


class WordModel:
    """Counts pairs and triples of words, in the whole text or in a range of it."""

    def __init__(self, words: np.ndarray) -> None:
        self.size = size = len(words)
        self._counts = np.append(np.bincount(words), 0)
        grams = [[words[i : max(size - n + 1 + i, 0)] for i in range(n)] for n in (2, 3)]
        # An n-gram's hash above its position, so that its uses in a range are adjacent.
        uses = [_hash(gram) + np.arange(len(gram[0]), dtype=np.uint64) for gram in grams]
        self._uses = np.sort(np.concatenate(uses))
        # Most n-grams of a search never occur, and one look at the top bits shows it.
        bits = min(size.bit_length() + 5, 28)
        self._shift, self._occurs = np.uint64(64 - bits), np.zeros(1 << bits, bool)
        self._occurs[self._uses >> self._shift] = True

    def count(
        self, gram: Sequence[np.ndarray], starts: np.ndarray | int = 0, ends: np.ndarray | int = -1
    ) -> np.ndarray:
        """Count the uses that start in the ranges. `gram` has an array for each position."""
        keys = _hash(gram)
        rows = np.flatnonzero(self._occurs[(keys >> self._shift).view(np.int64)])
        low, high = (
            self._uses.searchsorted((keys + np.asarray(limit).astype(np.uint32))[rows])
            for limit in (starts, ends)
        )
        counts = np.zeros(len(keys), int)
        counts[rows] = high - low
        return counts

    def log_chances(self, first: np.ndarray, second: np.ndarray, third: np.ndarray) -> np.ndarray:
        """Return the bigram and trigram log probabilities of `third`, each backed off smoothly."""
        seconds, thirds = (self._counts.take(words, mode="clip") for words in (second, third))
        bigram = _smooth(self.count([second, third]), seconds, (thirds + 1) / (self.size + 1))
        trigram = _smooth(self.count([first, second, third]), self.count([first, second]), bigram)
        return np.log(columns(bigram, trigram))


def fit_tag_model(titles: np.ndarray) -> np.ndarray:
    """From tags padded with `BOUNDARY_TAG`, tabulate log P(c|b), log P(c|a,b) by a, b, c."""
    padded = np.pad(titles, ((0, 0), (2, 1)), constant_values=BOUNDARY_TAG)
    counts = np.zeros((len(Tag),) * 3)
    within = (padded[:, 1:-1] != BOUNDARY_TAG) | (padded[:, 2:] != BOUNDARY_TAG)
    np.add.at(counts, (padded[:, :-2][within], padded[:, 1:-1][within], padded[:, 2:][within]), 1)
    pairs = counts.sum(axis=0)
    bigram = _smooth(pairs, pairs.sum(axis=1, keepdims=True), 1 / len(Tag))
    trigram = _smooth(counts, counts.sum(axis=2, keepdims=True), bigram)
    return np.log(np.stack(np.broadcast_arrays(bigram, trigram), axis=-1)).astype(np.float32)


def _smooth(count: np.ndarray, context: np.ndarray, fallback: np.ndarray | float) -> np.ndarray:
    return (count + _SMOOTHING * fallback) / (context + _SMOOTHING)


def _hash(gram: Sequence[np.ndarray]) -> np.ndarray:
    hashes = np.zeros(len(gram[0]), np.uint64)
    for words in gram:
        hashes = (hashes + words.astype(np.uint64) + np.uint64(1)) * HASH_STEP
    return hashes & _HIGH_BITS
