"""A small English part-of-speech tagger: a window of five tokens and one hidden layer."""

from itertools import repeat
from operator import itemgetter
from typing import Any

import numpy as np
from thinc.api import Embed, Linear, Model, Relu, chain

from ..common.ml.layers import on_one_core
from ..common.ml.networks import dump_parameters, keeping_random_state, load_parameters
from ..common.text.lexicon import Lexicon
from ..common.text.prose import Prose
from .tags import Tag

SUFFIX = 3
UNKNOWN_WORD = 16  # The ids below are shapes, and the next is that of an unknown ending.
_WIDTH, _HIDDEN, _REACH = 20, 48, 2
_CHUNK = 2048


_GIVEN_TAGS = {
    "NN NOUN": Tag.NOUN, "NNS": Tag.PLURAL, "NNP NNPS PROPN": Tag.NAME,
    "JJ JJR JJS AFX ADJ": Tag.ADJ, "VBG": Tag.GERUND, "VBN": Tag.PARTICIPLE, "POS": Tag.POSSESSIVE,
    "VB VBP VERB": Tag.VERB, "VBZ": Tag.VERB_S, "VBD": Tag.PAST, "RB RBR RBS RP ADV": Tag.ADV,
    "MD AUX": Tag.AUX, "DT PDT DET": Tag.DET, "IN TO ADP SCONJ": Tag.PREP, "CC CCONJ": Tag.CONJ,
    "PRP PRP$ EX PRON": Tag.PRON, "WDT WP WP$ WRB": Tag.WH, "CD NUM": Tag.NUM,
    "UH INTJ": Tag.FILLER,
}  # fmt: skip
_OUR_TAG = {given: tag for group, tag in _GIVEN_TAGS.items() for given in group.split()}
_AUXILIARIES = frozenset("be is are was were been being am has have had having do does did".split())  # noqa: SIM905


def upstream_tags(doc: Any, prose: Prose) -> np.ndarray | None:
    """Return our tags for a `Doc`'s Penn tags in English, or its universal ones; None if neither.

    A compound takes the tag of its last part, and a contraction that of its first.
    """
    is_english = prose.lexicon.language.code == "en"
    is_penn = is_english and doc.to_array("TAG").any()
    if not (is_penn or doc.to_array("POS").any()):
        return None
    starts, tags = [0], [Tag.OTHER]
    for token in doc:
        if token.tag_ == "POS" or "'" not in token.text.replace("’", "'")[:2]:
            starts.append(token.idx)
            tags.append(_OUR_TAG.get(token.tag_ if is_penn else token.pos_, Tag.OTHER))
    lexicon, found = prose.lexicon, np.array(tags, np.int8)[np.searchsorted(starts, prose.ends) - 1]
    if is_english:
        is_negated = lexicon.flags(lambda word: word.endswith("n't"), lexicon.lowers)
        found[(is_negated | lexicon.among(_AUXILIARIES))[prose.types]] = Tag.AUX
    found[~lexicon.is_word[prose.types] & (found != Tag.NUM)] = Tag.PUNCT
    return found


def shapes(lexicon: Lexicon) -> np.ndarray:
    """Number each type by its capitals, hyphens and other characters."""
    shape = 2 * ~lexicon.is_alphabetic + 8 * (lexicon.hyphens > 0)
    if lexicon.is_shouted:
        return shape
    usual = lexicon.is_lower | lexicon.flags(str.istitle, lexicon.forms)
    return shape + lexicon.is_capitalised + 4 * ~usual


def windows(tokens: np.ndarray, size: int) -> np.ndarray:
    """Return each token's neighbours and itself, in a text of `size` tokens."""
    return np.clip(tokens[:, None] + np.arange(-_REACH, _REACH + 1), 0, size - 1)


class Tagger:
    """A token's vector is the sum of those of its word, its ending and its shape."""

    def __init__(self, words: list[str], suffixes: list[str]) -> None:
        self.words, self.suffixes = words, suffixes
        first_suffix = UNKNOWN_WORD + 2 + len(words)
        self._word_ids = dict(zip(words, range(UNKNOWN_WORD + 2, first_suffix)))
        self._suffix_ids = dict(zip(suffixes, range(first_suffix, first_suffix + len(suffixes))))
        # By word id: its tag if it has but one, else -1. Most tokens then skip the network.
        self.sole_tags = np.full(first_suffix, -1, np.int8)
        self.embed: Model = Embed(_WIDTH, first_suffix + len(suffixes)).initialize()
        self.classify: Model = chain(
            Relu(_HIDDEN, _WIDTH * (2 * _REACH + 1)).initialize(),
            Linear(len(Tag), _HIDDEN).initialize(),
        )
        on_one_core(self.classify)

    def ids(self, lexicon: Lexicon) -> np.ndarray:
        """Return three rows of ids, with a column for each type."""
        suffixes = map(itemgetter(slice(-SUFFIX, None)), lexicon.lowers)
        ids = (
            map(self._word_ids.get, lexicon.lowers, repeat(UNKNOWN_WORD)),
            map(self._suffix_ids.get, suffixes, repeat(UNKNOWN_WORD + 1)),
        )
        size = len(lexicon.lowers)
        return np.array([*(np.fromiter(row, np.int32, size) for row in ids), shapes(lexicon)])

    def tag(self, lexicon: Lexicon, types: np.ndarray) -> np.ndarray:
        """Return each token's `Tag`."""
        ids = self.ids(lexicon)
        vectors = np.asarray(self.embed.get_param("E")).take(ids, axis=0).sum(axis=0)
        tags = self.sole_tags[ids[0]][types]
        unsure = np.flatnonzero(tags < 0)
        for start in range(0, len(unsure), _CHUNK):
            tokens = unsure[start : start + _CHUNK]
            around = vectors.take(types[windows(tokens, len(types))], axis=0)
            tags[tokens] = self.classify.predict(around.reshape(len(tokens), -1)).argmax(axis=1)
        return tags

    def dump(self) -> dict[str, Any]:
        """Return the tagger as plain values."""
        return {
            "words": "\n".join(self.words),
            "suffixes": "\n".join(self.suffixes),
            "sole_tags": self.sole_tags,
            "embed": dump_parameters(self.embed),
            "classify": dump_parameters(self.classify),
        }

    @classmethod
    def load(cls, stored: dict[str, Any]) -> "Tagger":
        """Rebuild what `dump` returned."""
        with keeping_random_state():
            tagger = cls(stored["words"].split("\n"), stored["suffixes"].split("\n"))
        tagger.sole_tags = stored["sole_tags"]
        load_parameters(tagger.embed, stored["embed"])
        load_parameters(tagger.classify, stored["classify"])
        return tagger
