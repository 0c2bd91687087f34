"""What the network is told about each unit."""

from collections.abc import Mapping
from itertools import repeat
from typing import NamedTuple

import numpy as np
from thinc.api import NumpyOps

from ..common.ml.encoders import Encoder
from ..common.ml.layers import Rows
from ..common.ml.networks import Features
from ..common.text.prose import Prose
from ..common.text.ragged import columns, expand, lengths_of, owners_of, runs_of
from . import cohesion
from .units import Units

# Ids below those of the vocabulary, for the words that it lacks.
_PADDING, _SYMBOL, _WORD, _NAME, _STOP_WORD = range(5)
FIRST_WORD_ID = 5
# A unit's ids: its first tokens, its last ones, and an even sample of all.
OPENING, CLOSING, SAMPLE = 20, 12, 32

_ops = NumpyOps()
_READ_IN_CONTEXT = 20  # Tokens.
_FEW_UNITS = 10
_MOST_WORDS = 60_000  # Longer texts all count as books.


class Encoders(NamedTuple):
    """One for single words and, optionally, one that reads each unit's opening."""

    words: Encoder
    context: Encoder | None = None


class _Uses(NamedTuple):
    """One entry for each content stem of each unit, sorted by stem and then by unit."""

    stems: np.ndarray  # The distinct ones.
    columns: np.ndarray  # Each entry's place among those.
    owners: np.ndarray
    weights: np.ndarray  # TF-IDF in the whole unit, and in its first sentence.


class Describer:
    """Describes the units of one text. `cues` numbers the words and marks that the network knows.

    In a `foreign` text, one in another language than the network's, only the marks count.
    """

    def __init__(
        self, prose: Prose, cues: Mapping[str, int], encoders: Encoders, *, foreign: bool
    ) -> None:
        self.prose, self.foreign = prose, foreign
        self.encoder, self.context = encoders
        lexicon = prose.lexicon
        is_word, is_stop = lexicon.is_word, lexicon.is_stop
        known = np.fromiter(map(cues.get, lexicon.lowers, repeat(0)), np.int16, len(is_word))
        shapes = np.select(
            [~is_word, is_stop, lexicon.is_capitalised], [_SYMBOL, _STOP_WORD, _NAME], _WORD
        )
        self.ids = np.where((known == 0) | (is_word & foreign), shapes, known).astype(np.int16)
        self.is_content = is_word & ~is_stop

    def describe(self, units: Units, passage: slice) -> tuple[Features, np.ndarray]:
        """Return the features and the ids of each unit in one passage of `units`."""
        part = units[passage]
        uses, spans = self._uses(part), cohesion.windows(part.positions)
        chains = cohesion.chains(uses.columns, uses.owners, uses.weights, part.positions)
        of_stems = 3 * _stem_cosines(uses, len(part)).all(spans).T
        features = self._shape(units, part) | {
            "chains": 2 * chains.T,
            "cohesion of stems": of_stems,
        }
        features |= self._meanings(uses, spans) or {
            "has vectors": np.zeros(len(part)),
            "cohesion of meanings": np.zeros_like(of_stems),
            "generality": np.zeros((len(part), 2)),
        }
        if self.context:
            features |= self._in_context(self.context, part, spans)
        return features, self._cue_ids(part)

    def _in_context(
        self, encoder: Encoder, part: Units, spans: cohesion.Windows
    ) -> dict[str, np.ndarray]:
        vectors = np.zeros((len(part), encoder.width), np.float32)
        if not self.foreign:
            lasts = np.minimum(part.bounds[:-1] + _READ_IN_CONTEXT, part.bounds[1:]) - 1
            extents = zip(self.prose.starts[part.bounds[:-1]], self.prose.ends[lasts])
            vectors += encoder.encode([self.prose.text[start:end] for start, end in extents])
        vectors -= vectors.mean(axis=0)
        cosines = cohesion.Cosines.of(np.stack([vectors, vectors]))
        return {"in context": 4 * vectors, "cohesion in context": 2 * cosines.all(spans).T}

    def _shape(self, units: Units, part: Units) -> dict[str, np.ndarray]:
        positions = part.positions
        before, after = positions[:-1] - units.positions[0], units.positions[-1] - positions[1:]
        total = min(units.positions[-1] - units.positions[0] + 1, _MOST_WORDS)
        sizes = columns(np.diff(positions), part.opening_ends - part.bounds[:-1])
        around = columns(before, after, np.full(len(part), total)).clip(max=total)
        is_turn = part.speakers > 0
        speakers = np.unique(part.speakers, return_inverse=True)[1]
        return {
            "sizes": np.log1p(sizes) / 2 - 1.5,
            "place": columns(
                np.log1p(around) / 2 - 4,
                np.exp(-columns(before, after) / 150),
                np.minimum(before / total, 1) * (total < _MOST_WORDS),
            ),
            "form": columns(
                part.opens_block,
                part.opening_ends == part.bounds[1:],
                self.prose.lexicon.is_capitalised[self.prose.types[part.bounds[:-1]]],
            ),
            "speakers": columns(is_turn, is_turn * np.bincount(speakers)[speakers] / len(part)),
        }

    def _cue_ids(self, part: Units) -> np.ndarray:
        firsts, ends = part.bounds[:-1, None], part.bounds[1:, None]
        spread = np.arange(SAMPLE) * np.maximum(ends - firsts, SAMPLE) // SAMPLE
        places = np.hstack(
            [firsts + np.arange(OPENING), ends - 1 - np.arange(CLOSING), firsts + spread]
        )
        ids = self.ids[self.prose.types.take(places, mode="clip")]
        ids[(places < firsts) | (places >= ends)] = _PADDING
        return ids

    def _uses(self, part: Units) -> _Uses:
        size, tokens = len(part), np.arange(part.bounds[0], part.bounds[-1])
        content = self.is_content[self.prose.types[tokens]]
        tokens, owners = tokens[content], owners_of(part.bounds)[content]
        # One sort orders by stem and unit, and the last bit marks a use in the first sentence.
        keys = self.prose.stems[tokens].astype(np.int64) * size + owners
        keys = np.sort(2 * keys + (tokens < part.opening_ends[owners]))
        entries = runs_of(keys >> 1)
        counts = lengths_of(entries), np.bincount(owners_of(entries), keys & 1, len(entries) - 1)
        stems, owners = np.divmod(keys[entries[:-1]] >> 1, size)
        by_stem = runs_of(stems)
        rarity = np.log((size + 2) / lengths_of(by_stem)) / np.log(size + 2)
        places = owners_of(by_stem)
        weights = (np.sqrt(counts) * rarity[places]).astype(np.float32)
        return _Uses(stems[by_stem[:-1]], places, owners, weights)

    def _meanings(self, uses: _Uses, spans: cohesion.Windows) -> dict[str, np.ndarray] | None:
        lexicon, size = self.prose.lexicon, spans.lefts.shape[1]
        if self.foreign or not (vectors := self.encoder.stem_vectors(lexicon, uses.stems)).any():
            return None
        idf = lexicon.language.table.idf[lexicon.table_rows[uses.stems]][uses.columns]
        generality = [
            np.bincount(uses.owners, row * (idf - 3), size)
            / (np.bincount(uses.owners, row, size) + 1)
            for row in uses.weights
        ]
        weights = uses.weights * np.sqrt(idf)
        mass = np.bincount(uses.columns, weights[0]).astype(np.float32)
        vectors -= np.einsum("i,ij", mass / mass.sum(), vectors)  # What all the passage is about.
        meanings = np.zeros((2, size, vectors.shape[1]), np.float32)
        for row, sums in zip(weights, meanings):
            used = np.flatnonzero(row)
            terms = vectors.take(uses.columns[used], axis=0)
            terms *= row[used, None]
            _ops.scatter_add(sums, uses.owners[used].astype(np.int32), terms)
        cosines = cohesion.Cosines.of(meanings)
        return {
            "has vectors": np.ones(size),
            "cohesion of meanings": 2 * cosines.all(spans).T,
            "generality": columns(*generality),
        }


