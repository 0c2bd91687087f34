"""The default local model: a perceptron that ranks whole proposals.

It combines the networks' ratings, the features of style, and any of the paper's for their words.
"""

import numpy as np

from ..common.ml.networks import Features
from ..common.text.ragged import best_first
from .candidates import Candidates
from .local_features import LocalFeatures
from .perceptron import Perceptron, Weights, score
from .proposals import Proposals

_WRONG_LENGTH = 10  # Off the score for each word, where a title's length is given.
# The perceptron aims at the proposal that best joins its own score and merit, which follows the
# gradient of expected merit (McAllester, Hazan and Keshet, 2010). Merit alone chases lucky hits.
MERIT_SHARE = 0.3


def best_proposals(
    proposals: Proposals, scores: np.ndarray, width: int, lengths: np.ndarray | None = None
) -> Candidates:
    """Return each section's best, as near to `lengths` as can be."""
    if lengths is not None:
        own_lengths = (proposals.tokens != proposals.text.end).sum(axis=1)
        scores = scores - _WRONG_LENGTH * np.abs(own_lengths - lengths[proposals.sections])
    rows = best_first(proposals.sections, scores, width)[0]
    return Candidates(proposals.sections, proposals.tokens, scores).take(rows)


def with_word_scores(best: Candidates, weights: Weights, features: LocalFeatures) -> Candidates:
    """Add what the paper's features say of each word, and sort again."""
    scores = best.scores.copy()
    for rows, described in features.of_titles(best.sections, best.titles):
        scores[rows] += score(weights, described)
    return best._replace(scores=scores).take(best_first(best.sections, scores, len(scores))[0])


def learn(
    perceptron: Perceptron,
    proposals: Proposals,
    ratings: Features,
    words: LocalFeatures,
    merits: np.ndarray,
    weight: float,
) -> int:
    """Take one step on a tree, and return the number of sections whose first choice was wrong."""
    sections, scores = proposals.sections, score(perceptron.current, ratings)
    steps = list(words.of_titles(sections, proposals.tokens))
    for rows, described in steps:
        scores[rows] += score(perceptron.current, described)
    scale = max(abs(perceptron.current.get(name, [0])[0]) for name in ratings) or 1
    chosen = best_first(sections, scores, 1)[0]
    wanted = best_first(sections, scores / scale + MERIT_SHARE * merits, 1)[0]
    amounts = np.zeros(len(sections))
    amounts[wanted] += weight
    amounts[chosen] -= weight
    perceptron.add(ratings, amounts)
    for rows, described in steps:
        perceptron.add(described, amounts[rows])
    perceptron.step()
    return int((chosen != wanted).sum())
