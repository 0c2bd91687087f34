"""The default method: judge the focus's sentences, then choose them for what they cover."""

from collections.abc import Sequence
from dataclasses import dataclass

import numpy as np

from spacy_toc.common.networks import Rows, sigmoid

from .arrays import by_highest
from .bigrams import describe_pairs, find_pairs, pairs_of
from .features import describe
from .inquiry import Inquiry, Pick
from .networks import RELEVANCE, VALUE, Network, sentence_rows
from .retrieval import surrounding_means
from .selection import Candidates, P, select, shortlist, usable_rows

_REASONS = 3


@dataclass
class Judgement:
    """What is thought of each sentence of the focus, the best being 1."""

    value: np.ndarray  # How much of it a reference summary would have.
    relevance: np.ndarray  # Whether it lies in a passage on the question.

    @classmethod
    def from_outputs(cls, inquiry: Inquiry, outputs: np.ndarray) -> "Judgement":
        """Read the outputs of the sentence network."""
        value = np.exp((outputs[:, VALUE] - outputs[:, VALUE].max()).clip(-30).astype(float))
        logits = outputs[:, RELEVANCE]
        beside = surrounding_means(inquiry.index, inquiry.focus, logits[None], "beside it")[0]
        return cls(value, by_highest(sigmoid((logits + beside) / 2) + 1e-4))

    @property
    def merit(self) -> np.ndarray:
        """Both in one."""
        return self.value * self.relevance ** P["rel"]


@dataclass
class Ranker:
    """Trained networks, and the groups of features that they read."""

    groups: Sequence[str]
    sentences: Network
    pairs: Network | None  # Without it, a sentence's terms share its value.

    def rank(self, inquiry: Inquiry) -> list[Pick]:
        """Return the summary in reading order. A single sentence may exceed the budget."""
        if not inquiry.index.is_english and set(self.groups) != {"paper"}:
            return rank_plainly(inquiry)
        names, numbers = describe(inquiry, self.groups)
        rows = sentence_rows(inquiry, numbers)
        judged = Judgement.from_outputs(inquiry, self.sentences(rows))
        listed = shortlist(inquiry, judged.merit, usable_rows(inquiry))
        if self.pairs is None:
            candidates = _term_candidates(inquiry, listed, judged.merit)
        else:
            found = find_pairs(inquiry)
            units, which = pairs_of(found, listed, len(numbers))
            logits = self.pairs(
                describe_pairs(inquiry, found, which, judged.value, judged.relevance)
            )
            worth = np.exp(logits[:, 0] - logits.max(initial=-1e9))
            boosts = judged.value ** P["val"] * judged.relevance ** P["rel"]
            candidates = Candidates(inquiry.focus.sentences[listed], units, worth, boosts[listed] * (judged.relevance[listed]>=P["rf"]))
        chosen, scores = _choose(inquiry, candidates)
        return [
            inquiry.pick(
                candidates.sentences[row],
                scores[row],
                self._reasons(names, rows, listed[row]) if inquiry.explain else None,
            )
            for row in chosen
        ]

    def _reasons(self, names: list[str], rows: Rows, row: int) -> dict[str, float]:
        """Return the features whose change to the focus's mean would cost the sentence most."""
        trials = rows.take(np.full(len(names) + 1, row))
        np.fill_diagonal(trials.numbers, rows.numbers.mean(axis=0))
        outputs = self.sentences(trials).astype(float)
        merits = np.exp(outputs[:, VALUE]) * np.sqrt(sigmoid(outputs[:, RELEVANCE]) + 1e-4)
        losses = 1 - merits[:-1] / merits[-1]
        strongest = (-losses).argsort(kind="stable")[:_REASONS]
        return {names[column]: float(losses[column]) for column in strongest if losses[column] > 0}


def rank_plainly(inquiry: Inquiry) -> list[Pick]:
    """Rank without weights, by keywords and by the topic's terms: for languages but English."""
    names, numbers = describe(inquiry, ["meaning"])
    shares = {"terms of the topic": numbers[:, names.index("terms of the topic")] + 0.01}
    if inquiry.question.keywords:
        shares = {name: 0.25 * share for name, share in shares.items()}
        shares["keywords in the sentence"] = 0.35 * inquiry.focus.by_idf[0]
        shares["keywords overall"] = 0.4 * inquiry.focus.scores
    merit = np.sum(list(shares.values()), axis=0)
    listed = shortlist(inquiry, merit, usable_rows(inquiry))
    candidates = _term_candidates(inquiry, listed, merit)
    chosen, scores = _choose(inquiry, candidates)
    return [
        inquiry.pick(
            candidates.sentences[row],
            scores[row],
            {name: float(share[listed[row]]) for name, share in shares.items()},
        )
        for row in chosen
    ]


def _term_candidates(inquiry: Inquiry, listed: np.ndarray, merit: np.ndarray) -> Candidates:
    """A sentence gains its merit for each word, less the share of its terms already said."""
    sentences = inquiry.focus.sentences[listed]
    units = inquiry.focus.bags.take(listed)
    costs = inquiry.index.sentences.costs[sentences]
    boosts = merit[listed] * costs / np.diff(units.bounds).clip(1)
    return Candidates(sentences, units, np.ones(units.width), boosts)


def _choose(inquiry: Inquiry, candidates: Candidates) -> tuple[list[int], np.ndarray]:
    """Select, then put the best source first and each source's sentences in their own order."""
    chosen, scores = select(inquiry, candidates)
    sources = inquiry.index.sources[candidates.sentences]
    ranks = {source: rank for rank, source in enumerate(dict.fromkeys(sources[chosen].tolist()))}
    if inquiry.question.keywords:
        return sorted(chosen, key=lambda row: (ranks[sources[row]], row)), by_highest(scores)
    return sorted(chosen), by_highest(scores)
