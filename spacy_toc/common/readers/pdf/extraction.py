"""Take lines, with their fonts and positions, and bookmarks from PDFium."""

import ctypes
import math
import re
import unicodedata
from dataclasses import dataclass, field
from functools import cache
from typing import Any, NamedTuple

import pypdfium2 as pdfium
from pypdfium2 import raw

from ...console import progress
from ...errors import InputError
from ...limits import MAX_CHARACTERS, MAX_NESTING, MAX_PAGES, check_limit

# PDFium ends a line with CR LF, or with a mark of its own in place of a hyphen.
_LINE = re.compile(r"[^\s\x02\ufffe][^\r\n\x02\ufffe]*[\x02\ufffe]?")
_ASTRAL = re.compile("[\U00010000-\U0010ffff]")
_CHARACTERS = {
    **dict.fromkeys([*range(9), *range(14, 32), *range(0x7F, 0xA0), 0xFFFF]),
    **{code: unicodedata.normalize("NFKC", chr(code)) for code in range(0xFB00, 0xFB07)},
    **dict.fromkeys((2, 0xFFFE), "-"),
}
_BOLD = re.compile(rb"bold|black|heavy|demi|-medi(?:ital)?$|(?:cm|sf|ec)\w{0,2}bx|cmb\d|TB$", re.I)
_MONOSPACE = re.compile(
    rb"mono|cour|consol|menlo|typewriter|(?:cm|sf|ec|tx)\w{0,2}tt|NimbusMon", re.I
)
_SLOW_PAGES = 200


class Font(NamedTuple):
    size: float
    bold: bool
    monospace: bool


@dataclass(slots=True)
class Line:
    """One printed line, in points from its page's lower left corner."""

    text: str
    page: int  # From 1.
    left: float
    right: float
    y: float
    font: Font
    bookmarks: list[tuple[str, int]] = field(default_factory=list)  # Titles and levels.
    is_heading: bool = False  # It prints the title of a bookmark.


class Bookmark(NamedTuple):
    title: str
    level: int
    page: int | None
    y: float | None


def extract(data: bytes) -> tuple[list[list[Line]], list[Bookmark]]:
    """Return each page's lines in reading order, and the bookmarks."""
    try:
        with pdfium.PdfDocument(data) as document:
            return _pages(document), _bookmarks(document)
    except pdfium.PdfiumError as error:
        if error.err_code in (raw.FPDF_ERR_PASSWORD, raw.FPDF_ERR_SECURITY):
            raise InputError("the PDF is encrypted: save a copy without its password") from None
        raise InputError("damaged, or not a PDF") from None


def _pages(document: pdfium.PdfDocument) -> list[list[Line]]:
    check_limit(len(document), MAX_PAGES, "pages")
    numbers = range(len(document))
    pages, size = [], 0
    for number in (
        progress(numbers, "Pages", len(numbers)) if len(numbers) > _SLOW_PAGES else numbers
    ):
        page = document[number]
        pages.append(_PageText(page.get_textpage(), number + 1).lines())
        page.close()
        size += sum(len(line.text) for line in pages[-1])
        check_limit(size, MAX_CHARACTERS, "characters")
    if not any(character.isalpha() for page in pages for line in page for character in line.text):
        raise InputError("the PDF has no text layer, as in a scan: run OCR on it first")
    return pages


