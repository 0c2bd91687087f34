"""The ranker's two networks: one judges sentences, the other their word pairs."""

from dataclasses import dataclass
from typing import Any

import numpy as np
from thinc.api import Model

from spacy_toc.common.ml.networks import Rows, build_network, dump_network, load_network, predict

from ..retrieval.inquiry import Inquiry
from .bigrams import ID_RANGE

_OPENERS = 400  # The commonest words have weights of their own as a sentence's first word.
VALUE, RELEVANCE = range(2)  # The outputs of the sentence network.


@dataclass
class Network:
    """A thinc model, and the scaling that gives its inputs a mean of 0 and a variance of 1."""

    model: Model
    shape: dict[str, Any]
    means: np.ndarray
    scales: np.ndarray

    @classmethod
    def for_sentences(cls, sample: np.ndarray, width: int) -> "Network":
        """Make an untrained network for sentence features like those of `sample`."""
        return cls._make(sample, ids=1, id_range=_OPENERS, hidden=[width, width // 2], outputs=2)

    @classmethod
    def for_pairs(cls, sample: np.ndarray, width: int) -> "Network":
        """Make an untrained network for features of word pairs."""
        return cls._make(sample, ids=3, id_range=ID_RANGE, hidden=[width // 2], outputs=1)

    @classmethod
    def _make(cls, sample: np.ndarray, **shape: Any) -> "Network":
        shape |= {"numbers": sample.shape[1], "id_width": 4}
        scales = 1 / np.maximum(sample.std(axis=0), 0.1)
        return cls(build_network(**shape), shape, sample.mean(axis=0), scales)

    @classmethod
    def load(cls, stored: dict[str, Any]) -> "Network":
        """Take what `dump` returned."""
        model = build_network(**stored["shape"])
        load_network(model, stored["parameters"])
        return cls(model, stored["shape"], stored["means"], stored["scales"])

    def dump(self) -> dict[str, Any]:
        """Return the network as plain values and arrays."""
        stored = {"shape": self.shape, "means": self.means, "scales": self.scales}
        return stored | {"parameters": dump_network(self.model)}

    def scaled(self, rows: Rows) -> Rows:
        """Return the rows as the model takes them. Clipping tames text unlike any in training."""
        return Rows(((rows.numbers - self.means) * self.scales).clip(-5, 5), rows.ids)

    def __call__(self, rows: Rows) -> np.ndarray:
        return predict(self.model, self.scaled(rows))


def sentence_rows(inquiry: Inquiry, numbers: np.ndarray) -> Rows:
    """Set each sentence's first word beside its features."""
    index = inquiry.index
    firsts = np.minimum(inquiry.focus.edges[:, 0, 0], len(index.stream) - 1)
    rows = index.terms.rows[index.stream[firsts]]
    return Rows(numbers, (rows * (rows < _OPENERS))[:, None])
