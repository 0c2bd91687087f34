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
    "in the paragraph": (0, 0),  # These three follow the paragraphs instead.
    "opening the paragraph": (0, 0),
    "in the paragraph before": (0, 0),
    "earlier in the source": (1 << 30, -1),
    "in the source": (1 << 30, 1 << 30),
}
_BEFORE, _AFTER = np.array(list(WINDOWS.values())).T[:, :, None]
_HALF_SATURATED = np.array([0.5, 0.8, 1.5, 3, 1, 2, 1.5, 1.2, 0.5, 1.2, 1, 2])[:, None]  # BM25's k1, by window.
_NEARBY, _PARAGRAPH = map(list(WINDOWS).index, ("nearby", "in the paragraph"))
_FOCUS_WORDS, _FOCUS_PER_WORD = 2000, 13
EMPHASES = "rarest", "first", "last"  # Which keywords weigh most.
_ENOUGH_COVERAGE, _ENOUGH_EVIDENCE = 0.6, 1.1


@dataclass
class Focus:
    """The sentences worth a closer look, in text order, and how the keywords fall around them."""

    sentences: np.ndarray
    bags: Bags
    terms: np.ndarray  # The index's id for each term of `bags`.
    passage_bounds: np.ndarray
    windows: np.ndarray  # (start or end, window, sentence), in positions.
    by_idf: np.ndarray  # (window, sentence): BM25 with the collection's IDF, the best being 1.
    by_rarity: np.ndarray  # The same with the language's IDF, as a share of the whole query.
    by_emphasis: np.ndarray  # (emphasis, window, sentence): as `by_idf`, for each of `EMPHASES`.
    coverage: np.ndarray  # (window, sentence): the share of the query that occurs at all.
    scores: np.ndarray  # A first estimate of each sentence's relevance, the best being 1.


def surrounding_means(index: Index, focus: Focus, values: np.ndarray, window: str) -> np.ndarray:
    """Average rows of values over the focus's sentences in a window around each."""
    weights = np.sqrt(lengths_of(focus.bags.bounds)) + 0.01
    sums = np.zeros((len(values) + 1, len(weights) + 1))
    (np.vstack([values, weights > 0]) * weights).cumsum(axis=1, out=sums[:, 1:])
    ends = focus.windows[:, list(WINDOWS).index(window)]
    first, last = index.bounds[focus.sentences].searchsorted(ends)
    totals = sums[:, last] - sums[:, first]
    return totals[:-1] / (totals[-1] + 1e-6)


def bears_on(index: Index, question: Question, focus: Focus) -> bool:
    """Whether some stretch of text has enough of the query's words, or of its meaning."""
    coverage = focus.coverage[_NEARBY].max()
    if not question.keywords or coverage >= _ENOUGH_COVERAGE:
        return True
    if not question.vector.any():
        return bool(coverage >= _ENOUGH_COVERAGE / 3)
    passages = index.passages[focus.sentences[focus.passage_bounds[:-1]]]
    nearness = project(index.vectors[focus.sentences], question.vector).max()
    nearness += project(index.passage_vectors[passages], question.vector).max()
    return bool(coverage + nearness >= _ENOUGH_EVIDENCE)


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
    block, openers = index.sentences.blocks[sentences], index.block_bounds
    opening, closing = index.bounds[openers[block]], index.bounds[openers[block + 1]]
    previous = np.maximum(index.bounds[openers[np.maximum(block - 1, 0)]], first)
    windows[:, _PARAGRAPH : _PARAGRAPH + 3] = (
        (opening, opening, previous),
        (closing, index.bounds[openers[block] + 1], opening),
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
    order = np.arange(len(strengths))
    emphases = (idfs * rarities) ** 2, *(strengths * idfs * 0.5**o for o in (order, order[::-1]))
    scores = by_idf[[0, 1, 2, 3, -1]].mean(axis=0)
    if not question.keywords:
        scores = 0.5 + 0.5 * by_highest(passage_scores[passages]).repeat(lengths_of(passage_bounds))
    return Focus(
        sentences,
        *index.bags.take(sentences).compact(),
        passage_bounds,
        windows,
        by_idf,
        mix(rarities, saturated),
        by_highest(np.array([mix(weights, saturated[:, :4]) for weights in emphases])),
        mix(rarities**2 * (strengths == 1), np.minimum(hits, 1)),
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
        sketches = index.keep("passage sketches", lambda: index.passage_vectors[:, :48].T.copy())
        scores += 0.4 * project(sketches.T, question.vector[:48])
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
