"""What the local perceptron knows about adding one word to a title: the paper's section 4."""

from collections.abc import Collection, Iterator, Mapping, Sequence
from functools import cached_property

import numpy as np

from ..common.ml.networks import Features
from ..common.text.ragged import columns, pick
from . import word_features
from .language_models import WordModel
from .perceptron import Weights
from .shortlist import Shortlist
from .tags import Tag
from .text import LONGEST_TITLE

SELECTION = "position", "tfidf", "tags", "relatives", "clusters"
CONTEXT = "language_models", "collocation"
GROUPS = *SELECTION, *CONTEXT, "proposals"
_PREFIX_BITS = 4, 6, 10, 20


class ClusterPrefixes:
    """Numbers the prefixes of Brown bit strings: each is a class of related words (section 3)."""

    def __init__(self, names: Sequence[str]) -> None:
        self.names = list(names)
        self.has_any = len(names) > len(_PREFIX_BITS)
        self._ids = {name: number for number, name in enumerate(names)}

    @classmethod
    def of(cls, clusters: Mapping[str, str]) -> "ClusterPrefixes":
        """Return those of a table, and those of a word that it lacks."""
        paths = {"", *clusters.values()}
        return cls(sorted({f"{bits}:{path[:bits]}" for path in paths for bits in _PREFIX_BITS}))

    def ids(self, path: str) -> list[int]:
        """Return an id for each length of prefix."""
        return [self._ids.get(f"{n}:{path[:n]}", self._ids[f"{n}:"]) for n in _PREFIX_BITS]


def id_weights(prefixes: ClusterPrefixes) -> Weights:
    """Return zeros for the features that are ids, whose range their values do not show."""
    sizes = {"length": LONGEST_TITLE + 2, "tags": len(Tag), "clusters": len(prefixes.names)}
    return {name: np.zeros(size) for name, size in sizes.items()}


class LocalFeatures:
    """Computes the chosen groups of features for one text. `clusters` is by lower-case word."""

    def __init__(
        self,
        words: Shortlist,
        groups: Collection[str],
        prefixes: ClusterPrefixes,
        clusters: Mapping[str, str],
        tag_model: np.ndarray,
    ) -> None:
        self.words, self.text, self.groups = words, words.text, set(groups) - {"proposals"}
        self.prefixes, self.clusters, self.tag_model = prefixes, clusters, tag_model

    def __call__(self, sections: np.ndarray, titles: np.ndarray, tokens: np.ndarray) -> Features:
        """Describe adding each of `tokens` to the title in its row."""
        text, length = self.text, titles.shape[1]
        edge = np.full(len(tokens), text.end)
        trigram = [titles[:, i] if i >= 0 else edge for i in (length - 2, length - 1)] + [tokens]
        rows = self.words.rows_of(sections, tokens)
        features = {name: table[rows] for name, table in self._tables.items()}
        features["length"] = np.where(tokens == text.end, length + 1, 0)[:, None]
        if "tags" in self.groups:
            features["tags"] = text.tags[tokens, None]
        if "clusters" in self.groups:
            features["clusters"] = self._cluster_ids(tokens)
        if "language_models" in self.groups:
            features["language_models"] = self._language_models(trigram)
        if "collocation" in self.groups:
            features["collocation"] = self._collocation(sections, trigram, rows)
        return features

    def of_titles(
        self, sections: np.ndarray, titles: np.ndarray
    ) -> Iterator[tuple[np.ndarray, Features]]:
        """Describe whole titles: for each place, which titles reach it, and their step there."""
        if not self.groups:
            return
        rows = np.arange(len(titles))
        padded = np.pad(titles, ((0, 0), (0, 1)), constant_values=self.text.end)
        for length, tokens in enumerate(padded.T):
            if len(rows):
                yield rows, self(sections[rows], titles[rows, :length], tokens[rows])
                rows = rows[tokens[rows] != self.text.end]

    @cached_property
    def _word_model(self) -> WordModel:
        return WordModel(self.text.words[: self.text.size])

    @cached_property
    def _tables(self) -> dict[str, np.ndarray]:
        """Features of the shortlisted words, with a last row of zeros for all others."""
        everyone = np.append(np.arange(self.words.size), -1)
        tables = word_features.position, word_features.tfidf, word_features.relatives
        return {
            f.__name__: pick(f(self.words), everyone) for f in tables if f.__name__ in self.groups
        }

    def _cluster_ids(self, tokens: np.ndarray) -> np.ndarray:
        distinct, which = np.unique(self.text.words[tokens], return_inverse=True)
        paths = (self.clusters.get(self.text.lowers[word], "") for word in distinct.tolist())
        return np.array(list(map(self.prefixes.ids, paths)))[which]

    def _language_models(self, trigram: list[np.ndarray]) -> np.ndarray:
        """Bigram and trigram scores, of words and of tags."""
        text = self.text
        of_words = self._word_model.log_chances(*(text.words[tokens] for tokens in trigram))
        of_tags = self.tag_model[tuple(text.tags[tokens] for tokens in trigram)]
        return columns(of_words * (trigram[2] != text.end)[:, None] / 4, of_tags / 2)

    def _collocation(
        self, sections: np.ndarray, trigram: list[np.ndarray], rows: np.ndarray
    ) -> np.ndarray:
        """Do the words form a noun phrase in the section, and does the title keep it whole?"""
        words, gram = self.words, [self.text.words[tokens] for tokens in trigram]
        before, added = (self.text.is_content[tokens] for tokens in trigram[1:])
        limits = words.tree.starts[sections], words.tree.ends[sections]
        pairs, in_phrase = self._word_model.count(gram[1:], *limits), before & added
        return columns(
            np.log1p(pairs) * in_phrase,
            np.log1p(pairs) * ~in_phrase,
            in_phrase & (pairs == 0),
            np.log1p(self._word_model.count(gram, *limits)),
            (added & ~before) * pick(words.modified, rows),
            (before & ~added) * pick(words.modifying, words.rows_of(sections, trigram[1])),
        )
