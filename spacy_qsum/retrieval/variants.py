"""Find a query's word where the documents write it otherwise."""

import re
from collections import defaultdict
from collections.abc import Iterator
from string import ascii_lowercase
from typing import NamedTuple

import numpy as np

from ..index.index import Index
from .relatives import relatives

# Tokens that mean nothing in parts or in lower case: versions, identifiers, acronyms.
VERSION = re.compile(r"(?<![\w.])[vV]?(\d+(?:\.\d+)+)(?![\w])")
IDENTIFIER = re.compile(r"\b[^\W_]+(?:_[^\W_]+)+")
ACRONYM = re.compile(r"\b(?:[A-Z]{2,4}\b|(?:[A-Z]\.){2,})")
_INNER_WORD = re.compile(r"[A-Z]+(?![a-z])|[A-Z]?[a-z]+")
_CAMEL_CASE = re.compile(r"[a-z][A-Z]|[A-Z]{2}[a-z]{2}")
_INSIDE, _LONGER_VERSION, _CORRECTED = 0.9, 0.7, 0.95
_SHORTEST_TYPO, _SHORTEST_PART, _LONGEST_WORD = 4, 2, 30


class Occurrences(NamedTuple):
    """Positions in rising order, and how like the word that was asked for each is."""

    positions: np.ndarray
    likeness: np.ndarray

    @classmethod
    def join(cls, parts: list[tuple[np.ndarray, float]]) -> "Occurrences":
        """Merge lists of positions, each of one likeness."""
        positions = np.concatenate([np.empty(0, np.int32), *(found for found, _ in parts)])
        likeness = np.array([value for _, value in parts], float).repeat([len(p) for p, _ in parts])
        order = positions.argsort(kind="stable") if len(parts) > 1 else slice(None)
        return cls(positions[order], likeness[order])


def other_forms(index: Index, word: str, stem: str) -> dict[int, float]:
    """Return the terms that are the word in another spelling, or that have it inside them."""
    respelled = (form.sub(other, word) for form, other in index.language.spellings)
    forms = dict.fromkeys(
        index.keep("inner words", lambda: _inner_words(index)).get(stem, ()), _INSIDE
    )
    forms |= dict.fromkeys(known_terms(index, [w for w in respelled if w != word]), 1.0)
    return forms if index.language.code == "en" else relatives(index, word, stem) | forms


def corrected(index: Index, word: str) -> dict[int, float]:
    """Return the commonest term that is one slip of the hand away."""
    if not (_SHORTEST_TYPO <= len(word) <= _LONGEST_WORD and word.isalpha()):
        return {}
    terms = known_terms(index, list(_slips(word)))
    return {max(terms, key=index.passage_spread.__getitem__): _CORRECTED} if terms else {}


def in_two_parts(index: Index, word: str) -> np.ndarray:
    """Return where "wifi" is written "Wi-Fi", or "timeout" "time out"."""
    cuts = range(_SHORTEST_PART, min(len(word), _LONGEST_WORD) - _SHORTEST_PART + 1)
    stems = index.language.stem([part for cut in cuts for part in (word[:cut], word[cut:])])
    terms = [index.terms.ids.get(stem, -1) for stem in stems]
    for first, second in zip(terms[::2], terms[1::2]):
        if min(first, second) >= 0:
            places = index.postings(first)
            if len(found := places[index.stream.take(places + 1, mode="clip") == second]):
                return found
    return np.empty(0, np.int32)


def verbatim(index: Index, token: str) -> Occurrences:
    """Return the places of a version, an identifier or an acronym."""
    types = index.keep("verbatim", lambda: _verbatim_types(index)).get(verbatim_key(token), {})
    tokens = np.isin(index.prose.types, list(types)).nonzero()[0] if types else np.empty(0, int)
    likeness = [types[found] for found in index.prose.types[tokens].tolist()]
    return Occurrences(index.token_positions[tokens], np.array(likeness, float))


def verbatim_key(token: str) -> str:
    """Return one spelling for "US" and "U.S.", and for "v2.1" and "2.1"."""
    return token.replace(".", "") if ACRONYM.fullmatch(token) else token.lower().removeprefix("v")


def inner_words(word: str) -> list[str]:
    """Return the words of "maxRetryCount"; none for an ordinary word."""
    return _INNER_WORD.findall(word) if _CAMEL_CASE.search(word) else []


def known_terms(index: Index, words: list[str]) -> list[int]:
    """Return the terms of those of the words that the collection has."""
    ids = index.terms.ids
    return [ids[stem] for stem in dict.fromkeys(index.language.stem(words)) if stem in ids]


def _slips(word: str) -> Iterator[str]:
    letters = dict.fromkeys(ascii_lowercase if word.isascii() else word + ascii_lowercase)
    for cut in range(1, len(word) + 1):  # The first letter is seldom the wrong one.
        head, tail = word[:cut], word[cut:]
        yield from (head + tail[1:], head + tail[1:2] + tail[:1] + tail[2:])
        yield from (head + letter + rest for letter in letters for rest in (tail, tail[1:]))


def _inner_words(index: Index) -> dict[str, list[int]]:
    terms: defaultdict[str, list[int]] = defaultdict(list)
    forms = index.prose.lexicon.forms
    for form in [form for form in forms if not (form.islower() or form.istitle())]:
        for name in filter(_CAMEL_CASE.search, re.split(r"[\W_]+", form)):
            for stem in index.language.stem([word.lower() for word in inner_words(name)]):
                terms[stem] += known_terms(index, [name.lower()])
    return dict(terms)


def _verbatim_types(index: Index) -> dict[str, dict[int, float]]:
    types: defaultdict[str, dict[int, float]] = defaultdict(dict)
    for number, form in enumerate(index.prose.lexicon.forms):
        if form.isalpha() and not form.isupper():
            continue
        for token in *VERSION.findall(form), *IDENTIFIER.findall(form), *ACRONYM.findall(form):
            key = verbatim_key(token)
            types[key][number] = 1
            while (key := key.rpartition(".")[0]).count("."):  # "3.11" also asks for 3.11.2.
                types[key].setdefault(number, _LONGER_VERSION)
    return dict(types)
