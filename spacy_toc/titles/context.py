"""What a context encoder, such as a transformer, makes of each section and of its words there."""

from typing import NamedTuple

import numpy as np

from ..common.ml.encoders import Encoder
from ..common.ml.networks import Features
from ..common.ml.vectors import unit_length
from ..common.text.ragged import columns
from .shortlist import Shortlist

_OPENING = 56  # Tokens.
_LISTED = 20  # The weightiest words, which follow the opening unless it has them.
_SCALE = 6  # Brings a unit vector's components near the scale of other features.


class Reading(NamedTuple):
    """Features with a row for each shortlisted word, and with one for each section."""

    words: Features
    sections: Features


NO_READING = Reading({}, {})


def read(words: Shortlist, encoder: Encoder | None) -> Reading:
    """Encode each section's opening, followed by its weightiest words."""
    if encoder is None:
        return NO_READING
    tree, text = words.tree, words.text
    forms, types = text.prose.lexicon.forms, text.prose.types
    tokens = []
    for section, (start, end) in enumerate(zip(tree.starts[:-1].tolist(), tree.ends.tolist())):
        rows, end = np.arange(*words.bounds[section : section + 2]), min(end, start + _OPENING)
        later = rows[(words.ranks[rows] < _LISTED) & (words.firsts[rows] >= end)]
        tokens.append(
            np.append(np.arange(start, end), words.firsts[later[words.ranks[later].argsort()]])
        )
    states = encoder.encode_words([[forms[t] for t in types[own].tolist()] for own in tokens])
    gists = unit_length(np.array([own.sum(axis=0) for own in states]))
    meanings = np.zeros((words.size + 1, gists.shape[1]), np.float32)
    for section, (own, vectors) in enumerate(zip(tokens, states)):
        np.add.at(meanings, words.rows_of(np.full(len(own), section), own), vectors)
    meanings, peculiar = unit_length(meanings[:-1]), unit_length(gists - gists.mean(axis=0))
    cosines = (np.einsum("ij,ij->i", meanings, own[words.sections]) for own in (gists, peculiar))
    return Reading(
        {
            "in context": columns(
                _SCALE * meanings, np.square(meanings).sum(axis=1), 3 * columns(*cosines)
            )
        },
        {"gist": _SCALE * gists},
    )
