"""Join a page's spans of text into printed lines."""

from __future__ import annotations

import re
import unicodedata
from collections import Counter
from collections.abc import Iterable, Sequence
from dataclasses import dataclass, field, replace
from itertools import pairwise, takewhile
from typing import NamedTuple

from ..structure.scripts import LEVEL, LOWERED, RAISED, join_runs
from ..structure.symbols import PRIVATE_SYMBOLS
from ..structure.tables import Cell

CELL_GAP = 0.9  # Ems. A wider gap may part the cells of a table, or columns.
CHARACTERS = {
    **dict.fromkeys([*range(9), *range(14, 32), *range(0x7F, 0xA0), 0xFFFF]),
    **{code: unicodedata.normalize("NFKC", chr(code)) for code in range(0xFB00, 0xFB07)},
    **dict.fromkeys((2, 0xFFFE), "-"),
    **PRIVATE_SYMBOLS,
}
_SURROGATE = re.compile("[\ud800-\udfff]")
# TeX prints an accent and then its letter.
_ACCENTS = dict(zip("´`¨ˆ˜ˇ˚˘˝", "\u0301\u0300\u0308\u0302\u0303\u030c\u030a\u0306\u030b"))
_LOOSE_ACCENT = re.compile(r"((?<=[^\W\d_])[´`]|[¨ˆ˜ˇ˚˘˝])(?![st]\b)([AEIOUaeiouıycnrszCSZg])")


class Font(NamedTuple):
    size: float
    bold: bool
    monospace: bool


class Span(NamedTuple):
    """Text of one look, with any space before it. Places are as if the text stood upright."""

    text: str
    left: float
    right: float
    y: float
    font: Font
    italic: bool
    turns: int  # Quarter turns against the page.
    opens_line: bool  # As PDFium sees it.
    in_figure: bool


class Bookmark(NamedTuple):
    title: str
    level: int
    page: int | None
    y: float | None
    number: int  # Among all of the file's, in pre-order.


@dataclass(slots=True, eq=False)
class Line:
    """One printed line, or a part of one, in points from its page's lower left corner."""

    text: str
    page: int  # From 1.
    left: float
    right: float
    y: float
    font: Font
    italic: bool = False
    lead: str = ""  # Its opening, where that is bold.
    turns: int = 0
    in_figure: bool = False
    parts: Sequence[Line] = ()  # Where wide gaps divide it.
    table: Sequence[Sequence[Cell]] = ()  # The rows, where it stands for a whole table.
    bookmarks: list[Bookmark] = field(default_factory=list)  # Those that start here.
    is_heading: bool = False  # It prints the title of a bookmark.

    @property
    def cells(self) -> Sequence[Line]:
        """Its parts, or itself."""
        return self.parts or [self]

    @property
    def corner(self) -> tuple[float, float]:
        """Where a viewer should scroll to, in the page's own coordinates."""
        x, y = self.left, self.y + self.font.size
        return [(x, y), (-y, x), (-x, -y), (y, -x)][self.turns]


def page_lines(spans: list[Span], page: int) -> list[Line]:
    """Return the lines in the order in which the file stores them."""
    groups: list[list[Span]] = []
    main = None  # The line's largest span so far, which stands on its baseline.
    for span in spans:
        if main and _is_drop_cap(groups[-1], span):
            cap = groups[-1][0]
            groups[-1] = [
                cap._replace(y=span.y, font=span.font, right=span.left),
                span._replace(text=span.text.lstrip()),
            ]
            main = span
        elif main and _goes_on(main, groups[-1][-1], span):
            groups[-1].append(span)
            main = span if span.font.size > main.font.size else main
        else:
            groups.append([main := span])
    lines = (joined([cell for cell in _cells(group, page) if cell.text]) for group in groups)
    return [line for line in lines if line]


def joined(cells: Sequence[Line]) -> Line | None:
    """Return the line that these parts make."""
    if len(cells) < 2:
        return cells[0] if cells else None
    main = max(cells, key=lambda cell: len(cell.text))
    bold = list(takewhile(lambda cell: cell.lead == cell.text, cells))
    return replace(
        main,
        text=" ".join(cell.text for cell in cells),
        left=min(cell.left for cell in cells),
        right=max(cell.right for cell in cells),
        font=Font(
            main.font.size,
            main.font.bold and cells[-1].font.bold,
            all(c.font.monospace for c in cells),
        ),
        lead=" ".join(cell.lead for cell in cells[: len(bold) + 1]).strip(),
        parts=cells,
    )


