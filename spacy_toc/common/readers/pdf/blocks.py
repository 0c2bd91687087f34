"""Join printed lines into paragraphs, also across pages, columns, figures and footnotes."""

import re
from collections import Counter
from itertools import pairwise

from ...layout import Layout
from ..builder import TextBuilder
from ..furniture import is_contents_entry
from ..headings import LONGEST_HEADING
from ..paragraphs import RULE
from ..signs import BULLETS, LIST_MARKER, ends_sentence, is_unfinished
from .extraction import Font, Line
from .margins import body_font

_NUMBERED = re.compile(r"\d+(?:\.\d+)+\.? +[^\sa-z]")
_CAPTION = re.compile(
    r"(?:Fig(?:ure|\.)|Table|Listing|Abbildung|Tabelle) [A-Z]?[\d.-]+(?:[:.]| [A-Z])"
)
_WORD = re.compile(r"[^\W\d_]{3}|[\u3040-\ud7ff]{2}")
_FOOTNOTE_MARK = re.compile(r"\d{1,2} ?(?=[^\W\d])")
_REACH = 40  # Blocks that may lie between two parts of a paragraph.
_NEAR = 8  # Lines on either side that show where a column's right edge is.

Run = list[Line]


def assemble(lines: list[Line]) -> tuple[str, Layout, list[float]]:
    """Return the text, its layout, and the height of the line at each of the layout's offsets."""
    body = body_font(lines)
    full = _full_lines(lines)
    runs = _rejoined(_runs(lines, full, body), full, body)
    bookmarked = any(line.bookmarks for line in lines)
    prominent = set() if bookmarked else _prominent(runs, body)
    builder = TextBuilder("page")
    numbers = {id(line): i for i, line in enumerate(lines)}
    for i, run in enumerate(runs):
        text = "\n".join(line.text for line in run)
        places = [numbers[id(line)] for line in run]
        font = run[0].font
        small = font.size < 0.92 * body.size
        for title, level in run[0].bookmarks:
            builder.open_section(title, level)
        if run[0].is_heading:
            builder.add(text, "heading", places)
        elif i in prominent:
            builder.add_prominent(text, font.size + font.bold / 4, places)
        elif font.monospace and not body.monospace and _is_code(run):
            builder.add(text, "code", places)
        elif _is_aside(run, text, body):
            builder.add(text, "aside", places)
        elif marker := LIST_MARKER.match(text) or (small and _FOOTNOTE_MARK.match(text)):
            builder.add(text, "item", places, marker.end())
        else:
            builder.add(text, "paragraph", places)
    text, layout = builder.finish(guess_headings=True)
    placed = [lines[int(number)] for number in layout.places]
    layout.places = [line.page for line in placed]
    return text, layout, [line.y + line.font.size for line in placed]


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
    above_is_full = id(above) in full
    if line.bookmarks or line.is_heading or above.is_heading:
        return line.is_heading and above.is_heading and not line.bookmarks
    if is_contents_entry(above.text) or RULE.fullmatch(above.text) or RULE.fullmatch(line.text):
        return False
    open_ended = not ends_sentence(above.text)
    mid_sentence = open_ended and above_is_full and not run[0].font.monospace
    if line.font.monospace and above.text[-1] == ":" and not above.font.monospace:
        return False
    if mid_sentence and line.text[0].islower() and abs(line.font.size - above.font.size) <= 1.5:
        return spacing < 1.6 and not LIST_MARKER.match(line.text)
    if spacing > 1.22 or abs(line.font.size - above.font.size) > 1 or line.text[0] in BULLETS:
        return False
    if line.font.monospace and above.font.monospace and not above_is_full:
        return line.text[0].islower()
    if line.font[1:] != above.font[1:]:
        return mid_sentence and not (len(run) == 1 and above.font.bold)
    if LIST_MARKER.match(line.text) or _NUMBERED.match(line.text):
        return mid_sentence and above.text[-1] not in ":;" and not LIST_MARKER.match(run[0].text)
    if open_ended:
        return above_is_full or line.text[0].islower() or (line.font.bold and len(run) < 3)
    if id(line) not in full and is_unfinished(line.text):
        return False
    indented = line.left - above.left > 0.7 * line.font.size and not LIST_MARKER.match(above.text)
    return (above_is_full and not indented) or line.text[0].islower()


