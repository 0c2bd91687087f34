"""A small English part-of-speech tagger: a window of five tokens and one hidden layer."""

from enum import IntEnum
from typing import Any

import numpy as np
from thinc.api import Embed, Linear, Model, Relu, chain, expand_window, with_array

from ..common.lexicon import Lexicon
from ..common.networks import dump_network, load_network

Tag = IntEnum(  # type: ignore[misc]
    "Tag",
    "OTHER PUNCT NOUN PLURAL NAME ADJ GERUND PARTICIPLE POSSESSIVE VERB VERB_S PAST ADV AUX "
    "DET PREP CONJ PRON WH NUM FILLER",
    start=0,
)
SUFFIX = 3
SHAPES = 16
_WIDTH, _HIDDEN, _REACH = 20, 48, 2
_CHUNK = 2048


def shapes(lexicon: Lexicon) -> np.ndarray:
    """Number each type by its capitals, hyphens and other characters, below `SHAPES`."""
    forms = lexicon.forms
    plain = lexicon.flags(str.isalpha, forms)
    if lexicon.is_shouted:
        return 2 * ~plain
    shape = lexicon.is_capitalised + 2 * ~plain
    unusual = np.flatnonzero(shape | ~lexicon.flags(str.islower, forms))
    shape[unusual] += np.array(
        [4 * (not forms[i][1:].islower()) + 8 * ("-" in forms[i]) for i in unusual.tolist()], int
    )
    return shape


class Tagger:
    """A token's vector is the sum of those of its word, its ending and its shape."""

    def __init__(self, words: list[str], suffixes: list[str]) -> None:
        self.words, self.suffixes = words, suffixes
        first_suffix = SHAPES + 2 + len(words)
        self._word_ids = dict(zip(words, range(SHAPES + 2, first_suffix)))
        self._suffix_ids = dict(zip(suffixes, range(first_suffix, first_suffix + len(suffixes))))
        self.embed: Model = Embed(_WIDTH, first_suffix + len(suffixes)).initialize()
        self.classify: Model = chain(
            with_array(expand_window(_REACH)),
            Relu(_HIDDEN, _WIDTH * (2 * _REACH + 1)).initialize(),
            Linear(len(Tag), _HIDDEN).initialize(),
        )

    def ids(self, lexicon: Lexicon) -> np.ndarray:
        """Return three rows of ids, with a column for each type. Unknown words get `SHAPES`."""
        word, suffix = self._word_ids.get, self._suffix_ids.get
        words = [word(lower, SHAPES) for lower in lexicon.lowers]
        suffixes = [suffix(lower[-SUFFIX:], SHAPES + 1) for lower in lexicon.lowers]
        return np.array([words, suffixes, shapes(lexicon)], np.int32)

    def tag(self, lexicon: Lexicon, types: np.ndarray) -> np.ndarray:
        """Return each token's `Tag`."""
        vectors = self.embed.get_param("E")[self.ids(lexicon)].sum(axis=0)  # type: ignore[index]
        tags = np.empty(len(types), np.int8)
        for start in range(0, len(types), _CHUNK):
            lead = min(start, _REACH)
            window = vectors.take(types[start - lead : start + _CHUNK + _REACH], axis=0)
            tags[start : start + _CHUNK] = self.classify.predict(window)[lead:][:_CHUNK].argmax(1)
        return tags

    def dump(self) -> dict[str, Any]:
        """Return the tagger as plain values."""
        return {
            "words": "\n".join(self.words),
            "suffixes": "\n".join(self.suffixes),
            "embed": dump_network(self.embed),
            "classify": dump_network(self.classify),
        }

    @classmethod
    def load(cls, stored: dict[str, Any]) -> "Tagger":
        """Rebuild what `dump` returned."""
        tagger = cls(stored["words"].split("\n"), stored["suffixes"].split("\n"))
        load_network(tagger.embed, stored["embed"])
        load_network(tagger.classify, stored["classify"])
        return tagger