def body_font(lines: Iterable[Line]) -> Font:
    """Return the font of most of the prose."""
    uses: Counter[Font] = Counter()
    for line in lines:
        uses[line.font] += len(line.text) * (1 if line.font.monospace else 5)
    return max(uses, key=uses.__getitem__, default=Font(10, False, False))


def _goes_on(main: Span, last: Span, span: Span) -> bool:
    """PDFium also breaks a line at raised and lowered text."""
    size = max(main.font.size, span.font.size)
    if span.turns != main.turns or abs(span.y - main.y) >= (0.6 if span.opens_line else 0.9) * size:
        return False
    if not span.opens_line or -size < span.left - last.right < 2 * size:
        return True
    return span.left > last.right and abs(span.y - main.y) < 0.1 * size


def _is_drop_cap(group: list[Span], span: Span) -> bool:
    cap = group[0]
    if len(group) > 1 or cap.font.size < 1.8 * span.font.size or len(cap.text.strip(' "“‘')) != 1:
        return False
    beside = abs(span.left - cap.right) < span.font.size and 0 <= span.y - cap.y < cap.font.size
    return beside and cap.text[-1].isupper() and span.text.lstrip()[:1].isalpha()


def _cells(spans: list[Span], page: int) -> list[Line]:
    groups = [spans[:1]]
    for last, span in pairwise(spans):
        gap = max(span.left - last.right, last.left - span.right)
        size = max(last.font.size, span.font.size)
        if gap > CELL_GAP * size * (1 + (last.font.monospace and span.font.monospace)):
            groups.append([])
        elif gap < 0.12 * size and (span.opens_line or span.font.size != last.font.size):
            span = span._replace(text=span.text.lstrip())  # The break was only PDFium's.
        groups[-1].append(span)
    return [_cell(group, page) for group in groups]


def _cell(spans: list[Span], page: int) -> Line:
    main = spans[0]
    font, italic = main.font, main.italic
    if len(spans) == 1:
        text = _clean(main.text)
        lead = text if font.bold else ""
    else:
        sizes: Counter[float] = Counter()
        for span in spans:
            sizes[span.font.size] += len(span.text) * (1 if span.text.strip()[:1].isdigit() else 2)
        size = max(sizes, key=lambda size: sizes[size] * size**4)
        main = max((s for s in spans if s.font.size == size), key=lambda span: len(span.text))
        runs = [(span.text, _shift(span, main)) for span in spans]
        words = [
            s for s, run in zip(spans, runs) if not run[1] and any(map(str.isalpha, s.text))
        ] or [main]
        italic = all(span.italic for span in words)
        font = Font(size, all(s.font.bold for s in words), all(s.font.monospace for s in words))
        bold = next((i for i, span in enumerate(spans) if not span.font.bold), None)
        text, lead = _clean(join_runs(runs)), _clean(join_runs(runs[:bold])) if bold != 0 else ""
    left, right = min(span.left for span in spans), max(span.right for span in spans)
    return Line(text, page, left, right, main.y, font, italic, lead, main.turns, main.in_figure)


def _shift(span: Span, main: Span) -> int:
    rise = (span.y - main.y) / main.font.size
    is_smaller = span.font.size < 0.9 * main.font.size
    if rise > 0.18 and (is_smaller or span.text.strip().isdigit()):
        return RAISED
    return LOWERED if rise < -0.08 and is_smaller else LEVEL


def _clean(text: str) -> str:
    if not (text.isascii() and text.isprintable()):
        if _SURROGATE.search(text):
            text = text.encode("utf-16", "surrogatepass").decode("utf-16", "replace")
        text = _LOOSE_ACCENT.sub(_accented, text.translate(CHARACTERS))
    return " ".join(text.split())


def _accented(pair: re.Match[str]) -> str:
    return unicodedata.normalize("NFC", pair[2].replace("ı", "i") + _ACCENTS[pair[1]])
