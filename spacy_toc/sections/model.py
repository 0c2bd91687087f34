"""The boundary model: a network with the words that it knows."""

from collections.abc import Sequence
from typing import Any

import numpy as np

from ..common.ml.networks import dump_network, load_network, sigmoid
from ..common.text.prose import Prose
from .features import FIRST_WORD_ID, Describer
from .network import LEVELS, build_network
from .units import Units

# Training texts mark no lists, so the network cannot learn that a section seldom starts in one.
_ITEM_PENALTY = 2.5
# Chosen on essays, and on textbooks with long sections that were left out of training.
_FLOW_ONSET, _FLOW_SLOPE, _FLOW_LIMIT = 5000, 3.0, 1.25


class BoundaryModel:
    """`cues` are lower-case words and marks of the language `lang`."""

    def __init__(self, lang: str, cues: Sequence[str], width: int, reaches: Sequence[int]) -> None:
        self.settings = {"lang": lang, "cues": list(cues), "width": width, "reaches": list(reaches)}
        self.lang = lang
        self.cues = {cue: i for i, cue in enumerate(cues, FIRST_WORD_ID)}
        self.network = build_network(FIRST_WORD_ID + len(cues), width, reaches)

    def describer(self, prose: Prose, *, foreign: bool = False) -> Describer:
        """Prepare to describe the units of one text."""
        foreign |= prose.lexicon.language.code != self.lang
        return Describer(prose, self.cues, foreign=foreign)

    def chances(self, describer: Describer, units: Units) -> np.ndarray:
        """Return, for each unit and level, the chance that a section starts there."""
        logits = [np.empty((0, LEVELS), np.float32)]
        for passage, own in units.passages():
            found, part = self.network.predict([describer.describe(units, passage)]), units[passage]
            if not describer.foreign and part.are_paragraphs:
                found[:, 1:] -= _flow(
                    sigmoid(found[1:, -1]), part.positions[-1] - part.positions[0]
                )
            logits.append(found[own])
        return sigmoid(np.vstack(logits) - _ITEM_PENALTY * units.is_item[:, None])

    def dump(self) -> dict[str, Any]:
        """Return plain values and arrays."""
        return {"settings": self.settings, "network": dump_network(self.network)}

    @classmethod
    def load(cls, stored: dict[str, Any]) -> "BoundaryModel":
        """Take what `dump` returned."""
        model = cls(**stored["settings"])
        load_network(model.network, stored["network"])
        return model


def _flow(chances: np.ndarray, words: float) -> float:
    """Return how much less likely subsections are in prose that flows on, as an essay's does.

    The network brings the section sizes of its training texts to every other. Where the boundaries
    that it expects are both far apart and doubtful, authors make far fewer.
    """
    sure = float(chances @ chances) + 0.5  # Each expected boundary, weighed by its own chance.
    certainty = sure / (float(chances.sum()) + 1)
    flow = (words + 1) / sure / certainty**2
    return float(np.clip(_FLOW_SLOPE * np.log(flow / _FLOW_ONSET), 0, _FLOW_LIMIT))
