"""Each section's shortlist of the words that its title may use."""

from functools import cached_property

import numpy as np

from ..common.text.ragged import best_first, bounds, expand, find, group_max, pair_keys, tally
from . import untagged
from .tags import Role
from .text import TitleText
from .tree import Tree

OPENING_TOKENS = 40
_VECTOR_WIDTH = 48
_HIGHEST_IDF = 8
_EPSILON = 1e-6


class StemCounts:
    """One entry for each content stem of each section, the root included.

    A use is a content token within a section: a token has one for each section around it.
    """

    def __init__(self, text: TitleText, tree: Tree) -> None:
        is_content = text.is_content[: text.size]
        self._before = before = np.append(0, np.cumsum(is_content))
        owners, ranks = expand(before[tree.starts], before[tree.ends])
        self._first_uses = bounds(owners, tree.size + 1)[:-1] - before[tree.starts]
        self.use_tokens = is_content.nonzero()[0][ranks]
        found = tally(owners * text.stem_count + text.stems[self.use_tokens])
        self.use_entries, self.counts = found.places, found.counts
        self.firsts = self.use_tokens[found.firsts]
        self.sections, self.stems = np.divmod(found.ids, text.stem_count)
        self.keys = pair_keys(self.sections, self.stems)
        self.parents = self.find(tree.parents[self.sections], self.stems)
        has_parent = (self.sections < tree.size) & (self.parents >= 0)
        self.children_using = np.bincount(self.parents[has_parent], minlength=len(self.keys))

    def find(self, sections: np.ndarray, stems: np.ndarray) -> np.ndarray:
        """Return the entry of each stem in a section, or -1."""
        return find(self.keys, pair_keys(sections, stems))

    def use_at(self, sections: np.ndarray, tokens: np.ndarray) -> np.ndarray:
        """Return the index of a section's first use at or after each token."""
        return self._first_uses[sections] + self._before[tokens]


class Shortlist:
    """One row for each shortlisted stem of each section, sorted by section and stem."""

    def __init__(self, text: TitleText, tree: Tree, size: int) -> None:
        self.text, self.tree = text, tree
        self.all = every = StemCounts(text, tree)
        lexicon, is_leaf = text.prose.lexicon, tree.child_counts == 0
        leaves_using = np.bincount(every.stems[is_leaf[every.sections]], minlength=text.stem_count)
        local_idf = np.log((1 + is_leaf.sum()) / (0.5 + leaves_using[every.stems]))
        table_rows = lexicon.table_rows[every.stems]
        idf = np.minimum(lexicon.language.table.idf[table_rows], _HIGHEST_IDF)
        earliness = np.exp(-(every.firsts - tree.starts[every.sections]) / OPENING_TOKENS)
        weights = np.sqrt(idf + np.minimum(local_idf, 4))
        weights *= np.log(every.counts) + 0.5 + 1.5 * earliness

        size *= 2 if text.is_unspaced else 1  # A word takes two characters.
        below_root = np.flatnonzero(every.sections < tree.size)
        best, ranks = best_first(every.sections[below_root], weights[below_root], size)
        order = np.argsort(best)
        self.entries = kept = best[order]
        self.size, self.ranks, self.keys = len(kept), ranks[order], every.keys[kept]
        self.sections, self.stems = every.sections[kept], every.stems[kept]
        self.counts, self.firsts = every.counts[kept], every.firsts[kept]
        self.table_rows, self.weights = table_rows[kept], weights[kept]
        self.idf, self.local_idf = idf[kept], local_idf[kept]
        self.ubiquity = (leaves_using[self.stems] - 1).clip(0) / (is_leaf.sum() + 2)
        self.bounds = bounds(self.sections, tree.size)

        entry_rows = np.full(len(every.keys), -1)
        entry_rows[kept] = np.arange(self.size)
        self.use_rows = entry_rows[every.use_entries]  # -1 for a stem off the shortlist.
        is_listed = self.use_rows >= 0
        self.listed_rows, self.listed_tokens = self.use_rows[is_listed], every.use_tokens[is_listed]

    def rows_of(self, sections: np.ndarray, tokens: np.ndarray) -> np.ndarray:
        """Return the row of each token's stem in a section, or -1."""
        rows = find(self.keys, pair_keys(sections, self.text.stems[tokens]))
        return np.where(self.text.is_content[tokens], rows, -1)

    def total(self, values: np.ndarray) -> np.ndarray:
        """Add up, for each row, a value of each of `listed_tokens`."""
        return np.bincount(self.listed_rows, values, self.size)

    def of_best(self, values: np.ndarray) -> np.ndarray:
        """Return each value as a share of the highest in its section."""
        return values / (group_max(self.sections, values, self.tree.size)[self.sections] + _EPSILON)

    @cached_property
    def text_entries(self) -> np.ndarray:
        """The word's entry among those of the whole text, in `all`."""
        return self.all.find(np.full(self.size, self.tree.size), self.stems)

    @cached_property
    def offsets(self) -> tuple[np.ndarray, np.ndarray]:
        """How far each of `listed_tokens` is from its section's start, and the section's length."""
        owners = self.sections[self.listed_rows]
        return self.listed_tokens - self.tree.starts[owners], self.tree.lengths[owners]

    @cached_property
    def evenness(self) -> np.ndarray:
        """The share of its section's eighths that have the word."""
        (offsets, lengths), parts = self.offsets, np.zeros(self.size, np.int64)
        np.bitwise_or.at(parts, self.listed_rows, 1 << (8 * offsets // lengths))
        return np.bitwise_count(parts) / 8

    @cached_property
    def capitals(self) -> np.ndarray:
        """The share of the word's uses that have a capital within a sentence."""
        return self.total(self.text.is_capitalised[self.listed_tokens]) / self.counts

    @cached_property
    def modified(self) -> np.ndarray:
        """The share of the word's uses that come late in a noun phrase."""
        left = self.text.left[self.listed_tokens]
        return self.total((left == Role.NOUN) | (left == Role.MODIFIER)) / self.counts

    @cached_property
    def modifying(self) -> np.ndarray:
        """The share of the word's uses that a noun follows."""
        return self.total(self.text.right[self.listed_tokens] == Role.NOUN) / self.counts

    @cached_property
    def record_rows(self) -> np.ndarray:
        """Where the title model keeps what it knows of the word from other texts."""
        lexicon = self.text.prose.lexicon
        if not self.text.reads_forms:
            return self.table_rows
        return untagged.record_rows(lexicon, lexicon.stems)[self.stems]

    @cached_property
    def hyphens(self) -> np.ndarray:
        """The number of hyphens in the word."""
        return self.text.prose.lexicon.hyphens[self.text.prose.types[self.firsts]]

    @cached_property
    def vectors(self) -> np.ndarray:
        """Each row's meaning."""
        return self.text.encoder.stem_vectors(self.text.prose.lexicon, self.stems, _VECTOR_WIDTH)

    @cached_property
    def centroids(self) -> np.ndarray:
        """Each section's unit vector, then the root's."""
        sums = np.zeros((self.tree.size + 1, _VECTOR_WIDTH), np.float32)
        filled = np.flatnonzero(np.diff(self.bounds))
        weighted = self.vectors * self.weights[:, None].astype(np.float32)
        sums[filled] = np.add.reduceat(weighted, self.bounds[filled])
        sums[-1] = sums.sum(axis=0)
        return sums / (np.linalg.norm(sums, axis=1, keepdims=True) + np.float32(_EPSILON))
