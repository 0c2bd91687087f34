"""Each section's shortlist of title words, and what the text says about them."""

from functools import cached_property

import numpy as np

from ..common.lang.table import get_background
from ..common.ml.networks import Rows
from ..common.text.ragged import (
    best_first,
    bounds,
    columns,
    expand,
    find,
    group_max,
    group_min,
    pick,
    shares,
)
from .tagger import Tag
from .text import Role, TitleText
from .tree import Tree

_VECTOR_WIDTH, _SECTION_VECTOR_WIDTH, _TEXT_VECTOR_WIDTH = 48, 24, 12
_OPENING_TOKENS = 40
_EPSILON = 1e-6


class SectionWords:
    """One row for each shortlisted stem of each section, sorted by section and stem.

    A use is a content token within a section: a token has one for each section around it.
    """

    def __init__(self, text: TitleText, tree: Tree, shortlist: int) -> None:
        self.text, self.tree = text, tree
        content = np.flatnonzero(text.is_content[: text.size])
        self.content_before = np.append(0, np.cumsum(text.is_content[: text.size]))
        owners, ranks = expand(self.content_before[tree.starts], self.content_before[tree.ends])
        tokens = content[ranks]
        self.use_offsets = bounds(owners, tree.size + 1)[:-1] - self.content_before[tree.starts]

        # Every (section, stem), the root's too, for comparing a section with its relatives.
        self._keys, entries, self._counts = np.unique(
            _key(owners, text.stems[tokens]), return_inverse=True, return_counts=True
        )
        self._firsts = group_min(entries, tokens, len(self._keys))
        sections, stems = self._keys >> 32, self._keys & 0xFFFFFFFF
        parent_entries = find(self._keys, _key(tree.parents[sections], stems))
        below_root = (sections < tree.size) & (parent_entries >= 0)
        self._children_using = np.bincount(parent_entries[below_root], minlength=len(stems))

        is_leaf = tree.child_counts[sections] == 0
        leaves_using = np.bincount(stems[is_leaf], minlength=text.stem_count)[stems]
        local_idf = np.log((1 + np.sum(tree.child_counts == 0)) / (0.5 + leaves_using))
        rows = text.prose.lexicon.background_rows[stems]
        idf = (
            np.minimum(get_background().idf[rows], 8) if text.is_english else np.full(len(rows), 3)
        )
        early = np.exp(-(self._firsts - tree.starts[sections]) / _OPENING_TOKENS)
        weight = np.sqrt(idf + np.minimum(local_idf, 4)) * (
            np.log(self._counts) + 0.5 + 1.5 * early
        )

        below = np.flatnonzero(sections < tree.size)
        best, ranks = best_first(sections[below], weight[below], shortlist)
        order = np.argsort(best)
        self._entries = kept = best[order]
        self.size, self.keys, self.ranks = len(kept), self._keys[kept], ranks[order]
        self.sections, self.stems, self.background_rows = sections[kept], stems[kept], rows[kept]
        self.counts, self.firsts, self.weights = (
            self._counts[kept],
            self._firsts[kept],
            weight[kept],
        )
        self.idf, self.local_idf, self._parents = idf[kept], local_idf[kept], parent_entries[kept]
        self.bounds = bounds(self.sections, tree.size)

        entry_rows = np.full(len(stems), -1)
        entry_rows[kept] = np.arange(self.size)
        self.use_rows = entry_rows[entries]  # -1 for a stem off the shortlist.
        listed = self.use_rows >= 0
        self._rows, self._tokens = self.use_rows[listed], tokens[listed]

    def rows_of(self, sections: np.ndarray, tokens: np.ndarray) -> np.ndarray:
        """Return the row of each token's stem in a section, or -1."""
        rows = find(self.keys, _key(sections, self.text.stems[tokens]))
        return np.where(self.text.is_content[tokens], rows, -1)

    def use_at(self, sections: np.ndarray, tokens: np.ndarray) -> np.ndarray:
        """Return the index of a section's first use at or after each token."""
        return self.use_offsets[sections] + self.content_before[tokens]

    @cached_property
    def position(self) -> np.ndarray:
        """Where the word first comes."""
        text, starts = self.text, self.tree.starts[self.sections]
        sentence = text.sentences[self.firsts] - text.sentences[starts]
        return columns(
            np.log1p(self.firsts - starts) / 2 - 2,
            (self.firsts - starts) / self.tree.lengths[self.sections],
            sentence == 0,
            sentence == 1,
            np.log1p(text.places[self.firsts]) / 2 - 1,
        )

    @cached_property
    def tfidf(self) -> np.ndarray:
        """How frequent the word is here, and how rare elsewhere."""
        tfidf = self.counts * self.idf
        return columns(
            np.log(self.counts) - 1,
            np.log(self.counts / self.tree.lengths[self.sections]) / 2 + 2,
            self.idf / 3 - 1,
            self.local_idf / 2,
            self.of_best(tfidf),
            self.of_best(self.counts * self.local_idf),
        )

    @cached_property
    def relatives(self) -> np.ndarray:
        """Whether and where the parent and the siblings use the word."""
        tree, parents = self.tree, self.tree.parents[self.sections]
        first = pick(self._firsts, self._parents)
        in_opening = first < tree.own_ends[parents]
        elsewhere = pick(self._counts, self._parents) - self.counts
        rest = tree.lengths[parents] - tree.lengths[self.sections]
        contrast = self.counts / tree.lengths[self.sections] * (rest + 200) / (elsewhere + 0.5)
        siblings_using = pick(self._children_using, self._parents) - 1
        parts = [
            in_opening,
            in_opening * np.exp(-np.abs(first - tree.starts[parents]) / _OPENING_TOKENS),
            first == self.firsts,
            np.log(np.abs(contrast)) / 2,
            self.counts / np.maximum(self.counts + elsewhere, 1),
            siblings_using / np.maximum(tree.child_counts[parents] - 1, 1),
        ]
        for siblings in (tree.previous[self.sections], tree.next[self.sections]):
            entries = find(self._keys, _key(siblings, self.stems))
            offsets = np.abs(pick(self._firsts, entries) - tree.starts[siblings])
            parts += [
                np.log1p(pick(self._counts, entries)),
                (entries >= 0) * np.exp(-offsets / _OPENING_TOKENS),
            ]
        return columns(*parts)

    @cached_property
    def modified(self) -> np.ndarray:
        """The share of the word's uses that come late in a noun phrase."""
        left = self.text.left[self._tokens]
        return self._total((left == Role.NOUN) | (left == Role.MODIFIER)) / self.counts

    @cached_property
    def modifying(self) -> np.ndarray:
        """The share of the word's uses that a noun follows."""
        return self._total(self.text.right[self._tokens] == Role.NOUN) / self.counts

    @cached_property
    def hyphens(self) -> np.ndarray:
        """The number of hyphens in the word."""
        return self.text.prose.lexicon.hyphens[self.text.prose.types[self.firsts]]

    @cached_property
    def vectors(self) -> np.ndarray:
        """Each row's background vector."""
        return get_background().vectors(self.background_rows, _VECTOR_WIDTH)

    @cached_property
    def centroids(self) -> np.ndarray:
        """Each section's unit vector, then the root's."""
        sums = np.zeros((self.tree.size + 1, _VECTOR_WIDTH), np.float32)
        filled = np.flatnonzero(np.diff(self.bounds))
        weighted = self.vectors * self.weights[:, None].astype(np.float32)
        sums[filled] = np.add.reduceat(weighted, self.bounds[filled])
        sums[-1] = sums.sum(axis=0)
        return sums / (np.linalg.norm(sums, axis=1, keepdims=True) + np.float32(_EPSILON))

    @cached_property
    def settings(self) -> np.ndarray:
        """Each section's place in the tree, and the kind of text: genres title differently."""
        text, tree = self.text, self.tree
        genre = np.hstack(
            [
                10 * np.bincount(text.tags[: text.size], minlength=len(Tag)) / text.size,
                4 * self.centroids[-1, :_TEXT_VECTOR_WIDTH],
                np.log1p(np.median(tree.lengths[tree.child_counts == 0])) / 2 - 2.5,
                np.log(min(text.size / len(text.prose.blocks), 200)) - 4,
                np.log(min(text.size / len(text.prose.sentence_bounds), 50)) - 3,
                text.is_spoken,
            ]
        )
        return columns(tree.numbers[:-1], np.tile(genre, (tree.size, 1)))

    def describe(self, *more: np.ndarray) -> Rows:
        """Return all that the word network is told, `more` numbers among it."""
        text, tree, rows, tokens = self.text, self.tree, self._rows, self._tokens
        sections, owners = self.sections, self.sections[self._rows]
        offsets = tokens - tree.starts[owners]
        whole = find(self._keys, _key(np.full(self.size, tree.size), self.stems))
        lasts = group_max(rows, offsets, self.size)
        own_counts = self._total(tokens < tree.own_ends[owners])
        lexicon, types = text.prose.lexicon, text.prose.types[self.firsts]
        numbers = columns(
            self.position,
            self.tfidf,
            self.relatives,
            self.settings[sections],
            np.log1p(self.ranks) - 2,
            self.of_best(self.weights),
            self.of_best(self.counts.astype(float)),
            np.log(self._counts[whole] / tree.lengths[-1]) / 2 + 3,
            self.counts / self._counts[whole],
            self._firsts[whole] == self.firsts,
            self._children_using[self._entries] / np.maximum(tree.child_counts[sections], 1),
            np.log1p(own_counts),
            lasts / tree.lengths[sections],
            self._total(offsets / tree.lengths[owners]) / self.counts,
            np.log1p(self._total(np.exp(-offsets / 100))),
            np.log1p(self._total(text.opens_block[tokens])),
            np.log1p(self._total(text.places[tokens] < 3)),
            np.log1p(self._total(text.is_announced[tokens])),
            self._total(text.is_capitalised[tokens]) / self.counts,
            shares(rows, text.tags[tokens], self.size, len(Tag))[:, Tag.NOUN : Tag.ADV],
            shares(rows, text.left[tokens], self.size, len(Role)),
            shares(rows, text.right[tokens], self.size, len(Role)),
            self._neighbours(),
            np.log(lexicon.lengths[types]) - 2,
            ~lexicon.is_alphabetic[types],
            self.background_rows == 0,
            *(
                3 * np.einsum("ij,ij->i", self.vectors, self.centroids[around])
                for around in (sections, tree.parents[sections], np.full(self.size, tree.size))
            ),
            5 * self.vectors,
            4 * self.centroids[sections, :_SECTION_VECTOR_WIDTH],
            *more,
        )
        return Rows(numbers, text.context_ids(self.firsts[:, None] + np.array([-2, -1, 1, 2])))

    def claims(self, chances: np.ndarray) -> np.ndarray:
        """From each row's chance of being in its title, say how much other titles want the word."""
        in_parent = _key(self.tree.parents[self.sections], self.stems)
        families, family = np.unique(in_parent, return_inverse=True)
        totals, highest = np.bincount(family, chances), group_max(family, chances, len(families))
        children = find(families, self.keys)
        everywhere = np.bincount(self.stems, chances)[self.stems] + _EPSILON
        return columns(
            pick(chances, find(self.keys, in_parent)),
            np.minimum(totals[family] - chances, 1.5),
            highest[family] - chances,
            pick(highest, children),
            pick(totals, children) / np.maximum(self.tree.child_counts[self.sections], 1),
            np.log1p(np.minimum(everywhere - chances, 20)) / 2,
            chances / everywhere,
        )

    def _neighbours(self) -> np.ndarray:
        """How weighty the words next to this one are: a term's parts enter a title together."""
        relative = self.of_best(self.weights)[self._rows]
        gaps = np.diff(self._tokens)
        parts = []
        for linked in (gaps == 1, (gaps == 2) | (gaps == 3)):
            for beside in (
                np.append(0, relative[:-1] * linked),
                np.append(relative[1:] * linked, 0),
            ):
                beside = beside[: len(relative)]
                parts += [
                    self._total(beside) / self.counts,
                    group_max(self._rows, beside, self.size),
                ]
        return columns(*parts)

    def _total(self, values: np.ndarray) -> np.ndarray:
        return np.bincount(self._rows, values, self.size)

    def of_best(self, values: np.ndarray) -> np.ndarray:
        """Return each value as a share of the highest in its section."""
        return values / (group_max(self.sections, values, self.tree.size)[self.sections] + _EPSILON)


def _key(sections: np.ndarray, stems: np.ndarray) -> np.ndarray:
    return (sections.astype(np.int64) << 32) + stems
