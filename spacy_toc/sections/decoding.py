"""Choose boundaries from their probabilities."""

from bisect import bisect_left, bisect_right
from math import inf
from typing import NamedTuple

import numpy as np

from ..common.text.ragged import traced_bounds

_WIDEST_WINDOW = 400
_UNLIKELY = 0.25  # Of the mean chance: a gap below this is not tried.


class Policy(NamedTuple):
    """How one level of sections trades getting regions right against getting gaps right."""

    eagerness: float  # Scales the chance that a window holds a boundary.
    threshold: float  # A boundary less likely than this must earn its place by Pk.
    exactness: float  # The weight of a boundary's own chance, against that of Pk.


def pk_window(chances: np.ndarray) -> int:
    """Return half the expected length of a section, in units."""
    return int(np.clip(round(len(chances) / (chances[1:].sum() + 1) / 2), 1, _WIDEST_WINDOW))


class LevelDecoder:
    """Minimises the expected Pk of one level's boundaries, in linear time.

    Pk asks whether units a window apart are in one section, so a section is worth the sum, over
    the windows inside it, of the chance that they truly are less the chance that they are not.
    """

    def __init__(self, chances: np.ndarray, positions: np.ndarray, policy: Policy) -> None:
        self.window = window = pk_window(chances)
        hazards = np.cumsum(np.log1p(-np.minimum(chances, 0.999), dtype=float))
        unbroken = np.exp(policy.eagerness * (hazards[window:] - hazards[:-window]))
        self.worth = np.concatenate([[0], np.cumsum(2 * unbroken - 1), np.zeros(window)]).tolist()
        self.rewards = (policy.exactness * window * (chances - policy.threshold)).tolist()
        self.candidates = np.flatnonzero(chances > _UNLIKELY * chances.mean()).tolist()
        self.positions = positions.tolist()

    def choose(self, first: int, last: int, words: tuple[int, int], fewest: int) -> list[int]:
        """Return the units to cut before, between `first` and `last`, which span `words`."""
        worth, window, candidates = self.worth, self.window, self.candidates
        inner = candidates[bisect_right(candidates, first) : bisect_left(candidates, last)]
        if not inner:
            return []
        units = [first, *inner, last]
        positions = [words[0], *map(self.positions.__getitem__, inner), words[1]]
        rewards = [0.0, *map(self.rewards.__getitem__, inner), 0.0]
        best = [(0.0, 0)]  # The score of cutting at each place, with that place.
        origins = [0]
        # Places before `near` leave enough words. Those before `far` also leave whole windows,
        # whose worth is a difference of running sums, so only the best of them matters.
        near = far = 0
        distant = (-inf, 0)
        for i in range(1, len(units)):
            while near < i and positions[i] - positions[near] >= fewest:
                near += 1
            while far < near and units[i] - units[far] > window:
                distant = max(distant, (best[far][0] - worth[units[far]], far))
                far += 1
            closed = worth[units[i] - window] if far else 0
            score, origin = max([(distant[0] + closed, distant[1]), *best[far:near]])
            best.append((score + rewards[i], i))
            origins.append(origin)
        return [units[place] for place in traced_bounds(origins)[1:-1]]

    def fit(
        self, first: int, last: int, words: tuple[int, int], sizes: tuple[int, int]
    ) -> list[int]:
        """The same, for sections of between two `sizes` in words. Empty if there are none such."""
        positions = np.array([words[0], *self.positions[first + 1 : last], words[1]])
        worth = np.array(self.worth[first : last + 1])
        rewards = [0.0, *self.rewards[first + 1 : last], 0.0]
        lows = positions.searchsorted(positions - sizes[1]).tolist()
        highs = positions.searchsorted(positions - sizes[0], side="right").tolist()
        best, origins = np.full(len(positions), -inf), [0] * len(positions)
        best[0] = 0
        for i, (low, high) in enumerate(zip(lows, highs)):
            if low < high:
                inside = worth[np.maximum(np.arange(low, high), i - self.window)] - worth[low:high]
                scores = best[low:high] + inside
                origins[i], best[i] = low + int(scores.argmax()), scores.max() + rewards[i]
        return [first + place for place in traced_bounds(origins)[1:-1]] if best[-1] > -inf else []
