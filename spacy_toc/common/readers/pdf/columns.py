"""Put a page into reading order: without its line numbers, and one column after another."""

from collections import Counter
from itertools import groupby, pairwise
from statistics import median

from .lines import CELL_GAP, Line, joined

_FEWEST_ROWS = 3
_ALIGNED = 4.0  # Points.


def without_line_numbers(lines: list[Line]) -> list[Line]:
    """Drop the numbers that count the lines in the left or right margin."""
    numbers = [c for line in lines for c in (line.cells[0], *line.parts[-1:]) if _is_number(c)]
    words = [cell for line in lines for cell in line.cells if len(cell.text) > 20]
    if len(numbers) < _FEWEST_ROWS or not words:
        return lines
    left, right = min(cell.left for cell in words), max(cell.right for cell in words)
    runs_on = sum(cell.text[0].islower() for cell in words) / len(words)
    dropped: set[Line] = set()
    for margin in [n for n in numbers if n.right < left], [n for n in numbers if n.left > right]:
        counts = [int(number.text) for number in sorted(margin, key=lambda number: -number.y)]
        steps = Counter(b - a for a, b in pairwise(counts))
        step = max((1, 5, 10), key=steps.__getitem__)
        if steps[step] < max(_FEWEST_ROWS - 1, 0.7 * steps.total()):
            continue
        # A list or a table counts too, but its items are not the lines of running text.
        is_each_line = len(margin) > 0.7 * len(words) and (runs_on > 0.2 or len(margin) > 20)
        is_prose = 2 * sum(len(line.cells) > 2 for line in lines) < len(margin)
        if is_prose and (is_each_line if step == 1 else len(words) > 2 * len(margin)):
            dropped.update(margin)
    if not dropped:
        return lines
    kept = (joined([cell for cell in line.cells if cell not in dropped]) for line in lines)
    return [line for line in kept if line]


def by_columns(lines: list[Line]) -> list[Line]:
    """Reorder the columns of prose that the file stores row by row."""
    starts = Counter(round(b.left / _ALIGNED) for _, b in _side_by_side(lines))
    gutters = [start for start in starts if starts[start] + starts[start + 1] >= _FEWEST_ROWS]
    if not gutters:
        return lines
    gutter = (min(gutters) - 1) * _ALIGNED
    ordered: list[Line] = []
    for crosses, group in groupby(
        lines, lambda line: any(c.left < gutter < c.right for c in line.cells)
    ):
        band = list(group)
        if crosses or not _are_columns(
            [p for p in _side_by_side(band) if p[0].left < gutter < p[1].left]
        ):
            ordered += band
            continue
        left, right = (
            [
                part
                for line in band
                if (part := joined([c for c in line.cells if (c.left >= gutter) == side]))
            ]
            for side in (False, True)
        )
        ordered += left + by_columns(right)
    return ordered


def _is_number(cell: Line) -> bool:
    return len(cell.text) <= 5 and cell.text.isdecimal()


def _side_by_side(lines: list[Line]) -> list[tuple[Line, Line]]:
    """Long pieces of text that the file stores one after the other, across a gap."""
    return [
        (a, b)
        for a, b in pairwise(cell for line in lines for cell in line.cells)
        if b.left - a.right > CELL_GAP * a.font.size and abs(a.y - b.y) < a.font.size
        if min(a.right - a.left, b.right - b.left) > 9 * a.font.size and not a.font.monospace
    ]


def _are_columns(pairs: list[tuple[Line, Line]]) -> bool:
    """In prose, unlike a table, lines fill their column and sentences run on to the next."""
    if len(pairs) < _FEWEST_ROWS:
        return False
    for side in zip(*pairs):
        widths = [cell.right - cell.left for cell in side]
        run_on = sum(not cell.text[0].isupper() and cell.text[0].isalpha() for cell in side)
        if median(widths) < 0.8 * max(widths) or 3 * run_on < len(side):
            return False
    return True
