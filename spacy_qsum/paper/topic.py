"""The paper's view of a collection: documents, a vocabulary, term clusters and four features."""

import re
from collections import defaultdict
from collections.abc import Callable
from dataclasses import dataclass
from itertools import count, pairwise

import numpy as np

from spacy_toc.common.lang.english import FRAMING
from spacy_toc.common.text.ragged import gather, owners_of

from ..index.bags import Bags
from ..index.index import Index
from ..index.terms import read_terms
from ..retrieval.focus import Focus
from ..retrieval.question import Question
from .cem import cluster_terms

FEATURES = ("common terms", "cosine with the query", "expanded query", "expanded title")
_FEWEST_SENTENCES = 4  # Shorter documents are merged.
_FEWEST_DOCUMENTS = 8  # With fewer, passages stand in for documents.
_PASSAGE, _LONGEST_DOCUMENT = 10, 100  # In sentences. Alignment is quadratic in their number.
_ON_TOPIC = 0.5  # The share of the best score that a passage of the focus needs to be clustered.
_GENERAL_TERMS = 10
_APOSTROPHE = re.compile("'.*")


@dataclass(frozen=True)
class Clustering:
    """The settings of term clustering."""

    min_documents: int = 3
    terms_per_cluster: int = 15
    iterations: int = 4
    seed: int = 0


@dataclass
class Topic:
    """Sentences as bags of terms, grouped into documents."""

    sentences: np.ndarray
    bags: Bags
    stems: np.ndarray  # The index's id for each term.
    documents: np.ndarray  # Bounds among the sentences.
    weights: np.ndarray  # log(df) of each term; 0 outside the vocabulary.
    clusters: np.ndarray  # -1 outside the vocabulary.
    spell: Callable[[int], str]


@dataclass
class Expansion:
    """The paper's three queries, over a topic's terms."""

    topic: Topic
    weights: np.ndarray
    keywords: np.ndarray  # Counts.
    question: np.ndarray  # Masks of the keywords and their clusters.
    title: np.ndarray

    def added_terms(self) -> list[str]:
        """Return the terms that the clusters added, the most widespread first."""
        added = ((self.question | self.title) & (self.keywords == 0)).nonzero()[0]
        order = (-self.weights[added]).argsort(kind="stable")
        return [self.topic.spell(term) for term in added[order].tolist()]

    def features(self) -> np.ndarray:
        """Return the four features of each sentence, as (feature, sentence)."""
        bags = self.topic.bags
        weights, asked = self.weights[bags.terms], self.keywords[bags.terms]
        norms = np.sqrt(bags.row_sums((bags.counts * weights) ** 2))
        norms *= np.sqrt(((self.keywords * self.weights) ** 2).sum())
        return np.stack(
            [
                bags.row_sums((asked > 0) & (weights > 0)),
                bags.row_sums(asked * bags.counts * weights**2) / np.maximum(norms, 1e-9),
                bags.row_sums(self.question[bags.terms] * weights),
                bags.row_sums(self.title[bags.terms] * weights),
            ]
        )


def expand_collection(
    index: Index, question: Question, query: str, title: str, settings: Clustering
) -> Expansion:
    """Expand a query as the paper does, with one set of clusters for the whole collection."""
    topic, ids = index.keep(settings, lambda: _whole_topic(index, settings))

    def counts(text: str) -> np.ndarray:
        terms, parts, _ = read_terms([text], index.language)
        words = [_APOSTROPHE.sub("", terms.parts[part]) for part in parts]
        words = [word for word in words if word not in FRAMING] or words
        known = np.array([ids[word] for word in words if word in ids], np.int64)
        return np.bincount(known, minlength=len(ids))

    keywords, titled = counts(query), counts(title)
    return _expand(topic, question, keywords if keywords.any() else titled, titled)


def expand_focus(
    index: Index, focus: Focus, question: Question, title: str, settings: Clustering
) -> Expansion:
    """Expand a query with clusters of the passages that are on its topic."""
    bounds = focus.passage_bounds
    scores = np.maximum.reduceat(focus.scores, bounds[:-1])
    passages = (scores >= _ON_TOPIC * scores.max()).nonzero()[0]
    rows, packed = gather(bounds, passages)
    on_topic = focus.bags.take(rows)
    if len(passages) >= _FEWEST_DOCUMENTS:  # Otherwise sentences stand in for documents.
        on_topic = on_topic.merge(owners_of(packed), len(passages))
    topic = Topic(
        focus.sentences,
        focus.bags,
        focus.terms,
        bounds,
        *_cluster(on_topic, on_topic.spread(), settings),
        lambda term: index.spellings[focus.terms[term]],
    )
    keywords = (question.likeness[focus.terms] == 1).astype(np.int64)
    titled = np.isin(focus.terms, index.find_terms([title])[0]) if title else 0 * keywords
    return _expand(topic, question, keywords, titled)


def _expand(
    topic: Topic, question: Question, keywords: np.ndarray, titled: np.ndarray
) -> Expansion:
    weights = topic.weights
    if not question.keywords:  # A general summary asks for the commonest terms.
        keywords = titled = np.zeros(len(weights), np.int64)
        keywords[(-weights).argsort(kind="stable")[:_GENERAL_TERMS]] = 1
    if not weights[keywords > 0].any():  # Rare keywords, in any form, are better than none.
        keywords = keywords | (question.likeness[topic.stems] == 1)
        weights = np.where(keywords > 0, np.maximum(weights, np.log(2)), weights)

    def with_clusters(terms: np.ndarray) -> np.ndarray:
        chosen = np.zeros(len(weights) + 1, bool)
        chosen[topic.clusters[terms > 0]] = True
        return (terms > 0) | (chosen[topic.clusters] & (topic.clusters >= 0))

    return Expansion(topic, weights, keywords, with_clusters(keywords), with_clusters(titled))


def _whole_topic(index: Index, settings: Clustering) -> tuple[Topic, dict[str, int]]:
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
    spread = bags.merge(owners_of(unmerged), len(unmerged) - 1).spread()
    clustered = _cluster(merged, spread, settings)
    stems = np.zeros(len(ids), np.int64)
    stems[of_part[of_part >= 0]] = index.terms.of_part[of_part >= 0]
    topic = Topic(np.arange(size), bags, stems, documents, *clustered, list(ids).__getitem__)
    return topic, dict(ids)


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


def _cluster(
    documents: Bags, spread: np.ndarray, settings: Clustering
) -> tuple[np.ndarray, np.ndarray]:
    """Return each term's weight, log(spread), and its cluster."""
    in_vocabulary = documents.spread() >= settings.min_documents
    size = int(in_vocabulary.sum())
    clusters = np.full(documents.width, -1)
    if size:
        kept = in_vocabulary[documents.terms]
        rows, times = in_vocabulary.cumsum()[documents.terms[kept]] - 1, documents.counts[kept]
        counts = Bags.count(
            rows.repeat(times), documents.rows[kept].repeat(times), size, len(documents)
        )
        clusters[in_vocabulary] = cluster_terms(
            counts,
            max(1, round(size / settings.terms_per_cluster)),
            iterations=settings.iterations,
            seed=settings.seed,
        )
    return np.log(np.maximum(spread, 1)) * in_vocabulary, clusters
