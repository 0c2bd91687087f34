"""The ranker's networks, which a config names and a component stores."""

from collections.abc import Mapping
from typing import Any

import numpy as np
from thinc.api import Model

from spacy_toc.common.ml.networks import Features, Network

from ..retrieval.inquiry import Inquiry

# For summaries, "sentences" and "pairs". For specific questions, "answers" and "verdict".
Networks = dict[str, Network]
OPENERS = 400  # The commonest words have weights of their own as a sentence's first word.
VALUE, RELEVANCE = range(2)  # The outputs of the sentence network.


def load_networks(model: Model, stored: Mapping[str, Any]) -> Networks:
    """Fill the parts of a model with saved weights."""
    return {name: Network.load(model.get_ref(name), weights) for name, weights in stored.items()}


def opener_ids(inquiry: Inquiry) -> np.ndarray:
    """Identify each sentence of the focus by its first word."""
    index = inquiry.index
    firsts = np.minimum(inquiry.focus.edges[:, 0, 0], len(index.stream) - 1)
    rows = index.terms.table_rows[index.stream[firsts]]
    return (rows * (rows < OPENERS))[:, None]


def strongest_features(
    network: Network, features: Features, ids: np.ndarray, row: int, merit: Any, most: int = 3
) -> dict[str, float]:
    """Return the share of its `merit` that an item would lose, were a feature average."""
    rows = network.rows(features, ids)
    trials, means = rows.take(np.full(len(network.features) + 1, row)), rows.numbers.mean(axis=0)
    column = 0
    for trial, name in zip(trials.numbers, network.features):
        width = features[name][row].size
        trial[column : column + width] = means[column : column + width]
        column += width
    merits = merit(network.predict(trials).astype(float))
    losses = 1 - merits[:-1] / merits[-1]
    strongest = (-losses).argsort(kind="stable")[:most]
    return {network.features[i]: float(losses[i]) for i in strongest if losses[i] > 0}
