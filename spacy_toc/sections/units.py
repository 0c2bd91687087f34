"""The units between which a section may start: paragraphs where there are any, else sentences."""

from collections.abc import Iterator
from dataclasses import dataclass

import numpy as np

from ..common.readers.structure.speakers import speaker_name
from ..common.text.prose import Prose

# All in tokens.
_LONGEST_BLOCK = 400  # A longer one is taken sentence by sentence.
_LONGEST_SENTENCE = 100  # A longer one, in such a block, is taken in pieces.
_PIECE = 25
_SHORTEST_REMARK = 6  # A shorter turn or sentence, such as "Yeah.", stays with the unit before.
_PASSAGE_TOKENS = 30_000
_PASSAGE_UNITS = 512

_WORDS_PER_IDEOGRAPH = 0.6


@dataclass
class Units:
    """Arrays with an entry for each unit; `bounds` and `positions` have one more, for the end."""

    bounds: np.ndarray  # In tokens.
    positions: np.ndarray  # In words.
    starts: np.ndarray  # In characters.
    opening_ends: np.ndarray  # The token after the unit's first sentence.
    opens_block: np.ndarray
    is_item: np.ndarray
    speakers: np.ndarray  # 0 outside turns.

    def __len__(self) -> int:
        return len(self.starts)

    def __getitem__(self, span: slice) -> "Units":
        ends = slice(span.start, span.stop + 1)
        size = len(self)
        return Units(*(a[span if len(a) == size else ends] for a in vars(self).values()))

    @property
    def are_paragraphs(self) -> bool:
        """Whether most units are the author's own paragraphs or turns."""
        return bool(self.opens_block[1:].sum() > len(self) / 2)

    def passages(self) -> Iterator[tuple[slice, slice]]:
        """Yield overlapping runs of bounded size, each with the part of it that it answers for."""
        start = done = 0
        while done < len(self):
            fitting = np.searchsorted(self.bounds, self.bounds[start] + _PASSAGE_TOKENS)
            stop = min(int(fitting), start + _PASSAGE_UNITS, len(self))
            stop = min(max(stop, done + 2), len(self))
            margin = min((stop - start) // 8, stop - done - 1) if stop < len(self) else 0
            yield slice(start, stop), slice(done - start, stop - margin - start)
            done = stop - margin
            start = done - margin


def find_units(prose: Prose) -> Units:
    """Cut the prose into units."""
    blocks, sentences = prose.block_bounds, prose.sentence_bounds
    names: dict[str, int] = {"": 0}
    speakers = np.array(
        [
            names.setdefault(
                speaker_name(prose.text[b.start : b.body]) if b.kind == "turn" else "", len(names)
            )
            for b in prose.blocks
        ],
        int,
    )
    owners = np.searchsorted(blocks, sentences[:-1], side="right") - 1
    lengths, block_lengths = np.diff(sentences), np.diff(blocks)
    # The paragraphs of one voice's subtitles are the reader's guess, and no evidence.
    has_paragraphs = prose.layout.unit != "time" or bool(speakers.any())
    in_long_block = block_lengths[owners] > _LONGEST_BLOCK * has_paragraphs
    chosen = [
        blocks[:1],
        blocks[np.append((speakers == 0) | (block_lengths >= _SHORTEST_REMARK), True)],
        sentences[:-1][in_long_block & (lengths >= _SHORTEST_REMARK)],
    ]
    for i in np.flatnonzero(in_long_block & (lengths > _LONGEST_SENTENCE)):
        chosen.append(np.arange(sentences[i], sentences[i + 1] - _PIECE // 2, _PIECE))
    bounds = np.unique(np.concatenate(chosen))

    firsts = bounds[:-1]
    block = np.searchsorted(blocks, firsts, side="right") - 1
    next_sentence = np.searchsorted(sentences, firsts, side="right")
    opens_block = blocks[block] == firsts
    block_starts = np.array([b.start for b in prose.blocks], np.int64)
    return Units(
        bounds,
        _words_before(prose, bounds),
        np.where(opens_block, block_starts[block], prose.starts[firsts]),
        np.minimum(sentences[next_sentence], bounds[1:]),
        opens_block & (has_paragraphs | (firsts == 0)),
        np.array([b.kind == "item" for b in prose.blocks], bool)[block],
        speakers[block],
    )


def _words_before(prose: Prose, bounds: np.ndarray) -> np.ndarray:
    """Count the words before each of some tokens."""
    lexicon = prose.lexicon
    shares = lexicon.is_word.astype(float)
    if not prose.text.isascii():
        shares[lexicon.is_unspaced] = _WORDS_PER_IDEOGRAPH
    words = shares[prose.types]
    return np.append(0, words.cumsum(out=words)[bounds[1:] - 1])
