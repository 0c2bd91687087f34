"""Give each of a PDF's paragraphs its kind, and its words whole."""

import re

from ...document.layout import BlockKind, Document
from ...text.hyphens import Mender
from ..structure.builder import TextBuilder
from ..structure.furniture import is_contents_entry
from ..structure.headings import LONGEST_HEADING
from ..structure.signs import CAPTION, LIST_MARKER, ends_sentence
from ..structure.tables import Row, add_table
from .lines import Font, Line, body_font
from .paragraphs import Run, find_paragraphs
from .prominence import WORD, prominent_runs

_LONGEST_LABEL = 60
_FOOTNOTE_MARK = re.compile(r"\d{1,2} ?(?=[^\W\d])|[⁰¹²³⁴-⁹]{1,3} ?|[*∗†‡] ?")


def assemble(lines: list[Line], wordless: list[int]) -> tuple[Document, list[Line]]:
    """Return the document, and the line at each of its layout's offsets."""
    body = body_font(lines)
    runs = find_paragraphs(lines, body)
    ranks = {} if any(line.bookmarks for line in lines) else prominent_runs(runs, body)
    builder, mender = TextBuilder("page"), Mender("\n".join(line.text for line in lines))
    labels = _figure_labels(runs)
    numbers = {line: i for i, line in enumerate(lines)}
    for i, run in enumerate(runs):
        text, places = "\n".join(line.text for line in run), [numbers[line] for line in run]
        for title, level, *_ in run[0].bookmarks:
            builder.open_section(title, level)
        if run[0].table:
            rows = (
                [cell._replace(text=mender.mend(cell.text)) for cell in row] for row in run[0].table
            )
            add_table(builder, [Row(cells, places) for cells in rows])
        elif i in ranks:
            builder.add_prominent(mender.mend(text), ranks[i], places)
        else:
            kind, start = _kind(run, text, body)
            kind = "caption" if i in labels else kind
            builder.add(
                text if kind == "code" else mender.mend(text), kind, places, start, run[0].lead
            )
    builder.note_pages(wordless)
    document = builder.finish(guess_headings=True)
    placed = [lines[int(number)] for number in document.layout.places]
    document.layout.places = [line.page for line in placed]
    return document, placed


def _figure_labels(runs: list[Run]) -> set[int]:
    """The scraps of text that stand together just before a figure's caption."""
    labels: set[int] = set()
    scraps: list[int] = []
    for i, run in enumerate(runs):
        line = run[0]
        if CAPTION.match(line.text) and line.text[0] == "F" and len(scraps) > 3:
            labels.update(scrap for scrap in scraps if runs[scrap][0].page == line.page)
        is_short = sum(len(line.text) for line in run) < _LONGEST_LABEL
        is_plain = not (line.is_heading or line.font.monospace or LIST_MARKER.match(line.text))
        if is_short and is_plain and not ends_sentence(run[-1].text):
            scraps.append(i)
        else:
            scraps = []
    return labels


def _kind(run: Run, text: str, body: Font) -> tuple[BlockKind, int]:
    """The kind, and where the text starts after any marker."""
    font = run[0].font
    if run[0].is_heading:
        return "heading", 0
    if (
        font.monospace
        and not body.monospace
        and 2 * sum(line.font.monospace for line in run) > len(run)
    ):
        return "code", 0
    if is_contents_entry(text) or not any(map(str.isalnum, text)):
        return "aside", 0
    if CAPTION.match(text) or _is_scrap(run, text, body):
        return "caption", 0
    if font.size < 0.92 * body.size and (mark := _FOOTNOTE_MARK.match(text)):
        return "note", mark.end()
    marker = LIST_MARKER.match(text)
    return ("item", marker.end()) if marker else ("paragraph", 0)


def _is_scrap(run: Run, text: str, body: Font) -> bool:
    """Titles, and the pieces of figures and formulas."""
    if not WORD.search(text):
        return True
    if ends_sentence(text):
        return False
    if not 0.85 * body.size <= run[0].font.size <= 1.15 * body.size:
        return len(text) <= LONGEST_HEADING
    return 2 * sum(map(str.isalpha, text)) < len(text) - 8
