"""What the network is told about each unit."""

from collections.abc import Mapping
from itertools import repeat

import numpy as np
from thinc.api import NumpyOps

from ..common.lang.table import get_background
from ..common.ml.networks import Rows
from ..common.text.prose import Prose
from . import cohesion
from .units import Units

# Ids below those of the vocabulary, for the words that it lacks.
_PADDING, _SYMBOL, _WORD, _NAME, _STOP_WORD = range(5)
FIRST_WORD_ID = 5
# A unit's ids: its first tokens, its last ones, and an even sample of all.
OPENING, CLOSING, SAMPLE = 20, 12, 32
NUMBERS = 2 * cohesion.SIMILARITIES + cohesion.CHAINS + 16

_ops = NumpyOps()
_MOST_WORDS = 60_000  # Longer texts all count as books.


class Describer:
    """Describes the units of one text. `cues` numbers the words and marks that the network knows.

    In a `foreign` text, one in another language than the network's, only the marks count.
    """

    def __init__(self, prose: Prose, cues: Mapping[str, int], *, foreign: bool) -> None:
        self.prose = prose
        self.foreign = foreign
        lexicon = prose.lexicon
        is_word, is_stop = lexicon.is_word, lexicon.is_stop
        known = np.fromiter(map(cues.get, lexicon.lowers, repeat(0)), np.int16, len(is_word))
        shapes = np.select(
            [~is_word, is_stop, lexicon.is_capitalised], [_SYMBOL, _STOP_WORD, _NAME], _WORD
        )
        self.ids = np.where((known == 0) | (is_word & foreign), shapes, known).astype(np.int16)
        self.is_content = is_word & ~is_stop
        self.has_background = lexicon.language.code == "en" and not foreign

    def describe(self, units: Units, passage: slice) -> Rows:
        """Return a row for each unit in one passage of `units`."""
        part = units[passage]
        positions = part.positions
        before, after = positions[:-1] - units.positions[0], units.positions[-1] - positions[1:]
        total = min(units.positions[-1] - units.positions[0] + 1, _MOST_WORDS)
        sizes = [np.diff(positions), part.opening_ends - part.bounds[:-1]]
        sizes += [np.minimum(before, total), np.minimum(after, total), np.full(len(part), total)]
        logs = np.log1p(sizes)
        is_turn = part.speakers > 0
        speakers = np.unique(part.speakers, return_inverse=True)[1]
        shape = [
            *(logs[:2] / 2 - 1.5),
            *(logs[2:] / 2 - 4),
            *np.exp(-np.array([before, after]) / 150),
            np.minimum(before / total, 1) * (total < _MOST_WORDS),
            part.opens_block,
            part.opening_ends == part.bounds[1:],
            self.prose.lexicon.is_capitalised[self.prose.types[part.bounds[:-1]]],
            is_turn,
            is_turn * np.bincount(speakers)[speakers] / len(part),
            np.full(len(part), self.has_background),
        ]
        numbers = np.vstack([*shape, *self._cohesion(part)], dtype=np.float32)
        return Rows(np.ascontiguousarray(numbers.T), self._cue_ids(part))

    def _cue_ids(self, part: Units) -> np.ndarray:
        firsts, ends = part.bounds[:-1, None], part.bounds[1:, None]
        spread = np.arange(SAMPLE) * np.maximum(ends - firsts, SAMPLE) // SAMPLE
        places = np.hstack(
            [firsts + np.arange(OPENING), ends - 1 - np.arange(CLOSING), firsts + spread]
        )
        ids = self.ids[self.prose.types.take(places, mode="clip")]
        ids[(places < firsts) | (places >= ends)] = _PADDING
        return ids

    def _cohesion(self, part: Units) -> list[np.ndarray]:
        size, lexicon = len(part), self.prose.lexicon
        tokens = np.arange(part.bounds[0], part.bounds[-1])
        owners = np.repeat(np.arange(size), np.diff(part.bounds))
        content = self.is_content[self.prose.types[tokens]]
        tokens, owners = tokens[content], owners[content]
        keys = self.prose.stems[tokens].astype(np.int64) * size + owners
        keys = np.sort(2 * keys + (tokens < part.opening_ends[owners]))
        firsts, uses, counts = _runs(keys >> 1)
        opening_counts = np.bincount(uses, keys & 1, len(firsts))
        stems, owners = np.divmod(firsts, size)
        distinct, columns, spread = _runs(stems)
        rarity = np.log((size + 2) / spread) / np.log(size + 2)
        weights = (np.sqrt([counts, opening_counts]) * rarity[columns]).astype(np.float32)
        lefts, rights = cohesion.windows(part.positions)

        shared = spread > 1
        kept = shared[columns]
        counted = np.zeros((2, size, shared.sum()), np.float32)
        counted[:, owners[kept], (shared.cumsum() - 1)[columns[kept]]] = weights[:, kept]
        squares = np.array([np.bincount(owners, row**2, size) for row in weights])
        lexical = 3 * cohesion.similarities(counted[0], counted[1], squares, lefts, rights)
        chains = 2 * cohesion.chains(stems, owners, weights, part.positions)
        if not self.has_background or not len(keys):
            return [chains, lexical, np.zeros_like(lexical), np.zeros((2, size))]

        background = get_background()
        rows = lexicon.background_rows[distinct]
        idf = background.idf[rows][columns]
        generality = [
            np.bincount(owners, row * (idf - 3), size) / (np.bincount(owners, row, size) + 1)
            for row in weights
        ]
        weights *= np.sqrt(idf)
        vectors = background.vectors(rows)
        mass = np.bincount(columns, weights[0]).astype(np.float32)
        vectors -= np.einsum("i,ij", mass / mass.sum(), vectors)  # What all the passage is about.
        meanings = np.zeros((2, size, vectors.shape[1]), np.float32)
        for row, sums in zip(weights, meanings):
            used = np.flatnonzero(row)
            terms = vectors.take(columns[used], axis=0)
            terms *= row[used, None]
            _ops.scatter_add(sums, owners[used].astype(np.int32), terms)
        squares = np.einsum("kij,kij->ki", meanings, meanings)
        semantic = 2 * cohesion.similarities(meanings[0], meanings[1], squares, lefts, rights)
        return [chains, lexical, semantic, np.array(generality)]


def forget_words(rows: Rows, share: float) -> Rows:
    """Hide some known words at random, so that a network cannot learn its texts by heart."""
    draws = np.random.random(rows.ids.shape)  # noqa: NPY002 (spaCy seeds this generator.)
    return Rows(
        rows.numbers, np.where((draws < share) & (rows.ids >= FIRST_WORD_ID), _WORD, rows.ids)
    )


def _runs(ordered: np.ndarray) -> tuple[np.ndarray, np.ndarray, np.ndarray]:
    """Return the distinct values of a sorted array, each item's place in them, and their counts."""
    opens = np.ones(len(ordered), bool)
    opens[1:] = ordered[1:] != ordered[:-1]
    places = opens.cumsum() - 1
    return ordered[opens], places, np.bincount(places)
