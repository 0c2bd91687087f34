"""An averaged perceptron over named groups of features."""

from collections.abc import Mapping

import numpy as np

# A row for each item. Floats are the values of features; integers, the ids of those that fire.
Features = Mapping[str, np.ndarray]
Weights = dict[str, np.ndarray]


class Perceptron:
    """`current` weights steer the search in training; their average over all steps predicts."""

    def __init__(self, weights: Weights) -> None:
        self.current = {name: values.astype(float) for name, values in weights.items()}
        self._pending = {name: np.zeros(len(values)) for name, values in weights.items()}
        self._lag = {name: np.zeros(len(values)) for name, values in weights.items()}
        self._steps = 0

    def add(self, features: Features, amounts: np.ndarray) -> None:
        """Queue an update of `amounts[i]` times row i, for the next `step`."""
        rows = np.flatnonzero(amounts)
        for name, values in features.items():
            if values.dtype.kind == "f":
                self._pending[name] += np.einsum("i,ij->j", amounts[rows], values[rows])
            else:
                np.add.at(self._pending[name], values[rows], amounts[rows, None])

    def step(self) -> None:
        """Apply the queued updates, if any, and count one step towards the average."""
        for name, change in self._pending.items():
            self.current[name] += change
            self._lag[name] += self._steps * change
            change[:] = 0
        self._steps += 1

    @property
    def averaged(self) -> Weights:
        """The mean of the weights after each step."""
        steps = max(self._steps, 1)
        return {name: self.current[name] - lag / steps for name, lag in self._lag.items()}


def score(weights: Weights, features: Features) -> np.ndarray:
    """Return each row's score."""
    return np.sum(
        [
            np.einsum("ij,j->i", values, weights[name].astype(values.dtype))
            if values.dtype.kind == "f"
            else weights[name][values].sum(axis=1)
            for name, values in features.items()
        ],
        axis=0,
        dtype=float,
    )
