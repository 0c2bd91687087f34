"""The paper's steps against brute force and worked examples."""

from itertools import pairwise, permutations
from math import log, sqrt

import numpy as np
import pytest

from spacy_qsum.index.bags import Bags
from spacy_qsum.paper.cem import SMOOTHING, cluster_terms
from spacy_qsum.paper.marcu import align
from spacy_qsum.paper.ordering import shortest_path
from spacy_qsum.paper.ranker import PaperRanker
from spacy_qsum.paper.steps import Clustering, expand, sentence_features
from spacy_qsum.paper.topic import ask
from spacy_qsum.retrieval.inquiry import Inquiry
from spacy_qsum.sources import Sources
from spacy_toc.common.lang.profile import get_profile


def bags_of(counts):
    rows, terms = counts.nonzero()
    times = counts[rows, terms]
    return Bags.count(rows.repeat(times), terms.repeat(times), *counts.shape)


def estimate(counts, labels, clusters):
    """The M-step: log p(term, cluster) for every pair, and the log prior of the parameters."""
    totals = np.array([counts[labels == k].sum(axis=0) for k in range(clusters)]) + SMOOTHING
    logs = np.log(totals / totals.sum(axis=1, keepdims=True))
    priors = np.log(np.bincount(labels, minlength=clusters) / len(labels) + 1e-300)
    return counts @ logs.T + priors, SMOOTHING * logs.sum()


@pytest.mark.parametrize("seed", range(4))
def test_cem_takes_the_likeliest_cluster_and_its_likelihood_never_falls(seed):
    counts = np.random.default_rng(seed).poisson(0.7, (90, 12)) + np.eye(90, 12, dtype=int)
    steps = [cluster_terms(bags_of(counts), 6, iterations=n, seed=seed) for n in range(12)]
    likelihoods = []
    for before, after in pairwise(steps):
        joint, prior = estimate(counts, before, 6)
        assert joint[np.arange(90), after] == pytest.approx(joint.max(axis=1))
        likelihoods.append(joint[np.arange(90), before].sum() + prior)
    assert np.diff(likelihoods).min() >= -1e-9 and likelihoods[-1] > likelihoods[0]


def test_cem_finds_terms_that_share_documents():
    counts = bags_of(np.kron(np.eye(2, dtype=int), np.full((15, 4), 2)))
    labels = cluster_terms(counts, 2, iterations=10, seed=0)
    assert set(labels[:15]) == {labels[0]} and set(labels[15:]) == {1 - labels[0]}


def naive_alignment(vectors, query):
    def similarity(rows):
        total = vectors[rows].sum(axis=0)
        return round(total @ query / (np.linalg.norm(total) or 1), 7)

    kept = list(range(len(vectors)))
    while kept:
        trials = [[row for row in kept if row != gone] for gone in kept]
        best = max(trials, key=similarity)
        if similarity(best) < similarity(kept):
            break
        kept = best
    return kept


@pytest.mark.parametrize("seed", range(25))
def test_incremental_alignment_equals_rescoring_from_scratch(seed):
    random = np.random.default_rng(seed)
    counts, query = random.poisson(0.2, (40, 20)), random.poisson(0.3, 20)
    weights, documents = np.log(random.integers(1, 9, 20)), np.array([0, 1, 9, 13, 30, 40])
    expected = [
        start + row
        for start, end in pairwise(documents)
        for row in naive_alignment(counts[start:end] * weights, query * weights)
    ]
    assert align(bags_of(counts), documents, weights, query).nonzero()[0].tolist() == expected


@pytest.mark.parametrize("size", range(1, 8))
def test_the_order_is_the_shortest_path_from_the_lead(size):
    distances = np.random.default_rng(size).normal(size=(size, size))
    paths = [[0, *rest] for rest in permutations(range(1, size))]
    best = min(paths, key=lambda path: sum(distances[step] for step in pairwise(path)))
    assert shortest_path(distances) == best


def test_redundant_sentences_go_and_the_rest_keep_their_rank():
    counts = np.zeros((5, 30), int)
    counts[0, :10] = counts[1, 1:12] = counts[2, 2:14] = counts[3, 20:22] = counts[4, 20:22] = 1
    kept = PaperRanker([], 10, 8).without_redundancy(bags_of(counts), np.arange(5), np.ones(30))
    assert kept == [0, 2, 3]


def test_vocabulary_and_features_of_a_worked_example():
    filler = " So it is. It was so. Then it is not."
    firsts = ["Dam dam water 1999.", "Dam water 1999.", "Dam water 1999.", "Dam silt."]
    firsts += ["Silt roads.", "Silt roads.", "Road.", "Dams."]
    sources = Sources.join(enumerate(first + filler for first in firsts), get_profile("en"))
    inquiry = Inquiry(sources.index, "Which dam?", "Silt", 250)
    expansion, topic = expand(inquiry, Clustering(terms_per_cluster=3)), ask(inquiry).topic
    weights = {topic.words[term]: topic.weights[term] for term in topic.weights.nonzero()[0]}
    assert weights == pytest.approx({"dam": log(4), "water": log(3), "silt": log(3)})
    # Three terms make one cluster.
    assert expansion == {"dam": "title", "silt": "question", "water": "both"}
    cosine = 2 * log(4) / sqrt((2 * log(4)) ** 2 + log(3) ** 2)
    features = sentence_features(inquiry, expansion)[:, 0]
    assert features == pytest.approx([1, cosine, log(12), log(12)])


def test_short_documents_are_merged():
    index = Sources.join(enumerate(["Dams hold. Water rises."] * 10), get_profile("en")).index
    topic = ask(Inquiry(index, "dams", "", 250)).topic
    assert topic.documents.tolist() == [0, 4, 8, 12, 16, 20]
    assert topic.weights.max() == pytest.approx(log(10))  # Counted before merging.
