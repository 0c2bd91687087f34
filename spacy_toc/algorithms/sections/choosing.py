"""Choose boundaries from their probabilities."""

from typing import NamedTuple

import numpy as np

_WIDEST_WINDOW = 400
_UNLIKELY = 0.002


class Policy(NamedTuple):
    """How one level of sections trades getting regions right against getting gaps right."""

    eagerness: float  # Scales the chance that a window holds a boundary.
    threshold: float  # A boundary less likely than this must earn its place by Pk.
    exactness: float  # The weight of a boundary's own chance, against that of Pk.


def pk_window(chances: np.ndarray) -> int:
    """Return half the expected length of a section, in units."""
    return int(np.clip(round(len(chances) / (chances[1:].sum() + 1) / 2), 1, _WIDEST_WINDOW))


def choose_boundaries(
    chances: np.ndarray, positions: np.ndarray, window: int, fewest_words: int, policy: Policy
) -> list[int]:
    """Return the units to cut before, minimising the expected Pk in linear time.

    Pk asks whether units `window` apart are in one section, so a section is worth the sum, over
    the windows inside it, of the chance that they truly are less the chance that they are not.
    """
    size = len(chances)
    hazards = np.cumsum(np.log1p(-np.minimum(chances, 0.999)))
    unbroken = np.exp(policy.eagerness * (hazards[window:] - hazards[:-window]))
    worth = np.concatenate([[0], np.cumsum(2 * unbroken - 1), np.zeros(window)])
    places = np.concatenate([[0], np.flatnonzero(chances[1:] > _UNLIKELY) + 1, [size]])
    rewards = policy.exactness * window * (np.append(chances, 0)[places] - policy.threshold)
    # For each place, the last one that leaves enough words, and the last a whole window back.
    roomy = np.searchsorted(positions[places], positions[places] - fewest_words, side="right") - 1
    roomy = np.minimum(roomy, np.arange(len(places)) - 1)
    distant = np.minimum(np.searchsorted(places, places - window) - 1, roomy)
    opened, closed = worth[places].tolist(), worth[np.maximum(places - window, 0)].tolist()

    best = [(0.0, 0)]  # The score of cutting at each place, with that place.
    best_open = [(0.0, 0)]  # The best so far of those, less the worth that lies before them.
    previous = [0]
    for i, (near, far, reward) in enumerate(
        zip(roomy.tolist(), distant.tolist(), rewards.tolist())
    ):
        if not i:
            continue
        options = best[far + 1 : near + 1]
        if far >= 0:
            options.append((best_open[far][0] + closed[i], best_open[far][1]))
        score, origin = max(options, default=(-np.inf, 0))
        previous.append(origin)
        best.append((score + reward, i))
        best_open.append(max(best_open[-1], (score + reward - opened[i], i)))
    cuts = [previous[-1]]
    while cuts[-1]:
        cuts.append(previous[cuts[-1]])
    return places[cuts[-2::-1]].tolist()
