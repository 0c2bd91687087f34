"""The paper's steps on one inquiry: expansion, alignment, and the features of sentences."""

from typing import NamedTuple

import numpy as np

from ..index.bags import Bags
from ..retrieval.inquiry import Inquiry
from .topic import Topic, ask

FEATURES = "common terms", "cosine with the query", "expanded query", "expanded title"
QUESTION, TITLE, BOTH = "question", "title", "both"


class Clustering(NamedTuple):
    """The settings of term clustering. Section 3.4 has one cluster for every fifteen terms."""

    terms_per_cluster: int = 15
    iterations: int = 4
    seed: int = 0


def expand(inquiry: Inquiry, settings: Clustering) -> dict[str, str]:
    """Section 5's q₂ and q₃: the terms that clusters add, the most widespread first.

    Each comes with what it expands: the `QUESTION`, the `TITLE` or `BOTH`.
    """
    topic, weights, question, title = ask(inquiry)
    if settings not in topic.clusterings:
        topic.clusterings[settings] = _clusters(topic, settings)
    clusters = topic.clusterings[settings]
    for_question, for_title = (
        (terms == 0) & np.isin(clusters, clusters[terms > 0]) & topic.in_vocabulary
        for terms in (question, title)
    )
    added = (for_question | for_title).nonzero()[0]
    return {
        topic.words[term]: (BOTH if for_title[term] else QUESTION) if for_question[term] else TITLE
        for term in added[(-weights[added]).argsort(kind="stable")].tolist()
    }


def aligned_sentences(inquiry: Inquiry) -> np.ndarray:
    """Section 4: return the sentences that remain of each document."""
    from .marcu import align  # Numba is slow to load, and the default method does without it.

    topic, weights, question, _ = ask(inquiry)
    return topic.sentences[align(topic.bags, topic.documents, weights, question)]


def sentence_features(inquiry: Inquiry, expansion: dict[str, str]) -> np.ndarray:
    """Section 5: return F₁ to F₄, as (feature, sentence of the topic)."""
    topic, weights, question, title = ask(inquiry)
    bags = topic.bags
    q2 = question + topic.counts(word for word, role in expansion.items() if role != TITLE)
    q3 = title + topic.counts(word for word, role in expansion.items() if role != QUESTION)
    log_df, asked = weights[bags.terms], question[bags.terms]
    norms = np.sqrt(bags.row_sums((bags.counts * log_df) ** 2) * ((question * weights) ** 2).sum())
    return np.stack(
        [
            bags.row_sums((asked > 0) & (log_df > 0)),  # common_terms(q₁, s)
            bags.row_sums(asked * bags.counts * log_df**2)
            / np.maximum(norms, 1e-9),  # cosine(q₁, s)
            bags.row_sums((q2[bags.terms] > 0) * log_df),  # ldf(q₂, s)
            bags.row_sums((q3[bags.terms] > 0) * log_df),  # ldf(q₃, s)
        ]
    )


def _clusters(topic: Topic, settings: Clustering) -> np.ndarray:
    """Section 3.2: each term of the vocabulary is a bag of documents. Others are in cluster -1."""
    from .cem import cluster_terms

    contexts, in_vocabulary = topic.contexts, topic.in_vocabulary
    clusters = np.full(contexts.width, -1)
    if size := int(in_vocabulary.sum()):
        kept = in_vocabulary[contexts.terms]
        rows, times = in_vocabulary.cumsum()[contexts.terms[kept]] - 1, contexts.counts[kept]
        terms = Bags.count(
            rows.repeat(times), contexts.rows[kept].repeat(times), size, len(contexts)
        )
        clusters[in_vocabulary] = cluster_terms(
            terms,
            max(1, round(size / settings.terms_per_cluster)),
            iterations=settings.iterations,
            seed=settings.seed,
        )
    return clusters
