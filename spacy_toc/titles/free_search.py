"""The paper's local model (section 2.1): build a title word by word, by beam search.

All sections of a tree advance together, one word a step, so each step is a few array operations.
"""

from typing import NamedTuple

import numpy as np

from ..common.ml.networks import Features
from ..common.text.ragged import best_first, bounds, expand
from .candidates import Candidates
from .local_features import LocalFeatures
from .perceptron import Perceptron, Weights, score
from .shortlist import Shortlist
from .text import LONGEST_TITLE


class Vocabulary:
    """The words that may extend a title: the section's own, and a few function words.

    No stem repeats, and no title ends on a function word. `lengths` is Algorithm 2's l.
    """

    def __init__(self, words: Shortlist, lengths: np.ndarray | None = None) -> None:
        self.words, self.lengths = words, lengths
        if lengths is not None:
            self.lengths = np.clip(lengths, 1, np.minimum(LONGEST_TITLE, np.diff(words.bounds)))
        text, size = words.text, words.tree.size
        extras = np.append(text.function_words if text.is_english else [], text.end).astype(int)
        sections = np.append(words.sections, np.repeat(np.arange(size), len(extras)))
        order = np.argsort(sections, kind="stable")
        self.tokens = np.append(words.firsts, np.tile(extras, size))[order]
        self.bounds = bounds(sections[order], size)

    def extend(self, sections: np.ndarray, titles: np.ndarray) -> tuple[np.ndarray, np.ndarray]:
        """List the extensions of titles of one length: which title, and the token that it gains."""
        text, length = self.words.text, titles.shape[1]
        parents, rows = expand(self.bounds[sections], self.bounds[sections + 1])
        tokens = self.tokens[rows]
        longest = LONGEST_TITLE if self.lengths is None else self.lengths[sections[parents]]
        shortest = 1 if self.lengths is None else longest
        is_fresh = (text.stems[titles][parents] != text.stems[tokens, None]).all(axis=1)
        # A function word needs a word of the section to follow it.
        has_spare = text.is_content[titles].sum(axis=1) < np.diff(self.words.bounds)[sections]
        may_add = is_fresh & has_spare[parents] & (length + ~text.is_content[tokens] < longest)
        may_end = text.is_content[titles[:, -1:]].any(axis=1)[parents] & (length >= shortest)
        allowed = np.where(tokens == text.end, may_end, may_add)
        return parents[allowed], tokens[allowed]


class _Step(NamedTuple):
    """How a beam's extensions came about. Those that add a word come first, as in `features`."""

    parents: np.ndarray
    features: Features


def search(
    weights: Weights, vocabulary: Vocabulary, features: LocalFeatures, width: int
) -> Candidates:
    """Algorithm 2: return up to `width` finished titles for each section."""
    beam, end = _empty_titles(np.arange(features.words.tree.size)), features.text.end
    for _ in range(LONGEST_TITLE + 1):
        grown = _partial_gen(beam, weights, vocabulary, features)[0]
        beam = grown.take(_get_top(grown, width))
        if (beam.titles[:, -1] == end).all():
            break
    titles = np.full((len(beam.titles), LONGEST_TITLE + 1), end)
    titles[:, : beam.titles.shape[1]] = beam.titles
    return beam._replace(titles=titles[:, :LONGEST_TITLE])


def learn(
    perceptron: Perceptron,
    vocabulary: Vocabulary,
    features: LocalFeatures,
    width: int,
    gold: np.ndarray,
) -> int:
    """Algorithm 1, lines 3 to 9, for each section of a tree. Return the number of search errors."""
    text = features.text
    gold_words = text.words[np.pad(gold, ((0, 0), (0, 1)), constant_values=text.end)]
    beam = _empty_titles(np.flatnonzero(gold[:, 0] != text.end))
    steps: list[tuple[_Step, np.ndarray]] = []
    errors = 0
    for length in range(1, LONGEST_TITLE + 2):
        grown, step = _partial_gen(beam, perceptron.current, vocabulary, features)  # Line 4.
        kept = _get_top(grown, width if length <= LONGEST_TITLE else 1)
        is_gold = (text.words[grown.titles] == gold_words[grown.sections, :length]).all(axis=1)
        has_lost_gold = np.zeros(len(gold), bool)  # Line 5.
        has_lost_gold[grown.sections[is_gold]] = True
        has_lost_gold[grown.sections[kept[is_gold[kept]]]] = False
        lost = np.flatnonzero(is_gold & has_lost_gold[grown.sections])
        wrong = kept[has_lost_gold[grown.sections[kept]]]
        kept = np.append(kept[~has_lost_gold[grown.sections[kept]]], lost)  # Line 7.
        steps.append((step, kept))
        if len(lost):  # Line 6, with the beam's mean for its sum.
            errors += len(lost)
            amounts = np.zeros(len(is_gold))
            amounts[lost] = 1
            amounts[wrong] = -1 / np.bincount(grown.sections[wrong])[grown.sections[wrong]]
            _reward(perceptron, steps, amounts)
        beam = grown.take(kept)
    perceptron.step()
    return errors


def _empty_titles(sections: np.ndarray) -> Candidates:
    return Candidates(sections, np.zeros((len(sections), 0), int), np.zeros(len(sections)))


def _get_top(beam: Candidates, width: int) -> np.ndarray:
    return best_first(beam.sections, beam.scores, width)[0]


def _partial_gen(
    beam: Candidates, weights: Weights, vocabulary: Vocabulary, features: LocalFeatures
) -> tuple[Candidates, _Step]:
    """Extend the unfinished titles in every way allowed, and carry the finished ones along."""
    end = features.text.end
    is_finished = (beam.titles[:, -1:] == end).any(axis=1)
    unfinished, finished = np.flatnonzero(~is_finished), np.flatnonzero(is_finished)
    extended, tokens = vocabulary.extend(beam.sections[unfinished], beam.titles[unfinished])
    parents = np.append(unfinished[extended], finished)
    grown, added = beam.take(parents), slice(len(tokens))
    described: Features = {}
    if len(tokens):
        described = features(grown.sections[added], grown.titles[added], tokens)
        grown.scores[added] += score(weights, described)
    tokens = np.append(tokens, np.full(len(finished), end))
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
