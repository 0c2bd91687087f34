"""The boundary model: a network with the words that it knows."""

from collections.abc import Sequence
from dataclasses import dataclass
from functools import cached_property
from typing import Any

import numpy as np
from thinc.api import Model

from ..common.ml.layers import Rows
from ..common.ml.networks import Network, PassageNetwork
from ..common.ml.vectors import sigmoid
from ..common.text.prose import Prose
from ..common.text.ragged import columns
from .features import FIRST_WORD_ID, Describer, Encoders
from .units import Units, find_units

LEVELS = 3  # Outputs: a section of depth 1 starts here; of depth 1 or 2; of any depth.
_FIRST_LOGITS = -3, -2.5, -2
_FLOW_ONSET, _FLOW_SLOPE = 5000, 3.0


@dataclass
class BoundaryModel:
    """`cues` are lower-case words and marks of the language `lang`."""

    lang: str
    cues: list[str]
    network: Network
    flow_limit: float = 0  # See `_flow`. Weights that learned from few genres need it.
    tidy: bool = True  # The default of the component's setting.

    @classmethod
    def start(
        cls, model: Model, cues: Sequence[str], sample: Prose, encoders: Encoders
    ) -> "BoundaryModel":
        """Return an untrained model that reads all the features there are."""
        units = find_units(sample)
        features, ids = Describer(sample, {}, encoders, foreign=False).describe(units, slice(0, 1))
        rows = Rows(columns(*features.values()), ids)
        id_range = FIRST_WORD_ID + len(cues)
        network = PassageNetwork.start(model, list(features), rows, id_range, _FIRST_LOGITS)
        return cls(sample.lexicon.language.code, list(cues), network)

    def also_read(self, sample: Prose, encoders: Encoders) -> None:
        """Prepare to learn from any features that the network has not read so far."""
        described = self.describer(sample, encoders).describe(find_units(sample), slice(0, 1))
        self.network.also_read(described[0])

    @cached_property
    def _cue_ids(self) -> dict[str, int]:
        return {cue: number for number, cue in enumerate(self.cues, FIRST_WORD_ID)}

    def describer(self, prose: Prose, encoders: Encoders, *, foreign: bool = False) -> Describer:
        """Prepare to describe the units of one text."""
        foreign |= prose.lexicon.language.code != self.lang
        return Describer(prose, self._cue_ids, encoders, foreign=foreign)

    def chances(self, describer: Describer, units: Units, list_penalty: float) -> np.ndarray:
        """Return, for each unit and level, the chance that a section starts there."""
        logits = [np.empty((0, LEVELS), np.float32)]
        for passage, own in units.passages():
            rows, part = self.network.rows(*describer.describe(units, passage)), units[passage]
            found = self.network.model.predict([rows])
            if self.flow_limit and not describer.foreign and part.are_paragraphs:
                words = part.positions[-1] - part.positions[0]
                found[:, 1:] -= min(_flow(sigmoid(found[1:, -1]), words), self.flow_limit)
            logits.append(found[own])
        return sigmoid(np.vstack(logits) - list_penalty * units.is_item[:, None])

    def dump(self) -> dict[str, Any]:
        """Return plain values and arrays."""
        settings = {
            "lang": self.lang,
            "cues": self.cues,
            "flow_limit": self.flow_limit,
            "tidy": self.tidy,
        }
        return settings | {"network": self.network.dump()}

    @classmethod
    def load(cls, model: Model, stored: dict[str, Any]) -> "BoundaryModel":
        """Take what `dump` returned."""
        network = PassageNetwork.load(model, stored["network"])
        return cls(stored["lang"], stored["cues"], network, stored["flow_limit"], stored["tidy"])


def _flow(chances: np.ndarray, words: float) -> float:
    """Return how much less likely subsections are in prose that flows on, as an essay's does.

    A network brings the section sizes of its training texts to every other. Where the boundaries
    that it expects are both far apart and doubtful, authors make far fewer.
    """
    sure = float(chances @ chances) + 0.5  # Each expected boundary, weighed by its own chance.
    certainty = sure / (float(chances.sum()) + 1)
    flow = (words + 1) / sure / certainty**2
    return max(0.0, float(_FLOW_SLOPE * np.log(flow / _FLOW_ONSET)))
