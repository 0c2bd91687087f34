"""An averaged perceptron over named groups of features.

Each group has a row for each item. Floats are the values of features; integers, the ids of those
that fire. A group without weights counts for nothing.
"""

import numpy as np

from ..common.ml.networks import Features

Weights = dict[str, np.ndarray]


class Perceptron:
    """`current` weights steer the search in training; their average over all steps predicts."""

    def __init__(self, weights: Weights) -> None:
        self.current = {name: values.astype(float) for name, values in weights.items()}
        self._pending: Weights = {}
        self._lag: Weights = {}
        self._steps = 0

    def add(self, features: Features, amounts: np.ndarray) -> None:
        """Queue an update of `amounts[i]` times row i, for the next `step`."""
        rows = np.flatnonzero(amounts)
        for name, values in features.items():
            weights = self.current.setdefault(name, np.zeros(values.shape[1]))
            change = self._pending.setdefault(name, np.zeros_like(weights))
            if values.dtype.kind == "f":
                change += np.einsum("i,ij->j", amounts[rows], values[rows])
            else:
                np.add.at(change, values[rows], amounts[rows, None])

    def step(self) -> None:
        """Apply the queued updates, if any, and count one step towards the average."""
        for name, change in self._pending.items():
            self.current[name] += change
            self._lag[name] = self._lag.get(name, 0) + self._steps * change
        self._pending.clear()
        self._steps += 1

    @property
    def averaged(self) -> Weights:
        """The mean of the weights after each step: line 12 of the paper's Algorithm 1."""
        steps = max(self._steps, 1)
        return {name: now - self._lag.get(name, 0) / steps for name, now in self.current.items()}


def score(weights: Weights, features: Features) -> np.ndarray:
    """Return each row's score."""
    scores = np.zeros(len(next(iter(features.values()))))
    for name, values in features.items():
        if name in weights:
            is_ids = values.dtype.kind != "f"
            scores += weights[name][values].sum(axis=1) if is_ids else values.dot(weights[name])
    return scores
