"""Section 3: cluster terms by the documents that they occur in, with classification EM."""

from typing import NamedTuple

import numpy as np

from spacy_toc.common.runtime.kernels import kernel

from ..index.bags import Bags

# Added to every count. Without it, no term could join a cluster that lacks one of its documents.
SMOOTHING = 0.05


class Mixture(NamedTuple):
    """The parameters of formula 1, as logarithms.

    log p_ik is cluster k's floor, plus a bonus where document i has any of its terms. Only those
    cells are stored, by document, which keeps a step linear in the collection.
    """

    priors: np.ndarray  # log π_k
    floors: np.ndarray
    bounds: np.ndarray  # Of each document's cells.
    clusters: np.ndarray
    bonuses: np.ndarray


def cluster_terms(terms: Bags, clusters: int, *, iterations: int, seed: int) -> np.ndarray:
    """Algorithm 1: return each term's cluster. `terms` has a bag of documents for each."""
    labels = np.random.default_rng(seed).permutation(len(terms)) % clusters
    for _ in range(iterations):
        mixture = _maximise(terms, labels, clusters)
        if not _classify(terms.bounds, terms.terms, terms.counts, mixture, labels):
            break
    return labels


def _maximise(terms: Bags, labels: np.ndarray, clusters: int) -> Mixture:
    """The M-step: the estimates of π_k and p_ik in section 3.3."""
    cells, which = np.unique(terms.terms * clusters + labels[terms.rows], return_inverse=True)
    documents, owners = np.divmod(cells, clusters)
    counts = np.bincount(which, terms.counts)
    return Mixture(
        np.log(np.bincount(labels, minlength=clusters) / len(labels) + 1e-300),
        -np.log(np.bincount(owners, counts, clusters) / SMOOTHING + terms.width),
        documents.searchsorted(np.arange(terms.width + 1)),
        owners,
        np.log1p(counts / SMOOTHING),
    )


@kernel
def _classify(
    bounds: np.ndarray,
    documents: np.ndarray,
    counts: np.ndarray,
    mixture: Mixture,
    labels: np.ndarray,
) -> bool:
    """The E-step and C-step: move each term to its likeliest cluster. Return whether any moved.

    The posterior's denominator is the same for all clusters, and so is left out.
    """
    priors, floors, cell_bounds, clusters, bonuses = mixture
    moved = False
    for term in range(len(labels)):
        scores = priors + counts[bounds[term] : bounds[term + 1]].sum() * floors
        for entry in range(bounds[term], bounds[term + 1]):
            for cell in range(cell_bounds[documents[entry]], cell_bounds[documents[entry] + 1]):
                scores[clusters[cell]] += counts[entry] * bonuses[cell]
        if scores.max() > scores[labels[term]]:
            labels[term], moved = scores.argmax(), True
    return moved