class _PageText:
    def __init__(self, text_page: pdfium.PdfTextPage, number: int) -> None:
        self.text_page = text_page  # Its handle is freed with it.
        self.handle = text_page.raw
        self.number = number
        self.text = text_page.get_text_range(errors="replace")
        self.exact = len(self.text) == text_page.count_chars()
        self.x, self.y = ctypes.c_double(), ctypes.c_double()
        self.matrix = raw.FS_MATRIX()
        self.name = ctypes.create_string_buffer(128)

    def lines(self) -> list[Line]:
        lines: list[Line] = []
        astral = 0  # PDFium counts these characters twice.
        for match in _LINE.finditer(self.text):
            printed = match[0].rstrip()
            start = match.start() + astral
            astral += 0 if printed.isascii() else len(_ASTRAL.findall(printed))
            text = " ".join(printed.translate(_CHARACTERS).split())
            if text and (line := self._line(text, printed, start, match.start() + astral)):
                if lines and _goes_on(lines[-1], line):
                    lines[-1] = _joined(lines[-1], line)
                else:
                    lines.append(line)
        return lines

    def _line(self, text: str, printed: str, start: int, shifted: int) -> Line | None:
        # Asking about every character is slow, and three tell a line's font well enough.
        middle = len(printed) // 2
        middle += printed[middle].isspace()
        indexes = [start, start + middle, shifted + len(printed) - 1]
        if not self.exact:
            indexes = [raw.FPDFText_GetCharIndexFromTextIndex(self.handle, i) for i in indexes]
        (left, _), (_, y), (right, _) = points = list(map(self._origin, indexes))
        fonts = list(map(self._font, indexes))
        if abs(self.matrix.b) > abs(self.matrix.a):  # A page that is turned on its side.
            sign = math.copysign(1, self.matrix.b)
            left, right, y = sign * points[0][1], sign * points[2][1], -sign * points[1][0]
        size = sorted(font.size for font in fonts)[1]
        bold = fonts[1].bold and (fonts[0].bold or not text[0].isalpha())
        bold = bold and (fonts[2].bold or not text[-1].isalnum())
        font = Font(size, bold, all(font.monospace for font in fonts))
        return Line(text, self.number, min(left, right), max(left, right) + size / 2, y, font)

    def _origin(self, index: int) -> tuple[float, float]:
        raw.FPDFText_GetCharOrigin(self.handle, index, self.x, self.y)
        return self.x.value, self.y.value

    def _font(self, index: int) -> Font:
        raw.FPDFText_GetMatrix(self.handle, index, self.matrix)
        size = raw.FPDFText_GetFontSize(self.handle, index) * math.hypot(
            self.matrix.c, self.matrix.d
        )
        named = raw.FPDFText_GetFontInfo(self.handle, index, self.name, len(self.name), None)
        return _font(self.name.value if named else b"", size if math.isfinite(size) else 0)


@cache
def _font(name: bytes, size: float) -> Font:
    return Font(
        round(2 * abs(size)) / 2 or 1, bool(_BOLD.search(name)), bool(_MONOSPACE.search(name))
    )


def _goes_on(line: Line, piece: Line) -> bool:
    """PDFium also breaks a line at raised and lowered text."""
    size = max(line.font.size, piece.font.size)
    return abs(piece.y - line.y) < 0.6 * size and -size < piece.left - line.right < 2 * size


def _joined(line: Line, piece: Line) -> Line:
    longer = max(line, piece, key=lambda part: len(part.text))
    space = "" if piece.text[0] in ".,;:)" else " "
    return Line(
        line.text + space + piece.text, line.page, line.left, piece.right, longer.y, longer.font
    )


def _bookmarks(document: pdfium.PdfDocument) -> list[Bookmark]:
    bookmarks = []
    for item in document.get_toc(max_depth=MAX_NESTING):
        destination = item.get_dest()
        index = destination.get_index() if destination else None
        title = " ".join(item.get_title().split()).translate(_CHARACTERS)
        page = index + 1 if index is not None and index < len(document) else None
        bookmarks.append(Bookmark(title, item.level + 1, page, _top(destination)))
    return bookmarks


def _top(destination: Any) -> float | None:
    mode, view = destination.get_view() if destination else (None, [])
    index = {raw.PDFDEST_VIEW_XYZ: 1, raw.PDFDEST_VIEW_FITH: 0, raw.PDFDEST_VIEW_FITBH: 0}.get(mode)
    return (view[index] or None) if index is not None and index < len(view) else None
