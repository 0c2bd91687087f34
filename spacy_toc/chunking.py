"""Cut an outlined text into pieces that are fit to embed."""

import re
from bisect import bisect_right
from collections.abc import Callable, Iterator, Sequence
from dataclasses import dataclass, field
from itertools import pairwise
from typing import Any, NamedTuple

import numpy as np

from .common.document.layout import CONTENT_KINDS, Block
from .common.document.sections import Section
from .common.text.prose import Prose
from .common.text.ragged import traced_bounds
from .common.text.scanning import UNSPACED_SCRIPTS

Length = Callable[[str], int]

# What a cut costs. Between paragraphs it is at most 1, and less the likelier a new subject is.
_BETWEEN_SENTENCES, _AFTER_A_COLON, _IN_A_LIST, _IN_A_TABLE = 2, 3, 1.5, 6
_IN_A_SENTENCE, _AFTER_A_HEADING = 12, 100
_AT_A_SECTION = -1000  # A chunk lies within one section.
_UNEVEN = 1.0  # The cost of a chunk of no length, falling to nothing for a full one.
_WORD = re.compile(rf"[{UNSPACED_SCRIPTS}]|[^\s{UNSPACED_SCRIPTS}]+")
_FINER = re.compile(r"\n+"), re.compile(r"(?<=[,;:，；、])\s*"), re.compile(r"\s+"), re.compile("")


@dataclass(frozen=True)
class Chunk:
    """`text` is `start:end` of the source's text, less its line wrapping and its page furniture."""

    source: str | int
    text: str
    headings: list[str] = field(hash=False)  # The author's and generated ones, outermost first.
    start: int
    end: int
    line: int | None = None
    page: int | None = None
    time: float | None = None

    def to_json(self) -> dict[str, Any]:
        """Return the fields that have a value."""
        return {name: value for name, value in vars(self).items() if value is not None}


class _Piece(NamedTuple):
    """A block or, where that is too long, a part of one."""

    start: int
    end: int
    block: Block
    cost: float  # Of a cut before it.


def count_words(text: str) -> int:
    """As white space separates them, but each character of an unspaced script is one."""
    return len(text.split()) if text.isascii() else len(_WORD.findall(text))


