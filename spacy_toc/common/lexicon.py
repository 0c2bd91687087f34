"""Facts about a text's distinct tokens, worked out once each."""

import re
import unicodedata
from collections import defaultdict
from collections.abc import Callable, Container, Iterable
from functools import cached_property
from itertools import count

import numpy as np

from .background import get_background
from .languages import Language

_LINE_END_HYPHEN = re.compile(r"[-\u2010\u2011\xad]\r?\n[ \t]*")
_HAS_LETTER = re.compile(r"[^\W\d_]")
_TYPOGRAPHY = str.maketrans({"’": "'", "\u2010": "-", "\xad": None})


class Lexicon:
    """Lists and arrays with one entry for each distinct token, its type."""

    def __init__(self, words: list[str], language: Language) -> None:
        self.language = language
        self.words = words
        plain = [word if word.isascii() else _normalise(word) for word in words]
        broken = [i for i, word in enumerate(words) if "\n" in word and not word.isspace()]
        known = {word.lower() for word in plain} if broken else set()
        for i in broken:
            plain[i] = _normalise(self._mend(words[i], known))
        self.forms = plain  # As a title would print them.
        self.lowers = [form.lower() for form in plain]
        stem_ids: dict[str, int] = defaultdict(count().__next__)
        self.stem_ids = np.array([stem_ids[s] for s in language.stem(self.lowers)], np.int32)
        self.stems = list(stem_ids)  # Distinct; indexed by `stem_ids`.

    def flags(self, test: Callable[[str], object], strings: Iterable[str]) -> np.ndarray:
        """Apply `test` to one of the lists, giving a mask over the types."""
        return np.fromiter(map(bool, map(test, strings)), bool, len(self.words))

    @cached_property
    def is_word(self) -> np.ndarray:
        """Whether the token has a letter."""
        return self.flags(_HAS_LETTER.search, self.forms)

    @cached_property
    def is_stop(self) -> np.ndarray:
        """Whether the token is a stop word or a contraction of one."""
        stops = self.language.stop_words
        return self.flags(
            lambda w: w in stops or ("'" in w and (w.split("'")[0] in stops or w.endswith("n't"))),
            self.lowers,
        )

    @cached_property
    def is_capitalised(self) -> np.ndarray:
        """Whether the token starts with a capital."""
        return self.flags(str.isupper, (form[:1] for form in self.forms))

    @cached_property
    def is_shouted(self) -> bool:
        """Whether the text is in capitals throughout, so that they mark no names."""
        return bool(self.flags(str.isupper, self.forms).sum() > 0.9 * self.is_word.sum())

    @cached_property
    def background_rows(self) -> np.ndarray:
        """For each of `stems`, its row in the English background; 0 in other languages."""
        if self.language.code != "en":
            return np.zeros(len(self.stems), np.int32)
        return get_background().rows(self.stems)

    def _mend(self, word: str, known: Container[str]) -> str:
        """Join a word that a line's end broke, keeping the hyphen of a compound."""
        parts = _LINE_END_HYPHEN.split(word)
        joined, compound = "".join(parts), "-".join(parts)
        if joined.lower() in known or "\xad" in word:
            return joined
        if compound.lower() in known or "-" in joined or not parts[-1].islower():
            return joined if joined.isupper() and joined.isalpha() else compound
        if self.language.code != "en" or not joined.isalpha():
            return joined if joined.isalpha() else compound
        stems = self.language.stem([part.lower() for part in (joined, *parts)])
        whole, *halves = (stem in get_background().index for stem in stems)
        return compound if not whole and all(halves) and min(map(len, parts)) > 3 else joined


def _normalise(word: str) -> str:
    return unicodedata.normalize("NFKC", word).translate(_TYPOGRAPHY)
