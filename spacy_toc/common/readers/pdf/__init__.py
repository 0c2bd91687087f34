"""Read a PDF's text layer: lines from PDFium, less the page furniture, joined into blocks."""

from ...document.layout import Document
from .blocks import assemble
from .bookmarks import place_bookmarks, section_bookmarks
from .columns import by_columns, without_line_numbers
from .extraction import extract
from .lines import Line
from .margins import without_margins
from .tables import with_tables


def read(data: bytes) -> Document:
    """Read a file, with page numbers."""
    return read_with_lines(data)[0]


def read_with_lines(data: bytes) -> tuple[Document, list[Line]]:
    """As `read`, with the printed line at each of the layout's offsets."""
    printed, bookmarks = extract(data)
    pages = [by_columns(page) for page in without_margins(list(map(without_line_numbers, printed)))]
    wordless = [number for number, page in enumerate(printed, 1) if not page]
    bookmarks = section_bookmarks(pages, bookmarks)
    # Bookmarks for no more than the title and authors would hide the headings that are printed.
    is_title = len(bookmarks) == 1 or (len(pages) > 3 and {b.page for b in bookmarks} == {1})
    if is_title and (found := _assembled(pages, wordless))[0].layout.headings:
        return found
    place_bookmarks(pages, bookmarks)
    return _assembled(pages, wordless)


def _assembled(pages: list[list[Line]], wordless: list[int]) -> tuple[Document, list[Line]]:
    return assemble([line for page in pages for line in with_tables(page)], wordless)