def _rejoined(runs: list[Run], full: set[int], body: Font) -> list[Run]:
    """Mend the paragraphs that the end of a page or column cut in mid-sentence."""
    joined: list[Run] = []
    cut: Run = []
    waited = 0
    for run in runs:
        first = run[0]
        is_text = abs(first.font.size - body.size) <= 0.5 and first.font[1:] == body[1:]
        is_text = is_text and not _CAPTION.match(first.text)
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


def _prominent(runs: list[Run], body: Font) -> set[int]:
    """The short runs in a larger or bolder font that lead to text."""
    ranks = {}
    openings = Counter(run[0].text for run in runs)
    first_page = [run for run in runs if run[0].page == 1]
    has_cover = len(first_page) < len(runs) and not any(len(run) > 2 for run in first_page)
    has_cover = has_cover and not any(map(_is_prose, first_page))
    for i, run in enumerate(runs):
        font, text = run[0].font, " ".join(line.text for line in run)
        larger = font.size > 1.08 * body.size
        leads_to_prose = any(_is_prose(r) or r[-1].text[-1] == ":" for r in runs[i + 1 : i + 2])
        bolder = font.bold and not body.bold and not font.monospace and font.size >= body.size - 1
        bolder = bolder and text[0].isalnum() and not text[0].islower() and "_" not in text
        if (
            (larger or (bolder and (leads_to_prose or text[0].isdigit() or text.isupper())))
            and all(line.font[:2] == font[:2] for line in run)
            and len(text) <= LONGEST_HEADING
            and (text[-1] not in ".,;:" or font.size > 1.15 * body.size)
            and (font.size > 1.15 * body.size or openings[text] <= 3)  # "Note", "Warning".
            and not (has_cover and run[0].page == 1)
            and _WORD.search(text)
            and not (_CAPTION.match(text) or is_contents_entry(text) or text[0] in BULLETS)
        ):
            ranks[i] = font[:2]
    # A font is a heading's if prose comes before its next use, which rules out authors and labels.
    leading_to_prose: Counter[tuple[float, bool]] = Counter()
    opened: list[tuple[float, bool]] = []
    for i, run in enumerate(runs):
        if i in ranks:
            opened = [*(rank for rank in opened if rank > ranks[i]), ranks[i]]
        elif opened and _is_prose(run):
            leading_to_prose.update(opened)
            opened = []
    uses = Counter(ranks.values())
    opening = next((i for i, run in enumerate(runs) if _is_prose(run)), 0)
    # A font that is used once, before any prose, is the title's.
    later = {rank for i, rank in ranks.items() if i > opening or runs[i][0].text[0].isdigit()}
    fonts = {
        rank
        for rank, count in uses.items()
        if 3 * leading_to_prose[rank] > count and (leading_to_prose[rank] > 1 or rank in later)
    }
    return {i for i, rank in ranks.items() if rank in fonts}


def _is_prose(run: Run) -> bool:
    return len(run) > 3 or (ends_sentence(run[-1].text) and len(run[0].text) > 20)


def _is_code(run: Run) -> bool:
    return 2 * sum(line.font.monospace for line in run) > len(run)


def _is_aside(run: Run, text: str, body: Font) -> bool:
    """Contents entries, captions, titles, and the scraps of tables, figures and formulas."""
    if is_contents_entry(text) or _CAPTION.match(text) or not _WORD.search(text):
        return True
    if ends_sentence(text):
        return False
    if run[0].font.size > 1.15 * body.size or run[0].font.size < 0.85 * body.size:
        return len(text) <= LONGEST_HEADING
    return 2 * sum(map(str.isalpha, text)) < len(text) - 8
