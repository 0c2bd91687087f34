"""Cluster terms by the documents that they occur in, with classification EM."""

from functools import lru_cache
from typing import Any

import numpy as np
from scipy.sparse import csr_array, issparse

# Added to every count. Without it, no term could join a cluster that lacks one of its documents.
SMOOTHING = 0.05
_CELLS = 1 << 21  # Scores held at one time.


def cluster_terms(counts: Any, clusters: int, *, iterations: int, seed: int) -> np.ndarray:
    """Return each term's cluster. `counts` is a dense or sparse matrix of terms by documents."""
    size, documents = counts.shape
    lengths = counts.sum(axis=1)
    labels = _shuffled(size, seed) % clusters
    step = max(1, _CELLS // clusters)
    for _ in range(iterations):
        # M-step. log p(document | cluster) is a floor, plus a bonus where the count is not zero.
        priors = np.log(np.bincount(labels, minlength=clusters) / size + 1e-300)
        floors = -np.log(np.bincount(labels, lengths, clusters) / SMOOTHING + documents)
        totals = counts.T @ _membership(labels, clusters, sparse=issparse(counts)) / SMOOTHING
        bonuses = totals.log1p() if issparse(totals) else np.log1p(totals)

        # E-step and C-step. The posterior's denominator does not change which cluster wins.
        moved = np.empty_like(labels)
        for start in range(0, size, step):
            rows = slice(start, start + step)
            scores = lengths[rows, None] * floors + priors + counts[rows] @ bonuses
            moved[rows] = scores.argmax(axis=1)
        if (moved == labels).all():
            break
        labels = moved
    return labels


@lru_cache(maxsize=256)
def _shuffled(size: int, seed: int) -> np.ndarray:
    return np.random.default_rng(seed).permutation(size)


def _membership(labels: np.ndarray, clusters: int, *, sparse: bool) -> Any:
    if not sparse:
        return np.eye(clusters)[labels]
    size = len(labels)
    return csr_array((np.ones(size), labels, np.arange(size + 1)), shape=(size, clusters))
