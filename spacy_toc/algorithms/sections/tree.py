"""Grow a tree of sections over a range of text, within the user's limits."""

from collections.abc import Iterator
from dataclasses import dataclass
from itertools import islice, pairwise

import numpy as np

from ...common.layout import Heading
from .choosing import Policy, choose_boundaries, pk_window

POLICIES = (Policy(1.2, 0.35, 0.5), Policy(1.0, 0.45, 2.0), Policy(1.0, 0.35, 1.5))
FEWEST_WORDS = 30  # In a section, unless the user says otherwise.
_ALWAYS_SPLIT = 700  # Words from which one entry is no outline.


@dataclass(frozen=True)
class Limits:
    """The user's settings. Where they conflict, `max_words` wins, and then `min_words`."""

    max_depth: int | None = None
    sections: int | None = None
    min_words: int | None = None
    max_words: int | None = None

    @property
    def fewest_words(self) -> int:
        """The size of the smallest section."""
        return self.min_words or max(1, min(FEWEST_WORDS, (self.max_words or 1 << 30) // 4))

    def allow(self, words: np.ndarray | int) -> np.ndarray:
        """Whether so many words can be divided into sections of the sizes asked for."""
        parts = -(-words // self.max_words) if self.max_words else 1
        return np.asarray(words >= np.maximum(parts, 1) * self.fewest_words)


@dataclass
class Grower:
    """All places are offsets in the text. `chances` has a row a unit and a column a level."""

    units: np.ndarray
    chances: np.ndarray
    sentences: np.ndarray
    words: np.ndarray
    limits: Limits

    def __post_init__(self) -> None:
        self.windows = [pk_window(column) for column in self.chances.T]

    def outline(self, start: int, end: int, depth: int) -> list[Heading]:
        """Return sections of `depth` and below that cover the range; none if it is all one."""
        if self.limits.sections:
            return list(
                self._parts(start, self._divide(start, end, self.limits.sections), end, depth, 0)
            )
        cuts = self._natural_cuts(start, end, 0)
        if not cuts and self._size(start, end) >= _ALWAYS_SPLIT:
            cuts = self._divide(start, end, 2)
        if cuts:
            return list(self._parts(start, cuts, end, depth, 1))
        return list(self._children(start, end, depth, 1))

    def fit(self, start: int, end: int) -> list[int]:
        """Return the cuts that bring a range within `max_words`."""
        if not self.limits.max_words or self._size(start, end) <= self.limits.max_words:
            return []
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
        for tried in range(level, len(POLICIES)):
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
        if first == last:
            return []
        places = np.concatenate([[start], self.units[first:last], [end]])
        positions = self.words.searchsorted(places)
        chances = np.append(0, self.chances[first:last, level])
        chosen = choose_boundaries(
            chances, positions, self.windows[level], self.limits.fewest_words, POLICIES[level]
        )
        if self.limits.max_words:
            kept = [0]
            for i in chosen:
                if self.limits.allow(np.diff(positions[[kept[-1], i, -1]])).all():
                    kept.append(i)
            chosen = kept[1:]
        return places[chosen].tolist()

    def _divide(self, start: int, end: int, parts: int) -> list[int]:
        """Return the likeliest cuts that make so many parts, or as many as there is room for."""
        total = int(self._size(start, end))
        floor = self.limits.min_words or max(1, min(FEWEST_WORDS, total // (3 * parts)))
        parts = min(parts, total // floor)
        cuts: list[int] = []
        ends = np.array([0, total])  # In words.
        # Cutting between the words of a sentence is for meeting sizes, not a count.
        for places, strengths in islice(self._tiers(start, end, 0), 2):
            positions = self._size(start, places)
            while len(cuts) + 1 < parts and len(places):
                after = np.clip(ends.searchsorted(positions), 1, len(ends) - 1)
                left, right = positions - ends[after - 1], ends[after] - positions
                lost = (left + right) // floor - left // floor - right // floor
                room = np.minimum(left, right)
                allowed = (room >= floor) & (lost <= (np.diff(ends) // floor).sum() - parts)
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
