"""Open a PDF, and take its lines and bookmarks."""

import threading
from typing import Any

import pypdfium2 as pdfium
from pypdfium2 import raw

from ...runtime.console import progress
from ...runtime.errors import InputError
from ...runtime.limits import MAX_CHARACTERS, MAX_NESTING, MAX_PAGES, check_limit
from .glyphs import page_spans
from .lines import CHARACTERS, Bookmark, Line, page_lines

_SLOW_PAGES = 200
_PDFIUM = threading.Lock()  # It is not thread-safe, even across documents.


def extract(data: bytes) -> tuple[list[list[Line]], list[Bookmark]]:
    """Return each page's lines in the file's order, and the bookmarks."""
    try:
        with _PDFIUM, pdfium.PdfDocument(data) as document:
            return _pages(document), _bookmarks(document)
    except pdfium.PdfiumError as error:
        if error.err_code in (raw.FPDF_ERR_PASSWORD, raw.FPDF_ERR_SECURITY):
            raise InputError("the PDF is encrypted: save a copy without its password") from None
        raise InputError("damaged, or not a PDF") from None


def count_bookmarks(data: bytes) -> int:
    """Return how many bookmarks a viewer finds; -1 if it cannot open the file."""
    try:
        with _PDFIUM, pdfium.PdfDocument(data) as document:
            return sum(1 for _ in document.get_toc(max_depth=MAX_NESTING))
    except pdfium.PdfiumError:
        return -1


def _pages(document: pdfium.PdfDocument) -> list[list[Line]]:
    check_limit(len(document), MAX_PAGES, "pages")
    numbers = range(len(document))
    pages, size = [], 0
    for number in (
        progress(numbers, "Pages", len(numbers)) if len(numbers) > _SLOW_PAGES else numbers
    ):
        page = document[number]
        pages.append(page_lines(page_spans(page), number + 1))
        page.close()
        size += sum(len(line.text) for line in pages[-1])
        check_limit(size, MAX_CHARACTERS, "characters")
    if not any(character.isalpha() for page in pages for line in page for character in line.text):
        raise InputError("the PDF has no text layer, as in a scan: run OCR on it first")
    return pages


def _bookmarks(document: pdfium.PdfDocument) -> list[Bookmark]:
    bookmarks = []
    for number, item in enumerate(document.get_toc(max_depth=MAX_NESTING)):
        action = raw.FPDFBookmark_GetAction(item.raw)
        leads_away = bool(action) and raw.FPDFAction_GetType(action) != raw.PDFACTION_GOTO
        destination = item.get_dest()
        index = destination.get_index() if destination and not leads_away else None
        title = " ".join(item.get_title().split()).translate(CHARACTERS)
        page = index + 1 if index is not None and index < len(document) else None
        if not leads_away:  # To a web page or another file, and so to no section of this one.
            bookmarks.append(Bookmark(title, item.level + 1, page, _top(destination), number))
    return bookmarks


def _top(destination: Any) -> float | None:
    mode, view = destination.get_view() if destination else (None, [])
    index = {raw.PDFDEST_VIEW_XYZ: 1, raw.PDFDEST_VIEW_FITH: 0, raw.PDFDEST_VIEW_FITBH: 0}.get(mode)
    return (view[index] or None) if index is not None and index < len(view) else None
