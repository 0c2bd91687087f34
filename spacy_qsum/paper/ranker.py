"""Sections 6 and 7: weigh four features, drop redundant sentences, order the rest."""

from collections.abc import Sequence
from dataclasses import dataclass

import numpy as np

from spacy_toc.common.ml.vectors import by_highest

from ..index.bags import Bags
from ..retrieval.inquiry import Inquiry, Pick
from .ordering import shortest_path
from .steps import FEATURES, sentence_features
from .topic import ask

_SAME_DOCUMENT = 1.6  # Sentences of one document count as this much nearer each other.


@dataclass
class PaperRanker:
    """The weights of the four features, and the limits of the redundancy filter."""

    weights: Sequence[float]
    most_sentences: int
    most_common: int

    def rank(self, inquiry: Inquiry) -> list[Pick]:
        """Return the summary. A lead sentence that exceeds the budget is returned alone."""
        index, (topic, weights, *_) = inquiry.index, ask(inquiry)
        rows = np.arange(len(topic.sentences))
        for given in inquiry.retrieved, inquiry.candidates:
            rows = rows if given is None else rows[np.isin(topic.sentences[rows], given)]
        if not len(rows):
            return []
        features = sentence_features(inquiry, inquiry.expansion or {})[:, rows]
        shares = by_highest(features) * np.array(self.weights)[:, None]  # Section 6.
        scores = shares.sum(axis=0)
        order = (-scores).argsort(kind="stable")
        best = order[self.without_redundancy(topic.bags, rows[order], weights)]
        fitting: list[int] = []
        room = inquiry.words
        for rank, cost in zip(best, index.sentences.costs[topic.sentences[rows[best]]]):
            if cost <= room or not fitting:
                fitting.append(rank)
                room -= cost
        sentences = topic.sentences[rows[fitting]]
        path = shortest_path(_distances(topic.bags.take(rows[fitting]), index.sources[sentences]))
        reasons = [dict(zip(FEATURES, column)) for column in shares[:, fitting].T.tolist()]
        return [
            inquiry.pick(sentences[stop], scores[fitting[stop]], reasons[stop]) for stop in path
        ]

    def without_redundancy(self, bags: Bags, ranked: np.ndarray, weights: np.ndarray) -> list[int]:
        """Return the ranks of the best sentences of which no two share too many terms."""
        kept: dict[frozenset[int], int] = {}  # By their terms, so that short repeats go too.
        for rank, row in enumerate(ranked):
            terms = frozenset(bags.row(row).tolist())
            vocabulary = {term for term in terms if weights[term] > 0}
            if all(len(vocabulary & other) <= self.most_common for other in kept):
                kept.setdefault(terms, rank)
            if len(kept) == self.most_sentences:
                break
        return list(kept.values())


def _distances(bags: Bags, sources: np.ndarray) -> np.ndarray:
    bags = bags.compact()[0]
    present = np.zeros((len(bags), bags.width), bool)
    present[bags.rows, bags.terms] = True
    common = np.einsum("it,jt->ij", present, present, dtype=float)
    sizes = np.sqrt(common.diagonal())
    return (
        -common / np.outer(sizes, sizes) * np.where(sources[:, None] == sources, _SAME_DOCUMENT, 1)
    )
