"""Tell which of a page's characters its other paint hides or strikes out."""

import ctypes
from collections.abc import Iterator

import numpy as np
import pypdfium2 as pdfium
from pypdfium2 import raw

# A colour is its lightness, from 0 to 1, or one of these.
_INVISIBLE, _PICTURE = -1.0, -2.0
_WHITE, _BLACK = 0.98, 0.12
_UNPAINTED = raw.FPDF_TEXTRENDERMODE_INVISIBLE, raw.FPDF_TEXTRENDERMODE_CLIP
_THICKEST_STROKE = 2.5  # Points.
_MOST_SHAPES = 3000  # A page with more is a drawing.

_Box = tuple[float, float, float, float]  # Left, bottom, right and top.


def colour_of(address: int) -> float:
    """Return the colour of the text object at an address."""
    text = ctypes.cast(address, raw.FPDF_PAGEOBJECT)
    mode = raw.FPDFTextObj_GetTextRenderMode(text)
    if mode in _UNPAINTED:
        return _INVISIBLE
    return _fill(text) if mode == raw.FPDF_TEXTRENDERMODE_FILL else 0.5


class Paint:
    """What a page has besides text."""

    def __init__(self, page: pdfium.PdfPage) -> None:
        self.page = page
        self.texts: set[int | None] = set()  # The addresses of those that are in no figure.
        self.others = []
        for index in range(raw.FPDFPage_CountObjects(page.raw)):
            found = raw.FPDFPage_GetObject(page.raw, index)
            if raw.FPDFPageObj_GetType(found) == raw.FPDF_PAGEOBJ_TEXT:
                self.texts.add(ctypes.addressof(found.contents))
            else:
                self.others.append(found)

    def conceals(
        self, boxes: np.ndarray, sizes: np.ndarray, baselines: np.ndarray, colours: np.ndarray
    ) -> np.ndarray:
        """Mark the characters that are off the page, invisible, blacked out or struck."""
        x, y = boxes[:, [0, 2]].mean(axis=1), boxes[:, [1, 3]].mean(axis=1)
        hidden = ~_inside(x, y, self.page.get_bbox())
        if len(self.others) > _MOST_SHAPES:
            return hidden
        ground, is_bar = np.ones(len(x)), np.zeros(len(x), bool)
        strokes = list(self._strike_outs())
        for shape in self.others:
            box = left, bottom, right, top = _bounds(shape)
            is_path = raw.FPDFPageObj_GetType(shape) == raw.FPDF_PAGEOBJ_PATH
            if is_path and top - bottom <= _THICKEST_STROKE:
                strokes.append((left, right, (top + bottom) / 2))
            elif right - left > _THICKEST_STROKE and (not is_path or _is_filled(shape)):
                under = _inside(x, y, box)
                ground[under] = _fill(shape) if is_path else _PICTURE
                is_bar[under] = (
                    is_path and _is_opaque_box(shape) and top - bottom < 2.5 * sizes[under]
                )
        # Invisible text on a picture is what OCR made of it.
        hidden |= (colours == _INVISIBLE) & (ground != _PICTURE) & (colours != _INVISIBLE).any()
        hidden |= (colours > _WHITE) & (ground > _WHITE) & (colours <= _WHITE).any()
        hidden |= is_bar & (ground >= 0) & (ground < _BLACK) & (colours >= 0) & (colours < _BLACK)
        for left, right, height in strokes:
            rise = (height - baselines) / sizes
            struck = (rise > 0.15) & (rise < 0.48) & (x > left) & (x < right)
            # A stroke ends where its words do. The lines of a table or a chart run on.
            if (
                struck.any()
                and max(x[struck].min() - left, right - x[struck].max()) < sizes[struck][0]
            ):
                hidden |= struck
        return hidden

    def _strike_outs(self) -> Iterator[tuple[float, float, float]]:
        """The lines that a reviewer drew through text."""
        for index in range(raw.FPDFPage_GetAnnotCount(self.page.raw)):
            mark, quad = raw.FPDFPage_GetAnnot(self.page.raw, index), raw.FS_QUADPOINTSF()
            if raw.FPDFAnnot_GetSubtype(mark) == raw.FPDF_ANNOT_STRIKEOUT:
                for number in range(raw.FPDFAnnot_CountAttachmentPoints(mark)):
                    raw.FPDFAnnot_GetAttachmentPoints(mark, number, quad)
                    xs, ys = (quad.x1, quad.x2, quad.x3), (quad.y1, quad.y2, quad.y3)
                    yield min(xs), max(xs), (min(ys) + max(ys)) / 2
            raw.FPDFPage_CloseAnnot(mark)


def _inside(x: np.ndarray, y: np.ndarray, box: _Box) -> np.ndarray:
    return (x >= box[0]) & (y >= box[1]) & (x <= box[2]) & (y <= box[3])


def _bounds(shape: object) -> _Box:
    left, bottom, right, top = edges = [ctypes.c_float() for _ in range(4)]
    raw.FPDFPageObj_GetBounds(shape, *edges)
    return left.value, bottom.value, right.value, top.value


def _fill(shape: object) -> float:
    red, green, blue, alpha = parts = [ctypes.c_uint() for _ in range(4)]
    if not raw.FPDFPageObj_GetFillColor(shape, *parts):
        return 0.5  # A pattern.
    return (red.value + green.value + blue.value) / 765 if alpha.value else _INVISIBLE


def _is_filled(path: object) -> bool:
    mode, stroked = ctypes.c_int(), ctypes.c_int()
    return bool(raw.FPDFPath_GetDrawMode(path, mode, stroked) and mode.value)


def _is_opaque_box(path: object) -> bool:
    return raw.FPDFPath_CountSegments(path) <= 6 and not raw.FPDFPageObj_HasTransparency(path)
