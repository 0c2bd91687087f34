"""From tokens to terms: stems, with compounds taken apart."""

import re
from collections import defaultdict
from functools import cached_property
from itertools import count

import numpy as np

from spacy_toc.common.lang.english import FILLERS
from spacy_toc.common.lang.profile import Profile
from spacy_toc.common.text.lexicon import Lexicon
from spacy_toc.common.text.ragged import bounds_of, gather
from spacy_toc.common.text.scanning import scan

_JOINT = re.compile(r"[-\u2011_.,:]+")
_ALPHANUMERIC = re.compile(r"[^\W_]")


class Terms:
    """The parts of a lexicon's tokens and their terms. Punctuation has no part."""

    def __init__(self, lexicon: Lexicon) -> None:
        language = lexicon.language
        split = [[word] if word.isalnum() else _parts(word) for word in lexicon.lowers]
        lengths = np.fromiter(map(len, split), np.int64, len(split))
        self.bounds = bounds_of(lengths)
        self.parts = [part for parts in split for part in parts]
        ids: dict[str, int] = defaultdict(count().__next__)
        self.of_part = np.array([ids[stem] for stem in language.stem(self.parts)], np.int32)
        self.ids = dict(ids)
        self.stems = list(ids)
        empty = language.stop_words | FILLERS if language.code == "en" else language.stop_words
        self.is_content = ~lexicon.is_stop.repeat(lengths)  # Of each part.
        self.is_content &= np.array([part not in empty for part in self.parts], bool)
        if language.code == "ja":  # Particles and endings run together, and no list has them all.
            self.is_content &= np.array([not "ぁ" <= part[0] <= "ゖ" for part in self.parts], bool)
        self.is_capitalised = lexicon.is_capitalised.repeat(lengths)
        self.table_rows = language.table.rows(self.stems)

    @cached_property
    def spellings(self) -> list[str]:
        """The shortest spelling of each term."""
        spellings = list(self.stems)
        pairs = zip(self.parts, self.of_part.tolist())
        for part, term in sorted(pairs, key=lambda pair: -len(pair[0])):
            spellings[term] = part
        return spellings

    def expand(self, types: np.ndarray) -> tuple[np.ndarray, np.ndarray]:
        """Return the parts of a run of tokens, and where each token's parts start."""
        return gather(self.bounds, types)


def read_terms(texts: list[str], language: Profile) -> tuple[Terms, np.ndarray, np.ndarray]:
    """Return the terms of some short texts, their parts in order, and each text's bounds."""
    tokens = scan(" ".join(texts))
    terms = Terms(Lexicon(tokens.words, language))
    parts, bounds = terms.expand(tokens.types)
    starts = bounds_of(np.array([len(text) + 1 for text in texts], np.int64))
    return terms, parts, bounds[tokens.starts.searchsorted(starts)]


def _parts(word: str) -> list[str]:
    return [part for part in _JOINT.split(word) if _ALPHANUMERIC.search(part)]
