"""Find the runs of tokens that could stand as a heading."""

from typing import NamedTuple

import numpy as np

from ..common.text.ragged import HASH_STEP
from .tags import Role
from .text import LONGEST_TITLE, TitleText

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
# Without tags: words with at most two linking ones between them, and a noun at the end.
_WORD: dict[tuple[int, ...], str] = {_NOUN: "noun", _MODIFIER: "modifier"}
_LINK = _PREPOSITION + _AND
_LOOSE_GRAMMAR: dict[str, dict[tuple[int, ...], str]] = {
    "dead": {},
    "start": {**_WORD},
    "modifier": {**_WORD, _AND: "link"},
    "noun": {_NOUN: "noun", _LINK: "link", _ARTICLE: "article"},
    "link": {**_WORD, _ARTICLE: "article"},
    "article": {**_WORD},
}
_START = 1


def _automaton(grammar: dict[str, dict[tuple[int, ...], str]]) -> tuple[np.ndarray, np.ndarray]:
    """Return the next state for each state and role, and whether a title can end in each."""
    states, moves = list(grammar), np.zeros((len(grammar), len(Role)), np.int8)
    for state, targets in enumerate(grammar.values()):
        for roles, target in targets.items():
            moves[state, list(roles)] = states.index(target)
    return moves, np.isin(states, ["noun", "gerund", "second noun"])


_ENGLISH, _OTHER = _automaton(_GRAMMAR), _automaton(_LOOSE_GRAMMAR)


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
    moves, is_complete = _ENGLISH if text.is_english else _OTHER
    states = moves[_START, roles]
    if oblique := (lexicon := text.prose.lexicon).language.oblique:
        states[:-1] *= ~lexicon.flags(oblique.fullmatch, lexicon.forms)[text.prose.types]
    is_inside = np.append(text.is_inside, False)
    starts = np.flatnonzero(states * ~is_inside)
    states, hashes = states[starts], words[starts]
    found = []
    for length in range(1, LONGEST_TITLE + (not text.is_english)):
        complete = is_complete[states] & ~is_inside[starts + length]
        found.append((starts[complete], starts[complete] + length, hashes[complete]))
        states = moves[states, inner_roles[starts + length]]
        alive = states.nonzero()[0]
        starts, states = starts[alive], states[alive]
        hashes = hashes[alive] * HASH_STEP + words[starts + length]
    starts, ends, hashes = map(np.concatenate, zip(*found))
    order = np.argsort(starts, kind="stable")
    return Spans(starts[order], ends[order], np.unique(hashes, return_inverse=True)[1][order])
