"""Take a page's characters from PDFium as arrays, and cut them into spans of one look."""

import ctypes
import math
import re
from collections.abc import Callable
from functools import cache, lru_cache
from itertools import repeat
from typing import Any, NamedTuple

import numpy as np
import pypdfium2 as pdfium
from pypdfium2 import raw

from ..structure.signs import is_monospace
from .lines import CELL_GAP, Font, Span
from .paint import Paint, colour_of

_HYPHEN_MARKS = [2, 0xFFFE]  # PDFium ends a line with CR LF, or with one of these for a hyphen.
_BOLD = re.compile(r"bold|black|heavy|demi|-medi(?:ital)?$|(?:cm|sf|ec)\w{0,2}bx|cmb\d|TB$", re.I)
_ITALIC = re.compile(r"ital|obli|-(?:\w*)It$|(?:cm|sf|ec)\w{0,2}(?:ti|sl)\d", re.I)
_LOST_SPACE, _TOUCHING = 0.17, 0.08  # Gaps between letters, in ems.
_LAST_SPACED_LETTER = 0x530  # The alphabets up to Cyrillic.
_LAM, _ARABIC = 0x644, (0x621, 0x64A)
_SMALLEST = 1.5  # Points.


class _Piece(NamedTuple):
    """One of the page's text objects. `turns` counts quarter turns, and is -1 for a slant."""

    font: Font
    italic: bool
    turns: int
    x: float
    y: float
    colour: float
    in_figure: bool


def page_spans(page: pdfium.PdfPage) -> list[Span]:
    """Return the text that a reader sees, in the order in which the file stores it."""
    text_page = page.get_textpage()
    handle, count = ctypes.cast(text_page.raw, ctypes.c_void_p).value, text_page.count_chars()
    codes = np.fromiter(
        map(_quick("GetUnicode", ctypes.c_uint), repeat(handle), range(count)), np.uint32
    )
    is_space = np.isin(codes, (0, 9, 10, 13, 32, 0xA0))
    ink = np.flatnonzero(~is_space)
    if not len(ink):
        return []
    boxes = np.zeros((len(ink), 4), np.float32)  # Left, top, right and bottom.
    slots = range(boxes.ctypes.data, boxes.ctypes.data + boxes.nbytes, boxes.strides[0])
    list(
        map(
            _quick("GetLooseCharBox", ctypes.c_int, ctypes.c_void_p),
            repeat(handle),
            ink.tolist(),
            slots,
        )
    )
    objects = np.fromiter(
        map(_quick("GetTextObject", ctypes.c_size_t), repeat(handle), ink.tolist()), np.uint64
    )
    distinct, firsts, owners = np.unique(objects, return_index=True, return_inverse=True)
    paint, describe = Paint(page), _Describer(text_page)
    pieces = [
        describe(int(ink[i]), at, at not in paint.texts) for at, i in zip(distinct.tolist(), firsts)
    ]

    sizes, turns, baselines, colours = np.array(
        [(p.font.size, p.turns, p.y, p.colour) for p in pieces]
    ).T[:, owners]
    seen = (sizes >= _SMALLEST) & (turns >= 0) & ~paint.conceals(boxes, sizes, baselines, colours)
    if not seen.any():
        return []
    spaced = np.diff(is_space.cumsum()[ink[seen]], prepend=-1) > 0
    ended = (
        np.diff(
            (np.isin(codes, [10, *_HYPHEN_MARKS])).cumsum()[(ink[seen] - 1).clip(0)], prepend=-1
        )
        != 0
    )
    return _spans(codes[ink][seen], boxes[seen], owners[seen], pieces, spaced, ended)


