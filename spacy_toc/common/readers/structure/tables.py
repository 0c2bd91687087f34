"""Read a table row by row, each cell after its column's name."""

from collections.abc import Iterator, Sequence
from statistics import median
from typing import NamedTuple

from .builder import TextBuilder
from .signs import ends_sentence

_WIDEST = 1000  # Columns that one cell may span, as in browsers.
_LONGEST_NAME = 120
_LONGEST_CELL = 400  # A longer one is a paragraph.


class Cell(NamedTuple):
    """`is_head` is what the file says, by markup or by bold type."""

    text: str
    is_head: bool = False
    columns: int = 1
    rows: int = 1


class Row(NamedTuple):
    """The cells that start in one row, and its line or page."""

    cells: Sequence[Cell]
    places: Sequence[float] = ()


_Placed = dict[int, Cell]  # By first column.


def add_table(builder: TextBuilder, rows: Sequence[Row]) -> None:
    """Add "Item: Hotel; Limit: 180" for each row, or "Hotel | 180" if the columns have no names."""
    grid = [(cells, row.places) for cells, row in zip(_place(rows), rows) if cells]
    while len(grid) > 1 and _is_caption(grid[0][0], grid[1][0]):
        cells, places = grid.pop(0)
        builder.add(cells[0].text, "caption", places)
    count = _head_rows([cells for cells, _ in grid])
    heads, body = [cells for cells, _ in grid[:count]], grid[count:]
    names = {column: _name(heads, column) for column in {c for cells, _ in body for c in cells}}
    named = " ".join(names.values())
    for cells, places in grid[:count]:  # A name above no value would be lost.
        if any(cell.text not in named for cell in cells.values()):
            builder.add(" | ".join(cell.text for cell in cells.values()), "caption", places)
    for cells, places in body:
        _add_row(builder, cells, names if count else None, places)


def _add_row(
    builder: TextBuilder, cells: _Placed, names: dict[int, str] | None, places: Sequence[float]
) -> None:
    short: list[str] = []
    long: list[str] = []
    for column, cell in cells.items():
        name = names[column] if names and not (len(cells) == 1 and cell.columns > 1) else ""
        text = f"{name.rstrip(':')}: {cell.text}" if name else cell.text
        is_prose = len(cell.text) > _LONGEST_CELL and (ends_sentence(cell.text) or ". " in text)
        (long if is_prose else short).append(text)
    builder.add(("; " if names else " | ").join(short), "row", places)
    for text in long:
        builder.add(text, "paragraph", places)


def _place(rows: Sequence[Row]) -> Iterator[_Placed]:
    """Give each cell that has text its column. One that spans rows is in each of them."""
    above: _Placed = {}
    for row in rows:
        placed = {
            c: cell._replace(rows=cell.rows - 1) for c, cell in above.items() if cell.rows > 1
        }
        column = 0
        for cell in row.cells:
            while column in placed:
                column += placed[column].columns
            columns = min(max(cell.columns, 1), _WIDEST)
            placed[column] = cell._replace(text=" ".join(cell.text.split()), columns=columns)
            column += columns
        above = {  # Only a label is said again.
            column: cell if len(cell.text) <= _LONGEST_NAME else cell._replace(text="")
            for column, cell in placed.items()
        }
        has_own = any(cell.text.strip() for cell in row.cells)
        yield {
            column: placed[column] for column in sorted(placed) if has_own and placed[column].text
        }


def _is_caption(row: _Placed, below: _Placed) -> bool:
    return list(row) == [0] and row[0].columns > max(below) > 0


def _head_rows(grid: list[_Placed]) -> int:
    """How many rows name the columns. A wrong name makes a false statement, so guess with care."""
    count = 0
    while count < min(3, len(grid) - 1) and _are_names(grid[count]):
        is_marked = all(cell.is_head for cell in grid[count].values())
        if not is_marked or (count and not any(c.columns > 1 for c in grid[count - 1].values())):
            break
        count += 1
    if count or len(grid) < 2 or not _are_names(grid[0]) or len(grid[0]) < 2:
        return count
    if any(cell.is_head for cell in grid[0].values()):  # The heads are down the side.
        return 0
    return int(_looks_like_head(grid[0], grid[1:50]))


def _are_names(row: _Placed) -> bool:
    return all(len(cell.text) <= _LONGEST_NAME for cell in row.values())


def _looks_like_head(first: _Placed, rest: list[_Placed]) -> bool:
    """Whether the row is a few plain words in each cell, above numbers or sentences."""
    if any(
        c.text[0].isdigit() or c.text[-1] in ".:" or c.text.count(" ") > 4 for c in first.values()
    ):
        return False
    for column, head in first.items():
        values = [row[column].text for row in rest if column in row]
        if not column or len(values) < (1 if len(first) > 2 else 2):
            continue
        if not _has_digit(head.text) and sum(map(_has_digit, values)) > 0.7 * len(values):
            return True
        if median(map(len, values)) > 2 * len(head.text) and min(map(len, values)) > len(head.text):
            return True
    return False


def _has_digit(text: str) -> bool:
    return any(map(str.isdigit, text))


def _name(heads: list[_Placed], column: int) -> str:
    over = (c.text for row in heads for at, c in row.items() if at <= column < at + c.columns)
    return " ".join(dict.fromkeys(over))
