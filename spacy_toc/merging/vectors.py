"""Describe passages by their words and their meaning, and find those that are printed twice."""

import zlib
from collections import defaultdict
from collections.abc import Sequence
from itertools import count
from typing import NamedTuple

import numpy as np

from ..common.ml.encoders import Encoder
from ..common.ml.vectors import unit_length
from ..common.text.prose import Prose
from ..common.text.ragged import HASH_STEP, expand, group_min, pair_keys, runs_of
from ..common.text.scanning import scan
from .passages import Passage

_CELLS, _NARROWEST, _WIDEST = (
    1 << 24,
    512,
    8192,
)  # Stems share columns, the more so the more passages.
_HEADING_USES = 4  # A word of the heading counts as so many of the text.
_IN_ONE_SOURCE = 0.25  # The weight of a word that can link no two documents.
_MEANING_SHARE, _CONTEXT_SHARE = 0.12, 0.1
_OPENING = 700  # Characters that a context encoder reads.
_SHINGLE, _SKETCHES, _SHORTEST_REPRINT = 3, 4, 8
_SAME = 0.9  # The cosine of two printings.


class Described(NamedTuple):
    """What the vectors of one document's passages are made from."""

    stems: list[str]
    entries: np.ndarray  # Rows of passages, indices in `stems`, and uses.
    meanings: np.ndarray
    in_context: np.ndarray | None
    sketches: np.ndarray


def describe_passages(
    prose: Prose, passages: Sequence[Passage], encoder: Encoder, context: Encoder | None
) -> Described:
    """Work out all that needs no other document."""
    lexicon, size = prose.lexicon, len(passages)
    owners, tokens = expand(*prose.starts.searchsorted([(p.start, p.end) for p in passages]).T)
    is_content = (lexicon.is_word & ~lexicon.is_stop)[prose.types[tokens]]
    owners, stems = owners[is_content], prose.stems[tokens[is_content]]
    ids = defaultdict(count(len(lexicon.stems)).__next__, lexicon.stem_index)
    headed = [
        (number << 32) + ids[stem]
        for number, passage in enumerate(passages)
        for stem in _content_stems(passage.heading, prose)
    ]
    keys = np.append(pair_keys(owners, stems), np.array(headed * _HEADING_USES, np.int64))
    keys, uses = np.unique(keys, return_counts=True)
    openings = (prose.text[p.start : min(p.end, p.start + _OPENING)] for p in passages)
    return Described(
        list(ids),
        np.array([keys >> 32, keys & 0xFFFFFFFF, uses], np.int32),
        _mean_meanings(encoder, prose, owners, stems, size),
        context.encode([" ".join(o.split()) for o in openings]) if context else None,
        _sketch(owners, stems, lexicon.stems, size),
    )


