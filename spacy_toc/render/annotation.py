"""Copy a file with its generated headings in place, or a PDF with bookmarks."""

import io
import logging
from bisect import bisect_right
from collections.abc import Iterator
from typing import Any

from ..common.errors import InputError
from ..common.markup import escape_markdown
from ..common.readers import markdown
from ..common.readers.decoding import to_text
from .contents import Contents
from .editing import TextFile

_DEEPEST = 6
_OPENING = 30  # Characters by which a section is found within a line of Markdown.


def annotate_plain(data: bytes, contents: Contents) -> bytes:
    """Put each generated title on a line of its own, after one "#" for each level."""
    text, layout = contents.document.text, contents.document.layout
    insertions = []
    for section in contents.sections:
        if section.generated:
            line = int(layout.locate(section.start)["line"]) - 1
            column = section.start - text.rfind("\n", 0, section.start) - 1
            insertions.append(
                (line, column, f"{'#' * min(section.depth, _DEEPEST)} {section.title}")
            )
    return _inserted(TextFile(data), insertions)


def annotate_markdown(data: bytes, contents: Contents) -> bytes:
    """Put each generated heading one level below its parent, and never inside a list or table."""
    file = TextFile(data)
    text, layout = contents.document.text, contents.document.layout
    outermost = [t for t in markdown.parse(to_text(data)).tokens if t.map and not t.level]
    first_lines = [token.map[0] for token in outermost if token.map]
    insertions = []
    for start, level, title in _generated_levels(contents):
        line = int(layout.locate(start)["line"]) - 1
        index = bisect_right(first_lines, line) - 1
        column = -1
        if outermost[index].type == "paragraph_open" and text[max(0, start - 2) : start].strip():
            column = file.lines[line].find(text[start : start + _OPENING].partition("\n")[0])
        place = (line, column) if column >= 0 else (first_lines[index], 0)
        insertions.append((*place, f"{'#' * min(level, _DEEPEST)} {escape_markdown(title)}"))
    return _inserted(file, insertions)


def annotate_pdf(data: bytes, contents: Contents) -> bytes:
    """Add the outline as bookmarks, among those that the file has."""
    from pypdf import PdfWriter
    from pypdf.generic import Fit

    from ..common.readers.pdf import read_with_heights

    _, layout, heights = read_with_heights(data)
    # The file's own bookmarks keep their section numbers.
    pairs = zip(contents.document.layout.headings, layout.headings)
    written = {(read.start, read.title): stored.title for read, stored in pairs}
    logging.getLogger("pypdf").setLevel(logging.CRITICAL)  # It reports each flaw that it mends.
    try:
        writer = PdfWriter(clone_from=io.BytesIO(data))
        writer.root_object.pop("/Outlines", None)
        parents: list[Any] = [None]
        for section in contents.sections:
            line = max(0, bisect_right(layout.offsets, section.start) - 1)
            del parents[section.depth :]
            bookmark = writer.add_outline_item(
                title=written.get((section.start, section.title), section.title) or "",
                page_number=int(layout.places[line]) - 1,
                parent=parents[-1],
                fit=Fit.xyz(top=heights[line]),
                is_open=False,
            )
            parents.append(bookmark)
        writer.page_mode = "/UseOutlines"
        writer.write(output := io.BytesIO())
    except Exception as error:  # pypdf raises built-in kinds too, for a damaged file.
        raise InputError(f"cannot copy the PDF: {' '.join(str(error).split())}") from None
    return output.getvalue()


def _generated_levels(contents: Contents) -> Iterator[tuple[int, int, str]]:
    """A heading goes no higher than the author's next one, which it would otherwise adopt."""
    by_start = {heading.start: heading.depth for heading in contents.document.layout.headings}
    levels = [next(iter(by_start.values()), 1) - 1]
    for section in contents.sections:
        del levels[section.depth :]
        levels.append(levels[-1] + 1 if section.generated else by_start[section.start])
        if section.generated:
            yield section.start, levels[-1], section.title or ""


def _inserted(file: TextFile, insertions: list[tuple[int, int, str]]) -> bytes:
    by_line: dict[int, list[tuple[int, str]]] = {}
    for line, column, heading in insertions:
        by_line.setdefault(line, []).append((column, heading))
    for line, headings in by_line.items():
        text, end = file.lines[line], file.line_end(line)
        parts, position = [], 0
        gap = end if line and file.lines[line - 1].strip() else ""
        for column, heading in headings:
            if (before := text[position:column]).strip():
                parts.append(before)
                position, gap = column, 2 * end
            parts.append(gap + heading + 2 * end)
            gap = ""
        file.lines[line] = "".join(parts) + text[position:]
    return file.to_bytes()
