"""Video chapters by YouTube's rules: from 0:00, at least three, each at least ten seconds."""

from __future__ import annotations

from collections.abc import Sequence
from typing import TYPE_CHECKING

from ..common.document.layout import Heading, Layout
from ..common.runtime.errors import InputError
from .markup import clock

if TYPE_CHECKING:
    from ..common.document.sections import Section

FEWEST_CHAPTERS = 3
_SHORTEST = 10  # Seconds.


def find_chapters(sections: Sequence[Section], layout: Layout) -> list[tuple[int, str]]:
    """Return seconds and titles, from the highest level that has enough; [] if none has."""
    end = _duration(layout)
    for depth in sorted({section.depth for section in sections}):
        shown = [section for section in sections if section.depth <= depth]
        chapters: list[tuple[int, str]] = []
        for section, following in zip(shown, [*shown[1:], None]):
            if following and following.depth > section.depth and following.start == section.start:
                continue
            second = int(layout.locate(section.start)["time"]) if chapters else 0
            if not chapters or chapters[-1][0] + _SHORTEST <= second <= end - _SHORTEST:
                chapters.append((second, section.title or ""))
        if len(chapters) >= FEWEST_CHAPTERS:
            return chapters
    return []


def format_chapters(sections: Sequence[Section], layout: Layout) -> str:
    """Return one line for each chapter."""
    chapters = find_chapters(sections, layout)
    if not chapters:
        raise InputError("too few sections for chapters: YouTube needs three of ten seconds each")
    # YouTube refuses a description with angle brackets.
    lines = (f"{clock(second)} {title}" for second, title in chapters)
    return "\n".join(lines).replace("<", "‹").replace(">", "›")


def even_chapters(layout: Layout) -> list[Heading]:
    """Return three untitled sections of about equal length, that start with captions."""
    end = _duration(layout)
    openings = {block.start for block in layout.blocks}
    headings, earliest = [Heading(0, 1, None)], _SHORTEST
    for done in range(1, FEWEST_CHAPTERS):
        latest = end - (FEWEST_CHAPTERS - done) * _SHORTEST
        fitting = [
            (offset not in openings, abs(time - done * end / FEWEST_CHAPTERS), int(time), offset)
            for offset, time in zip(layout.offsets, layout.places)
            if offset and earliest <= int(time) <= latest
        ]
        # A paragraph's start is better than a caption's, unless it is far off.
        *_, second, offset = min(fitting, key=lambda f: f[0] * end / 12 + f[1], default=(0, 0))
        if offset:
            headings.append(Heading(offset, 1, None))
            earliest = second + _SHORTEST
    return headings


def _duration(layout: Layout) -> int:
    if layout.unit != "time":
        raise InputError("chapters need times: give subtitles, or a transcript that has them")
    end = int(layout.places[-1])
    if end < FEWEST_CHAPTERS * _SHORTEST:
        raise InputError(f"too short for chapters: it lasts {end} seconds, and YouTube needs 30")
    return end
