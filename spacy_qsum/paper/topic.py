"""Section 2: a topic's sentences, documents and vocabulary, and the query in those terms."""

import re
from collections import defaultdict
from collections.abc import Iterable
from dataclasses import dataclass, field
from functools import cached_property
from itertools import count, pairwise
from typing import NamedTuple

import numpy as np

from spacy_toc.common.lang.english import FRAMING
from spacy_toc.common.text.ragged import gather, owners_of

from ..index.bags import Bags
from ..index.index import Index
from ..index.terms import read_terms
from ..retrieval.inquiry import Inquiry

_FEWEST_SENTENCES = 4  # Shorter documents are merged.
_FEWEST_DOCUMENTS = 8  # With fewer, passages stand in for documents.
_PASSAGE, _LONGEST_DOCUMENT = 10, 100  # In sentences. Alignment is quadratic in their number.
_ON_TOPIC = 0.5  # The share of the best score that a retrieved passage needs to be clustered.
_GENERAL_TERMS = 10
_APOSTROPHE = re.compile("'.*")


@dataclass
class Topic:
    """Sentences as bags of terms, grouped into documents."""

    sentences: np.ndarray
    bags: Bags
    words: list[str]  # Each term, as it is written.
    stems: np.ndarray  # The index's id for each term.
    documents: np.ndarray  # Bounds among the sentences.
    contexts: Bags  # The documents by which terms are clustered.
    in_vocabulary: np.ndarray
    weights: np.ndarray  # log(df) of each term; 0 outside the vocabulary.
    clusterings: dict[tuple, np.ndarray] = field(default_factory=dict)  # By their settings.

    @cached_property
    def ids(self) -> dict[str, int]:
        """Each term's number, by its word."""
        return dict(zip(self.words, count()))

    def counts(self, words: Iterable[str]) -> np.ndarray:
        """Return how often each term is among some words."""
        known = np.array([self.ids[word] for word in words if word in self.ids], np.int64)
        return np.bincount(known, minlength=len(self.words))


class Asked(NamedTuple):
    """A topic, with the counts of its terms in the question and in the title."""

    topic: Topic
    weights: np.ndarray
    question: np.ndarray
    title: np.ndarray


def ask(inquiry: Inquiry) -> Asked:
    """Return the whole collection as the topic, as in the paper, or the retrieved passages."""
    settings = inquiry.topic_settings
    return inquiry.keep(settings, lambda: _with_fallbacks(inquiry, *_topic_and_query(inquiry)))


def _topic_and_query(inquiry: Inquiry) -> tuple[Topic, np.ndarray, np.ndarray]:
    index, (narrow, min_documents) = inquiry.index, inquiry.topic_settings
    if narrow:
        topic = _retrieved_topic(inquiry, min_documents)
        keywords = (inquiry.question.likeness[topic.stems] == 1).astype(np.int64)
        return topic, keywords, np.isin(topic.stems, index.find_terms([inquiry.title])[0])
    topic = index.keep(("topic", min_documents), lambda: _whole_topic(index, min_documents))
    keywords, titled = (
        topic.counts(_tokens(index, text)) for text in (inquiry.query, inquiry.title)
    )
    return topic, keywords if keywords.any() else titled, titled


def _with_fallbacks(
    inquiry: Inquiry, topic: Topic, keywords: np.ndarray, titled: np.ndarray
) -> Asked:
    weights = topic.weights
    if not inquiry.question.keywords:  # A general summary asks for the commonest terms.
        keywords = titled = np.zeros(len(weights), np.int64)
        keywords[(-weights).argsort(kind="stable")[:_GENERAL_TERMS]] = 1
    if not weights[keywords > 0].any():  # Rare keywords, in any form, are better than none.
        keywords = keywords | (inquiry.question.likeness[topic.stems] == 1)
        weights = np.where(keywords > 0, np.maximum(weights, np.log(2)), weights)
    return Asked(topic, weights, keywords, titled)


def _tokens(index: Index, text: str) -> list[str]:
    terms, parts, _ = read_terms([text], index.language)
    words = [_APOSTROPHE.sub("", terms.parts[part]) for part in parts]
    return [word for word in words if word not in FRAMING] or words


def _whole_topic(index: Index, min_documents: int) -> Topic:
    """The paper's tokens are unstemmed words that are neither stop words nor numbers."""
    ids: dict[str, int] = defaultdict(count().__next__)
    words = [_APOSTROPHE.sub("", part) for part in index.terms.parts]
    of_part = np.array(
        [
            ids[word] if is_content and word and not word.isdigit() else -1
            for word, is_content in zip(words, index.terms.is_content)
        ],
        np.int64,
    )
    terms = of_part[index.terms.expand(index.prose.types)[0]]
    size = len(index.sentences)
    bags = Bags.count(owners_of(index.bounds)[terms >= 0], terms[terms >= 0], size, len(ids))
    unmerged = _split_sources(np.unique(index.source_bounds))
    documents = _merge_short(unmerged)
    merged = bags.merge(owners_of(documents), len(documents) - 1)
    spread = bags.merge(owners_of(unmerged), len(unmerged) - 1).spread()  # As section 5 has it.
    stems = np.zeros(len(ids), np.int64)
    stems[of_part[of_part >= 0]] = index.terms.of_part[of_part >= 0]
    vocabulary = _vocabulary(merged, spread, min_documents)
    return Topic(np.arange(size), bags, list(ids), stems, documents, merged, *vocabulary)


def _retrieved_topic(inquiry: Inquiry, min_documents: int) -> Topic:
    """Passages are the documents, and only those that are on the query give the vocabulary."""
    focus, spellings = inquiry.focus, inquiry.index.terms.spellings
    bounds = focus.passage_bounds
    scores = np.maximum.reduceat(focus.scores, bounds[:-1])
    passages = (scores >= _ON_TOPIC * scores.max()).nonzero()[0]
    rows, packed = gather(bounds, passages)
    contexts = focus.bags.take(rows)
    if len(passages) >= _FEWEST_DOCUMENTS:  # Otherwise sentences stand in for documents.
        contexts = contexts.merge(owners_of(packed), len(passages))
    words = [spellings[term] for term in focus.terms.tolist()]
    vocabulary = _vocabulary(contexts, contexts.spread(), min_documents)
    return Topic(focus.sentences, focus.bags, words, focus.terms, bounds, contexts, *vocabulary)


def _vocabulary(documents: Bags, spread: np.ndarray, least: int) -> tuple[np.ndarray, np.ndarray]:
    is_common = documents.spread() >= least
    return is_common, np.log(np.maximum(spread, 1)) * is_common


def _split_sources(bounds: np.ndarray) -> np.ndarray:
    longest = _LONGEST_DOCUMENT if len(bounds) > _FEWEST_DOCUMENTS else _PASSAGE
    cuts = [0]
    for start, end in pairwise(bounds.tolist()):
        pieces = -((start - end) // longest)
        cuts += [start + (end - start) * piece // pieces for piece in range(1, pieces + 1)]
    return np.array(cuts)


def _merge_short(bounds: np.ndarray) -> np.ndarray:
    merged = [0]
    for end in bounds[1:].tolist():
        if min(end - merged[-1], bounds[-1] - end) >= _FEWEST_SENTENCES:
            merged.append(end)
    return np.array([*merged, bounds[-1]])
