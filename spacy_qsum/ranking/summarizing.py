"""Summarise: judge the focus's sentences, then choose them for what they cover."""

from collections.abc import Callable, Sequence
from dataclasses import dataclass

import numpy as np

from spacy_toc.common.ml.networks import Network
from spacy_toc.common.ml.vectors import by_highest, sigmoid
from spacy_toc.common.text.ragged import lengths_of

from ..index.bags import Bags
from ..retrieval.inquiry import Inquiry, Pick
from .bigrams import describe_pairs, find_pairs, pairs_of
from .features import describe, query_phrases, topic_terms
from .networks import RELEVANCE, VALUE, Networks, opener_ids, strongest_features
from .readability import usable_rows
from .selection import select, shortlist

_VALUE_POWER, _RELEVANCE_POWER = 0.1, 0.8  # The pairs' worth already has most of the value.
_Gains = tuple[Bags, np.ndarray, np.ndarray]  # Each sentence's units, their worth, and its boost.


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


def summarize(
    inquiry: Inquiry, groups: Sequence[str], networks: Networks, leads: Sequence[int] = ()
) -> list[Pick]:
    """Return the summary in reading order. A single sentence may exceed the budget."""
    if "sentences" not in networks or (not inquiry.index.is_english and set(groups) != {"paper"}):
        return _rank_plainly(inquiry, leads)
    network, described = networks["sentences"], (describe(inquiry, groups), opener_ids(inquiry))
    judged = Judgement.from_outputs(inquiry, network.predict(network.rows(*described)))
    listed = shortlist(inquiry, judged.merit, usable_rows(inquiry), leads)
    if "pairs" in networks:
        worth = _gains_of_pairs(inquiry, listed, judged, networks["pairs"])
    else:  # A sentence's terms share its merit.
        worth = _gains_of_terms(inquiry, listed, judged.merit)
    return _choose(
        inquiry,
        listed,
        worth,
        leads,
        lambda row: strongest_features(network, *described, row, _merit),
    )


def _merit(outputs: np.ndarray) -> np.ndarray:
    return Judgement(np.exp(outputs[:, VALUE]), sigmoid(outputs[:, RELEVANCE]) + 1e-4).merit


def _rank_plainly(inquiry: Inquiry, leads: Sequence[int]) -> list[Pick]:
    """Rank without weights, by keywords and by the topic's terms: for languages but English."""
    shares = {"terms of the topic": topic_terms(inquiry, inquiry.index.idf) + 0.01}
    if inquiry.question.keywords:
        shares["terms of the topic"] *= 0.15
        shares["keywords in the sentence"] = 0.05 * inquiry.focus.by_idf[0]
        shares["keywords overall"] = 0.7 * inquiry.focus.scores
        shares["query phrases"] = 0.1 * by_highest(query_phrases(inquiry))
    merit = np.sum(list(shares.values()), axis=0) ** 2
    listed = shortlist(inquiry, merit, usable_rows(inquiry), leads)
    worth = _gains_of_terms(inquiry, listed, merit)
    return _choose(
        inquiry, listed, worth, leads, lambda row: {k: float(v[row]) for k, v in shares.items()}
    )


def _gains_of_pairs(
    inquiry: Inquiry, listed: np.ndarray, judged: Judgement, pairs: Network
) -> _Gains:
    """A sentence gains the chances that its word pairs are in a reference summary."""
    found = find_pairs(inquiry)
    units, which = pairs_of(found, listed, len(judged.value))
    if not len(which):
        return _gains_of_terms(inquiry, listed, judged.merit)
    logits = pairs.predict(
        pairs.rows(*describe_pairs(inquiry, found, which, judged.value, judged.relevance))
    )[:, 0]
    boosts = (judged.value**_VALUE_POWER * judged.relevance**_RELEVANCE_POWER)[listed]
    return units, np.exp(logits - logits.max()), boosts


def _gains_of_terms(inquiry: Inquiry, listed: np.ndarray, merit: np.ndarray) -> _Gains:
    """A sentence gains its merit for each word, less the share of its terms already said."""
    units = inquiry.focus.bags.take(listed)
    costs = inquiry.index.sentences.costs[inquiry.focus.sentences[listed]]
    return units, np.ones(units.width), merit[listed] * costs / lengths_of(units.bounds).clip(1)


def _choose(
    inquiry: Inquiry,
    listed: np.ndarray,
    worth: _Gains,
    leads: Sequence[int],
    reasons: Callable[[int], dict[str, float]],
) -> list[Pick]:
    """Select, then put the best source first and each source's sentences in their own order."""
    chosen, gains = select(inquiry, listed, *worth, leads)
    sentences, scores = inquiry.focus.sentences[listed], by_highest(gains)
    sources = inquiry.index.sources[sentences].tolist()
    order = [sources[place] for place in chosen] if inquiry.question.keywords else sources
    return [
        inquiry.pick(
            sentences[place], scores[place], reasons(listed[place]) if inquiry.explain else {}
        )
        for place in sorted(
            chosen,
            key=lambda place: (listed[place] not in leads[:1], order.index(sources[place]), place),
        )
    ]
