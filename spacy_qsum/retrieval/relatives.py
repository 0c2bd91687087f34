"""Outside English, find the terms that a stemmer keeps apart from a word, though they are akin."""

import re
import unicodedata
from typing import NamedTuple

import numpy as np

from spacy_toc.common.text.ragged import bounds_of

from ..index.index import Index

_SHORTEST = 4  # Letters that two terms must share.
_MOST = 40
_UNACCENTED, _IN_A_COMPOUND, _OF_A_COMPOUND, _SAME_ROOT = 0.95, 0.75, 0.5, 0.7
_ROOT_SHARE = 0.7  # Of the word's stem.
_PARTICIPLE = "ge"  # "gefoltert" is akin to "Folter".
_ACCENTS = re.compile("[\u0300-\u036f]")


class _Spelled(NamedTuple):
    """All the stems without accents, each between two line ends."""

    text: str
    starts: np.ndarray
    terms: dict[str, int]


def relatives(index: Index, word: str, stem: str) -> dict[int, float]:
    """Return the terms that differ by accents or by an ending, and the compounds of the word."""
    spelled, plain = index.keep("unaccented", lambda: _spell(index)), _fold(stem)
    found: dict[int, float] = {}

    def add(pattern: str, likeness: float) -> None:
        places = [match.end() - 1 for match in re.finditer(pattern, spelled.text)][:_MOST]
        terms = spelled.starts.searchsorted(places, side="right") - 1
        found.update(dict.fromkeys(terms.tolist(), likeness))

    if len(plain) > _SHORTEST and plain.isalpha():
        if index.language.makes_compounds:
            found |= dict.fromkeys(_parts(spelled, plain), _OF_A_COMPOUND)
        root = plain[: max(_SHORTEST + 1, round(_ROOT_SHARE * len(plain)))]
        add(f"\n{root}(?=.{{0,{len(plain) - len(root) + 4}}}\n)", _SAME_ROOT)
    if len(plain) >= _SHORTEST and plain.isalpha() and index.language.makes_compounds:
        add(plain if len(plain) > _SHORTEST else f"\n{plain}|{plain}(?=\n)", _IN_A_COMPOUND)
    for form in plain, _fold(word), *index.language.stem([_fold(word)]):
        if form in spelled.terms:
            found[spelled.terms[form]] = _UNACCENTED
    if not found and index.language.makes_compounds and plain.startswith(_PARTICIPLE):
        return relatives(index, word[len(_PARTICIPLE) :], stem[len(_PARTICIPLE) :])
    return found


def _parts(spelled: _Spelled, stem: str) -> list[int]:
    """The longest terms that a compound starts and ends with."""
    cuts = range(_SHORTEST, len(stem) - _SHORTEST + 2)
    sides = (stem[:cut] for cut in reversed(cuts)), (stem[cut - 1 :] for cut in cuts)
    longest = (next(filter(spelled.terms.__contains__, side), None) for side in sides)
    return [spelled.terms[part] for part in longest if part]


def _spell(index: Index) -> _Spelled:
    stems = _fold("\n".join(index.terms.stems)).split("\n")
    starts = 1 + bounds_of(np.array([len(stem) + 1 for stem in stems], np.int64))
    return _Spelled("\n".join(["", *stems, ""]), starts, {s: term for term, s in enumerate(stems)})


def _fold(text: str) -> str:
    bare = _ACCENTS.sub("", unicodedata.normalize("NFD", text.replace("ß", "ss")))
    return unicodedata.normalize("NFC", bare)
