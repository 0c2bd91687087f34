"""Tie each bookmark to the printed line at which its section starts."""

import re
from functools import cache

from ..structure.furniture import is_contents_entry, is_contents_title
from ..structure.numbering import is_bare_label, without_number
from ..structure.signs import fold
from .lines import Bookmark, Font, Line

_PAGE_LABEL = re.compile(r"(?:page|seite|p\.) ?\d+|\d{1,3}|.*\.(?:tiff?|jpe?g|png)|_\w+", re.I)
_INDEX = re.compile(r"figures|tables|illustrations|plates|exhibits|index|list|maps", re.I)
_LONGEST_LABEL = 14  # "Appendix 12.3", printed before a title.
_MOST_LINES = 3


def section_bookmarks(pages: list[list[Line]], bookmarks: list[Bookmark]) -> list[Bookmark]:
    """Return those that start sections: no page labels, and no list of figures."""
    bookmarks = [b for b in bookmarks if b.title and not _opens_contents_page(pages, b)]
    if 2 * sum(bool(_PAGE_LABEL.fullmatch(b.title)) for b in bookmarks) > len(bookmarks):
        return []
    kept, reached, is_index = [], 0, False
    for bookmark, below in zip(bookmarks, [*bookmarks[1:], None]):
        if bookmark.level == 1:
            has_entries = below is not None and below.level > 1
            page = below.page if below and has_entries else None
            is_index = page is not None and page < reached and bool(_INDEX.search(bookmark.title))
        if not is_index:
            kept.append(bookmark)
            reached = max(reached, bookmark.page or 0)
    return kept


def place_bookmarks(pages: list[list[Line]], bookmarks: list[Bookmark]) -> None:
    """Put the bookmarks on their lines. On a page without text, a bookmark is its only line."""
    for title, _, page, *_ in bookmarks:
        if page is not None and not pages[page - 1]:
            pages[page - 1].append(Line(title, page, 0, 0, 0, Font(10, False, False)))
    folded = cache(lambda page: [fold(line.text) for line in pages[page - 1]])
    waiting: list[Bookmark] = []  # A bookmark that leads nowhere starts with the next.
    for bookmark in bookmarks:
        waiting.append(bookmark)
        if bookmark.page is not None:
            line = _printed_title(pages[bookmark.page - 1], folded(bookmark.page), bookmark)
            if line := line or _line_at(pages, bookmark.page, bookmark.y):
                line.bookmarks += waiting
            waiting = []


def _opens_contents_page(pages: list[list[Line]], bookmark: Bookmark) -> bool:
    lines = pages[bookmark.page - 1] if bookmark.page and is_contents_title(bookmark.title) else []
    return any(is_contents_entry(line.text) for line in lines)


def _printed_title(lines: list[Line], folded: list[str], bookmark: Bookmark) -> Line | None:
    titles = [
        title for title in (fold(bookmark.title), fold(without_number(bookmark.title))) if title
    ]
    matches = []
    for first, line in enumerate(lines):
        printed = ""
        for last in range(first, min(first + _MOST_LINES, len(lines))):
            printed += folded[last]
            if line.is_heading or not folded[first]:
                break
            title = next((title for title in titles if printed.endswith(title)), None)
            if title is not None:
                label = len(printed) - len(title)
                fits = label < len(folded[first]) and label <= _LONGEST_LABEL
                fits = fits and (not label or _is_labelled(line))
                if fits and not is_contents_entry(lines[last].text):
                    matches.append((first, last))
                break
    if not matches:
        return None
    if bookmark.y is None:
        first, last = max(matches, key=lambda m: lines[m[0]].font[:2])
    else:
        first, last = min(matches, key=lambda m: abs(lines[m[0]].y - (bookmark.y or 0)))
    if first and is_bare_label(lines[first - 1].text):
        first -= 1
    for line in lines[first : last + 1]:
        line.is_heading = True
    return lines[first]


def _is_labelled(line: Line) -> bool:
    """Whether the line opens with a number, and is not a sentence that ends in the title."""
    words = line.text.split()[:2]
    return any(word[0].isdigit() or word.rstrip(".:0123456789").isupper() for word in words) or (
        not line.text.isascii() and any(map(str.isdigit, line.text[:6]))
    )


def _line_at(pages: list[list[Line]], page: int, y: float | None) -> Line | None:
    for line in pages[page - 1]:
        if y is None or line.turns or line.y <= y + 2:
            return line
    return next((pages[later][0] for later in range(page, len(pages)) if pages[later]), None)
