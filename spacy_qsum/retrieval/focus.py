"""The retrieved sentences, and how a question's keywords fall around them."""

from dataclasses import dataclass
from functools import cached_property

import numpy as np

from spacy_toc.common.ml.vectors import by_highest, project
from spacy_toc.common.text.ragged import lengths_of, runs_of

from ..index.bags import Bags
from ..index.index import Index
from .matching import WINDOWS, window_hits, window_means, window_table
from .passages import score_passages
from .question import Question

EMPHASES = "rarest", "first", "last"  # Which keywords weigh most.
_OVERALL = np.isin(WINDOWS, [*WINDOWS[:4], "in the source"])
_ENOUGH_COVERAGE = 0.6
_ENOUGH_EVIDENCE, _LONG_TEXT = (1.1, 1.3), 12_000  # A long text comes near any query by chance.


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
    def trust(self) -> np.ndarray:
        """How far each sentence speaks for the topic."""
        return self.scores**4 * self.weights

    @cached_property
    def weights(self) -> np.ndarray:
        """How much each sentence has to say."""
        return np.sqrt(lengths_of(self.bags.bounds)) + 0.01

    def means(self, values: np.ndarray, window: str) -> np.ndarray:
        """Average rows of values over the sentences in a window around each."""
        return window_means(values, self.weights, self.edges, WINDOWS.index(window))


def focus_on(index: Index, question: Question, sentences: np.ndarray) -> Focus:
    """Match the keywords around some sentences, which are in rising order."""
    passage_bounds = runs_of(index.passages[sentences])
    edges, saturations = (
        table[sentences] for table in index.keep("windows", lambda: window_table(index))
    )
    matches = np.zeros((len(EMPHASES) + 3, len(WINDOWS), len(sentences)), np.float32)
    if found := [n for n, keyword in enumerate(question.keywords) if len(keyword.positions)]:
        by_window, keywords = (
            np.ascontiguousarray(edges.T),
            map(question.keywords.__getitem__, found),
        )
        hits = np.array(
            [window_hits(k.positions, k.likeness, by_window) for k in keywords], np.float32
        )
        weights = _weightings(question)[found].T.astype(np.float32)
        matches[:-1] = np.tensordot(weights[:-1], hits / (hits + saturations.T), 1)  # BM25.
        matches[-1] = np.tensordot(weights[-1], np.minimum(hits, 1), 1)
    relative = by_highest(matches[:-2])
    if question.keywords:
        scores = by_highest(relative[0, _OVERALL].sum(axis=0, dtype=float))
    else:
        scores = 0.5 + 0.5 * by_highest(score_passages(index, question)[index.passages[sentences]])
    bags, terms = index.bags.take(sentences).compact()
    by_keywords = relative[0], relative[1:], matches[-2], matches[-1]
    return Focus(sentences, bags, terms, passage_bounds, edges, *by_keywords, scores)


def share_found(question: Question, focus: Focus) -> float:
    """Return the most of the query's words that any stretch of text has."""
    return float(focus.coverage[WINDOWS.index("nearby")].max()) if question.keywords else 1.0


def bears_on(index: Index, question: Question, focus: Focus) -> bool:
    """Whether some stretch of text has enough of the query's words, or of its meaning."""
    coverage = share_found(question, focus)
    if coverage >= _ENOUGH_COVERAGE:
        return True
    if not question.vector.any():
        return bool(coverage >= _ENOUGH_COVERAGE / 3)
    passages = index.passages[focus.sentences[focus.passage_bounds[:-1]]]
    nearness = project(index.sentence_vectors(focus.sentences), question.vector).max()
    nearness += project(index.passage_vectors[passages], question.vector).max()
    return bool(coverage + nearness >= _ENOUGH_EVIDENCE[len(index.stream) > _LONG_TEXT])


def _weightings(question: Question) -> np.ndarray:
    """Return each keyword's share of the query, for each kind of match that a `Focus` holds."""
    rows = []
    for place, (_, strength, rarity, idf, *_) in enumerate(question.keywords):
        weight, later = strength * idf, len(question.keywords) - 1 - place
        emphases = (weight * rarity) ** 2, weight * 0.5**place, weight * 0.5**later
        rows.append((weight, *emphases, strength * rarity, (strength == 1) * rarity**2))
    weights = np.array(rows, float)
    return weights / (weights.sum(axis=0) + 1e-12)
