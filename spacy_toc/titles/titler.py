"""The whole title model: from a text and its tree to a title and runners-up for each section."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field
from typing import Any, NamedTuple

import numpy as np

from ..clusters.table import pack_clusters, unpack_clusters
from ..common.text.prose import Prose
from . import local_model
from .global_model import Lattice, initial_global_weights
from .language_models import fit_tag_model
from .local_features import PROPOSAL_WEIGHT, ClusterPrefixes, LocalFeatures, initial_local_weights
from .local_model import Beam
from .moves import FreeMoves, ProposalMoves
from .perceptron import Perceptron
from .proposer import Proposer, propose_by_counts
from .spelling import distinct_titles, spell
from .tagger import Tagger
from .text import LONGEST_TITLE, TitleText
from .tree import Tree
from .words import SectionWords


class Settings(NamedTuple):
    """How to search; the component's settings of the same names."""

    features: Sequence[str]
    shortlist: int
    local_beam: int
    global_beam: int  # 0 leaves the global model out.


class Titled(NamedTuple):
    """A section's title, and the candidates with their local scores, best first."""

    title: str
    candidates: list[tuple[str, float]]


@dataclass
class Titler:
    """All that is learned. `language` is that of the training texts."""

    tagger: Tagger
    clusters: ClusterPrefixes
    language: str = "en"
    proposer: Proposer | None = None
    tag_model: np.ndarray = field(default_factory=lambda: fit_tag_model(np.zeros((0, 1), int)))
    local: Perceptron = field(init=False)
    global_: Perceptron = field(init=False)

    def __post_init__(self) -> None:
        self.local = Perceptron(initial_local_weights(self.clusters))
        self.global_ = Perceptron(initial_global_weights())

    def shortlist(self, prose: Prose, tree: Tree, settings: Settings) -> SectionWords:
        """Tag the text and choose each section's words."""
        return SectionWords(TitleText(prose, self.tagger), tree, settings.shortlist)

    def moves(
        self, words: SectionWords, settings: Settings, lengths: np.ndarray | None = None
    ) -> FreeMoves | ProposalMoves:
        """Return the local model's search space, kept as near to `lengths` as it can be."""
        if "proposals" not in settings.features:
            return FreeMoves(words, lengths)
        if self.proposer and self._knows(words.text):
            proposals = self.proposer.propose(words)
            scores = self.proposer.rate(proposals)
        else:
            proposals, scores = propose_by_counts(words)
        return ProposalMoves(proposals, scores, settings.local_beam, lengths)

    def local_features(self, words: SectionWords, settings: Settings) -> LocalFeatures:
        """Return the function that describes the local model's moves."""
        return LocalFeatures(words, settings.features, self.clusters, self.tag_model)

    def candidates(
        self, words: SectionWords, moves: FreeMoves | ProposalMoves, settings: Settings
    ) -> Beam:
        """Run the local model. Scores are in the proposals' units, where there are any."""
        weights = self.local.averaged
        if "proposals" not in settings.features:
            scale = max(np.abs(weights[name]).max() for name in weights if name != "proposals") or 1
        elif self._knows(words.text):
            scale = PROPOSAL_WEIGHT
        else:
            weights, scale = initial_local_weights(self.clusters), PROPOSAL_WEIGHT
        beam = local_model.search(
            weights, moves, self.local_features(words, settings), settings.local_beam
        )
        return beam._replace(scores=beam.scores / scale)

    def title(
        self,
        prose: Prose,
        tree: Tree,
        given: Sequence[str | None],
        settings: Settings,
        lengths: np.ndarray | None = None,
    ) -> list[Titled]:
        """Title the sections whose `given` title is None, and keep the others."""
        if not len(prose.types):
            titles = distinct_titles(tree, [()] * tree.size, given, prose.lexicon.language)
            return [Titled(title, []) for title in titles]
        words = self.shortlist(prose, tree, settings)
        text = words.text
        beam = self.candidates(words, self.moves(words, settings, lengths), settings)
        lattice = Lattice(text, tree, _with_given(text, beam, given))
        spelled = iter(spell(text, lattice.titles[lattice.is_real]))
        candidates = [
            [(next(spelled), score) for score in scores[:count]]
            for scores, count in zip(lattice.scores.round(4).tolist(), lattice.is_real.sum(axis=1))
        ]
        options = [[title for title, _ in listed] for listed in candidates]
        if settings.global_beam:
            weights = self.global_.averaged if self._knows(text) else initial_global_weights()
            for listed, choice in zip(
                options, lattice.search(weights, settings.global_beam).tolist()
            ):
                listed[:0] = listed[choice : choice + 1]
            titles = distinct_titles(tree, options, given, prose.lexicon.language)
        else:
            titles = [own or (listed or [""])[0] for own, listed in zip(given, options)]
        return [Titled(t, [] if own else c) for t, c, own in zip(titles, candidates, given)]

    def _knows(self, text: TitleText) -> bool:
        return text.prose.lexicon.language.code == self.language

    def dump(self) -> dict[str, Any]:
        """Return the model as plain values, with the perceptrons averaged."""
        return {
            "tagger": self.tagger.dump(),
            "clusters": pack_clusters(self.clusters.clusters),
            "language": self.language,
            "proposer": self.proposer and self.proposer.dump(),
            "tag_model": self.tag_model,
            "local": self.local.averaged,
            "global": self.global_.averaged,
        }

    @classmethod
    def load(cls, stored: Mapping[str, Any]) -> "Titler":
        """Rebuild what `dump` returned."""
        titler = cls(
            Tagger.load(stored["tagger"]),
            ClusterPrefixes(unpack_clusters(stored["clusters"])),
            stored["language"],
            stored["proposer"] and Proposer.load(stored["proposer"]),
            stored["tag_model"],
        )
        titler.local, titler.global_ = Perceptron(stored["local"]), Perceptron(stored["global"])
        return titler


def _with_given(text: TitleText, beam: Beam, given: Sequence[str | None]) -> Beam:
    """Make an author's title its section's only candidate, so that the others adapt to it."""
    fixed = np.flatnonzero([title is not None for title in given])
    if not len(fixed):
        return beam
    titles = text.add_titles([text.split_title(t)[:LONGEST_TITLE] for t in given if t is not None])
    open_ = beam.take(np.flatnonzero(~np.isin(beam.sections, fixed)))
    joined = Beam(*map(np.concatenate, zip(open_, (fixed, titles, np.zeros(len(fixed)), fixed))))
    return joined.take(np.argsort(joined.sections, kind="stable"))
