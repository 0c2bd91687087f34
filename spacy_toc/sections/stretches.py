"""Generate sections for a whole text, or for the long stretches between its author's headings."""

from bisect import bisect_left
from collections.abc import Sequence
from dataclasses import replace
from functools import cached_property

import numpy as np

from ..common.document.layout import Heading
from ..common.text.prose import Prose
from .apparatus import Part, find_apparatus
from .features import Describer, Encoders
from .grouping import flattened, without_loose_parents
from .growing import FEWEST_WORDS, POLICIES, TIDY_POLICIES, Limits, TreeBuilder
from .model import BoundaryModel
from .units import Units, find_units

LONG_STRETCH = 1500  # Words of prose.
_SHORT_TEXT = 200  # Fewer words are one section.
_FLAT_TEXT = 2500  # Fewer words get no parents.
_LONGEST_LEAF, _LONGEST_CHAPTER = 4000, 2200
_CHAPTERS_AN_HOUR = 7, 14
# The smallest section grows as the root of the text's words: 120 for a paper of 10,000.
_SMALLEST_SHARE, _SMALLEST_IN_A_BOOK = 1.2, 200

_SPACE, _LETTER, _IDEOGRAPH = range(3)
_KINDS = np.full(0xA001, _LETTER, np.uint8)  # By code point; the last stands for all higher ones.
_KINDS[[code for code in range(0x3001) if chr(code).isspace()]] = _SPACE
_KINDS[0x3400:0xA000] = _IDEOGRAPH
_BLOCK = 1 << 20  # Characters at a time: `take` widens each to eight bytes.


def word_starts(text: str) -> np.ndarray:
    """Return where each word starts: as `str.split` finds them, but an ideograph is a word."""
    blocks = (text[i : i + _BLOCK] for i in range(0, len(text), _BLOCK))
    codes = (np.frombuffer(b.encode("utf-32-le", "surrogatepass"), np.uint32) for b in blocks)
    kinds = np.concatenate([_KINDS[[ord(" ")]], *(_KINDS.take(c, mode="clip") for c in codes)])
    opens = kinds[:-1] == _SPACE
    opens &= kinds[1:] == _LETTER
    opens |= kinds[1:] == _IDEOGRAPH
    return opens.nonzero()[0]