def _stem_cosines(uses: _Uses, size: int) -> cohesion.Cosines:
    """Widespread stems get columns. For the many that few units have, pairs of uses are listed."""
    runs = runs_of(uses.columns)
    is_widespread = lengths_of(runs) > _FEW_UNITS
    kept = is_widespread[uses.columns]
    vectors = np.zeros((2, size, is_widespread.sum()), np.float32)
    places = (is_widespread.cumsum() - 1)[uses.columns[kept]]
    vectors[:, uses.owners[kept], places] = uses.weights[:, kept]
    products = cohesion.products_of(vectors)
    rare = np.flatnonzero(~kept)
    firsts, seconds = expand(runs[uses.columns[rare]], runs[uses.columns[rare] + 1])
    cells = uses.owners[rare[firsts]] * size + uses.owners[seconds]
    for table, weights in zip(products, uses.weights):
        np.add.at(table.reshape(-1), cells, weights[rare[firsts]] * uses.weights[0, seconds])
    squares = np.array([np.bincount(uses.owners, row**2, size) for row in uses.weights])
    return cohesion.Cosines(products, squares)


def forget_words(rows: Rows, share: float) -> Rows:
    """Hide some known words at random, so that a network cannot learn its texts by heart."""
    draws = np.random.random(rows.ids.shape)  # noqa: NPY002 (spaCy seeds this generator.)
    return Rows(
        rows.numbers, np.where((draws < share) & (rows.ids >= FIRST_WORD_ID), _WORD, rows.ids)
    )
