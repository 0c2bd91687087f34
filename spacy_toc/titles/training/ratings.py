"""Teach the local perceptron which titles readers keep, from ratings of its own proposals."""

from typing import NamedTuple

import numpy as np

from ...common.ml.networks import Features
from ..perceptron import Perceptron, score
from ..proposer import ROUGE, Proposer
from ..spelling import spell
from .gold import GoldTree

_MARGIN = 0.1
_FIRST_TRUST = 3.0  # In the networks. Ratings are few, and only correct them.
# Only the best few proposals are rated, which hides how well the networks reject all the others.
_KEPT_TRUST = 0.7
# These are too rare among ratings to be learned from nothing, so each starts at a cost.
_RARE_FAULTS = (
    "part of a name", "addressed by name", "verb for a modifier", "never whole",
    "ambiguous gerund", "idle verb", "stock title in speech", "stock title out of place",
)  # fmt: skip


class Rated(NamedTuple):
    """One section's rated proposals."""

    features: Features
    ratings: np.ndarray


def first_weights() -> Perceptron:
    """Return a perceptron that follows the networks."""
    trust = np.array([_FIRST_TRUST])
    return Perceptron({ROUGE: trust + _KEPT_TRUST} | dict.fromkeys(_RARE_FAULTS, -2 * trust))


def rated_sections(proposer: Proposer, tree: GoldTree) -> list[Rated]:
    """Find the rated titles among what is now proposed."""
    if not tree.ratings:
        return []
    proposals, features = proposer.propose(tree.words)
    found = []
    for section, ratings in tree.ratings.items():
        rows = np.flatnonzero(proposals.sections == section)
        titles = spell(tree.words.text, proposals.tokens[rows]) if len(rows) else []
        rows = rows[[title in ratings for title in titles]]
        own = np.array([ratings[title] for title in titles if title in ratings])
        found.append(Rated({name: values[rows] for name, values in features.items()}, own))
    return found


def learn(perceptron: Perceptron, section: Rated) -> float:
    """Take one step on every pair that is not in order by a margin; return their share."""
    scores, ratings = score(perceptron.current, section.features), section.ratings
    scores -= _KEPT_TRUST * section.features[ROUGE][:, 0]
    gaps = np.maximum(ratings[:, None] - ratings, 0)
    errors = gaps * (scores[:, None] - scores <= _MARGIN) / (gaps.sum() or 1)
    perceptron.add(section.features, errors.sum(axis=1) - errors.sum(axis=0))
    perceptron.step()
    return float(errors.sum())
