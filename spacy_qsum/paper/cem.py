"""Cluster terms by the documents that they occur in, with classification EM."""

from functools import lru_cache
from math import log, log1p

import numpy as np

from spacy_toc.common.runtime.kernels import kernel

from ..index.bags import Bags

# Added to every count. Without it, no term could join a cluster that lacks one of its documents.
SMOOTHING = 0.05


def cluster_terms(terms: Bags, clusters: int, *, iterations: int, seed: int) -> np.ndarray:
    """Return each term's cluster. `terms` has a row of documents for each."""
    labels = _shuffled(len(terms), seed) % clusters
    room = np.zeros(terms.width + 1, np.int64)  # A document has no more clusters than terms.
    terms.spread().cumsum(out=room[1:])
    tables = np.zeros((3, clusters)), np.zeros(terms.width, np.int64)
    cells = np.zeros(len(terms.terms), np.int64), np.zeros(len(terms.terms))
    for _ in range(iterations):
        members = labels.argsort()
        if not _step(
            terms.bounds, terms.terms, terms.counts, members, room, *tables, *cells, labels
        ):
            break
    return labels


@lru_cache(maxsize=256)
def _shuffled(size: int, seed: int) -> np.ndarray:
    return np.random.default_rng(seed).permutation(size)


@kernel
def _step(
    bounds: np.ndarray,
    documents: np.ndarray,
    counts: np.ndarray,
    members: np.ndarray,
    room: np.ndarray,
    by_cluster: np.ndarray,
    ends: np.ndarray,
    cell_clusters: np.ndarray,
    cell_values: np.ndarray,
    labels: np.ndarray,
) -> bool:
    """Estimate the clusters and move each term to its likeliest. Return whether any moved.

    log p(document | cluster) is the cluster's floor, plus a bonus where their count is not zero.
    Only those cells are stored, by document, which keeps a step linear in the collection.
    """
    priors, floors, scores = by_cluster[0], by_cluster[1], by_cluster[2]
    for cluster in range(len(priors)):
        priors[cluster] = floors[cluster] = 0
    for document in range(len(ends)):
        ends[document] = room[document]
    for term in members:  # M-step. Terms come cluster by cluster.
        priors[labels[term]] += 1
        for entry in range(bounds[term], bounds[term + 1]):
            document, end = documents[entry], ends[documents[entry]]
            if end == room[document] or cell_clusters[end - 1] != labels[term]:
                cell_clusters[end], cell_values[end] = labels[term], 0
                ends[document] += 1
            cell_values[ends[document] - 1] += counts[entry]
            floors[labels[term]] += counts[entry]
    for cluster in range(len(priors)):
        priors[cluster] = log(priors[cluster] / len(labels) + 1e-300)
        floors[cluster] = -log(floors[cluster] / SMOOTHING + len(ends))
    for document in range(len(ends)):
        for cell in range(room[document], ends[document]):
            cell_values[cell] = log1p(cell_values[cell] / SMOOTHING)

    moved = False
    for term in range(len(labels)):  # E-step and C-step. The posterior's denominator cancels.
        length = 0.0
        for entry in range(bounds[term], bounds[term + 1]):
            length += counts[entry]
        for cluster in range(len(scores)):
            scores[cluster] = priors[cluster] + length * floors[cluster]
        for entry in range(bounds[term], bounds[term + 1]):
            for cell in range(room[documents[entry]], ends[documents[entry]]):
                scores[cell_clusters[cell]] += counts[entry] * cell_values[cell]
        for cluster in range(len(scores)):
            if scores[cluster] > scores[labels[term]]:
                labels[term], moved = cluster, True
    return moved
