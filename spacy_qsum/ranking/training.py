"""What the networks should say for one query, and the gradients that teach them."""

from collections.abc import Callable, Sequence
from dataclasses import dataclass

import numpy as np

from spacy_toc.common.ml.networks import Rows, sigmoid

from ..retrieval.inquiry import Inquiry
from ..sets import Query
from .bigrams import Occurrences, describe_pairs, find_pairs, pairs_of
from .features import describe
from .networks import RELEVANCE, VALUE, Network, sentence_rows
from .ranker import Judgement, Ranker
from .readability import usable_rows
from .selection import shortlist

_TERM_WEIGHT = 0.5  # Of a content word in the reference, beside a pair of words.
_RELEVANCE_WEIGHT = 12  # Of its mean loss, beside that of the value.


@dataclass
class Lesson:
    """One query's features, computed once, and its targets."""

    inquiry: Inquiry
    rows: Rows
    found: Occurrences
    pair_shares: np.ndarray  # The share of the references that have each pair.
    values: np.ndarray  # Sum to 1 over the focus, or to 0 where no reference overlaps it.
    relevant: np.ndarray | None
    usable: np.ndarray

    @classmethod
    def make(cls, inquiry: Inquiry, gold: Query, groups: Sequence[str]) -> "Lesson":
        """Compare the focus of a matched inquiry with the references and the relevant passages."""
        index, focus = inquiry.index, inquiry.focus
        found, size = find_pairs(inquiry), len(index.terms.stems)
        keys = found.terms[0].astype(np.int64) * size + found.terms[1]
        pair_shares, term_shares = np.zeros(len(keys)), np.zeros(len(focus.terms))
        terms, bounds = index.find_terms(list(gold.references))
        for reference in np.split(terms, bounds[1:-1]):
            known = (reference[:-1] >= 0) & (reference[1:] >= 0)
            pairs = (reference[:-1] * size + reference[1:])[known]
            pair_shares += np.isin(keys, pairs) / max(len(gold.references), 1)
            term_shares += np.isin(focus.terms, reference) / max(len(gold.references), 1)
        overlaps = _TERM_WEIGHT * focus.bags.row_sums(term_shares[focus.bags.terms])
        overlaps += np.bincount(found.rows, pair_shares[found.pairs] * found.quoted, len(overlaps))
        values = (overlaps / (index.sentences.costs[focus.sentences] + 8)) ** 2

        relevant = None
        if gold.relevant:
            documents, starts, ends = np.array(gold.relevant).T
            places = index.sentences.starts[focus.sentences, None] - index.source_starts[documents]
            relevant = ((starts <= places) & (places < ends)).any(axis=1)
        rows = sentence_rows(inquiry, describe(inquiry, groups)[1].astype(np.float16))
        return cls(
            inquiry,
            rows,
            found,
            pair_shares,
            values / (values.sum() or 1),
            relevant,
            usable_rows(inquiry),
        )

    def pair_rows(self, judged: Judgement) -> tuple[Rows, np.ndarray]:
        """Return the pairs of the sentences that would be shortlisted, and their targets."""
        listed = shortlist(self.inquiry, judged.merit, self.usable)
        which = pairs_of(self.found, listed, len(self.values))[1]
        rows = describe_pairs(self.inquiry, self.found, which, judged.value, judged.relevance)
        return rows, self.pair_shares[which] / (self.pair_shares[which].sum() or 1)


def new_ranker(
    lessons: Sequence[Lesson], groups: Sequence[str], width: int, *, pairs: bool
) -> Ranker:
    """Return untrained networks that are scaled to a sample of lessons."""
    sample = np.vstack([lesson.rows.numbers for lesson in lessons], dtype=np.float32)
    ranker = Ranker(groups, Network.for_sentences(sample, width), None)
    if pairs:
        guesses = [Judgement(*[lesson.inquiry.focus.scores**3 + 1e-3] * 2) for lesson in lessons]
        sample = np.vstack([a.pair_rows(guess)[0].numbers for a, guess in zip(lessons, guesses)])
        ranker.pairs = Network.for_pairs(sample, width)
    return ranker


def learn(ranker: Ranker, lesson: Lesson, drop: float) -> float:
    """Add one lesson's gradients to the networks, and return its loss."""
    outputs, backprop = _forward(ranker.sentences, lesson.rows, drop)
    gradient = np.zeros_like(outputs)
    loss, gradient[:, VALUE] = _cross_entropy(outputs[:, VALUE], lesson.values)
    if lesson.relevant is not None:
        errors = sigmoid(outputs[:, RELEVANCE]) - lesson.relevant
        gradient[:, RELEVANCE] = _RELEVANCE_WEIGHT * errors / len(errors)
        loss += float(np.square(errors).mean())
    backprop(gradient)
    if ranker.pairs is not None and lesson.values.any():
        rows, shares = lesson.pair_rows(
            Judgement.from_outputs(lesson.inquiry, ranker.sentences(lesson.rows))
        )
        if shares.any():
            outputs, backprop = _forward(ranker.pairs, rows, drop)
            pair_loss, gradient = _cross_entropy(outputs[:, 0], shares)
            backprop(gradient[:, None])
            loss += pair_loss
    return loss


def _forward(network: Network, rows: Rows, drop: float) -> tuple[np.ndarray, Callable]:
    """Dropout takes a feature from all rows at once, as a new kind of text may."""
    numbers, ids = network.scaled(rows)
    kept = np.random.random(numbers.shape[1]) >= drop  # noqa: NPY002 (spaCy seeds this generator)
    return network.model.begin_update(Rows(numbers * (kept / np.float32(1 - drop)), ids))


def _cross_entropy(logits: np.ndarray, shares: np.ndarray) -> tuple[float, np.ndarray]:
    """A softmax within one query: only ranks matter, and they carry over between domains."""
    logs = logits - logits.max()
    logs -= np.log(np.exp(logs).sum())
    return float(-(shares * logs).sum()), (np.exp(logs) * shares.sum() - shares).astype(np.float32)
