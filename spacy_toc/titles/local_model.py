"""The local model: build each section's title word by word, by beam search; learn by LaSO.

All sections of a tree advance together, one word a step, so each step is a few array operations.
"""

from typing import NamedTuple

import numpy as np

from ..common.text.ragged import best_first
from .local_features import LocalFeatures
from .moves import Moves
from .perceptron import Features, Perceptron, Weights, score
from .text import LONGEST_TITLE


class Beam(NamedTuple):
    """Partial or finished titles, by section, the best first."""

    sections: np.ndarray
    titles: np.ndarray
    scores: np.ndarray
    states: np.ndarray

    def take(self, rows: np.ndarray) -> "Beam":
        """Return the chosen rows."""
        return Beam(*(field[rows] for field in self))


class _Step(NamedTuple):
    """How a beam's extensions came about. Those that add a word come first, as in `features`."""

    parents: np.ndarray
    features: Features


def search(weights: Weights, moves: Moves, features: LocalFeatures, width: int) -> Beam:
    """Return up to `width` finished titles for each section."""
    beam, end = _start(np.arange(features.words.tree.size)), features.text.end
    for _ in range(LONGEST_TITLE + 1):
        grown = _grow(beam, weights, moves, features)[0]
        beam = grown.take(best_first(grown.sections, grown.scores, width)[0])
        if (beam.titles[:, -1] == end).all():
            break
    titles = np.full((len(beam.titles), LONGEST_TITLE + 1), end)
    titles[:, : beam.titles.shape[1]] = beam.titles
    return beam._replace(titles=titles[:, :LONGEST_TITLE])


def learn(
    perceptron: Perceptron, moves: Moves, features: LocalFeatures, width: int, gold: np.ndarray
) -> int:
    """Take one perceptron step on a tree, and return the number of search errors.

    Where the gold prefix falls off the beam, or a finished title beats the gold one, the weights
    move towards the gold and away from the beam, and the search goes on from the gold alone.
    """
    text = features.text
    gold_words = text.words[np.pad(gold, ((0, 0), (0, 1)), constant_values=text.end)]
    beam = _start(np.flatnonzero(gold[:, 0] != text.end))
    steps: list[tuple[_Step, np.ndarray]] = []
    errors = 0
    for length in range(1, LONGEST_TITLE + 2):
        grown, step = _grow(beam, perceptron.current, moves, features)
        kept = best_first(grown.sections, grown.scores, width if length <= LONGEST_TITLE else 1)[0]
        is_gold = (text.words[grown.titles] == gold_words[grown.sections, :length]).all(axis=1)
        failed = np.zeros(len(gold), bool)
        failed[grown.sections[is_gold]] = True
        failed[grown.sections[kept[is_gold[kept]]]] = False
        rescued = np.flatnonzero(is_gold & failed[grown.sections])
        wrong = kept[failed[grown.sections[kept]]]
        kept = np.append(kept[~failed[grown.sections[kept]]], rescued)
        steps.append((step, kept))
        if len(rescued):
            errors += len(rescued)
            amounts = np.zeros(len(is_gold))
            amounts[rescued] = 1
            amounts[wrong] = -1 / np.bincount(grown.sections[wrong])[grown.sections[wrong]]
            _reward(perceptron, steps, amounts)
        beam = grown.take(kept)
    perceptron.step()
    return errors


def _start(sections: np.ndarray) -> Beam:
    return Beam(sections, np.zeros((len(sections), 0), int), np.zeros(len(sections)), sections)


def _grow(
    beam: Beam, weights: Weights, moves: Moves, features: LocalFeatures
) -> tuple[Beam, _Step]:
    """Extend the unfinished titles in every way allowed, and carry the finished ones along."""
    end = features.text.end
    is_finished = (beam.titles[:, -1:] == end).any(axis=1)
    unfinished, finished = np.flatnonzero(~is_finished), np.flatnonzero(is_finished)
    extensions = moves.extend(beam.states[unfinished], beam.titles[unfinished])
    parents = np.append(unfinished[extensions.parents], finished)
    grown = beam.take(parents)
    added = slice(len(extensions.tokens))
    described: Features = {}
    if added.stop:
        described = features(
            grown.sections[added], grown.titles[added], extensions.tokens, extensions.outlooks
        )
        grown.scores[added] += score(weights, described)
        grown.states[added] = extensions.states
    tokens = np.append(extensions.tokens, np.full(len(finished), end))
    return grown._replace(titles=np.column_stack([grown.titles, tokens])), _Step(parents, described)


def _reward(
    perceptron: Perceptron, steps: list[tuple[_Step, np.ndarray]], amounts: np.ndarray
) -> None:
    """Add the features of whole titles, by passing each one's amount back along its words."""
    for index in reversed(range(len(steps))):
        parents, features = steps[index][0]
        if features:
            perceptron.add(features, amounts[: len(features["length"])])
        if index:
            earlier, kept = steps[index - 1]
            amounts = np.bincount(kept[parents], amounts, len(earlier.parents))
