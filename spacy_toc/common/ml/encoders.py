"""Where the models get meanings from. Sections, titles and ranking all take an `Encoder`."""

import zlib
from collections.abc import Sequence
from functools import cached_property
from itertools import islice
from typing import Any, Protocol

import numpy as np

from ..lang.profile import get_profile
from ..lang.table import PATH, WIDTH, english_table
from ..runtime.errors import InputError
from ..text.scanning import scan
from .vectors import unit_length

_ANCHORS = 3000  # Common words by which an encoder's axes are turned to the table's.


class Stems(Protocol):
    """The distinct stems of some text."""

    @property
    def table_rows(self) -> np.ndarray:
        """Each one's row in its language's table."""

    @property
    def spellings(self) -> list[str]:
        """A word of the text for each."""


class Encoder:
    """Texts in, vectors out. A subclass needs only `encode`."""

    @cached_property
    def fingerprint(self) -> str:
        """Equal for encoders that give the same vectors, so that they can share work."""
        return f"{type(self).__qualname__}-{id(self)}"

    def bind(self, vocab: Any) -> None:
        """Take what is needed from the pipeline's `Vocab`, whose vectors may be loaded later."""

    def encode(self, texts: Sequence[str]) -> np.ndarray:
        """Return a row for each word or longer text; zeros for one that is unknown."""
        raise NotImplementedError

    def encode_words(self, texts: Sequence[Sequence[str]]) -> list[np.ndarray]:
        """Return for each text, given as words, a row for each word. Context may change it."""
        distinct = {word: row for row, word in enumerate({w for words in texts for w in words})}
        vectors = self._checked([*distinct, "word"])
        return [vectors[[distinct[word] for word in words]] for words in texts]

    @cached_property
    def width(self) -> int:
        """The length of the rows that `encode` returns."""
        return int(self.encode(["word"]).shape[1])

    def stem_vectors(self, stems: Stems, which: np.ndarray, width: int = WIDTH) -> np.ndarray:
        """Return unit vectors on the bundled table's axes, so that weights suit any encoder."""
        distinct, places = np.unique(which, return_inverse=True)
        if not len(distinct):
            return np.zeros((0, width), np.float32)
        mean, rotation = self._alignment
        encoded = self._checked([stems.spellings[stem] for stem in distinct.tolist()])
        turned = unit_length((encoded - mean) @ rotation) * encoded.any(axis=1, keepdims=True)
        return turned[places, :width].astype(np.float32)

    @cached_property
    def _alignment(self) -> tuple[np.ndarray, np.ndarray]:
        """The mean of common words, and the orthogonal map that brings them nearest the table's."""
        table = english_table()
        anchors = self._checked(list(islice(table.index, _ANCHORS)))
        known = np.flatnonzero(anchors.any(axis=1))
        mean = anchors[known].sum(axis=0) / (len(known) + WIDTH)  # Few anchors show no mean.
        covariance = (anchors[known] - mean).T @ table.vectors(known + 1)
        left, _, right = np.linalg.svd(covariance, full_matrices=False)
        return mean, left @ right

    def _checked(self, words: list[str]) -> np.ndarray:
        vectors = np.asarray(self.encode(words), np.float32)
        if vectors.ndim != 2 or len(vectors) != len(words):
            raise InputError(f"{type(self).__name__}.encode must return one row for each text")
        return unit_length(vectors)


class TableEncoder(Encoder):
    """The bundled English table. A text's vector is the mean of its words', weighed by IDF."""

    @cached_property
    def fingerprint(self) -> str:
        return PATH.stem

    def encode(self, texts: Sequence[str]) -> np.ndarray:
        table, profile = english_table(), get_profile("en")
        vectors = np.zeros((len(texts), WIDTH), np.float32)
        for vector, tokens in zip(vectors, map(scan, texts)):
            rows = table.rows(profile.stem([word.lower() for word in tokens.words]))[tokens.types]
            vector += table.idf[rows] @ table.vectors(rows)
        return unit_length(vectors)

    def stem_vectors(self, stems: Stems, which: np.ndarray, width: int = WIDTH) -> np.ndarray:
        return english_table().vectors(stems.table_rows[which], width)


class VocabEncoder(Encoder):
    """The pipeline's own `vocab.vectors`. A text's vector is the mean of its words'."""

    def bind(self, vocab: Any) -> None:
        self._vocab = vocab

    @cached_property
    def fingerprint(self) -> str:
        return f"vocab-{zlib.crc32(np.ascontiguousarray(self._vocab.vectors.data).data):08x}"

    def encode(self, texts: Sequence[str]) -> np.ndarray:
        vocab = self._vocab
        if not vocab.vectors_length:
            raise InputError("the encoder is VocabEncoder, but the pipeline has no vocab.vectors")
        vectors = np.zeros((len(texts), vocab.vectors_length), np.float32)
        for vector, text in zip(vectors, texts):
            for word in text.split():
                forms = filter(vocab.has_vector, (word, word.lower(), word.capitalize()))
                if form := next(forms, None):
                    vector += vocab.get_vector(form)
        return unit_length(vectors)
