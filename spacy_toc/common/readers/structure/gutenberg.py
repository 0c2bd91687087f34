"""Set aside what Project Gutenberg prints before and after a book."""

import re

from ...document.layout import Block

_REACH = 40_000  # Characters from either end. The licence has about 19,000.
_START = re.compile(r"\*\*\* ?START OF (?:THE|THIS) PROJECT GUTENBERG|\*END\*THE SMALL PRINT")
_END = re.compile(
    r"^\W*END OF (?:THE |THIS )?PROJECT GUTENBERG|^THE FULL PROJECT GUTENBERG LICENSE", re.I | re.M
)
_CREDIT = re.compile(r"(?:This )?(?:e-?(?:text|book) )?(?:was )?(?:produced|prepared) by\b", re.I)


def set_licence_aside(text: str, blocks: list[Block]) -> set[int]:
    """Turn the blocks outside the book into asides, and return where they start."""
    opening = _START.search(text, 0, _REACH)
    if not opening:
        return set()
    closing = _END.search(text, max(opening.end(), len(text) - _REACH))
    first = next((i for i, block in enumerate(blocks) if block.start > opening.end()), len(blocks))
    first += any(_CREDIT.match(text, block.start) for block in blocks[first : first + 1])
    end = closing.end() if closing else len(text) + 1
    outside = [i for i, block in enumerate(blocks) if i < first or block.end >= end]
    for i in outside:
        blocks[i] = blocks[i]._replace(kind="aside")
    return {blocks[i].start for i in outside}
