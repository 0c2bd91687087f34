"""What the local perceptron knows about adding one word to a title."""

from collections.abc import Collection, Mapping
from functools import cached_property

import numpy as np

from ..common.text.ragged import columns, pick
from .language_models import WordModel
from .perceptron import Features, Weights
from .tagger import Tag
from .text import LONGEST_TITLE
from .words import SectionWords

GROUPS = (
    "position", "tfidf", "tags", "relatives", "clusters", "language_models", "collocation",
    "proposals",
)  # fmt: skip
# The proposals' score starts with this weight, so that training corrects it and does not drown it.
PROPOSAL_WEIGHT = 20_000.0
_PREFIX_BITS = (4, 6, 10, 20)
_SIZES = {
    "length": LONGEST_TITLE + 2, "position": 5, "tfidf": 6, "tags": len(Tag), "relatives": 10,
    "language_models": 4, "collocation": 6, "proposals": 1,
}  # fmt: skip


class ClusterPrefixes:
    """Numbers the prefixes of Brown bit strings: each names a subtree, a class of related words."""

    def __init__(self, clusters: Mapping[str, str]) -> None:
        self.clusters = clusters
        paths = ["", *sorted(set(clusters.values()))]
        prefixes = [f"{bits}:{path[:bits]}" for path in paths for bits in _PREFIX_BITS]
        distinct, ids = np.unique(prefixes, return_inverse=True)
        self.size = len(distinct)
        self._ids = ids.reshape(len(paths), len(_PREFIX_BITS))
        self._rows = {path: row for row, path in enumerate(paths)}

    def ids(self, words: list[str]) -> np.ndarray:
        """Return a row of prefix ids for each word."""
        return self._ids[[self._rows[self.clusters.get(word, "")] for word in words]]


def initial_local_weights(clusters: ClusterPrefixes) -> Weights:
    """Return weights that follow the proposals and know nothing else."""
    weights = {name: np.zeros(size) for name, size in {**_SIZES, "clusters": clusters.size}.items()}
    weights["proposals"][:] = PROPOSAL_WEIGHT
    return weights


class LocalFeatures:
    """Computes the chosen groups of features for one text."""

    def __init__(
        self,
        words: SectionWords,
        groups: Collection[str],
        clusters: ClusterPrefixes,
        tag_model: np.ndarray,
    ) -> None:
        self.words, self.text, self.groups = words, words.text, groups
        self.clusters, self.tag_model = clusters, tag_model

    @cached_property
    def _word_model(self) -> WordModel:
        return WordModel(self.text.words[: self.text.size])

    @cached_property
    def _tables(self) -> dict[str, np.ndarray]:
        """Features of the shortlisted words, with a last row of zeros for all others."""
        names = [name for name in ("position", "tfidf", "relatives") if name in self.groups]
        everyone = np.append(np.arange(self.words.size), -1)
        return {name: pick(getattr(self.words, name), everyone) for name in names}

    def __call__(
        self, sections: np.ndarray, titles: np.ndarray, tokens: np.ndarray, outlooks: np.ndarray
    ) -> Features:
        """Describe adding each of `tokens` to the title in its row."""
        text, length = self.text, titles.shape[1]
        edge = np.full(len(tokens), text.end)
        trigram = [titles[:, i] if i >= 0 else edge for i in (length - 2, length - 1)] + [tokens]
        ends = tokens == text.end
        rows = self.words.rows_of(sections, tokens)
        features = {name: table[rows] for name, table in self._tables.items()}
        features["length"] = np.where(ends, length + 1, 0)[:, None]
        if "proposals" in self.groups:
            features["proposals"] = columns(outlooks)
        if "tags" in self.groups:
            features["tags"] = text.tags[tokens, None]
        if "clusters" in self.groups:
            distinct, which = np.unique(text.words[tokens], return_inverse=True)
            features["clusters"] = self.clusters.ids([text.lowers[w] for w in distinct.tolist()])[
                which
            ]
        gram = [text.words[position] for position in trigram]
        if "language_models" in self.groups:
            of_words = self._word_model.log_chances(*gram) * ~ends[:, None]
            of_tags = self.tag_model[tuple(text.tags[position] for position in trigram)]
            features["language_models"] = columns(of_words / 4, of_tags / 2)
        if "collocation" in self.groups:
            features["collocation"] = self._collocation(sections, trigram, gram, rows)
        return features

    def _collocation(
        self,
        sections: np.ndarray,
        trigram: list[np.ndarray],
        gram: list[np.ndarray],
        rows: np.ndarray,
    ) -> np.ndarray:
        """Do the words form a noun phrase in the section, and does the title keep it whole?"""
        words, content = self.words, self.text.is_content
        limits = words.tree.starts[sections], words.tree.ends[sections]
        pairs = self._word_model.count(gram[1:], *limits)
        in_phrase = content[trigram[1]] & content[trigram[2]]
        opens = content[trigram[2]] & ~content[trigram[1]]
        closes = content[trigram[1]] & ~content[trigram[2]]
        return columns(
            np.log1p(pairs) * in_phrase,
            np.log1p(pairs) * ~in_phrase,
            in_phrase & (pairs == 0),
            np.log1p(self._word_model.count(gram, *limits)),
            opens * pick(words.modified, rows),
            closes * pick(words.modifying, words.rows_of(sections, trigram[1])),
        )
