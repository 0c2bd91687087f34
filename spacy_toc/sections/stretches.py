"""Generate sections for a whole text, or for the long stretches between its author's headings."""

from bisect import bisect_left
from collections.abc import Sequence
from dataclasses import replace

import numpy as np

from ..common.document.layout import Heading
from ..common.ml.encoders import Encoder
from ..common.text.prose import Prose
from .growing import FEWEST_WORDS, Limits, TreeBuilder
from .model import BoundaryModel
from .units import find_units

LONG_STRETCH = 1500  # Words of prose.
_SHORT_TEXT = 200  # Fewer words are one section.

_SPACE, _LETTER, _IDEOGRAPH = range(3)
_KINDS = np.full(0xA001, _LETTER, np.uint8)  # By code point; the last stands for all higher ones.
_KINDS[[code for code in range(0x3001) if chr(code).isspace()]] = _SPACE
_KINDS[0x3400:0xA000] = _IDEOGRAPH


def word_starts(text: str) -> np.ndarray:
    """Return where each word starts: as `str.split` finds them, but an ideograph is a word."""
    codes = np.frombuffer(f" {text}".encode("utf-32-le", "surrogatepass"), np.uint32)
    blocks = (codes[i : i + 2**20] for i in range(0, len(codes), 2**20))  # `take` widens indices.
    kinds = np.concatenate([_KINDS.take(block, mode="clip") for block in blocks])
    before, kinds = kinds[:-1], kinds[1:]
    return np.flatnonzero((kinds == _IDEOGRAPH) | ((kinds == _LETTER) & (before == _SPACE)))


def generate_headings(
    prose: Prose, given: Sequence[Heading], model: BoundaryModel, encoder: Encoder, limits: Limits
) -> list[Heading]:
    """Return the given headings, whose depths skip no level, with untitled ones among them."""
    if limits.max_depth:  # A section that is cut off leaves its text to its parent.
        given = [heading for heading in given if heading.depth <= limits.max_depth]
    if not len(prose.types):
        return list(given)
    words = word_starts(prose.text)
    is_steered = bool(limits.max_words or limits.sections)
    if len(words) < (LONG_STRETCH if given else _SHORT_TEXT) and not is_steered:
        return list(given) or [Heading(0, 1, None)] * (len(words) >= FEWEST_WORDS)
    units, describer = find_units(prose), model.describer(prose, encoder)
    sentences = prose.starts[prose.sentence_bounds[:-1]]
    # A block's first sentence is cut before its list marker or speaker.
    sentences[prose.sentence_bounds.searchsorted(prose.block_bounds[:-1])] = [
        block.start for block in prose.blocks
    ]

    def builder(first: int, last: int, limits: Limits) -> TreeBuilder:
        stretch = units[first:last]
        chances = model.chances(describer, stretch, limits.list_penalty)
        return TreeBuilder(
            stretch.starts, chances, sentences, words, limits, stretch.are_paragraphs
        )

    if not given:
        return builder(0, len(units), limits).outline(0, len(prose.text), 1) or [
            Heading(0, 1, None)
        ]

    bodies = [block.start for block in prose.layout.blocks if block.kind != "heading"]
    ends = [heading.start for heading in given] + [len(prose.text)]
    bounds = units.starts.searchsorted([0, *ends]).tolist()
    headings = []
    for i, (owner, end) in enumerate(zip([Heading(0, 0, None), *given], ends)):
        headings += [owner] * (i > 0)
        first, last = bounds[i : i + 2]
        if first == last:
            continue
        is_whole = last - first == len(units)  # As under a lone title: only then is a count met.
        local = limits if is_whole else replace(limits, sections=None)
        size = words.searchsorted(end) - words.searchsorted(owner.start)
        is_oversized = limits.max_words is not None and size > limits.max_words
        is_long = units.positions[last] - units.positions[first] >= LONG_STRETCH or local.sections
        body = bodies[bisect_left(bodies, owner.start)] if i else units.starts[0]
        if limits.max_depth is None or owner.depth < limits.max_depth:
            if is_long or is_oversized:
                headings += builder(first, last, local).outline(int(body), end, owner.depth + 1)
        elif is_oversized:
            cuts = builder(first, last, local).fit(owner.start, end)
            headings += [Heading(cut, limits.max_depth, None) for cut in cuts]
    return headings
