"""Each section's most promising phrases, and how the text uses them."""

from typing import NamedTuple

import numpy as np

from ..common.text.ragged import best_first, columns, expand, group_min, pick, shares, tally
from .grammar import heading_spans
from .shortlist import Shortlist
from .tags import Role
from .text import LONGEST_TITLE, TitleText

_PHRASES, _LOOSE_PHRASES = 28, 48
_LINK_CHANCE = 0.12  # That a phrase's linking word is in the title too.


class _Uses(NamedTuple):
    """Each span that could head a section, once for each section around it."""

    sections: np.ndarray
    starts: np.ndarray
    ends: np.ndarray
    phrases: np.ndarray  # Spans of the same words share a number.
    hits: np.ndarray  # How many of its words are expected in the title.


def _find_uses(words: Shortlist, chances: np.ndarray) -> tuple[_Uses, np.ndarray]:
    """Return the uses whose words are all shortlisted, and each phrase's count in the text."""
    text, tree = words.text, words.tree
    is_listed = np.zeros(text.stem_count, bool)
    is_listed[words.stems] = True
    spans = heading_spans(text, (is_listed[text.stems] | ~text.is_content)[: text.size])
    sections, which = expand(*np.searchsorted(spans.starts, (tree.starts[:-1], tree.ends[:-1])))
    starts, ends = spans.starts[which], spans.ends[which]
    first = words.all.use_at(sections, starts)
    last = words.all.use_at(sections, np.minimum(ends, tree.ends[sections]))
    unlisted = np.append(0, np.cumsum(words.use_rows < 0))
    expected = np.append(0, np.cumsum(pick(chances, words.use_rows), dtype=float))
    usable = np.flatnonzero((unlisted[last] == unlisted[first]) & (ends <= tree.ends[sections]))
    fields = sections, starts, ends, spans.phrases[which], expected[last] - expected[first]
    return _Uses(*(field[usable] for field in fields)), np.bincount(spans.phrases)


class SectionPhrases:
    """One row for each kept phrase of each section, by section, the most promising first."""

    def __init__(self, words: Shortlist, chances: np.ndarray) -> None:
        """`chances` holds each shortlisted word's chance of being in the title."""
        self.words, text, tree = words, words.text, words.tree
        uses, text_counts = _find_uses(words, chances)
        keys, groups, counts, firsts = tally(uses.sections * len(text_counts) + uses.phrases)
        left, right = text.left[uses.starts], text.right[uses.ends - 1]
        is_whole = (left != Role.NOUN) & (left != Role.MODIFIER) & (right != Role.NOUN)
        whole_counts = np.bincount(groups, is_whole, len(keys))
        first = _Uses(*(field[firsts] for field in uses))
        overlap = 2 * first.hits / (first.ends - first.starts + text.usual_length)
        if text.is_english:
            promise = overlap * (1 + 0.15 * np.log(counts) + 0.3 * whole_counts / counts)
        else:
            links = np.append(0, np.cumsum(~text.is_content))
            hits = first.hits + _LINK_CHANCE * (links[first.ends] - links[first.starts])
            promise = 2 * hits / (first.ends - first.starts + text.usual_length)
            promise *= 1 + 0.15 * np.log(counts) + 0.2 * whole_counts / counts
        kept, self.ranks = _most_promising(text, first, promise)

        self.size, self.sections = len(kept), first.sections[kept]
        self.starts, self.ends = first.starts[kept], first.ends[kept]  # Of the first use.
        self.counts, self.whole_counts = counts[kept], whole_counts[kept]
        self.overlap, self.promise = overlap[kept], promise[kept]
        self.text_counts = text_counts[first.phrases[kept]]
        self.head_rows = words.use_rows[words.all.use_at(self.sections, self.ends - 1)]

        group_rows = np.full(len(keys), -1)
        group_rows[kept] = np.arange(self.size)
        is_kept = group_rows[groups] >= 0
        self._rows = group_rows[groups[is_kept]]
        self._starts, self._ends = uses.starts[is_kept], uses.ends[is_kept]
        self.left = shares(self._rows, left[is_kept], self.size, len(Role))
        self.right = shares(self._rows, right[is_kept], self.size, len(Role))
        self.tokens = self._plainest_uses()
        mean_starts = np.bincount(self._rows, self._starts, self.size) / self.counts
        self.centres = (mean_starts - tree.starts[self.sections]) / tree.lengths[self.sections]

    def _plainest_uses(self) -> np.ndarray:
        """Spell each phrase as its use with the fewest capitals does, not as a heading would."""
        text = self.words.text
        capitals = np.append(0, np.cumsum(text.is_capitalised | (text.places == 0)))
        ranked = ((capitals[self._ends] - capitals[self._starts]) << 40) + self._starts
        starts = group_min(self._rows, ranked, self.size) & ((1 << 40) - 1)
        steps = np.arange(LONGEST_TITLE)
        return np.where(
            steps < (self.ends - self.starts)[:, None], starts[:, None] + steps, text.end
        )

    def signs_of_a_heading(self) -> dict[str, np.ndarray]:
        """Return how the text sets each phrase apart, as it does a title that it quotes."""
        text, starts, ends = self.words.text, self._starts, self._ends
        is_titled = text.is_capitalised[starts] | (text.places[starts] == 0)
        is_titled &= text.is_capitalised[ends - 1]
        closes = text.among(".:?", np.minimum(ends, text.size - 1))

        def share(values: np.ndarray) -> np.ndarray:
            return np.bincount(self._rows, values, self.size) / self.counts

        return {
            "closes sentences": share(closes),
            "opens a paragraph": share(text.opens_block[starts]) > 0,
            "in title case": share(is_titled) > 0,
        }

    def describe(self) -> np.ndarray:
        """Return numbers on each phrase's uses in its section."""
        text, tree = self.words.text, self.words.tree
        starts, owners = self._starts, self.sections[self._rows]
        section_starts = tree.starts[self.sections]

        def total(values: np.ndarray) -> np.ndarray:
            return np.log1p(np.bincount(self._rows, values, self.size))

        return columns(
            np.log(self.counts),
            np.log1p(self.whole_counts),
            self.whole_counts / self.counts,
            np.log(self.text_counts) / 2,
            self.counts / self.text_counts,
            np.log1p(self.ranks) / 2,
            3 * self.overlap,
            np.log1p(self.starts - section_starts) / 2 - 2,
            text.sentences[self.starts] == text.sentences[section_starts],
            total(starts < tree.own_ends[owners]),
            total(text.places[starts] < 2),
            total(text.opens_block[starts]),
            total(text.is_announced[starts]),
            total(text.is_capitalised[starts] & text.is_capitalised[self._ends - 1]),
            self.left,
            self.right,
        )


def _most_promising(
    text: TitleText, first: _Uses, promise: np.ndarray
) -> tuple[np.ndarray, np.ndarray]:
    """Return each section's best phrases that say something, and their ranks."""
    telling = np.append(0, np.cumsum(text.is_content & ~text.says_little()))
    sound = np.flatnonzero((telling[first.ends] > telling[first.starts]) & (promise > 0))
    most = _PHRASES if text.is_english else _LOOSE_PHRASES
    best, ranks = best_first(first.sections[sound], promise[sound], most)
    return sound[best], ranks
