"""Facts about a text's distinct tokens, worked out once each."""

import re
import unicodedata
from collections import defaultdict
from collections.abc import Callable, Iterable, Mapping, Sequence, Set
from functools import cached_property
from itertools import count
from operator import itemgetter, methodcaller

import numpy as np

from ..lang.profile import Profile
from .hyphens import mend_word
from .scanning import UNSPACED_SCRIPTS

# NFKC would make 106 of 10⁶, and 11⁄2 of 1½.
_OUTSIDE_NUMBERS = re.compile("[^⁰¹²³⁴-⁹⁺⁻¼-¾⅐-⅞]+")
_HAS_LETTER = re.compile(r"[^\W\d_]")
_UNSPACED = re.compile(f"[{UNSPACED_SCRIPTS}]")
_TYPOGRAPHY = str.maketrans({"’": "'", "\u2010": "-", "\xad": None})


class Lexicon:
    """Lists and arrays with one entry for each distinct token, its type."""

    def __init__(self, words: list[str], language: Profile) -> None:
        self.language = language
        self.words = words
        plain = [word if word.isascii() else _normalise(word) for word in words]
        broken = [i for i, word in enumerate(words) if "\n" in word and not word.isspace()]
        known = {word.lower() for word in plain} if broken else set()
        for i in broken:
            plain[i] = _normalise(mend_word(words[i], known, english=language.code == "en"))
        self.mended = {words[i]: plain[i] for i in broken}  # Broken at a line's end, and whole.
        self.forms = plain  # As a title would print them.
        self.lowers = list(map(str.lower, plain))
        self.lower_index, self.lower_ids = _number(self.lowers)
        self.stem_index, stem_ids = _number(language.stem(list(self.lower_index)))
        self.stem_ids = stem_ids[self.lower_ids]
        self.stems = list(self.stem_index)  # Distinct; indexed by `stem_ids`.

    def flags(self, test: Callable[[str], object], strings: Iterable[str]) -> np.ndarray:
        """Apply `test` to one of the lists, giving a mask over the types."""
        return np.fromiter(map(test, strings), bool, len(self.words))

    def odd_flags(self, test: Callable[[str], object], strings: Sequence[str]) -> np.ndarray:
        """The same as `flags`, and quicker, for a test that no alphabetic type passes."""
        return self._of_odd(test, strings, bool)

    def among(self, words: Set[str]) -> np.ndarray:
        """Mark the types whose lower case is one of `words`."""
        if not (found := self.lower_index.keys() & words):
            return np.zeros(len(self.words), bool)
        marks = np.zeros(len(self.lower_index), bool)
        marks.put([self.lower_index[word] for word in found], True)
        return marks.take(self.lower_ids)

    def look_up(self, numbers: Mapping[str, int], default: int = 0) -> np.ndarray:
        """Return the number that each type's lower case has."""
        found = self.lower_index.keys() & numbers.keys()
        values = np.full(len(self.lower_index), default, np.int32)
        values.put([self.lower_index[word] for word in found], [numbers[word] for word in found])
        return values.take(self.lower_ids)

    def _of_odd(
        self, function: Callable[[str], object], strings: Sequence[str], dtype: type
    ) -> np.ndarray:
        values: np.ndarray = np.zeros(len(self.words), dtype)
        odd = map(strings.__getitem__, self._odd.tolist())
        values[self._odd] = np.fromiter(map(function, odd), dtype, len(self._odd))
        return values

    @cached_property
    def _odd(self) -> np.ndarray:
        return (~self.is_alphabetic).nonzero()[0]

    @cached_property
    def written(self) -> frozenset[str]:
        """The tokens, to look one up."""
        return frozenset(self.words)

    @cached_property
    def is_word(self) -> np.ndarray:
        """Whether the token has a letter."""
        return self.is_alphabetic | self.odd_flags(_HAS_LETTER.search, self.forms)

    @cached_property
    def is_alphabetic(self) -> np.ndarray:
        """Whether the token has only letters."""
        return self.flags(str.isalpha, self.forms)

    @cached_property
    def lengths(self) -> np.ndarray:
        """The number of characters in each of `forms`."""
        return np.fromiter(map(len, self.forms), int, len(self.forms))

    @cached_property
    def hyphens(self) -> np.ndarray:
        """The number of hyphens in each of `forms`."""
        return self._of_odd(methodcaller("count", "-"), self.forms, int)

    @cached_property
    def initials(self) -> str:
        """The first character of each token."""
        return "".join(map(itemgetter(0), self.words))

    @cached_property
    def is_stop(self) -> np.ndarray:
        """Whether the token is a stop word or a contraction of one."""
        stops = self.language.stop_words

        def is_contracted(word: str) -> bool:
            is_elided = word.endswith("'") and word in stops  # "l'", "dell'"
            return is_elided or word.split("'")[0] in stops or word.endswith("n't")

        marks = self.among(stops)
        marks[self._odd] = self.odd_flags(is_contracted, self.lowers)[self._odd]
        return marks

    @cached_property
    def is_capitalised(self) -> np.ndarray:
        """Whether the token starts with a capital."""
        return self.flags(str.isupper, self.initials)

    @cached_property
    def is_lower(self) -> np.ndarray:
        """Whether the token has small letters and no capital."""
        return self.flags(str.islower, self.forms)

    @cached_property
    def is_unspaced(self) -> np.ndarray:
        """Whether the token is a character of a script that has no spaces between words."""
        if not _UNSPACED.search(self.initials):
            return np.zeros(len(self.words), bool)
        return self.flags(_UNSPACED.match, self.words)

    @cached_property
    def is_shouted(self) -> bool:
        """Whether the text is in capitals throughout, so that they mark no names."""
        most = 0.9 * self.is_word.sum()
        return bool(
            self.is_capitalised.sum() > most and self.flags(str.isupper, self.forms).sum() > most
        )

    @cached_property
    def table_rows(self) -> np.ndarray:
        """For each of `stems`, its row in the language's table."""
        return self.language.table.rows(self.stems)

    @cached_property
    def spellings(self) -> list[str]:
        """For each of `stems`, its first word in lower case."""
        firsts = np.unique(self.stem_ids, return_index=True)[1]
        return [self.lowers[first] for first in firsts.tolist()]


def _number(strings: list[str]) -> tuple[dict[str, int], np.ndarray]:
    """Number the distinct strings in order of first use, and return each string's number."""
    index: defaultdict[str, int] = defaultdict(count().__next__)
    numbers = np.fromiter(map(index.__getitem__, strings), np.int32, len(strings))
    index.default_factory = None
    return index, numbers


def _normalise(word: str) -> str:
    plain = unicodedata.normalize("NFKC", word)
    if plain != word:
        plain = _OUTSIDE_NUMBERS.sub(lambda part: unicodedata.normalize("NFKC", part[0]), word)
    return plain.translate(_TYPOGRAPHY)