class PassageWords:
    """Gathers, document by document, what the vectors of all passages are made from."""

    def __init__(self) -> None:
        self._ids: dict[str, int] = defaultdict(count().__next__)
        self._entries: list[np.ndarray] = []  # Rows of passages, sources, stems and uses.
        self._meanings: list[np.ndarray] = []
        self._in_context: list[np.ndarray] = []
        self._sketches: list[np.ndarray] = []
        self.size = 0

    def add(self, source: int, described: Described) -> None:
        """Take one document's passages."""
        rows, stems, uses = described.entries
        ids = np.array([self._ids[stem] for stem in described.stems], np.int32)
        sources = np.full(len(rows), source)
        self._entries.append(np.array([self.size + rows, sources, ids[stems], uses], np.int32))
        self._meanings.append(described.meanings)
        self._in_context += [] if described.in_context is None else [described.in_context]
        self._sketches.append(described.sketches)
        self.size += len(described.meanings)

    def vectors(self) -> tuple[np.ndarray, np.ndarray]:
        """Return each passage's unit vector, and the number of its first printing."""
        rows, sources, stems, uses = np.hstack(self._entries)
        spread = np.bincount(stems)
        in_sources = np.bincount(np.unique(pair_keys(sources, stems)) & 0xFFFFFFFF)
        rarity = np.log((self.size + 1) / (spread + 0.5))
        rarity *= np.where((in_sources == 1) & (in_sources.max(initial=0) > 1), _IN_ONE_SOURCE, 1)
        width = int(np.clip(_CELLS // self.size, _NARROWEST, _WIDEST))
        hashes = stems.astype(np.uint64) * HASH_STEP >> np.uint64(40)
        weights = (1 + np.log(uses)) * rarity[stems] * np.where(hashes & np.uint64(1), 1, -1)
        words = np.zeros((self.size, width), np.float32)
        np.add.at(words, (rows, (hashes >> np.uint64(1)) % np.uint64(width)), weights)
        words = unit_length(words)
        parts = [(words, 1 - _MEANING_SHARE), (np.vstack(self._meanings), _MEANING_SHARE)]
        parts += [(np.vstack(self._in_context), _CONTEXT_SHARE)] if self._in_context else []
        centred = [
            np.float32(share**0.5) * unit_length(v - v.mean(axis=0) * (n > 0))
            for n, (v, share) in enumerate(parts)
        ]
        return unit_length(np.hstack(centred)), self._first_printings(words)

    def _first_printings(self, words: np.ndarray) -> np.ndarray:
        firsts = np.arange(self.size)
        seen: dict[int, int] = {}
        for row, sketches in enumerate(np.vstack(self._sketches).tolist()):
            earlier = {seen.setdefault(sketch, row) for sketch in sketches if sketch} - {row}
            same = [other for other in sorted(earlier) if words[other] @ words[row] >= _SAME]
            firsts[row] = firsts[same[0]] if same else row
        return firsts


def _mean_meanings(
    encoder: Encoder, prose: Prose, owners: np.ndarray, stems: np.ndarray, size: int
) -> np.ndarray:
    lexicon = prose.lexicon
    keys, uses = np.unique(pair_keys(owners, stems), return_counts=True)
    stems = keys & 0xFFFFFFFF
    weights = np.sqrt(uses) * lexicon.language.table.idf[lexicon.table_rows[stems]].clip(max=8)
    vectors = encoder.stem_vectors(lexicon, stems) * weights[:, None].astype(np.float32)
    sums = np.zeros((size, vectors.shape[1]), np.float32)
    firsts = runs_of(keys >> 32)[:-1]
    sums[keys[firsts] >> 32] = np.add.reduceat(vectors, firsts) if len(keys) else 0
    return unit_length(sums)


def _content_stems(heading: str, prose: Prose) -> list[str]:
    language = prose.lexicon.language
    words = scan(heading.lower()).words if heading else []
    return language.stem([w for w in words if w[0].isalpha() and w not in language.stop_words])


def _sketch(owners: np.ndarray, stems: np.ndarray, spelled: list[str], size: int) -> np.ndarray:
    """MinHash: passages that share most runs of words share one of these numbers. 0 is none."""
    values = np.array([zlib.crc32(stem.encode(errors="replace")) for stem in spelled], np.uint64)[
        stems
    ]
    shingles = sum(np.roll(values, -i) * np.uint64(1 + (i << 32) + 2 * i) for i in range(_SHINGLE))
    inside = (
        np.flatnonzero(owners[_SHINGLE - 1 :] == owners[: len(owners) - _SHINGLE + 1])
        if len(owners) >= _SHINGLE
        else owners[:0]
    )
    sketches = [
        group_min(
            owners[inside], (np.asarray(shingles)[inside] ^ np.uint64(n << 20)) * HASH_STEP, size
        )
        for n in range(_SKETCHES)
    ]
    return (
        np.column_stack(sketches)
        * (np.bincount(owners, minlength=size) >= _SHORTEST_REPRINT)[:, None]
    )
