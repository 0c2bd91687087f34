"""The whole title model: from a text and its tree to a title and runners-up for each section."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field
from typing import Any, NamedTuple

import numpy as np
from thinc.api import Model

from ..clusters.table import pack_clusters, unpack_clusters
from ..common.lang.profile import NEUTRAL
from ..common.runtime.errors import InputError
from . import free_search, ranking
from .candidates import Candidates
from .global_model import Lattice
from .language_models import fit_tag_model
from .local_features import ClusterPrefixes, LocalFeatures, id_weights
from .perceptron import Perceptron, Weights, score
from .proposer import ROUGE, Proposer
from .shortlist import Shortlist
from .spelling import distinct_titles, spell
from .tagger import Tagger
from .text import LONGEST_TITLE, TitleText


class Settings(NamedTuple):
    """How to search; the component's settings of the same names."""

    features: Sequence[str]
    shortlist: int
    local_beam: int
    global_beam: int  # 0 leaves the global model out.
    roles: bool = False

    @property
    def proposes(self) -> bool:
        """Whether titles are chosen among proposals, and not built word by word."""
        return "proposals" in self.features


class Titled(NamedTuple):
    """A section's title, and the candidates with their local scores, best first."""

    title: str
    candidates: list[tuple[str, float]]


@dataclass
class Titler:
    """All that is learned. `language` is that of the training texts, or neutral for several."""

    tagger: Tagger
    prefixes: ClusterPrefixes
    clusters: dict[str, str] | None  # Its own table, if it was trained without the tagger's.
    language: str = "en"
    proposer: Proposer | None = None
    tag_model: np.ndarray = field(default_factory=lambda: fit_tag_model(np.zeros((0, 1), int)))
    local: Perceptron = field(default_factory=lambda: Perceptron({}))
    global_: Perceptron = field(default_factory=lambda: Perceptron({}))
    score_unit: float | None = None  # Unless it is given, the weights imply it.
    reach: int = 12  # A title avoids repeating so many before it.

    def knows(self, code: str) -> bool:
        """Whether it learned from a language, or from several that it may be like."""
        return self.language == code or (self.language == NEUTRAL and code != "en")

    def use_clusters(self, clusters: dict[str, str], *, keep: bool) -> None:
        """Start the weights of a table's classes."""
        self.prefixes, self.clusters = ClusterPrefixes.of(clusters), clusters if keep else None
        self.local.current["clusters"] = id_weights(self.prefixes)["clusters"]

    def local_features(self, words: Shortlist, settings: Settings) -> LocalFeatures:
        """Return the function that describes the adding of a word."""
        clusters = words.text.clusters if self.clusters is None else self.clusters
        return LocalFeatures(words, settings.features, self.prefixes, clusters, self.tag_model)

    def candidates(
        self, words: Shortlist, settings: Settings, lengths: np.ndarray | None = None
    ) -> Candidates:
        """Run the local model. Scores of proposals are in units of ROUGE-1."""
        weights, features = self._local_weights(settings), self.local_features(words, settings)
        if not settings.proposes:
            vocabulary = free_search.Vocabulary(words, lengths)
            return free_search.search(weights, vocabulary, features, settings.local_beam)
        if not self.proposer:
            raise InputError('these weights were trained without the feature "proposals"')
        proposals, ratings = self.proposer.propose(words)
        best = ranking.best_proposals(
            proposals, score(weights, ratings), settings.local_beam, lengths
        )
        return ranking.with_word_scores(best, weights, features)

    def title(
        self,
        words: Shortlist,
        given: Sequence[str | None],
        settings: Settings,
        lengths: np.ndarray | None = None,
    ) -> list[Titled]:
        """Title the sections whose `given` title is None, and keep the others."""
        text, tree = words.text, words.tree
        lattice = Lattice(
            text, tree, _with_given(text, self.candidates(words, settings, lengths), given)
        )
        spelled = iter(spell(text, lattice.titles[lattice.is_real]))
        candidates = [
            [(next(spelled), score) for score in scores[:count]]
            for scores, count in zip(lattice.scores.round(4).tolist(), lattice.is_real.sum(axis=1))
        ]
        options = [[title for title, _ in listed] for listed in candidates]
        if settings.global_beam:
            choices = lattice.search(self.global_.averaged, settings.global_beam).tolist()
            for listed, choice in zip(options, choices):
                listed[:0] = listed[choice : choice + 1]
            titles = distinct_titles(tree, options, given, text.prose.lexicon.language, self.reach)
        else:
            titles = [own or (listed or [""])[0] for own, listed in zip(given, options)]
        return [Titled(t, [] if own else c) for t, c, own in zip(titles, candidates, given)]

    def _local_weights(self, settings: Settings) -> Weights:
        weights = self.local.averaged
        if settings.proposes:
            unit = self.score_unit or abs(weights.get(ROUGE, [0])[0])
        else:
            of_words = {"length", *settings.features} & weights.keys()
            unit = max((np.abs(weights[name]).max() for name in of_words), default=0)
        return {name: values / (unit or 1) for name, values in weights.items()}

    def dump(self) -> dict[str, Any]:
        """Return the model as plain values, with the perceptrons averaged."""
        return {
            "tagger": self.tagger.dump(),
            "prefixes": self.prefixes.names,
            "clusters": None if self.clusters is None else pack_clusters(self.clusters),
            "language": self.language,
            "proposer": self.proposer and self.proposer.dump(),
            "tag_model": self.tag_model,
            "local": self.local.averaged,
            "global": self.global_.averaged,
            "score_unit": self.score_unit,
            "reach": self.reach,
        }

    @classmethod
    def load(cls, model: Model, stored: Mapping[str, Any]) -> "Titler":
        """Rebuild what `dump` returned."""
        return cls(
            Tagger.load(stored["tagger"]),
            ClusterPrefixes(stored["prefixes"]),
            stored["clusters"] and unpack_clusters(stored["clusters"]),
            stored["language"],
            stored["proposer"] and Proposer.load(model, stored["proposer"]),
            stored["tag_model"],
            Perceptron(stored["local"]),
            Perceptron(stored["global"]),
            stored["score_unit"],
            stored["reach"],
        )


def _with_given(text: TitleText, found: Candidates, given: Sequence[str | None]) -> Candidates:
    """Make an author's title its section's only candidate, so that the others adapt to it."""
    fixed = np.flatnonzero([title is not None for title in given])
    if not len(fixed):
        return found
    titles = text.add_titles([text.split_title(t)[:LONGEST_TITLE] for t in given if t is not None])
    open_ = found.take(np.flatnonzero(~np.isin(found.sections, fixed)))
    joined = Candidates(*map(np.concatenate, zip(open_, (fixed, titles, np.zeros(len(fixed))))))
    return joined.take(np.argsort(joined.sections, kind="stable"))
