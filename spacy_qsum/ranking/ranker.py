"""The default method: answer a specific question with passages, and a broad one with a summary."""

from collections.abc import Sequence
from dataclasses import dataclass
from typing import NamedTuple

import numpy as np

from spacy_toc.common.ml.vectors import sigmoid, softmax

from ..retrieval.inquiry import Inquiry, Pick
from .answer_features import describe_answers
from .answering import choose_answers, hand_down
from .denials import denial_over
from .networks import Networks, strongest_features
from .reranking import Reranker
from .summarizing import summarize
from .verdict import Verdict, asks_for_a_summary, describe_question, with_certainty

# Unless a request is surely broad, its summary has every sentence that is likely to be the answer.
_SURELY_BROAD, _LIKELY = 0.6, 0.1
# Less evidence of breadth will do where no source holds this share of the answer.
_ONE_SOURCE, _DOUBT = 0.99, 0.04
_FEW_SENTENCES = 8  # They need no summary, unless one is asked for.
_LENIENCE = 0.85
_OUTSIDE_ENGLISH = 0.35  # Of `min_on_topic`: the verdict was learned on English alone.


class Thresholds(NamedTuple):
    """The component's settings of the same names."""

    min_on_topic: float
    min_chance: float
    min_broad: float


@dataclass
class Ranker:
    """Trained networks, and the groups of features that the one for summaries reads."""

    groups: Sequence[str]
    networks: Networks

    def can_answer(self, inquiry: Inquiry) -> bool:
        """Whether it has learned from marked answers, and the query has words to look for."""
        return (
            "answers" in self.networks and not inquiry.is_empty and bool(inquiry.question.keywords)
        )

    def summarize(self, inquiry: Inquiry, leads: Sequence[int] = ()) -> list[Pick]:
        """Return a summary. It has the rows `leads` of the focus, and opens with the first."""
        picks = summarize(inquiry, self.groups, self.networks, leads)
        allowed = {None, *(pick.sentence for pick in picks)}
        whole = [pick for pick in picks if denial_over(inquiry.index, pick.sentence) in allowed]
        return whole or picks

    def answer(
        self, inquiry: Inquiry, thresholds: Thresholds, reranker: Reranker | None = None
    ) -> tuple[list[Pick], float]:
        """Return the sentences in the order in which they are shown, and the confidence."""
        answers, judge = self.networks["answers"], self.networks["verdict"]
        sentences, (features, ids) = inquiry.focus.sentences, describe_answers(inquiry)
        logits = answers.predict(answers.rows(features, ids))[:, 0].astype(float)
        described = with_certainty(inquiry, describe_question(inquiry, features), logits)
        outputs = judge.predict(judge.rows(*described))[0].astype(float)
        if inquiry.candidates is not None and inquiry.obeys_candidates:
            logits[~np.isin(sentences, inquiry.candidates)] = -np.inf
        logits = hand_down(inquiry, logits)
        if reranker:
            logits, outputs = reranker(inquiry, logits, outputs)
        verdict, chances = Verdict(*sigmoid(outputs).tolist()), softmax(logits)
        if not reranker and not any(len(k.positions) for k in inquiry.question.keywords):
            return [], 0  # Without any word of like meaning, the network would only be guessing.
        confidence = verdict.on_topic * verdict.found
        # A broad request has few of the documents' words, however much it is about them.
        least = thresholds.min_on_topic * (1 - _LENIENCE * verdict.broad)
        if verdict.on_topic < least * (1 if inquiry.index.is_english else _OUTSIDE_ENGLISH):
            return [], confidence
        if (leads := _leads_of_a_summary(inquiry, chances, verdict, thresholds)) is not None:
            return self.summarize(inquiry, leads), confidence
        picks = []
        for sentence in choose_answers(inquiry, chances, thresholds.min_chance):
            row = int(sentences.searchsorted(sentence))
            is_judged, reasons = sentence in sentences[row : row + 1], None
            if inquiry.explain and is_judged:
                reasons = strongest_features(answers, features, ids, row, lambda z: np.exp(z[:, 0]))
            picks.append(
                inquiry.pick(sentence, is_judged and chances[row] / chances.max(), reasons)
            )
        return picks, confidence


def _leads_of_a_summary(
    inquiry: Inquiry, chances: np.ndarray, verdict: Verdict, thresholds: Thresholds
) -> list[int] | None:
    """Return the rows that a summary must have, or None if the question is to get an answer."""
    index, is_asked = inquiry.index, asks_for_a_summary(inquiry)
    is_shared = np.bincount(index.sources[inquiry.focus.sentences], chances).max() < _ONE_SOURCE
    if len(index.sentences) <= _FEW_SENTENCES and not is_asked:
        return None
    if verdict.broad <= thresholds.min_broad * (_DOUBT if is_shared or is_asked else 1):
        return None
    if verdict.broad > _SURELY_BROAD and (is_asked or index.sentences.speaker_names):
        return []
    if denial_over(index, int(inquiry.focus.sentences[chances.argmax()])) is not None:
        return None  # Only an answer brings the words that it depends on.
    likely = (chances > _LIKELY).sum() * (verdict.broad <= _SURELY_BROAD)
    return (-chances).argsort(kind="stable")[: max(1, likely)].tolist()
