"""Grow a tree of sections over a range of text, within the user's limits."""

from bisect import bisect_right
from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from itertools import islice, pairwise
from typing import Any

import numpy as np

from ..common.document.layout import Heading
from ..common.runtime.errors import InputError
from .decoding import LevelDecoder, Policy

POLICIES = (Policy(0.9, 0.2, 0.1), Policy(1.0, 0.45, 2.0), Policy(1.15, 0.25, 1.0))
TIDY_POLICIES = (Policy(0.9, 0.2, 0.1), Policy(0.9, 0.45, 2.0), Policy(1.0, 0.3, 1.0))
FEWEST_WORDS = 30  # In a section, unless the user says otherwise.
_FEWEST_WITHOUT_PARAGRAPHS = 100
_SMALLEST_PIECE = 0.2  # Of `max_words`, where a section is cut only for its size.
_FEWEST_CHAPTERS = 6  # That a short recording may have.
_MORE_ENTRIES = (600, 3000)  # Words from which an outline has at least two entries, and three.


@dataclass(frozen=True)
class Limits:
    """The user's settings. Where they conflict, `max_words` wins, and then `min_words`."""

    max_depth: int | None = None
    sections: int | None = None
    min_words: int | None = None
    max_words: int | None = None
    list_penalty: float = 0  # Taken off the logit of a section that would start at a list item.
    tidy: bool | None = None  # None leaves it to the weights.

    def __post_init__(self) -> None:
        for name, value in vars(self).items():
            if value is not None and value < 1 and name not in ("list_penalty", "tidy"):
                raise InputError(f"{name} must be at least 1")
        if self.max_words and self.fewest_words > self.max_words:
            raise InputError("min_words must not exceed max_words")

    @property
    def fewest_words(self) -> int:
        """The size of the smallest section."""
        return self.min_words or max(1, min(FEWEST_WORDS, (self.max_words or 1 << 30) // 4))

    def allow(self, words: Any) -> Any:
        """Whether so many words, a number or an array, can be divided into the sizes asked for."""
        parts = -(-words // self.max_words) if self.max_words else 1
        return (words > 0) & (words >= parts * self.fewest_words)


@dataclass
class TreeBuilder:
    """All places are offsets in the text. `chances` has a row a unit and a column a level."""

    units: np.ndarray
    chances: np.ndarray
    sentences: np.ndarray
    words: np.ndarray
    limits: Limits
    has_paragraphs: bool = True
    usual_fewest: int = 0  # Words in a section that the model finds, unless the user says.
    policies: Sequence[Policy] = POLICIES

    def __post_init__(self) -> None:
        unbroken = min(_FEWEST_WITHOUT_PARAGRAPHS, max(FEWEST_WORDS, len(self.words) // 10))
        usual = FEWEST_WORDS if self.has_paragraphs else unbroken
        self._fewest = self.limits.min_words or max(usual, self.usual_fewest)
        positions = self.words.searchsorted(self.units)
        self._decoders = [
            LevelDecoder(c, positions, p) for c, p in zip(self.chances.T, self.policies)
        ]

    def outline(self, start: int, end: int, depth: int) -> list[Heading]:
        """Return sections of `depth` and below that cover the range; none if it is all one."""
        if self.limits.sections:
            return list(
                self._parts(start, self._divide(start, end, self.limits.sections), end, depth, 0)
            )
        cuts = self._natural_cuts(start, end, 0)
        fewest = 1 + bisect_right(_MORE_ENTRIES, int(self._size(start, end)))
        if len(cuts) + 1 < fewest:
            cuts = self._divide(start, end, fewest, cuts)
        if cuts:
            return list(self._parts(start, cuts, end, depth, 1))
        return list(self._children(start, end, depth, 1))

    def chapters(self, start: int, end: int, fewest: int, most: int) -> list[int]:
        """Return the cuts of a flat outline, of a number of parts within some bounds."""
        natural = sorted({heading.start for heading in self.outline(start, end, 1)})[1:]
        parts = min(max(len(natural) + 1, fewest), max(most, _FEWEST_CHAPTERS))
        cuts = natural if len(natural) + 1 == parts else self._divide(start, end, parts, level=-1)
        return sorted(
            [*cuts, *(cut for part in pairwise([start, *cuts, end]) for cut in self.fit(*part))]
        )

    def fit(self, start: int, end: int) -> list[int]:
        """Return the cuts that bring a range within `max_words`."""
        if not self.limits.max_words or self._size(start, end) <= self.limits.max_words:
            return []
        first, last = _between(self.units, start, end)
        before, after = self.words.searchsorted((start, end)).tolist()
        fewest = max(self.limits.fewest_words, int(self.limits.max_words * _SMALLEST_PIECE))
        sizes = fewest, self.limits.max_words
        if units := self._decoders[-1].fit(max(first - 1, 0), last, (before, after), sizes):
            return self.units[units].tolist()
        for places, strengths in self._tiers(start, end, -1):
            left, right = self._size(start, places), self._size(places, end)
            scores = strengths + np.log(np.maximum(np.minimum(left, right), 1))
            allowed = self.limits.allow(left) & self.limits.allow(right)
            if allowed.any():
                cut = int(places[allowed][scores[allowed].argmax()])
                break
        else:  # No division meets both sizes: let one section fall short.
            cut = int(self.words[np.searchsorted(self.words, start) + self.limits.max_words])
        return [*self.fit(start, cut), cut, *self.fit(cut, end)]

    def _children(self, start: int, end: int, depth: int, level: int) -> Iterator[Heading]:
        for tried in range(level, len(self.policies)):
            if cuts := self._natural_cuts(start, end, tried):
                return self._parts(start, cuts, end, depth, tried + 1)
        cuts = self.fit(start, end)
        return (Heading(cut, depth, None) for cut in ([start, *cuts] if cuts else []))

    def _parts(
        self, start: int, cuts: list[int], end: int, depth: int, level: int
    ) -> Iterator[Heading]:
        for first, last in pairwise([start, *cuts, end]):
            yield Heading(first, depth, None)
            if depth == self.limits.max_depth:
                yield from (Heading(cut, depth, None) for cut in self.fit(first, last))
            else:
                yield from self._children(first, last, depth + 1, level)

    def _natural_cuts(self, start: int, end: int, level: int) -> list[int]:
        first, last = _between(self.units, start, end)
        before, after = self.words.searchsorted((start, end)).tolist()
        decoder, cuts = self._decoders[level], []
        for unit in decoder.choose(max(first - 1, 0), last, (before, after), self._fewest):
            position = decoder.positions[unit]
            if self.limits.allow(position - before) and self.limits.allow(after - position):
                cuts.append(int(self.units[unit]))
                before = position
        return cuts

    def _divide(
        self, start: int, end: int, parts: int, given: Sequence[int] = (), level: int = 0
    ) -> list[int]:
        """Add the likeliest cuts until there are so many parts, or no room for more."""
        total = int(self._size(start, end))
        floor = self.limits.min_words or max(1, min(FEWEST_WORDS, total // (3 * parts)))
        parts = min(parts, total // floor)
        cuts = list(given)
        ends = self._size(start, np.array([start, *cuts, end]))
        # Cutting between the words of a sentence is for meeting sizes, not a count.
        for places, strengths in islice(self._tiers(start, end, level), 2):
            positions = self._size(start, places)
            while len(cuts) + 1 < parts and len(places):
                after = np.clip(ends.searchsorted(positions), 1, len(ends) - 1)
                left, right = positions - ends[after - 1], ends[after] - positions
                lost = (left + right) // floor - left // floor - right // floor
                room = np.minimum(left, right)
                allowed = (room >= floor) & (lost <= (np.diff(ends) // floor).sum() - parts)
                if self.limits.min_words:
                    allowed &= self.limits.allow(left) & self.limits.allow(right)
                if not allowed.any():
                    break
                scores = strengths + 2 * np.log(np.clip(room * parts / total, 1e-6, 0.6))
                best = np.where(allowed, scores + 1e-3 * room / total, -np.inf).argmax()
                cuts.append(int(places[best]))
                ends = np.insert(ends, after[best], positions[best])
        return sorted(cuts)

    def _tiers(self, start: int, end: int, level: int) -> Iterator[tuple[np.ndarray, np.ndarray]]:
        """Yield the places to cut a range, with their strengths: units, sentences, then words."""
        first, last = _between(self.units, start, end)
        yield self.units[first:last], np.log(self.chances[first:last, level] + 1e-4)
        for places in self.sentences, self.words:
            first, last = _between(places, start, end)
            yield places[first:last], np.zeros(last - first)

    def _size(self, start: np.ndarray | int, end: np.ndarray | int) -> np.ndarray:
        return self.words.searchsorted(end) - self.words.searchsorted(start)


def _between(places: np.ndarray, start: int, end: int) -> tuple[int, int]:
    first = int(places.searchsorted(start, side="right"))
    return first, max(first, int(places.searchsorted(end)))
