"""A tree of sections as arrays, in pre-order."""

from collections.abc import Sequence
from functools import cached_property
from typing import Protocol

import numpy as np

from ..common.text.prose import Prose
from ..common.text.ragged import columns


class Range(Protocol):
    """A section, in characters."""

    start: int
    end: int
    depth: int


class Tree:
    """Sections as ranges of tokens. The root, the whole text, comes last, at index `size`."""

    def __init__(
        self, starts: np.ndarray, ends: np.ndarray, depths: Sequence[int], tokens: int
    ) -> None:
        self.size = size = len(depths)
        self.starts, self.ends = np.append(starts, 0), np.append(ends, tokens)
        self.own_ends = self.ends.copy()  # Of the text before the first child.
        self.depths = np.append(depths, 0).astype(int)
        self.parents = np.full(size + 1, size)
        self.children: list[list[int]] = [[] for _ in range(size + 1)]
        self.previous, self.next = np.full((2, size + 1), -1)  # Siblings.
        self.places = np.zeros(size + 1, int)  # Among siblings.
        ancestors = [size]
        for node, depth in enumerate(depths):
            while len(ancestors) > 1 and self.depths[ancestors[-1]] >= depth:
                ancestors.pop()
            self._adopt(ancestors[-1], node)
            ancestors.append(node)
        self.child_counts = np.array([len(children) for children in self.children])
        self.lengths = self.ends - self.starts

    @classmethod
    def over(cls, prose: Prose, sections: Sequence[Range]) -> "Tree":
        """Turn ranges of characters into ranges of tokens."""
        starts, ends = np.searchsorted(prose.starts, [(s.start, s.end) for s in sections]).T
        return cls(starts, ends, [section.depth for section in sections], len(prose.types))

    def _adopt(self, parent: int, node: int) -> None:
        siblings = self.children[parent]
        self.parents[node], self.places[node] = parent, len(siblings)
        if siblings:
            self.previous[node], self.next[siblings[-1]] = siblings[-1], node
        else:
            self.own_ends[parent] = self.starts[node]
        siblings.append(node)

    @cached_property
    def numbers(self) -> np.ndarray:
        """Numbers on each section's size and place."""
        return columns(
            np.log1p(self.lengths) / 2 - 3,
            np.log1p(self.own_ends - self.starts) / 2 - 2,
            self.lengths / np.maximum(self.lengths[self.parents], 1),
            self.depths == 1,
            self.depths == 2,
            self.child_counts == 0,
            np.log1p(np.minimum(self.child_counts, 20)),
            np.log1p(np.minimum(self.child_counts[self.parents], 20)) - 1,
            self.previous < 0,
            self.next < 0,
            self.starts / max(self.lengths[-1], 1),
        )
