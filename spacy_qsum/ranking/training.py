"""What the networks should say for one query, and the gradients that teach them."""

from collections.abc import Sequence
from dataclasses import dataclass

import numpy as np
from thinc.api import Model

from spacy_toc.common.ml.layers import Rows
from spacy_toc.common.ml.networks import Features, Network
from spacy_toc.common.ml.vectors import sigmoid, softmax
from spacy_toc.common.text.ragged import columns

from ..retrieval.inquiry import Inquiry
from ..sets import Query
from .answer_features import QUESTION_KINDS, describe_answers
from .bigrams import ID_RANGE, PairUses, describe_pairs, find_pairs, pairs_of
from .features import describe
from .networks import OPENERS, RELEVANCE, VALUE, Networks, opener_ids
from .readability import usable_rows
from .selection import shortlist
from .summarizing import Judgement
from .verdict import describe_question, with_certainty

_TERM_WEIGHT = 0.5  # Of a content word in the reference, beside a pair of words.
_RELEVANCE_WEIGHT = 12  # Of its mean loss, beside that of the value.
_QUOTED = 3  # An answer counts as found among so many of the likeliest sentences.
Described = tuple[Features, np.ndarray]


def _compact(features: Features) -> Features:
    return {name: values.astype(np.float16) for name, values in features.items()}


@dataclass
class SummaryTargets:
    """A broad query's features, computed once, and what its references have of the focus."""

    inquiry: Inquiry
    described: Described
    uses: PairUses
    pair_shares: np.ndarray  # The share of the references that have each pair.
    values: np.ndarray  # Sum to 1 over the focus, or to 0 where no reference overlaps it.
    relevant: np.ndarray | None
    usable: np.ndarray

    @classmethod
    def make(cls, inquiry: Inquiry, gold: Query, groups: Sequence[str]) -> "SummaryTargets":
        """Compare the focus with the references and the relevant passages."""
        index, focus = inquiry.index, inquiry.focus
        uses, size = find_pairs(inquiry), len(index.terms.stems)
        keys = uses.terms[0].astype(np.int64) * size + uses.terms[1]
        pair_shares, term_shares = np.zeros(len(keys)), np.zeros(len(focus.terms))
        terms, bounds = index.find_terms(list(gold.references))
        for reference in np.split(terms, bounds[1:-1]):
            known = (reference[:-1] >= 0) & (reference[1:] >= 0)
            pairs = (reference[:-1] * size + reference[1:])[known]
            pair_shares += np.isin(keys, pairs) / max(len(gold.references), 1)
            term_shares += np.isin(focus.terms, reference) / max(len(gold.references), 1)
        overlaps = _TERM_WEIGHT * focus.bags.row_sums(term_shares[focus.bags.terms])
        overlaps += np.bincount(uses.rows, pair_shares[uses.pairs] * uses.quoted, len(overlaps))
        values = (overlaps / (index.sentences.costs[focus.sentences] + 8)) ** 2
        described = _compact(describe(inquiry, groups)), opener_ids(inquiry)
        relevant = _are_evidence(inquiry, gold) if gold.relevant else None
        usable = usable_rows(inquiry)
        return cls(
            inquiry, described, uses, pair_shares, values / (values.sum() or 1), relevant, usable
        )

    def pairs(self, judged: Judgement) -> tuple[Described, np.ndarray]:
        """Describe the pairs of the sentences that would be shortlisted, and give their targets."""
        listed = shortlist(self.inquiry, judged.merit, self.usable)
        which = pairs_of(self.uses, listed, len(self.values))[1]
        described = describe_pairs(self.inquiry, self.uses, which, judged.value, judged.relevance)
        return described, self.pair_shares[which] / (self.pair_shares[which].sum() or 1)

    def learn(self, networks: Networks, drop: float) -> float:
        """Add the gradients of the sentence and pair networks, and return their loss."""
        sentences = networks["sentences"]
        rows = sentences.rows(*self.described)
        outputs, backprop = sentences.begin_update(rows, drop)
        gradient = np.zeros_like(outputs)
        loss, gradient[:, VALUE] = _cross_entropy(outputs[:, VALUE], self.values)
        if self.relevant is not None:
            errors = sigmoid(outputs[:, RELEVANCE]) - self.relevant
            gradient[:, RELEVANCE] = _RELEVANCE_WEIGHT * errors / len(errors)
            loss += float(np.square(errors).mean())
        backprop(gradient)
        if "pairs" in networks and self.values.any():
            described, shares = self.pairs(
                Judgement.from_outputs(self.inquiry, sentences.predict(rows))
            )
            if shares.any():
                outputs, backprop = networks["pairs"].begin_update(
                    networks["pairs"].rows(*described), drop
                )
                pair_loss, gradient = _cross_entropy(outputs[:, 0], shares)
                backprop(gradient[:, None])
                loss += pair_loss
        return loss


