"""Cut a document into passages that each keep to one subject."""

from bisect import bisect_right
from dataclasses import dataclass, field
from itertools import pairwise

import numpy as np

from ..common.document.layout import CONTENT_KINDS
from ..common.readers.structure.numbering import is_bare_label, without_number
from ..common.text.prose import Prose
from ..sections.units import Units

# Passages are cut more readily than sections, since those that belong together are joined again.
_LIKELY, _LIKELY_UNDER_HEADINGS = 0.07, 0.4
_SOFTER = 0.75  # A power of each chance: grouping can undo a needless cut, but not a missing one.
_FEWEST_WORDS, _MOST_WORDS = 30, 600


@dataclass(eq=False)
class Passage:
    """A range of one document's text."""

    source: int
    start: int
    end: int
    heading: str = ""  # The author's nearest, without its number.
    opening: float = 1  # The chance that it starts a subject, and does not go on from the last.
    place: float = 0  # Of its middle in the document, from 0 to 1.
    reprints: list["Passage"] = field(default_factory=list)


def cut_passages(source: int, prose: Prose, units: Units, chances: np.ndarray) -> list[Passage]:
    """Cut at the author's headings, and where a unit has a fair chance of starting a section."""
    if not len(units):
        return []
    headings, size, chances = prose.layout.headings, len(prose.text), chances**_SOFTER
    heading_starts = np.array([heading.start for heading in headings], np.int64)
    above = heading_starts.searchsorted(units.starts, side="right") - 1
    is_headed = np.diff(above, prepend=-2) > 0
    likely = _LIKELY_UNDER_HEADINGS if len(headings) > 2 else _LIKELY
    firsts = [
        cut
        for first, last in pairwise([*np.flatnonzero(is_headed).tolist(), len(units)])
        for cut in (first, *_cuts(units.positions, chances, first, last, likely))
    ]
    starts = [
        int(
            heading_starts[above[unit]]
            if is_headed[unit] and above[unit] >= 0
            else units.starts[unit]
        )
        for unit in firsts
    ]
    ends = np.array([block.end for block in prose.layout.blocks if block.kind in CONTENT_KINDS])
    passages = []
    for unit, start, stop in zip(firsts, starts, [*starts[1:], size]):
        last_block = int(ends[max(0, int(ends.searchsorted(stop, side="right")) - 1)])
        is_inside = stop < size and not units.opens_block[units.starts.searchsorted(stop)]
        end = start + len(prose.text[start:stop].rstrip()) if is_inside else last_block
        title = (headings[above[unit]].title or "") if above[unit] >= 0 else ""
        heading = "" if is_bare_label(title) else without_number(title)
        opening = 1.0 if is_headed[unit] else float(chances[unit])
        passages.append(Passage(source, start, end, heading, opening, (start + end) / 2 / size))
    return passages


def _cuts(
    positions: np.ndarray, chances: np.ndarray, first: int, last: int, likely: float
) -> list[int]:
    """Take the likeliest units first, as long as they leave enough words on both sides."""
    cuts = [first, last]
    order: list[int] = (first + 1 + np.argsort(-chances[first + 1 : last], kind="stable")).tolist()
    for unit in order:
        after = bisect_right(cuts, int(unit))
        left, right = np.diff(positions[[cuts[after - 1], unit, cuts[after]]])
        is_wanted = chances[unit] >= likely or left + right > _MOST_WORDS
        if is_wanted and min(left, right) >= _FEWEST_WORDS:
            cuts.insert(after, unit)
    return cuts[1:-1]
