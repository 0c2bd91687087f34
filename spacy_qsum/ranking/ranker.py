"""The default method: judge the focus's sentences, then choose them for what they cover."""

from collections.abc import Callable, Sequence
from dataclasses import dataclass

import numpy as np

from spacy_toc.common.ml.networks import Rows, sigmoid
from spacy_toc.common.ml.vectors import by_highest
from spacy_toc.common.text.ragged import lengths_of

from ..index.bags import Bags
from ..retrieval.inquiry import Inquiry, Pick
from .bigrams import describe_pairs, find_pairs, pairs_of
from .features import describe, query_phrases, topic_terms
from .networks import RELEVANCE, VALUE, Network, sentence_rows
from .readability import usable_rows
from .selection import select, shortlist

_VALUE_POWER, _RELEVANCE_POWER = 0.1, 0.8  # The pairs' worth already has most of the value.
_REASONS = 3
Offer = tuple[Bags, np.ndarray, np.ndarray]  # Each sentence's units, their worth, and its boost.


@dataclass
class Judgement:
    """What is thought of each sentence of the focus, the best being 1."""

    value: np.ndarray  # How much of it a reference summary would have.
    relevance: np.ndarray  # Whether it lies in a passage on the question.

    @classmethod
    def from_outputs(cls, inquiry: Inquiry, outputs: np.ndarray) -> "Judgement":
        """Read the outputs of the sentence network. Neighbours steady its view of relevance."""
        value, own = outputs[:, VALUE].astype(float), outputs[:, RELEVANCE].astype(float)
        own *= inquiry.question.is_specific  # Everything is relevant to a general summary.
        logits = (own + inquiry.focus.means(own[None], "beside it")[0]) / 2
        return cls(np.exp(value - value.max()) + 1e-12, by_highest(sigmoid(logits) + 1e-4))

    @property
    def merit(self) -> np.ndarray:
        """Both in one."""
        return self.value * self.relevance**_RELEVANCE_POWER


@dataclass
class Ranker:
    """Trained networks, and the groups of features that they read."""

    groups: Sequence[str]
    sentences: Network
    pairs: Network | None  # Without it, a sentence's terms share its merit.

    def rank(self, inquiry: Inquiry) -> list[Pick]:
        """Return the summary in reading order. A single sentence may exceed the budget."""
        if not inquiry.index.is_english and set(self.groups) != {"paper"}:
            return rank_plainly(inquiry)
        names, numbers = describe(inquiry, self.groups)
        rows = sentence_rows(inquiry, numbers)
        judged = Judgement.from_outputs(inquiry, self.sentences(rows))
        merit = judged.merit
        listed = shortlist(inquiry, merit, usable_rows(inquiry))
        if self.pairs is None:
            offer = _offer_terms(inquiry, listed, merit)
        else:
            offer = _offer_pairs(inquiry, listed, judged, self.pairs)
        return _choose(inquiry, listed, offer, lambda row: self._reasons(names, rows, row))

    def _reasons(self, names: list[str], rows: Rows, row: int) -> dict[str, float]:
        """Return the share of its merit that the sentence would lose, were a feature average."""
        trials = rows.take(np.full(len(names) + 1, row))
        np.fill_diagonal(trials.numbers, rows.numbers.mean(axis=0))
        outputs = self.sentences(trials).astype(float)
        merits = Judgement(np.exp(outputs[:, VALUE]), sigmoid(outputs[:, RELEVANCE]) + 1e-4).merit
        losses = 1 - merits[:-1] / merits[-1]
        strongest = (-losses).argsort(kind="stable")[:_REASONS]
        return {names[column]: float(losses[column]) for column in strongest if losses[column] > 0}


def rank_plainly(inquiry: Inquiry) -> list[Pick]:
    """Rank without weights, by keywords and by the topic's terms: for languages but English."""
    shares = {"terms of the topic": topic_terms(inquiry, inquiry.index.idf) + 0.01}
    if inquiry.question.keywords:
        shares["terms of the topic"] *= 0.15
        shares["keywords in the sentence"] = 0.05 * inquiry.focus.by_idf[0]
        shares["keywords overall"] = 0.7 * inquiry.focus.scores
        shares["query phrases"] = 0.1 * by_highest(query_phrases(inquiry))
    merit = np.sum(list(shares.values()), axis=0) ** 2
    listed = shortlist(inquiry, merit, usable_rows(inquiry))
    offer = _offer_terms(inquiry, listed, merit)
    return _choose(
        inquiry, listed, offer, lambda row: {k: float(v[row]) for k, v in shares.items()}
    )


def _offer_pairs(inquiry: Inquiry, listed: np.ndarray, judged: Judgement, pairs: Network) -> Offer:
    """A sentence gains the chances that its word pairs are in a reference summary."""
    found = find_pairs(inquiry)
    units, which = pairs_of(found, listed, len(judged.value))
    if not len(which):
        return _offer_terms(inquiry, listed, judged.merit)
    logits = pairs(describe_pairs(inquiry, found, which, judged.value, judged.relevance))[:, 0]
    boosts = (judged.value**_VALUE_POWER * judged.relevance**_RELEVANCE_POWER)[listed]
    return units, np.exp(logits - logits.max()), boosts


def _offer_terms(inquiry: Inquiry, listed: np.ndarray, merit: np.ndarray) -> Offer:
    """A sentence gains its merit for each word, less the share of its terms already said."""
    units = inquiry.focus.bags.take(listed)
    costs = inquiry.index.sentences.costs[inquiry.focus.sentences[listed]]
    return units, np.ones(units.width), merit[listed] * costs / lengths_of(units.bounds).clip(1)


def _choose(
    inquiry: Inquiry, listed: np.ndarray, offer: Offer, reasons: Callable[[int], dict[str, float]]
) -> list[Pick]:
    """Select, then put the best source first and each source's sentences in their own order."""
    chosen, gains = select(inquiry, listed, *offer)
    sentences, scores = inquiry.focus.sentences[listed], by_highest(gains)
    sources = inquiry.index.sources[sentences].tolist()
    order = [sources[place] for place in chosen] if inquiry.question.keywords else sources
    return [
        inquiry.pick(
            sentences[place], scores[place], reasons(listed[place]) if inquiry.explain else {}
        )
        for place in sorted(chosen, key=lambda place: (order.index(sources[place]), place))
    ]
