"""Narrow a collection to the passages that bear on a question."""

from dataclasses import dataclass
from functools import cached_property

import numpy as np

from spacy_toc.common.ml.vectors import by_highest, project
from spacy_toc.common.text.ragged import best_within, gather, lengths_of

from ..index.bags import Bags
from ..index.index import Index
from .matching import WINDOWS, average_windows, match_passages, match_windows, window_table
from .question import Question

EMPHASES = "rarest", "first", "last"  # Which keywords weigh most.
_OVERALL = np.isin(WINDOWS, [*WINDOWS[:4], "in the source"])
_FOCUS_WORDS, _FOCUS_PER_WORD = 2000, 13
_VAST_TEXT, _VAST_FOCUS, _VAST_PER_WORD = 100_000, 3300, 10
_ENOUGH_COVERAGE = 0.6
_ENOUGH_EVIDENCE, _LONG_TEXT = (1.1, 1.3), 12_000  # A long text comes near any query by chance.
_SKETCH = 32  # The components of a passage's vector that narrowing reads.


@dataclass
class Focus:
    """The sentences worth a closer look, in text order, and how the keywords fall around them."""

    sentences: np.ndarray
    bags: Bags
    terms: np.ndarray  # The index's id for each term of `bags`.
    passage_bounds: np.ndarray
    edges: np.ndarray  # (sentence, window, start or end), in positions.
    by_idf: np.ndarray  # (window, sentence): BM25 with the collection's IDF, the best being 1.
    by_emphasis: np.ndarray  # The same for each of `EMPHASES`.
    by_rarity: np.ndarray  # With the language's IDF, as a share of the whole query.
    coverage: np.ndarray  # The share of the query that occurs at all.
    scores: np.ndarray  # A first estimate of each sentence's relevance, the best being 1.

    @cached_property
    def weights(self) -> np.ndarray:
        """How much each sentence has to say."""
        return np.sqrt(lengths_of(self.bags.bounds)) + 0.01

    def means(self, values: np.ndarray, window: str) -> np.ndarray:
        """Average rows of values over the sentences in a window around each."""
        means = np.empty(values.shape)
        average_windows(values, self.weights, self.edges, WINDOWS.index(window), means)
        return means


def narrow(index: Index, question: Question, words: int) -> Focus:
    """Keep a few thousand words, so that what follows describes the topic and takes fixed time."""
    passage_scores, idfs = _score_passages(index, question)
    budget = _FOCUS_WORDS + _FOCUS_PER_WORD * words
    if len(index.stream) > _VAST_TEXT:  # Ever less of a wider focus would be on the topic.
        budget = min(budget, max(_VAST_FOCUS, _VAST_PER_WORD * words))
    passages = best_within(passage_scores, index.passage_words, budget)
    sentences, passage_bounds = gather(index.passage_bounds, passages)

    edges, halves = (
        table[sentences] for table in index.keep("windows", lambda: window_table(index))
    )
    matches = np.zeros((len(EMPHASES) + 3, len(WINDOWS), len(sentences)), np.float32)
    for keyword, weights in zip(question.keywords, _weightings(question, idfs)):
        match_windows(keyword.positions, keyword.likeness, edges, halves, weights, matches)
    relative = by_highest(matches[:-2])
    if question.keywords:
        scores = by_highest(relative[0, _OVERALL].sum(axis=0, dtype=float))
    else:
        scores = 0.5 + 0.5 * by_highest(passage_scores[passages]).repeat(lengths_of(passage_bounds))
    bags, terms = index.bags.take(sentences).compact()
    by_keywords = relative[0], relative[1:], matches[-2], matches[-1]
    return Focus(sentences, bags, terms, passage_bounds, edges, *by_keywords, scores)


def bears_on(index: Index, question: Question, focus: Focus) -> bool:
    """Whether some stretch of text has enough of the query's words, or of its meaning."""
    coverage = focus.coverage[WINDOWS.index("nearby")].max()
    if not question.keywords or coverage >= _ENOUGH_COVERAGE:
        return True
    if not question.vector.any():
        return bool(coverage >= _ENOUGH_COVERAGE / 3)
    passages = index.passages[focus.sentences[focus.passage_bounds[:-1]]]
    nearness = project(index.vectors[focus.sentences], question.vector).max()
    nearness += project(index.passage_vectors[passages], question.vector).max()
    return bool(coverage + nearness >= _ENOUGH_EVIDENCE[len(index.stream) > _LONG_TEXT])


def _weightings(question: Question, idfs: list[float]) -> np.ndarray:
    """Return each keyword's share of the query, for each kind of match that a `Focus` holds."""
    rows = []
    for place, ((_, strength, rarity, *_), idf) in enumerate(zip(question.keywords, idfs)):
        weight, later = strength * idf, len(idfs) - 1 - place
        emphases = (weight * rarity) ** 2, weight * 0.5**place, weight * 0.5**later
        rows.append((weight, *emphases, strength * rarity, (strength == 1) * rarity**2))
    weights = np.array(rows, float)
    return weights / (weights.sum(axis=0) + 1e-12)


def _score_passages(index: Index, question: Question) -> tuple[np.ndarray, list[float]]:
    """Return a score for each passage, and each keyword's IDF over the passages."""
    sources, idfs = index.passage_sources, []
    if question.keywords:
        scores, by_source = np.zeros(len(sources)), np.zeros(len(index.source_words))
        halves = 0.5 + index.source_words / 300
        for _, strength, _, _, positions, likeness in question.keywords:
            hits = np.zeros(len(by_source))
            idf = match_passages(
                positions, likeness, strength, index.passage_at, sources, scores, hits
            )
            by_source += strength * idf * hits / (hits + halves)
            idfs.append(idf)
        scores = by_highest(scores) + (0.3 * by_highest(by_source))[sources]
        sketches = index.keep(
            "passage sketches", lambda: index.passage_vectors[:, :_SKETCH].T.copy()
        )
        scores += project(sketches.T, 0.5 * question.vector[:_SKETCH])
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
