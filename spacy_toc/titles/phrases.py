"""Each section's most promising phrases, and how the text uses them."""

import numpy as np

from ..common.text.ragged import best_first, columns, expand, group_min, pick, shares
from .grammar import heading_spans
from .text import LONGEST_TITLE, Role, TitleText
from .words import SectionWords

USUAL_TITLE_WORDS = 3.0
_PHRASES = 28


class SectionPhrases:
    """One row for each kept phrase of each section, by section, the most promising first."""

    def __init__(self, words: SectionWords, chances: np.ndarray) -> None:
        """`chances` holds each shortlisted word's chance of being in the title."""
        self.words = words
        text, tree = words.text, words.tree
        listed = np.zeros(text.stem_count, bool)
        listed[words.stems] = True
        spans = heading_spans(text, (listed[text.stems] | ~text.is_content)[: text.size])
        owners, uses = expand(*np.searchsorted(spans.starts, (tree.starts[:-1], tree.ends[:-1])))
        ends = np.minimum(spans.ends[uses], tree.ends[owners])
        first, last = words.use_at(owners, spans.starts[uses]), words.use_at(owners, ends)
        unlisted = np.append(0, np.cumsum(words.use_rows < 0))
        usable = np.flatnonzero((unlisted[last] == unlisted[first]) & (ends == spans.ends[uses]))
        owners, uses = owners[usable], uses[usable]
        starts, ends = spans.starts[uses], spans.ends[uses]
        running = np.append(0, np.cumsum(pick(chances, words.use_rows), dtype=float))
        hits = running[last[usable]] - running[first[usable]]

        keys, groups, counts = np.unique(
            (owners << 32) + spans.phrases[uses], return_inverse=True, return_counts=True
        )
        left, right = text.left[starts], text.right[ends - 1]
        whole = (left != Role.NOUN) & (left != Role.MODIFIER) & (right != Role.NOUN)
        whole_counts = np.bincount(groups, whole, len(keys))
        firsts = group_min(groups, np.arange(len(uses)), len(keys))
        overlap = 2 * hits[firsts] / (ends[firsts] - starts[firsts] + USUAL_TITLE_WORDS)
        if text.is_english:
            promise = overlap * (1 + 0.15 * np.log(counts) + 0.3 * whole_counts / counts)
        else:
            is_phrase = _stands_alone(text, starts, ends, groups, firsts)
            promise = overlap * np.where(is_phrase, 1 + 0.25 * np.log(counts), 0.3)
        telling = np.append(0, np.cumsum(text.is_content & ~text.says_little()))
        sound = np.flatnonzero(telling[ends[firsts]] > telling[starts[firsts]])
        best, self.ranks = best_first(keys[sound] >> 32, promise[sound], _PHRASES)
        kept = sound[best]

        self.size, self.sections, self.counts = len(kept), keys[kept] >> 32, counts[kept]
        self.overlap, self.promise, self.whole_counts = (
            overlap[kept],
            promise[kept],
            whole_counts[kept],
        )
        self.starts, self.ends = starts[firsts[kept]], ends[firsts[kept]]  # Of the first use.
        self.text_counts = np.bincount(spans.phrases)[keys[kept] & 0xFFFFFFFF]
        group_rows = np.full(len(keys), -1)
        group_rows[kept] = np.arange(self.size)
        rows = group_rows[groups]
        self._rows, self._starts, self._ends = rows[rows >= 0], starts[rows >= 0], ends[rows >= 0]
        self.left = shares(self._rows, left[rows >= 0], self.size, len(Role))
        self.right = shares(self._rows, right[rows >= 0], self.size, len(Role))
        self.tokens = self._plainest_uses()
        self.head_rows = words.use_rows[words.use_at(self.sections, self.ends - 1)]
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


def _stands_alone(
    text: TitleText, starts: np.ndarray, ends: np.ndarray, groups: np.ndarray, firsts: np.ndarray
) -> np.ndarray:
    """Without tags, a phrase is a word, or a run that recurs among different neighbours.

    `groups` says which phrase each span is, and `firsts` which span is each phrase's first.
    """
    recurs = np.bincount(groups, minlength=len(firsts)) > 1
    for beside, roles in ((starts - 1, text.left[starts]), (ends, text.right[ends - 1])):
        neighbours = text.words[beside]
        varies = (roles != Role.NOUN) | (neighbours != neighbours[firsts][groups])
        recurs &= np.bincount(groups, varies, len(firsts)) > 0
    lexicon = text.prose.lexicon
    is_character = lexicon.is_unspaced[text.prose.types[starts[firsts]]]
    return np.where(ends[firsts] - starts[firsts] == 1, ~is_character, recurs)