def _spans(
    codes: np.ndarray,
    boxes: np.ndarray,
    owners: np.ndarray,
    pieces: list[_Piece],
    spaced: np.ndarray,
    ended: np.ndarray,
) -> list[Span]:
    """`spaced` and `ended` mark the characters that follow a space, and the end of a line."""
    sizes, turns = np.array([(piece.font.size, piece.turns) for piece in pieces]).T[:, owners]
    quarter = turns.astype(int)
    along = np.stack([boxes[:, [0, 2]], boxes[:, [3, 1]], -boxes[:, [2, 0]], -boxes[:, [1, 3]]])
    left, right = along[quarter, np.arange(len(codes))].T
    gaps = np.append(0, np.maximum(left[1:] - right[:-1], left[:-1] - right[1:])) / sizes
    _mend_ligatures(codes, left, right)
    spaced = spaced | _lost_spaces(codes, gaps)
    starts = np.flatnonzero(ended | (gaps > CELL_GAP) | (np.diff(owners, prepend=-1) != 0))
    places = np.arange(len(codes)) + spaced.cumsum()
    written = np.full(places[-1] + 1, 32, "<u4")
    written[places] = np.minimum(codes, 0x10FFFF)
    text = written.tobytes().decode("utf-32-le", "surrogatepass")
    bounds = [*(places[starts] - spaced[starts]).tolist(), len(text)]
    extents = (
        np.minimum.reduceat(left, starts).tolist(),
        np.maximum.reduceat(right, starts).tolist(),
    )
    spans = []
    for i, (owner, low, high, opens) in enumerate(
        zip(owners[starts].tolist(), *extents, ended[starts].tolist())
    ):
        font, italic, turned, x, y, _, in_figure = pieces[owner]
        height = (y, -x, -y, x)[turned]
        spans.append(
            Span(
                text[bounds[i] : bounds[i + 1]],
                low,
                high,
                height,
                font,
                italic,
                turned,
                opens,
                in_figure,
            )
        )
    return spans


def _lost_spaces(codes: np.ndarray, gaps: np.ndarray) -> np.ndarray:
    """PDFium misses a narrow space after a wide letter. Evenly spread letters are one word."""
    lower = codes | 32
    is_letter = ((lower >= ord("a")) & (lower <= ord("z"))) | (
        (codes >= 0xC0) & (codes < _LAST_SPACED_LETTER)
    )
    touches = (gaps < _TOUCHING) & is_letter & np.roll(is_letter, 1)
    opens_word = (is_letter & np.roll(touches, -1)) | (codes == ord("("))
    return (gaps > _LOST_SPACE) & opens_word & np.roll(touches, 1)


def _mend_ligatures(codes: np.ndarray, left: np.ndarray, right: np.ndarray) -> None:
    """PDFium reverses Arabic letter by letter, and so also within one glyph such as lam-alef."""
    is_arabic = (codes >= _ARABIC[0]) & (codes <= _ARABIC[1])
    shared = is_arabic[1:] & is_arabic[:-1] & (left[1:] == left[:-1]) & (right[1:] == right[:-1])
    edges = np.flatnonzero(np.diff(shared, prepend=False, append=False)).reshape(-1, 2)
    for first, last in edges.tolist():
        if codes[first] != _LAM or last > first + 1 or codes[last] not in range(0x622, 0x628):
            codes[first : last + 1] = codes[first : last + 1][::-1].copy()


class _Describer:
    def __init__(self, text_page: pdfium.PdfTextPage) -> None:
        self.handle = text_page.raw
        self.x, self.y, self.matrix = ctypes.c_double(), ctypes.c_double(), raw.FS_MATRIX()
        self.name = ctypes.create_string_buffer(128)

    def __call__(self, index: int, address: int, in_figure: bool) -> _Piece:
        handle, matrix = self.handle, self.matrix
        raw.FPDFText_GetCharOrigin(handle, index, self.x, self.y)
        raw.FPDFText_GetMatrix(handle, index, matrix)
        size = raw.FPDFText_GetFontSize(handle, index)
        angle = math.atan2(matrix.b, matrix.a) / (math.pi / 2) + 2 * (size < 0)
        size *= math.hypot(matrix.c, matrix.d)
        named = raw.FPDFText_GetFontInfo(handle, index, self.name, len(self.name), None)
        font, italic = _font(
            self.name.value if named else b"", abs(size) if math.isfinite(size) else 0
        )
        is_square = math.isfinite(angle) and abs(angle - round(angle)) < 0.2  # Or a watermark.
        turns = round(angle) % 4 if is_square else -1
        return _Piece(
            font, italic, turns, self.x.value, self.y.value, colour_of(address), in_figure
        )


@lru_cache(1024)
def _font(name: bytes, size: float) -> tuple[Font, bool]:
    face = name.decode("latin-1").rpartition("+")[2]
    rounded = round(2 * size) / 2 or 1
    return Font(rounded, bool(_BOLD.search(face)), is_monospace(face)), bool(_ITALIC.search(face))


@cache
def _quick(name: str, result: Any, *more: Any) -> Callable[..., int]:
    """A function of a text page and an index, on plain numbers: it is called for each character."""
    address = ctypes.cast(getattr(raw, f"FPDFText_{name}"), ctypes.c_void_p).value
    return ctypes.PYFUNCTYPE(result, ctypes.c_void_p, ctypes.c_int, *more)(address or 0)
