"""Find the runs of tokens that could stand as a heading."""

from typing import NamedTuple

import numpy as np

from ..common.text.ragged import HASH_STEP
from .text import LONGEST_TITLE, Role, TitleText

_NOUN, _MODIFIER, _GERUND = (Role.NOUN,), (Role.MODIFIER,), (Role.GERUND,)
_ARTICLE, _PREPOSITION, _AND = (Role.THE, Role.A), (Role.OF, Role.JOINER), (Role.AND,)
# A noun phrase, perhaps after a verb, perhaps linked to a second one.
_GRAMMAR: dict[str, dict[tuple[int, ...], str]] = {
    "dead": {},
    "start": {_NOUN: "noun", _MODIFIER: "modifier", _GERUND: "gerund", (Role.VERB,): "verb"},
    "verb": {_NOUN: "noun", _MODIFIER + _ARTICLE: "awaiting"},
    "gerund": {_NOUN: "noun", _MODIFIER + _ARTICLE: "awaiting", _PREPOSITION: "link"},
    "modifier": {_NOUN: "noun", _MODIFIER + _GERUND: "awaiting", _AND: "modifier and"},
    "modifier and": {_MODIFIER: "awaiting"},
    "awaiting": {_NOUN: "noun", _MODIFIER + _GERUND: "awaiting"},
    "noun": {_NOUN: "noun", _PREPOSITION: "link", _AND: "and"},
    "and": {_NOUN: "second noun", _MODIFIER: "awaiting second"},
    "link": {_NOUN: "second noun", _MODIFIER + _GERUND + _ARTICLE: "awaiting second"},
    "awaiting second": {_NOUN: "second noun", _MODIFIER + _GERUND: "awaiting second"},
    "second noun": {_NOUN: "second noun"},
}
_STATES = list(_GRAMMAR)
_COMPLETE = np.isin(_STATES, ["noun", "gerund", "second noun"])
_MOVES = np.zeros((len(_STATES), len(Role)), np.int8)
for _state, _moves in enumerate(_GRAMMAR.values()):
    for _roles, _target in _moves.items():
        _MOVES[_state, list(_roles)] = _STATES.index(_target)


class Spans(NamedTuple):
    """Token ranges, sorted by start."""

    starts: np.ndarray
    ends: np.ndarray
    phrases: np.ndarray  # Spans of the same words share a number.


def heading_spans(text: TitleText, wanted: np.ndarray) -> Spans:
    """Return each span within a sentence that fits the grammar and has only `wanted` tokens."""
    roles = np.append(np.where(wanted, text.roles, Role.OTHER), Role.OTHER)
    inner_roles = np.where(np.append(text.places > 0, False), roles, Role.OTHER)
    words = text.words.astype(np.uint64) + np.uint64(1)
    states = _MOVES[_STATES.index("start"), roles]
    starts = np.flatnonzero(states)
    states, hashes = states[starts], words[starts]
    found = []
    for length in range(1, LONGEST_TITLE):
        complete = _COMPLETE[states]
        found.append((starts[complete], starts[complete] + length, hashes[complete]))
        states = _MOVES[states, inner_roles[starts + length]]
        alive = np.flatnonzero(states)
        starts, states = starts[alive], states[alive]
        hashes = hashes[alive] * HASH_STEP + words[starts + length]
    starts, ends, hashes = map(np.concatenate, zip(*found))
    order = np.argsort(starts, kind="stable")
    return Spans(starts[order], ends[order], np.unique(hashes, return_inverse=True)[1][order])
