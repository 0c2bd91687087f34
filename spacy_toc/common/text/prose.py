"""A text's prose as arrays: what every algorithm starts from."""

import re
from collections.abc import Set
from dataclasses import dataclass
from functools import cached_property

import numpy as np

from ..document.layout import PROSE_KINDS, Block, Layout
from ..lang.profile import Profile, get_profile
from .lexicon import Lexicon
from .scanning import NO_MARKS, UNSPACED_SCRIPTS, Marks, Scan, scan, scan_at
from .sentences import note_marks, sentence_openings

_UNDIVIDED_KINDS = frozenset({"row", "code"})  # A part of one would lose its meaning.
_UNSPACED_LINE_END = re.compile(f"(?<=[{UNSPACED_SCRIPTS}，。])\r?\n(?=[{UNSPACED_SCRIPTS}])")


@dataclass
class Prose:
    """The tokens of some blocks, less their list markers, speakers' names and note marks."""

    text: str
    layout: Layout
    lexicon: Lexicon
    types: np.ndarray  # Each token's index in the lexicon.
    starts: np.ndarray  # In characters.
    ends: np.ndarray
    blocks: list[Block]  # Those that hold tokens.
    block_bounds: np.ndarray  # The first token of each, then the number of tokens.
    sentence_bounds: np.ndarray  # Likewise; every block starts a sentence.

    @cached_property
    def stems(self) -> np.ndarray:
        """Each token's index in `lexicon.stems`."""
        return self.lexicon.stem_ids[self.types]

    @cached_property
    def is_spoken(self) -> bool:
        """Whether it is mostly speakers' turns."""
        return 2 * sum(block.kind == "turn" for block in self.blocks) > len(self.blocks)

    def part(self, tokens: slice) -> "Prose":
        """Return some of the tokens, with a lexicon of their own. Offsets stay as they are."""
        used, types = np.unique(self.types[tokens], return_inverse=True)
        lexicon = Lexicon([self.lexicon.words[n] for n in used.tolist()], self.lexicon.language)
        first, last = tokens.start, tokens.start + len(types)
        blocks, sentences = (
            slice(
                int(bounds.searchsorted(first, side="right")) - 1,
                int(bounds.searchsorted(last)) + 1,
            )
            for bounds in (self.block_bounds, self.sentence_bounds)
        )
        inner = (
            b.clip(first, last) - first
            for b in (self.block_bounds[blocks], self.sentence_bounds[sentences])
        )
        places = self.starts[tokens], self.ends[tokens], self.blocks[blocks.start : blocks.stop - 1]
        return Prose(self.text, self.layout, lexicon, types.astype(np.int32), *places, *inner)

    def quote(self, start: int, end: int) -> str:
        """Return a range of the text on one line, with words broken at a line's end mended."""
        text = self.text[start:end]
        if "\n" in text:
            first, last = np.searchsorted(self.starts, (start, end))
            for word in self.types[first:last].tolist():
                if "\n" in self.lexicon.words[word]:
                    text = text.replace(self.lexicon.words[word], self.lexicon.forms[word], 1)
            text = _UNSPACED_LINE_END.sub("", text)
        return " ".join(text.split())


def analyse(
    text: str | Scan,
    layout: Layout,
    lang: str | Profile,
    kinds: Set[str] = PROSE_KINDS,
    given: Marks = NO_MARKS,
) -> Prose:
    """Find the tokens and sentences of the blocks of some kinds, unless they are `given`."""
    if given.tokens is not None:
        text = scan_at(text if isinstance(text, str) else text.text, given.tokens)
    tokens = scan(text) if isinstance(text, str) else text
    lexicon = Lexicon(tokens.words, get_profile(lang) if isinstance(lang, str) else lang)
    blocks = [block for block in layout.blocks if block.kind in kinds]
    bodies = np.array([block.body for block in blocks], np.int64)
    block_ends = np.array([block.end for block in blocks] + [0], np.int32)

    firsts = tokens.starts.searchsorted(bodies)
    sizes = np.diff(firsts, prepend=0, append=len(tokens.starts))
    owners = np.arange(-1, len(blocks), dtype=np.int32).repeat(sizes)
    kept = tokens.starts < block_ends[owners]
    kept &= ~lexicon.odd_flags(str.isspace, tokens.words)[tokens.types]
    types, starts, owners = tokens.types[kept], tokens.starts[kept], owners[kept]
    text, lengths = tokens.text, np.fromiter(map(len, tokens.words), np.int64, len(tokens.words))
    del tokens  # In a long text, its arrays would raise the peak of memory.
    ends = lengths[types]
    ends += starts

    firsts = np.flatnonzero(np.diff(owners, prepend=np.int32(-1)))
    spaced = np.append(starts[1:] > ends[:-1], True)
    held = [blocks[owner] for owner in owners[firsts].tolist()]
    if given.sentences is None:
        opens = sentence_openings(lexicon, types, spaced, firsts)
    else:
        opens = np.zeros(len(types), bool)
    for offsets in given.sentences, given.more_sentences:
        if offsets is not None:
            openers = ends.searchsorted(offsets, side="right")
            opens[openers[openers < len(types)]] = True
    is_whole = np.array([block.kind in _UNDIVIDED_KINDS for block in blocks], bool)[owners]
    opens &= ~is_whole
    opens[firsts] = True
    if given.sentences is None and len(marks := note_marks(text, starts, opens | is_whole)):
        opens[marks[:, 1][marks[:, 1] < len(opens)]] = True
        spoken = np.ones(len(types), bool)
        spoken[np.concatenate([np.arange(first, end) for first, end in marks.tolist()])] = False
        firsts -= (~spoken).nonzero()[0].searchsorted(firsts, side="right")
        types, opens = types[spoken], opens[spoken]
        starts = starts[spoken]
        ends = ends[spoken]
    bounds = np.append(firsts, len(types)), np.append(np.flatnonzero(opens), len(types))
    return Prose(text, layout, lexicon, types, starts, ends, held, *bounds)
