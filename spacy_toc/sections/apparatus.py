"""Find what stands around a text and is not its subject: front matter, references, a licence."""

import re
from collections.abc import Sequence
from typing import NamedTuple

from ..common.document.layout import PROSE_KINDS, Block, Layout
from ..common.readers.structure.signs import ends_sentence

_FEWEST_WORDS, _FEWEST_REFERENCES = 20, 5
_MOST_FRONT_BLOCKS = 200
_PARAGRAPH_WORDS = 30
_IMPRINT = re.compile(
    r"\w@\w|©|\b(?:Copyright|ISBN|ISSN|doi|DOI|arXiv|All rights reserved|Project Gutenberg"
    r"|Universi\w+|Institut\w*|Department of|Laborator\w+|Contents|CONTENTS)\b"
)
_BOILERPLATE = re.compile(
    r"Permission to make|This e[Bb]ook is for|All rights reserved|©|Copyright \(?c?\)? ?\d{4}"
)
_YEAR = re.compile(r"\b(?:1[89]|20)\d\d[a-z]?\b")
_CITED = re.compile(
    r"\b[A-Z]\.[ ,-]|\b[A-Z][a-z]+ [A-Z]{1,2}[,.]|et al\b|\bpp\.|doi\b|\d ?[–-] ?\d"
)
_LICENCE = re.compile(
    r"\W*(?:END OF (?:THE |THIS )?PROJECT GUTENBERG|Permission is hereby granted, free of charge"
    r"|GNU [\w ]{0,30}LICENSE\s+Version|Apache License\s+Version|Redistribution and use in source)",
    re.I,
)


class Part(NamedTuple):
    """A range of the text, and what it is."""

    start: int
    end: int
    role: str


def find_apparatus(text: str, layout: Layout) -> list[Part]:
    """Return the parts in text order. Some prose is always left between them."""
    blocks = layout.blocks
    if layout.whole_tree or layout.unit == "time" or not blocks:
        return []
    parts, end = [], len(text)
    later = [block for block in blocks if 3 * block.start > len(text)]
    if licence := next((b for b in later if _LICENCE.match(text, b.start, b.end)), None):
        parts.append(Part(end := licence.start, len(text), "licence"))
    if (start := _references(text, [b for b in later if b.start < end])) is not None:
        parts.insert(0, Part(start, end, "references"))
    if body := _body(text, blocks[:_MOST_FRONT_BLOCKS]):
        parts.insert(0, Part(0, body, "front matter"))
    return parts if not parts[1:] or parts[0].end <= parts[1].start else parts[1:]


def is_reference(text: str) -> bool:
    """Whether a block is one or more entries of a list of references."""
    words = text.count(" ") + 1
    years = len(_YEAR.findall(text))
    return 70 * years >= words and len(_CITED.findall(text)) >= max(1, words / 16)


def _body(text: str, blocks: Sequence[Block]) -> int:
    """Where the first real paragraph starts, with any heading, if an imprint comes before it."""
    for number, (start, end, kind, _) in enumerate(blocks):
        words = text[start:end].split()
        is_running = 2 * sum(word.islower() for word in words) > len(words) >= _PARAGRAPH_WORDS
        if (
            kind in PROSE_KINDS
            and (is_running or kind == "turn")
            and not _BOILERPLATE.search(text, start, end)
        ):
            is_headed = number and blocks[number - 1].end - blocks[number - 1].start < 40
            body = (
                blocks[number - 1].start
                if is_headed and not _IMPRINT.search(text, *blocks[number - 1][:2])
                else start
            )
            is_front = text.count(" ", 0, body) >= _FEWEST_WORDS and _IMPRINT.search(text, 0, body)
            return body if is_front and 2 * body < len(text) else 0
    return 0


def _references(text: str, blocks: Sequence[Block]) -> int | None:
    """Where the last blocks start that are mostly references, with any heading."""
    start, balance, best, count = None, 0, 0, 0
    for number in reversed(range(len(blocks))):
        block = text[blocks[number].start : blocks[number].end]
        is_entry = is_reference(block)
        count += is_entry and len(_YEAR.findall(block))
        balance += len(block) if is_entry else -len(block) * ends_sentence(block)
        if is_entry and balance > best and count >= _FEWEST_REFERENCES:
            is_headed = number and blocks[number - 1].end - blocks[number - 1].start < 25
            start, best = blocks[number - bool(is_headed)].start, balance
        if balance < best - 3000:
            break
    return start
