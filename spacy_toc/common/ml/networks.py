"""A thinc model with the names of the features that it reads, and how it is stored."""

from collections.abc import Callable, Iterator, Mapping, Sequence
from contextlib import contextmanager
from dataclasses import dataclass
from typing import Any

import numpy as np
from thinc.api import Model

from ..runtime.errors import InputError
from ..text.ragged import columns
from .layers import Rows, on_one_core

# By name, a value or a row of values for each item. What a name means never changes.
Features = Mapping[str, np.ndarray]

_CHUNK = 2048  # Rows predicted at a time, so that activations stay in the processor's cache.
_CLIP = 5  # Standard deviations. It tames text unlike any in training.
_SIZES = {"hidden", "id_width", "width", "reaches"}  # Saved weights bring their own.


@dataclass
class Network:
    """Reads only the features that it names, so adding one leaves saved weights right."""

    model: Model
    features: list[str]
    shape: dict[str, int]  # How many "numbers", "ids" and "outputs", and the "id_range".
    scaling: np.ndarray | None = None  # Each number's mean, and the inverse of its deviation.

    @classmethod
    def start(
        cls,
        model: Model,
        features: Sequence[str],
        sample: Rows,
        id_range: int,
        biases: Sequence[float] | np.ndarray,
        *,
        scaled: bool = False,
    ) -> "Network":
        """Give a model new weights, for rows like `sample` and outputs that start at `biases`."""
        numbers, ids = sample
        shape = {"numbers": numbers.shape[1], "ids": ids.shape[1], "id_range": id_range}
        network = cls(model, list(features), shape | {"outputs": len(biases)})
        if scaled:
            numbers = numbers.astype(np.float32)
            network.scaling = np.array([numbers.mean(axis=0), 1 / numbers.std(axis=0).clip(0.1)])
        network._initialize(np.array([biases], np.float32))
        return network

    @classmethod
    def load(cls, model: Model, stored: Mapping[str, Any]) -> "Network":
        """Fill a model with what `dump` returned."""
        network = cls(model, list(stored["features"]), dict(stored["shape"]), stored["scaling"])
        model.attrs.update(stored["sizes"])
        with keeping_random_state():
            network._initialize(np.zeros((1, network.shape["outputs"]), np.float32))
        load_parameters(model, stored["parameters"])
        return network

    def dump(self) -> dict[str, Any]:
        """Return plain values and arrays."""
        return {
            "features": self.features,
            "shape": self.shape,
            "scaling": self.scaling,
            "sizes": {name: size for name, size in self.model.attrs.items() if name in _SIZES},
            "parameters": dump_parameters(self.model),
        }

    def rows(self, features: Features, ids: np.ndarray) -> Rows:
        """Set the network's own features side by side."""
        if unknown := [name for name in self.features if name not in features]:
            raise InputError(
                f"the weights need the feature {unknown[0]!r}: give the component the context "
                "encoder that it was trained with, or upgrade spacy-toc"
            )
        numbers = columns(*(features[name] for name in self.features))
        if numbers.shape[1] != self.shape["numbers"]:
            raise InputError("the weights are for an encoder of another width: train them anew")
        return Rows(numbers, ids)

    def also_read(self, features: Features) -> None:
        """Add the features that it lacks, with weights of zero, so that it can be trained on."""
        added = {name: values for name, values in features.items() if name not in self.features}
        if not added:
            return
        before, earlier = self.shape["numbers"], dump_parameters(self.model)
        self.features += added
        self.shape["numbers"] += (width := columns(*added.values()).shape[1])
        self._initialize(np.zeros((1, self.shape["outputs"]), np.float32))
        widened = [
            old if old.shape == new.shape else np.insert(old, [before] * width, 0, axis=1)
            for old, new in zip(earlier, dump_parameters(self.model))
        ]
        load_parameters(self.model, widened)

    def predict(self, rows: Rows) -> np.ndarray:
        """Apply the model to any number of separate rows, none included."""
        outputs = np.empty((len(rows.ids), self.shape["outputs"]), np.float32)
        for start in range(0, len(outputs), _CHUNK):
            chunk = slice(start, start + _CHUNK)
            outputs[chunk] = self.model.predict(self._scaled(rows.take(chunk)))
        return outputs

    def begin_update(self, rows: Rows, drop: float = 0) -> tuple[np.ndarray, Callable]:
        """Dropout takes a feature from all rows at once, as a new kind of text may."""
        numbers, ids = self._scaled(rows)
        if drop:
            kept = np.random.random(numbers.shape[1]) >= drop  # noqa: NPY002 (spaCy seeds it)
            numbers = numbers * (kept / np.float32(1 - drop))
        return self.model.begin_update(Rows(numbers, ids))

    def _scaled(self, rows: Rows) -> Rows:
        if self.scaling is None:
            return rows
        numbers = (rows.numbers - self.scaling[0]) * self.scaling[1]
        return Rows(numbers.clip(-_CLIP, _CLIP, out=numbers), rows.ids)

    def _initialize(self, outputs: np.ndarray) -> None:
        """thinc infers sizes from a sample. Ours has the highest id, and the outputs' biases."""
        numbers = np.zeros((1, self.shape["numbers"]), np.float32)
        ids = np.full((1, self.shape["ids"]), self.shape["id_range"] - 1, np.int32)
        on_one_core(self.model.initialize(X=self._as_input(Rows(numbers, ids)), Y=outputs))

    def _as_input(self, rows: Rows) -> Any:
        return rows


class PassageNetwork(Network):
    """For a model that takes a list of `Rows`, and reads each row with its neighbours."""

    def _as_input(self, rows: Rows) -> Any:
        return [rows]


@contextmanager
def keeping_random_state() -> Iterator[None]:
    """thinc draws first weights from NumPy's global generator, which is the caller's."""
    state = np.random.get_state()  # noqa: NPY002
    try:
        yield
    finally:
        np.random.set_state(state)  # noqa: NPY002


def dump_parameters(model: Model) -> list[np.ndarray]:
    """Return the parameters in half precision."""
    return [node.get_param(name).astype(np.float16) for node, name in _parameters(model)]


def load_parameters(model: Model, stored: Sequence[np.ndarray]) -> None:
    """Fill an initialised model with what `dump_parameters` returned."""
    own = _parameters(model)
    if [node.get_param(name).shape for node, name in own] != [values.shape for values in stored]:
        raise InputError(
            "the weights are for another architecture: set pretrained = false, and train"
        )
    for (node, name), values in zip(own, stored):
        node.set_param(name, values.astype(np.float32))


def _parameters(model: Model) -> list[tuple[Any, str]]:
    return [(node, name) for node in model.walk() for name in node.param_names]
