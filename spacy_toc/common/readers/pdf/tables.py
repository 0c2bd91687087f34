"""Find a page's tables: lines whose parts stand in the same columns."""

import re
from dataclasses import replace

from ..structure.furniture import is_contents_entry
from ..structure.signs import BULLETS, CAPTION
from ..structure.tables import Cell
from .lines import Line

_LABEL = re.compile(rf"[{BULLETS}*–-]|[\[(]?(?:[A-Z]?[\d.]+|[A-Za-z]|[ivxIVX]+)[.)\]]*")
_EQUATION_NUMBER = re.compile(r"\([A-Z\d.]+[a-z]?\)")
_WORD = re.compile(r"[^\W\d_]{2}")
_FARTHEST_ROW = 3.2  # Ems below the last.
_NARROWEST_GUTTER = 0.5

_Columns = list[tuple[float, float]]


def with_tables(lines: list[Line]) -> list[Line]:
    """Return the lines, with one in the place of each table."""
    kept: list[Line] = []
    first = 0
    while first < len(lines):
        end, columns = _extent(lines, first) if _is_row(lines[first]) else (first, [])
        if _is_table(lines[first:end], columns):
            kept.append(replace(lines[first], table=_rows(lines[first:end], columns)))
            first = end
        else:
            kept.append(lines[first])
            first += 1
    return kept


def _is_row(line: Line) -> bool:
    """Not an item after its marker, a numbered equation, code or an entry of the contents."""
    cells = line.parts
    if not cells or line.font.monospace or line.is_heading or is_contents_entry(line.text):
        return False
    if _EQUATION_NUMBER.fullmatch(cells[-1].text) or CAPTION.match(line.text):
        return False
    return len(cells) > 2 or not _LABEL.fullmatch(cells[0].text)


def _extent(lines: list[Line], first: int) -> tuple[int, _Columns]:
    """Where the table that may start at a line ends, and its columns."""
    top = lines[first]
    size, lowest = top.font.size, top.y
    columns = settled = sorted((cell.left, cell.right) for cell in top.cells)
    end = first + 1
    for index in range(first + 1, len(lines)):
        line = lines[index]
        if (
            line.bookmarks
            or line.is_heading
            or CAPTION.match(line.text)
            or line.font.size > size + 1
        ):
            break
        if not lowest - _FARTHEST_ROW * size < line.y < top.y + 2 * size:
            break
        if not (widened := _widened(columns, line)):
            break
        columns, lowest = widened, min(lowest, line.y)
        # A short line under the first column may be the text that follows.
        if line.parts or line.left > columns[0][1]:
            end, settled = index + 1, columns
    return end, settled


def _widened(columns: _Columns, line: Line) -> _Columns:
    """The columns with room for the line's cells; none if a cell would bridge two."""
    gutter = _NARROWEST_GUTTER * line.font.size
    for cell in line.cells:
        met = [c for c in columns if c[0] - gutter < cell.right and cell.left < c[1] + gutter]
        if len(met) > 1 or not (met or line.parts):
            return []
        left, right = met[0] if met else (cell.left, cell.right)
        others = [column for column in columns if column not in met]
        columns = sorted([*others, (min(left, cell.left), max(right, cell.right))])
    return columns


def _is_table(lines: list[Line], columns: _Columns) -> bool:
    if not lines or not any(_WORD.search(line.text) for line in lines):
        return False
    rows = sum(bool(line.parts) for line in lines)
    return rows >= (2 if len(columns) > 2 or lines[0].font.bold else 3)


def _rows(lines: list[Line], columns: _Columns) -> list[list[Cell]]:
    rows: list[dict[int, list[Line]]] = []
    lowest = float("inf")
    for line in lines:
        placed = [(sum(left <= cell.left for left, _ in columns) - 1, cell) for cell in line.cells]
        if not rows or (line.y < lowest - 1 and _opens_row(placed, rows[-1])):
            rows.append({})
        for column, cell in placed:
            rows[-1].setdefault(column, []).append(cell)
        lowest = min(lowest, line.y)
    return [[_cell(row.get(column, [])) for column in range(len(columns))] for row in rows]


def _opens_row(placed: list[tuple[int, Line]], row: dict[int, list[Line]]) -> bool:
    """Or else the line goes on with cells that are wrapped."""
    # Lower case tells only under a cell that starts with a capital.
    wrapped = [
        column in row and cell.text[0].islower() and not row[column][0].text[0].islower()
        for column, cell in placed
    ]
    if placed[0][0] == 0:
        return max(row) > 0 and not all(wrapped)
    return len(placed) > 1 and not any(cell.text[0].islower() for _, cell in placed)


def _cell(lines: list[Line]) -> Cell:
    return Cell("\n".join(line.text for line in lines), all(line.font.bold for line in lines))
