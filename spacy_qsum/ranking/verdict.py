"""Judge a question as a whole: is it on the documents, is its answer found, and is it broad?"""

from typing import NamedTuple

import numpy as np

from spacy_toc.common.lang import english
from spacy_toc.common.ml.networks import Features
from spacy_toc.common.ml.vectors import softmax
from spacy_toc.common.text.ragged import group_max

from ..retrieval.inquiry import Inquiry
from .answer_features import question_kind

_SCOPES = "in the sentence", "with those beside it", "in the paragraph and its headings"


class Verdict(NamedTuple):
    """The verdict network's outputs, as chances."""

    on_topic: float
    found: float
    broad: float


def asks_for_a_summary(inquiry: Inquiry) -> bool:
    """Whether its wording does."""
    return bool(
        inquiry.index.is_english and english.ASKS_FOR_A_SUMMARY.search(inquiry.question.text)
    )


def describe_question(inquiry: Inquiry, sentences: Features) -> dict[str, np.ndarray]:
    """Return one row, from the question and from what the answer network is told."""
    index, focus, question = inquiry.index, inquiry.focus, inquiry.question
    weights = np.array([k.strength * k.rarity for k in question.keywords])
    is_found = np.array([keyword.is_found for keyword in question.keywords])
    is_near = np.array([len(keyword.positions) > 0 for keyword in question.keywords])
    uses = np.array([keyword.likeness.sum() for keyword in question.keywords])
    # How much commoner the words are here than in the language shows what the documents are about.
    lift = np.log((uses + 0.3) / (len(index.passage_words) + 1)) + [
        k.rarity for k in question.keywords
    ]
    best = [
        sentences[f"{how} {scope}"][:, :2].max(axis=0)
        for how in ("keywords", "like words")
        for scope in _SCOPES
    ]
    cosines, shares = sentences["meaning of the query"][:, :3], weights / weights.sum()
    features = {
        "best share of the query": np.hstack([*best, focus.coverage[:4].max(axis=1)]),
        "words found": [shares @ is_found, shares @ is_near, np.log1p(weights @ ~is_found)],
        "aboutness": np.array([shares @ lift, lift.max(), lift.min()]) * index.is_english,
        "nearest meaning": np.hstack([cosines.max(axis=0), cosines.mean(axis=0)]),
        "phrases": [
            sentences["query phrases"].max(),
            sentences["keywords close together"][:, 0].max(),
        ],
        "sizes": np.log1p([len(weights), weights.sum(), min(len(index.stream), 50_000)]),
        "matches": [np.log(focus.scores.mean() + 0.01), (focus.coverage[1] > 0.5).mean()],
        "kind of text": [
            index.has_meanings,
            (index.sentences.speakers[focus.sentences] >= 0).mean(),
            question.speakers.any(),
        ],
        "form of the query": [
            question.text.rstrip().endswith(("?", "？")),
            np.log1p(question.text.count(" ")),
        ],
        "asks for a summary": [asks_for_a_summary(inquiry)],
    }
    return {name: np.array([values], np.float32) for name, values in features.items()}


def with_certainty(
    inquiry: Inquiry, question: Features, logits: np.ndarray
) -> tuple[Features, np.ndarray]:
    """Add how sure the answer network is, and return the verdict network's features and ids."""
    index, unsorted = inquiry.index, softmax(logits)
    chances, sources = np.sort(unsorted)[::-1], index.sources[inquiry.focus.sentences]
    # A question that several documents each take up calls for a summary of them.
    by_source = np.sort(np.append(np.bincount(sources, unsorted), 0))
    coverage = np.sort(np.append(group_max(sources, inquiry.focus.coverage[2], sources[-1] + 1), 0))
    sizes = np.log1p([len(index.source_words), unsorted @ index.source_words[sources]])
    spread = np.array([[*by_source[-2:], coverage[-2], np.log1p((coverage > 0.5).sum()), *sizes]])
    entropy = -chances @ np.log(chances + 1e-12)
    certainty = np.array([[chances[0], chances[:3].sum(), entropy]], np.float32)
    features = {**question, "certainty": certainty, "spread over documents": spread}
    return features, np.array([[question_kind(inquiry)]])