class Chunker:
    """Cuts one text. `openings` has the chance that a subject starts at some offsets."""

    def __init__(
        self,
        prose: Prose,
        sections: Sequence[Section],
        openings: dict[int, float],
        most: int,
        length: Length,
    ) -> None:
        self.prose, self.sections, self.openings = prose, sections, openings
        self.most, self.length = most, length
        self._sentences = prose.starts[prose.sentence_bounds[:-1]]
        self._starts = np.array(sorted({section.start for section in sections}), np.int64)
        self._trails: dict[int, list[str]] = {}
        trail: list[str] = []
        for section in sections:
            self._trails[section.start] = trail = [*trail[: section.depth - 1], section.title or ""]

    def chunks(self, source: str | int) -> Iterator[Chunk]:
        """Yield them in order."""
        for pieces in self._fitted(list(self._pieces()), self.most):
            body = next((p for p in pieces if p.block.kind != "heading"), pieces[0])
            above = self._starts[: bisect_right(self._starts, body.start)][-1:].tolist()
            headings = list(filter(None, self._trails[above[0]])) if above else []
            start, end = pieces[0].start, pieces[-1].end
            place: Any = self.prose.layout.locate(start)
            yield Chunk(source, self._text(pieces), headings, start, end, **place)

    def _pieces(self) -> Iterator[_Piece]:
        blocks = [b for b in self.prose.layout.blocks if b.kind in CONTENT_KINDS | {"heading"}]
        last_body = max((b.start for b in blocks if b.kind != "heading"), default=-1)
        for before, block in zip([None, *blocks], blocks):
            start = block.body if block.kind == "heading" else block.start
            cost = self._cost(before, block) if before else 0
            cost = _AFTER_A_HEADING if block.start > last_body else cost
            # A generated section may start inside a very long paragraph.
            inner = _between(self._starts, block.body, block.end)
            for first, last in pairwise([start, *inner, block.end]):
                yield from self._split(_Piece(first, last, block, cost), 0)
                cost = _AT_A_SECTION

    def _cost(self, before: Block, block: Block) -> float:
        if before.kind == "heading":
            return _AFTER_A_HEADING
        if _between(self._starts, before.end - 1, block.body + 1):
            return _AT_A_SECTION
        if before.kind == block.kind and block.kind in ("row", "code"):
            return _IN_A_TABLE
        if before.kind in ("term", "caption") or self.prose.text[before.end - 1] in ":：":
            return _AFTER_A_COLON
        if before.kind == block.kind == "item":
            return _IN_A_LIST
        return 1 - self.openings.get(block.start, 0) ** 0.5

    def _split(self, piece: _Piece, level: int) -> Iterator[_Piece]:
        """Cut what is too long into sentences, then lines, clauses, words and characters."""
        start, end, block, cost = piece
        room = self.most * (0.9 if cost == _AFTER_A_HEADING and block.kind != "code" else 1)
        if level > len(_FINER) or self.length(self._text([piece])) <= room:
            yield from [piece] if self.prose.text[start:end].strip() else []
            return
        if level:
            cuts = [m.end() for m in _FINER[level - 1].finditer(self.prose.text, start + 1, end)]
        else:
            cuts = _between(self._sentences, max(start, block.body), end)
        for first, last in pairwise(sorted({start, *cuts, end})):
            inner = (
                _IN_A_SENTENCE + level
                if level
                else _BETWEEN_SENTENCES - self.openings.get(first, 0)
            )
            yield from self._split(
                _Piece(first, last, block, cost if first == start else inner), level + 1
            )

    def _fitted(self, pieces: list[_Piece], most: float) -> Iterator[list[_Piece]]:
        """A caller's lengths need not add up, so each chunk is measured again."""
        sizes = [self.length(self._text([piece])) for piece in pieces]
        gap = max(0, self.length("a\n\na") - 2 * self.length("a"))
        for first, last in pairwise(
            _cheapest([p.cost for p in pieces], [s + gap for s in sizes], most + gap)
        ):
            if last - first > 1 and self.length(self._text(pieces[first:last])) > self.most:
                yield from self._fitted(pieces[first:last], 0.9 * most - 1)
            else:
                yield pieces[first:last]

    def _text(self, pieces: Sequence[_Piece]) -> str:
        """Blocks on lines of their own. Code keeps its lines, and prose loses its wrapping."""
        ranges: dict[Block, list[int]] = {}
        for start, end, block, _ in pieces:
            ranges.setdefault(block, [start, end])[1] = end
        parts: list[str] = []
        before = ""
        for block, (start, end) in ranges.items():
            is_code, is_next = (
                block.kind == "code",
                block.kind == before and before in ("row", "item", "turn"),
            )
            text = self.prose.text[start:end].rstrip() if is_code else self.prose.quote(start, end)
            parts += "\n" if is_next else "\n\n", text
            before = block.kind
        return "".join(parts[1:])


def _between(offsets: np.ndarray, start: int, end: int) -> list[int]:
    return offsets[offsets.searchsorted(start, side="right") : offsets.searchsorted(end)].tolist()


def _cheapest(costs: list[float], sizes: list[int], most: float) -> list[int]:
    """Return the bounds of the runs, none over `most`, whose cuts and short lengths cost least."""
    reached = np.append(0, np.cumsum(sizes))
    totals, origins = np.zeros(len(sizes) + 1), [0]
    for end, first in enumerate(reached.searchsorted(reached[1:] - most).tolist(), 1):
        first = min(first, end - 1)
        slack = 1 - (reached[end] - reached[first:end]) / max(most, 1)
        options = totals[first:end] + _UNEVEN * slack**2
        origins.append(first + int(options.argmin()))
        totals[end] = options.min() + (costs[end] if end < len(costs) else 0)
    return traced_bounds(origins)