class Sectioner:
    """Generates the sections of one text."""

    def __init__(
        self, prose: Prose, model: BoundaryModel, encoders: Encoders, limits: Limits
    ) -> None:
        self.prose, self.model, self.encoders, self.limits = prose, model, encoders, limits
        self.tidy = model.tidy if limits.tidy is None else limits.tidy
        self.words = word_starts(prose.text)

    def headings(self, given: Sequence[Heading]) -> list[Heading]:
        """Return the given headings, whose depths skip no level, with untitled ones among them."""
        limits, size = self.limits, len(self.words)
        if limits.max_depth:  # A section that is cut off leaves its text to its parent.
            given = [heading for heading in given if heading.depth <= limits.max_depth]
        if not len(self.prose.types):
            return list(given)
        is_steered = bool(limits.max_words or limits.sections)
        if size < (LONG_STRETCH if given else _SHORT_TEXT) and not is_steered:
            return list(given) or [Heading(0, 1, None)] * (size >= FEWEST_WORDS)
        is_free = self.tidy and not (is_steered or limits.min_words)
        parts = find_apparatus(self.prose.text, self.prose.layout) if is_free else []
        start = next((part.end for part in parts if not part.start), 0)
        end = next((part.start for part in parts if part.start), len(self.prose.text))
        if given:
            return self._among(given, parts, start, end)
        body = self._outline(start, end, 1, limits) or [Heading(start, 1, None)]
        return sorted(
            [*(Heading(part.start, 1, None) for part in parts), *body], key=lambda h: h.start
        )

    def _among(
        self, given: Sequence[Heading], parts: list[Part], start: int, end: int
    ) -> list[Heading]:
        """Divide the author's sections, as far as they lie between `start` and `end`."""
        limits, units = self.limits, self._units
        bodies = [block.start for block in self.prose.layout.blocks if block.kind != "heading"]
        stops = [heading.start for heading in given] + [len(self.prose.text)]
        headings = []
        for i, (owner, stop) in enumerate(zip([Heading(0, 0, None), *given], stops)):
            headings += [owner] * (i > 0)
            opening, stop = max(owner.start, start), min(stop, end)
            first, last = units.starts.searchsorted([opening, stop]).tolist()
            if first >= last:
                continue
            is_whole = last - first == len(
                units
            )  # As under a lone title: only then is a count met.
            local = limits if is_whole else replace(limits, sections=None)
            is_oversized = self._size(opening, stop) > (limits.max_words or np.inf)
            is_long = (
                units.positions[last] - units.positions[first] >= LONG_STRETCH or local.sections
            )
            body = int(bodies[bisect_left(bodies, opening)] if i else units.starts[first])
            if limits.max_depth is None or owner.depth < limits.max_depth:
                if is_long or is_oversized:
                    headings += self._outline(body, stop, owner.depth + 1, local)
            elif is_oversized:
                cuts = self._builder(opening, stop, local).fit(opening, stop)
                headings += [Heading(cut, limits.max_depth, None) for cut in cuts]
        licences = [
            part
            for part in parts
            if part.role == "licence" and part.start > given[-1].start + _SHORT_TEXT
        ]
        return headings + [Heading(part.start, 1, None) for part in licences]

    def _outline(self, start: int, end: int, depth: int, limits: Limits) -> list[Heading]:
        """Return sections of `depth` and below that cover a range; none if it is all one."""
        if not self.tidy or limits.sections:
            return self._builder(start, end, limits).outline(start, end, depth)
        layout = self.prose.layout
        if not (limits.max_words or limits.max_depth):
            is_timed = layout.unit == "time"
            longest = _LONGEST_CHAPTER if is_timed else _LONGEST_LEAF
            limits = replace(limits, max_words=max(longest, 2 * (limits.min_words or 0)))
        builder = self._builder(start, end, limits)
        if layout.unit == "time":
            hours = (layout.locate(end)["time"] - layout.locate(start)["time"]) / 3600
            cuts = builder.chapters(
                start, end, *(round(rate * hours) for rate in _CHAPTERS_AN_HOUR)
            )
            return [Heading(cut, depth, None) for cut in ([start, *cuts] if cuts else [])]
        is_short = self._size(start, end) < _FLAT_TEXT
        if is_short and limits.max_depth:  # Its leaves are its top level, whatever the limit.
            builder.limits = replace(limits, max_depth=None)
        headings = builder.outline(start, end, depth)
        return flattened(headings) if is_short else without_loose_parents(self.prose, headings, end)

    def _builder(self, start: int, end: int, limits: Limits) -> TreeBuilder:
        first, last = self._units.starts.searchsorted([start, end]).tolist()
        units = self._units[min(first, last - 1) : last] if last else self._units[0:1]
        chances = self.model.chances(self._describer, units, limits.list_penalty)
        fewest = min(_SMALLEST_SHARE * self._size(start, end) ** 0.5, _SMALLEST_IN_A_BOOK)
        fewest = min(fewest, (limits.max_words or np.inf) / 4) * self.tidy
        places = units.starts, chances, self._sentences, self.words
        policies = TIDY_POLICIES if self.tidy else POLICIES
        return TreeBuilder(*places, limits, units.are_paragraphs, int(fewest), policies)

    def _size(self, start: int, end: int) -> int:
        return int(self.words.searchsorted(end) - self.words.searchsorted(start))

    @cached_property
    def _units(self) -> Units:
        return find_units(self.prose)

    @cached_property
    def _describer(self) -> Describer:
        return self.model.describer(self.prose, self.encoders)

    @cached_property
    def _sentences(self) -> np.ndarray:
        """Where each starts. A block's first is cut before its list marker or speaker."""
        prose = self.prose
        starts = prose.starts[prose.sentence_bounds[:-1]]
        firsts = prose.sentence_bounds.searchsorted(prose.block_bounds[:-1])
        starts[firsts] = [block.start for block in prose.blocks]
        return starts
