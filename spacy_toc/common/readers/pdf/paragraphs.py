"""Join printed lines into paragraphs, also across pages, columns, figures and footnotes."""

import re
from collections import Counter
from itertools import pairwise

from ..structure.furniture import is_contents_entry
from ..structure.signs import BULLETS, CAPTION, LIST_MARKER, RULE, ends_sentence, is_unfinished
from .lines import Font, Line

_NUMBERED = re.compile(r"\d+(?:\.\d+)+\.? +[^\sa-z]")
_REACH = 40  # Blocks that may lie between two parts of a paragraph.
_NEAR = 8  # Lines on either side that show where a column's right edge is.

Run = list[Line]


def find_paragraphs(lines: list[Line], body: Font) -> list[Run]:
    """Group the lines. `body` is the font of the prose."""
    full = _full_lines(lines)
    return _rejoined(_runs(lines, full, body), full, body)


def _full_lines(lines: list[Line]) -> set[int]:
    """The lines that end because the next word did not fit."""
    full = set()
    for i, (line, following) in enumerate(pairwise(lines)):
        edge = line.right
        for other in lines[max(0, i - _NEAR) : i + _NEAR]:
            if other.right > edge and abs(other.left - line.left) < 50 and other.font == line.font:
                edge = other.right
        word = following.text.find(" ") % (len(following.text) + 1)
        room = 0.6 * line.font.size * (min(word, 30) + 2) + 0.08 * (edge - line.left)
        if line.right + room >= edge and line.right - line.left > 10 * line.font.size:
            full.add(id(line))
    return full


def _runs(lines: list[Line], full: set[int], body: Font) -> list[Run]:
    """Group the lines that follow each other down one column."""
    steps = Counter(
        round((above.y - line.y) / body.size, 1)
        for above, line in pairwise(lines)
        if id(above) in full and above.font == line.font == body and not ends_sentence(above.text)
    )
    leading = max((step for step in steps if 0.9 <= step <= 3), key=steps.__getitem__, default=1.2)
    runs = [[line] for line in lines[:1]]
    for above, line in pairwise(lines):
        step = (above.y - line.y) / line.font.size
        if (
            above.page == line.page
            and step > 0
            and _continues(runs[-1], line, step / leading, full)
        ):
            runs[-1].append(line)
        else:
            runs.append([line])
    return runs


def _continues(run: Run, line: Line, spacing: float, full: set[int]) -> bool:
    above = run[-1]
    if line.bookmarks or line.is_heading or above.is_heading:
        return line.is_heading and above.is_heading and not line.bookmarks
    if _are_apart(above, line):
        return False
    mid_sentence = id(above) in full and not (ends_sentence(above.text) or run[0].font.monospace)
    resized = abs(line.font.size - above.font.size)
    if mid_sentence and line.text[0].islower() and resized <= 1.5:
        return spacing < 1.6 and not LIST_MARKER.match(line.text)
    if spacing > 1.22 or resized > 1 or line.text[0] in BULLETS:
        return False
    if line.font.monospace and above.font.monospace and id(above) not in full:
        return run[0].font.monospace or line.text[0].islower()
    if line.font[1:] != above.font[1:]:
        return mid_sentence and not (len(run) == 1 and above.font.bold)
    if LIST_MARKER.match(line.text) or _NUMBERED.match(line.text):
        return mid_sentence and above.text[-1] not in ":;" and not LIST_MARKER.match(run[0].text)
    return _is_wrapped(run, line, full)


def _are_apart(above: Line, line: Line) -> bool:
    """Whether one of them is no line of a paragraph, or code starts between them."""
    if above.table or line.table or is_contents_entry(above.text):
        return True
    if RULE.fullmatch(above.text) or RULE.fullmatch(line.text):
        return True
    return line.font.monospace and above.text[-1] == ":" and not above.font.monospace


def _is_wrapped(run: Run, line: Line, full: set[int]) -> bool:
    """Whether a line in the same font, at the usual distance, belongs to the paragraph above."""
    above = run[-1]
    if not ends_sentence(above.text):
        return id(above) in full or line.text[0].islower() or (line.font.bold and len(run) < 3)
    if id(line) not in full and is_unfinished(line.text):
        return False
    indented = line.left - above.left > 0.7 * line.font.size and not LIST_MARKER.match(above.text)
    return (id(above) in full and not indented) or line.text[0].islower()


def _rejoined(runs: list[Run], full: set[int], body: Font) -> list[Run]:
    """Mend the paragraphs that the end of a page or column cut in mid-sentence."""
    joined: list[Run] = []
    cut: Run = []
    waited = 0
    for run in runs:
        first = run[0]
        is_text = abs(first.font.size - body.size) <= 0.5 and first.font[1:] == body[1:]
        is_text = is_text and not (first.table or CAPTION.match(first.text))
        if first.bookmarks or first.font.size > body.size + 1 or waited > _REACH:
            cut = []
        waited += 1
        if cut and is_text and _resumes(cut[-1], first, waited == 1, id(cut[-1]) in full):
            cut += run
            run = cut
        else:
            joined.append(run)
            if not is_text or (cut and first.page != cut[-1].page and id(first) not in full):
                continue
        last = run[-1]
        is_cut = not ends_sentence(last.text) and last.text[-1] != ":"
        cut, waited = run if is_cut and not is_contents_entry(last.text) else [], 0
    return joined


def _resumes(last: Line, first: Line, directly: bool, was_full: bool) -> bool:
    if (first.page == last.page and first.y < last.y) or first.page > last.page + 2:
        return False
    if LIST_MARKER.match(first.text) or _NUMBERED.match(first.text):
        return False
    if first.text[0].islower():
        return was_full or (directly and first.page > last.page)
    if not was_full:
        return False
    return not is_contents_entry(first.text) and (
        directly or first.right - first.left > 0.8 * (last.right - last.left)
    )
