"""Find what is printed around the text: running heads, page numbers and a contents page."""

import re
from collections import Counter
from collections.abc import Sequence
from itertools import chain

from ...document.layout import PROSE_KINDS, Block
from .numbering import is_bare_label, without_number
from .signs import PAGE_NUMBER, ends_sentence, fold

_CONTENTS_TITLE = re.compile(
    r"(?:(?:brief|short|detailed)?(?:tableof)?contents?|toc|onthispage|inthis(?:article|page)"
    r"|listof(?:figures|tables|examples)|inhalt(?:sverzeichnis)?|tabledesmatières|sommaire"
    r"|[íi]ndice(?:general)?|sumário|inhoud(?:sopgave)?|содержание|оглавление|目[录錄次])"
)
_LEADERS = re.compile(r"(?:[.·…_:] ?){3} {0,8}(?:\d{1,4}|[ivxlc]{1,7})$")
_EDGE_NUMBER = re.compile(r"^\W{0,3}(\d{1,4})\b|\b(\d{1,4})\W{0,3}$")
_DIGITS = re.compile(r"\d+")
_LONGEST_TITLE = 30
_LONGEST_ENTRY = 150


def is_contents_title(title: str) -> bool:
    """Whether this heads a list of the document's own headings."""
    return len(title) <= _LONGEST_TITLE and bool(_CONTENTS_TITLE.fullmatch(fold(title)))


def is_contents_entry(line: str) -> bool:
    """Whether a row of dots leads to a page number."""
    return line[-1:] in "0123456789ivxlc" and bool(_LEADERS.search(line[-24:]))


def running_lines(edges: Sequence[tuple[int, str]]) -> list[bool]:
    """Of lines at the edges of pages, each after its page's number: which repeat or count pages."""
    forms = [_DIGITS.sub("#", " ".join(line.split())) for _, line in edges]
    pages_with = Counter(form for form, _ in set(zip(forms, (page for page, _ in edges))))
    shifts = [
        {(bool(first), int(first or last) - page) for first, last in _EDGE_NUMBER.findall(line)}
        for page, line in edges
    ]
    # Headings open with numbers too, and a few of them may each open a page.
    counting = {s for s, n in Counter(chain(*shifts)).items() if n > (12 if s[0] else 2)}
    return [
        bool(pages_with[form] > 1 or found & counting or PAGE_NUMBER.fullmatch(line))
        and not is_bare_label(line)
        for (_, line), form, found in zip(edges, forms, shifts)
    ]


def set_contents_aside(text: str, blocks: list[Block]) -> set[int]:
    """Turn each printed table of contents into asides, and return where their titles start."""
    titles = set()
    reached = 0
    for i, (start, end, kind, _) in enumerate(blocks):
        if i < reached or end - start > _LONGEST_TITLE or kind == "code":
            continue
        if is_contents_title(text[start:end]):
            reached = _contents_end(text, blocks, i)
            if reached > i + 1 or reached == len(blocks) or blocks[reached].kind == "heading":
                titles.add(start)
                blocks[i:reached] = [block._replace(kind="aside") for block in blocks[i:reached]]
    return titles


def _contents_end(text: str, blocks: list[Block], title: int) -> int:
    """The list ends where an entry comes again, as a heading; or else just before the prose."""
    entries: set[str] = set()
    listed = title + 1
    for i in range(title + 1, len(blocks)):
        start, end, kind, _ = blocks[i]
        entry = text[start:end]
        if kind == "heading":
            return i
        if kind in PROSE_KINDS:
            if any(is_contents_title(text[b.start : b.end]) for b in blocks[i + 1 : i + 2]):
                break  # A chapter's heading, above a list of its own.
            if fold(entry) in entries and len(entries) > 1 and _precedes_prose(text, blocks, i):
                return i
            if _is_prose(entry):
                break
        paged = entry[-1].isdigit() and not is_bare_label(entry)
        paged = paged or (without_number(entry) != entry and not _precedes_prose(text, blocks, i))
        if kind == "aside" or paged or blocks[i - 1].kind == kind == "item":
            listed = i + 1
        if not is_contents_entry(entry):
            entries |= {fold(entry), fold(entry.rstrip("0123456789"))}
    # Entries without page numbers cannot be told from a list of anything else, unless they recur.
    last = text[blocks[listed - 1].start : blocks[listed - 1].end]
    return listed if not ends_sentence(last) or blocks[listed - 1].kind == "aside" else title + 1


def _precedes_prose(text: str, blocks: list[Block], index: int) -> bool:
    following = blocks[index + 1 : index + 5]
    return any(b.kind in PROSE_KINDS and _is_prose(text[b.start : b.end]) for b in following)


def _is_prose(block: str) -> bool:
    if block[-1].isdigit() or (block[-1] == "?" and block[0].isdigit()):
        return False
    if len(block) > _LONGEST_ENTRY:
        return ends_sentence(block) or block[-1] == ":" or "\n" not in block
    return block[-1] in ".。" and (block.count(" ") > 7 or block[-1] == "。")
