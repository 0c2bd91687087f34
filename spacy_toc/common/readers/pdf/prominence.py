"""Find the lines whose type makes them headings, in a file that has no bookmarks."""

import re
from collections import Counter

from ..structure.furniture import is_contents_entry
from ..structure.headings import LONGEST_HEADING
from ..structure.signs import BULLETS, CAPTION, ends_sentence
from .lines import Font
from .paragraphs import Run

WORD = re.compile(r"[^\W\d_]{3}|[\u3040-\ud7ff]{2}")
_LONGEST_ITALIC = 70
_LARGER, _MUCH_LARGER = 1.08, 1.15


def prominent_runs(runs: list[Run], body: Font) -> dict[int, float]:
    """Rank, by index, the short runs in larger, bolder or italic type that lead to text."""
    openings = Counter(run[0].text for run in runs)
    first_page = [run for run in runs if run[0].page == 1]
    has_cover = len(first_page) < len(runs) and not any(
        len(run) > 2 or _is_prose(run) for run in first_page
    )
    ranks = {
        i: run[0].font.size + run[0].font.bold / 4
        for i, run in enumerate(runs)
        if _stands_out(run, runs[i + 1 : i + 2], body) and _may_be_title(run, body)
        # "Note" and "Warning" come again and again.
        if run[0].font.size > _MUCH_LARGER * body.size or openings[run[0].text] <= 3
        if not (has_cover and run[0].page == 1) and not _labels_a_figure(runs, i)
    }
    heading = _heading_ranks(runs, ranks)
    return {i: rank for i, rank in ranks.items() if rank in heading}


def _stands_out(run: Run, following: list[Run], body: Font) -> bool:
    line = run[0]
    font, initial = line.font, line.text[0]
    if font.size > _LARGER * body.size:
        return True
    if font.monospace or font.size < body.size - 1 or "_" in line.text:
        return False
    if not initial.isalnum() or initial.islower():
        return False
    leads_to_prose = any(_is_prose(below) or below[-1].text[-1] == ":" for below in following)
    if font.bold and not body.bold:
        return leads_to_prose or initial.isdigit() or line.text.isupper()
    is_alone = len(run) == 1 and len(line.text) <= _LONGEST_ITALIC and "=" not in line.text
    opens_text = (
        leads_to_prose and not following[0][0].italic and not following[0][0].text[0].islower()
    )
    return line.italic and is_alone and opens_text and line.left < following[0][0].left + font.size


def _may_be_title(run: Run, body: Font) -> bool:
    first, text = run[0], " ".join(line.text for line in run)
    if first.table or len(first.parts) > 2 or any(line.font[:2] != first.font[:2] for line in run):
        return False
    if len(text) > LONGEST_HEADING or not WORD.search(text):
        return False
    if text[-1] in ".,;:" and first.font.size <= _MUCH_LARGER * body.size:
        return False
    return not (CAPTION.match(text) or is_contents_entry(text) or text[0] in BULLETS)


def _labels_a_figure(runs: list[Run], index: int) -> bool:
    """Whether the run is drawn with a figure, or only scraps part it from a figure's caption."""
    line = runs[index][0]
    if line.text[0].isdigit() and not line.in_figure:
        return False
    for i, run in enumerate(runs[index + 1 : index + 30]):
        if CAPTION.match(run[0].text):
            return run[0].page == line.page and (
                line.in_figure or (i > 0 and run[0].text[0] == "F")
            )
        if _is_prose(run):
            return line.in_figure and not run[0].in_figure
    return False


def _heading_ranks(runs: list[Run], ranks: dict[int, float]) -> set[float]:
    """A font is a heading's if prose comes before its next use, which rules out authors' names."""
    leading_to_prose: Counter[float] = Counter()
    opened: list[float] = []
    for i, run in enumerate(runs):
        if i in ranks:
            opened = [*(rank for rank in opened if rank > ranks[i]), ranks[i]]
        elif opened and _is_prose(run):
            leading_to_prose.update(opened)
            opened = []
    opening = next((i for i, run in enumerate(runs) if _is_prose(run)), 0)
    # A font that is used once, before any prose, is the title's.
    later = {rank for i, rank in ranks.items() if i > opening or runs[i][0].text[0].isdigit()}
    return {
        rank
        for rank, count in Counter(ranks.values()).items()
        if 3 * leading_to_prose[rank] > count and (leading_to_prose[rank] > 1 or rank in later)
    }


def _is_prose(run: Run) -> bool:
    return len(run) > 3 or (ends_sentence(run[-1].text) and len(run[0].text) > 20)
