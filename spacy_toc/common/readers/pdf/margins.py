"""Drop running heads, running feet and page numbers."""

from collections import Counter, defaultdict

from ..structure.furniture import running_lines
from ..structure.signs import PAGE_NUMBER
from .lines import Font, Line, body_font

_ROWS = 3  # At each edge.
_ROW_HEIGHT = 3.0
_SHORT = 50


def without_margins(pages: list[list[Line]]) -> list[list[Line]]:
    """Drop the outermost rows that lie at one height, and repeat or count, from page to page."""
    body = body_font(line for page in pages for line in page)
    kept = pages
    for upward in (1, -1):
        for _ in range(_ROWS):
            dropped = _running(kept, upward, body)
            if not dropped:
                break
            kept = [[line for line in page if id(line) not in dropped] for page in kept]
    return kept if any(kept) else pages


def _running(pages: list[list[Line]], upward: int, body: Font) -> set[int]:
    bands: dict[int, list[list[Line]]] = defaultdict(list)
    apart = set()
    for page in filter(None, pages):
        edge = max(upward * line.y for line in page)
        row = [line for line in page if upward * line.y > edge - _ROW_HEIGHT]
        if all(line.font.size <= 1.25 * body.size for line in row):
            bands[round(edge / _ROW_HEIGHT)].append(row)
            inner = (upward * line.y for line in page if upward * line.y <= edge - _ROW_HEIGHT)
            if edge - max(inner, default=-1e9) > 1.7 * body.size:
                apart.add(id(row))
    filled = Counter(round(upward * line.y / _ROW_HEIGHT) for page in pages for line in page)
    dropped: set[int] = set()
    for height, rows in bands.items():
        texts = [" ".join(line.text for line in row) for row in rows]
        running = running_lines([(row[0].page, text) for row, text in zip(rows, texts)])
        # In a true margin nothing else is printed, so its other lines are running ones too.
        is_margin = 2 * sum(running) > len(rows) and 2 * sum(map(len, rows)) > filled[height]
        for row, text, repeats in zip(rows, texts, running):
            alone = id(row) in apart
            stands_out = any(line.font.size > 1.08 * body.size for line in row)
            if alone:
                drop = (is_margin and (repeats or not stands_out)) or bool(
                    PAGE_NUMBER.fullmatch(text)
                )
                drop = drop or (repeats and sum(running) > 2 and text.isupper() and not stands_out)
            else:
                drop = is_margin and repeats and (len(text) < _SHORT or row[0].font != body)
            if drop:
                dropped.update(map(id, row))
    return dropped
