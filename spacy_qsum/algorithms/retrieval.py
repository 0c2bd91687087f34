"""Narrow a collection to the passages that bear on a question."""

from dataclasses import dataclass

import numpy as np

from .arrays import Bags, best_within, by_highest, gather, lengths_of, project, runs_of
from .index import Index
from .question import Question

# Positions before and after a sentence, inside its source.
WINDOWS = {
    "in the sentence": (0, 0),
    "beside it": (30, 30),
    "nearby": (120, 120),
    "in the region": (450, 450),
    "just before": (80, -1),
    "before": (350, -1),
    "after": (-1, 250),
    "earlier in the source": (1 << 30, -1),
    "in the source": (1 << 30, 1 << 30),
}
_BEFORE, _AFTER = np.array(list(WINDOWS.values())).T[:, :, None]
_HALF_SATURATED = np.array([0.5, 0.8, 1.5, 3, 1, 2, 1.5, 1, 2])[:, None]  # BM25's k1, by window.
_NEARBY = list(WINDOWS).index("nearby")
_FOCUS_WORDS, _FOCUS_PER_WORD = 2000, 13
_LEAST_COVERAGE = 0.25


@dataclass
class Focus:
    """The sentences worth a closer look, in text order, and how the keywords fall around them."""

    sentences: np.ndarray
    bags: Bags
    terms: np.ndarray  # The index's id for each term of `bags`.
    passage_bounds: np.ndarray
    windows: np.ndarray  # (start or end, window, sentence), in positions.
    hits: np.ndarray  # (keyword, window, sentence): occurrences, weighted by likeness.
    by_idf: np.ndarray  # (window, sentence): BM25 with the collection's IDF, the best being 1.
    by_rarity: np.ndarray  # The same with the language's IDF, as a share of the whole query.
    coverage: np.ndarray  # (window, sentence): the share of the query that occurs at all.
    scores: np.ndarray  # A first estimate of each sentence's relevance, the best being 1.

    @property
    def is_matched(self) -> bool:
        """Whether some stretch of text has enough of the query."""
        return not len(self.hits) or self.coverage[_NEARBY].max() >= _LEAST_COVERAGE


def narrow(index: Index, question: Question, words: int) -> Focus:
    """Keep a few thousand words, so that what follows describes the topic and takes fixed time."""
    strengths = np.array([keyword.strength for keyword in question.keywords])
    rarities = strengths * [keyword.rarity for keyword in question.keywords]
    passage_scores, idfs = _score_passages(index, question)
    passages = best_within(
        passage_scores, index.passage_words, _FOCUS_WORDS + _FOCUS_PER_WORD * words
    )
    sentences, passage_bounds = gather(index.passage_bounds, passages)

    starts, ends = index.bounds[sentences], index.bounds[sentences + 1]
    sources = index.sources[sentences]
    first, last = (index.bounds[index.source_bounds[sources + side]] for side in (0, 1))
    windows = np.stack(
        [
            np.where(_BEFORE < 0, ends, np.maximum(starts - _BEFORE, first)),
            np.where(_AFTER < 0, starts, np.minimum(ends + _AFTER, last)),
        ]
    )
    hits = np.zeros((len(strengths), *windows.shape[1:]), np.float32)
    for row, keyword in zip(hits, question.keywords):
        reached = np.append(0, keyword.likeness.cumsum())[keyword.positions.searchsorted(windows)]
        np.subtract(reached[1], reached[0], out=row, casting="same_kind")
    # A short source fills only part of a window, and so needs fewer occurrences.
    half = _HALF_SATURATED * np.ones(len(sentences))
    half[-1] = 0.5 + (last - first) / 300
    half[2:4] *= 0.3 + 0.7 * ((windows[1, 2:4] - windows[0, 2:4]) / (2 * _BEFORE[2:4])).clip(max=1)
    saturated = hits / (hits + half.astype(np.float32))

    def mix(weights: np.ndarray, values: np.ndarray) -> np.ndarray:
        return np.einsum("k,kws->ws", (weights / weights.sum()).astype(np.float32), values)

    by_idf = by_highest(mix(strengths * idfs, saturated))
    scores = by_idf[[0, 1, 2, 3, -1]].mean(axis=0)
    if not question.keywords:
        scores = 0.5 + 0.5 * by_highest(passage_scores[passages]).repeat(lengths_of(passage_bounds))
    return Focus(
        sentences,
        *index.bags.take(sentences).compact(),
        passage_bounds,
        windows,
        hits,
        by_idf,
        mix(rarities, saturated),
        mix(rarities * (strengths == 1), hits.clip(max=1)),
        by_highest(scores),
    )


def _score_passages(index: Index, question: Question) -> tuple[np.ndarray, np.ndarray]:
    """Return a score for each passage, and each keyword's IDF over the passages."""
    count, sources = len(index.passage_words), index.passage_sources
    own, by_source = np.zeros(count), np.zeros(len(index.source_words))
    idfs = np.ones(len(question.keywords))
    for number, keyword in enumerate(question.keywords):
        places = index.passage_starts.searchsorted(keyword.positions, side="right") - 1
        runs = runs_of(places)[:-1]
        passages, hits = places[runs], np.add.reduceat(keyword.likeness, runs)
        idfs[number] = np.log((count + 1) / (hits.clip(max=1).sum() + 0.5))
        weight = keyword.strength * idfs[number]
        own[passages] += weight * hits / (hits + 1)
        hits = np.bincount(sources[passages], hits, len(by_source))
        by_source += weight * hits / (hits + 0.5 + index.source_words / 300)
    if question.keywords:
        scores = own.copy()
        for distance, share in enumerate((0.6, 0.4, 0.25), 1):
            same = share * (sources[distance:] == sources[:-distance])
            scores[distance:] += same * own[:-distance]
            scores[:-distance] += 0.7 * same * own[distance:]
        scores = by_highest(scores) + 0.3 * by_highest(by_source)[sources]
        scores += 0.3 * project(index.passage_vectors, question.vector)
    else:
        scores = index.keep("typical passages", lambda: _typical_passages(index))
    if question.speakers.any():
        spoken = question.speakers[index.sentences.speakers] * index.sentences.costs
        share = np.bincount(index.passages, spoken) / index.passage_words
        scores = scores + (0.15 if question.keywords else 1) * share
    return scores, idfs


def _typical_passages(index: Index) -> np.ndarray:
    """Score passages for a general summary: typical of the collection, or opening a source."""
    bags = index.passage_bags
    weights = np.sqrt(bags.counts) * index.rarity[bags.terms]
    centre = np.sqrt((index.passage_spread - 1).clip(0)) * index.rarity
    scores = bags.row_sums(weights * centre[bags.terms]) / np.sqrt(bags.row_sums(weights**2) + 1e3)
    return by_highest(scores) + 0.5 / (1 + index.depths[index.passage_bounds[:-1]] / 200)