@dataclass
class AnswerTargets:
    """Any query's features for the answer and verdict networks, and which sentences answer it."""

    inquiry: Inquiry
    gold: Query
    described: Described
    question: Features
    is_evidence: np.ndarray

    @classmethod
    def make(cls, inquiry: Inquiry, gold: Query) -> "AnswerTargets":
        """Compare the focus with the marked evidence."""
        features, ids = describe_answers(inquiry)
        question = describe_question(inquiry, features)
        return cls(inquiry, gold, (_compact(features), ids), question, _are_evidence(inquiry, gold))

    def learn(self, networks: Networks, drop: float) -> float:
        """Add the gradients of both networks, and return their loss."""
        answers, judge, gold, loss = networks["answers"], networks["verdict"], self.gold, 0.0
        rows = answers.rows(*self.described)
        logits = answers.predict(rows)[:, 0]
        if gold.is_specific and self.is_evidence.any():
            outputs, backprop = answers.begin_update(rows, drop)
            # Any one sentence of the evidence will do, though each is worth something.
            shares = softmax(np.where(self.is_evidence, outputs[:, 0] / 2, -np.inf))
            loss, gradient = _cross_entropy(outputs[:, 0], shares)
            backprop(gradient[:, None])
        outputs, backprop = judge.begin_update(
            judge.rows(*with_certainty(self.inquiry, self.question, logits))
        )
        is_found = self.is_evidence[(-logits).argsort()[:_QUOTED]].any()
        targets = not gold.is_off_topic, is_found, not gold.is_specific
        is_known = (
            True,
            gold.relevant is not None and not gold.is_off_topic,
            gold.is_answered and not gold.is_broad,  # A title is no request for a summary.
        )
        errors = (sigmoid(outputs) - targets) * is_known
        backprop(errors.astype(np.float32))
        return loss + float(np.square(errors).sum())


def start_summary_networks(
    model: Model, sample: Sequence[SummaryTargets], *, pairs: bool
) -> Networks:
    """Return untrained networks that are scaled to a sample of queries."""
    networks = {"sentences": _start(model, "sentences", [s.described for s in sample], OPENERS, 2)}
    if pairs:
        guesses = [Judgement(*[s.inquiry.focus.scores**3 + 1e-3] * 2) for s in sample]
        described = [targets.pairs(guess)[0] for targets, guess in zip(sample, guesses)]
        networks["pairs"] = _start(model, "pairs", described, ID_RANGE, 1)
    return networks


def start_answer_networks(model: Model, sample: Sequence[AnswerTargets]) -> Networks:
    """The same for specific questions."""
    questions = [with_certainty(s.inquiry, s.question, 10 * s.inquiry.focus.scores) for s in sample]
    return {
        "answers": _start(model, "answers", [s.described for s in sample], QUESTION_KINDS, 1),
        "verdict": _start(model, "verdict", questions, QUESTION_KINDS, 3),
    }


def _start(
    model: Model, name: str, sample: list[Described], id_range: int, outputs: int
) -> Network:
    numbers = np.vstack([columns(*features.values()) for features, _ in sample])
    features, ids = sample[0]
    rows, biases = Rows(numbers, ids), np.zeros(outputs)
    return Network.start(model.get_ref(name), list(features), rows, id_range, biases, scaled=True)


def _are_evidence(inquiry: Inquiry, gold: Query) -> np.ndarray:
    """Mark the sentences of the focus that lie half in a marked passage, or have half of one."""
    index, sentences = inquiry.index, inquiry.focus.sentences
    documents, starts, ends = np.array(gold.passages, int).reshape(-1, 3).T
    shifts = index.source_starts[documents]
    first, last = (
        edge[sentences, None] - shifts for edge in (index.sentences.starts, index.sentences.ends)
    )
    shared = np.minimum(last, ends) - np.maximum(first, starts)
    return (2 * shared >= np.minimum(last - first, ends - starts)).any(axis=1)


def _cross_entropy(logits: np.ndarray, shares: np.ndarray) -> tuple[float, np.ndarray]:
    """A softmax within one query: only ranks matter, and they carry over between domains."""
    chances = softmax(logits)
    loss = float(-shares @ np.log(chances + 1e-30))
    return loss, (chances * shares.sum() - shares).astype(np.float32)
