"""Read a PDF's text layer: lines from PDFium, less the page furniture, joined into blocks."""

from ...layout import Layout
from .blocks import assemble
from .bookmarks import place_bookmarks
from .extraction import extract
from .margins import without_margins


def read(data: bytes) -> tuple[str, Layout]:
    """Return the text and its layout, with page numbers."""
    return read_with_heights(data)[:2]


def read_with_heights(data: bytes) -> tuple[str, Layout, list[float]]:
    """As `read`, with the height on its page of the line at each of the layout's offsets."""
    pages, bookmarks = extract(data)
    pages = without_margins(pages)
    place_bookmarks(pages, bookmarks)
    return assemble([line for page in pages for line in page])
