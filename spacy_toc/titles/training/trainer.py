"""Train the local model, with the networks beneath it, or the global model on its candidates."""

from collections import Counter
from collections.abc import Sequence

import numpy as np
from thinc.api import Model

from ...common.lang.profile import NEUTRAL
from .. import free_search, ranking
from ..global_model import Lattice
from ..language_models import fit_tag_model
from ..local_features import id_weights
from ..perceptron import Perceptron
from ..proposer import ROUGE
from ..titler import Settings, Titler
from . import ratings
from .gold import GoldTree
from .proposer import ProposerTrainer

# Beside ROUGE-1, which alone would favour strings of likely words over real headings.
_EXACT_BONUS = 0.5
_SETTLED = 300  # Earlier weights are scaled up so far, lest a few trees undo them.


class TitleTrainer:
    """Changes `titler` in place. The networks learn from a tree `network_epochs` times at most."""

    def __init__(self, titler: Titler, settings: Settings, stage: str, network_epochs: int) -> None:
        self.titler, self.settings, self.stage = titler, settings, stage
        self.network_epochs = network_epochs
        self._proposer = titler.proposer and ProposerTrainer(titler.proposer)
        self._visits: Counter[GoldTree] = Counter()
        self._lattices: dict[GoldTree, tuple[Lattice, np.ndarray]] = {}
        self._rated: dict[GoldTree, list[ratings.Rated]] = {}
        learned = titler.local.averaged
        trust = abs(learned.get(ROUGE, [0])[0]) or _SETTLED
        scale = max(1, _SETTLED / trust) if stage == "local" else 1
        learned = {name: scale * values for name, values in learned.items()}
        titler.local = Perceptron(id_weights(titler.prefixes) | learned)
        if stage == "ratings":
            titler.local, titler.score_unit = ratings.first_weights(), None

    def start(self, model: Model, trees: Sequence[GoldTree]) -> None:
        """Count all that the local model's features need."""
        titler = self.titler
        if recount := self.stage == "local":
            codes = {tree.words.text.prose.lexicon.language.code for tree in trees}
            titler.language = codes.pop() if len(codes) == 1 else NEUTRAL
            titler.score_unit = None
        if recount and "language_models" in self.settings.features:
            tags = [tree.words.text.tags[tree.reachable_titles] for tree in trees]
            titler.tag_model = fit_tag_model(np.concatenate(tags))
        if self.settings.proposes:
            self._proposer = ProposerTrainer.start(model, trees, titler.proposer, recount=recount)
            titler.proposer = self._proposer.proposer

    def update(self, tree: GoldTree, drop: float = 0) -> float:
        """Take one perceptron step. Return its search errors, with the networks' squared error."""
        titler, settings = self.titler, self.settings
        if self.stage == "global":
            lattice, merits = self._lattice(tree)
            return lattice.learn(titler.global_, max(settings.global_beam, 1), merits)
        if self.stage == "ratings" and titler.proposer:
            if tree not in self._rated:
                self._rated[tree] = ratings.rated_sections(titler.proposer, tree)
            return sum(ratings.learn(titler.local, section) for section in self._rated[tree])
        features = titler.local_features(tree.words, settings)
        if not (self._proposer and settings.proposes):
            vocabulary, gold = free_search.Vocabulary(tree.words), tree.reachable_titles
            return free_search.learn(titler.local, vocabulary, features, settings.local_beam, gold)
        self._visits[tree] += 1
        judged = self._proposer.judge(tree, drop, learn=self._visits[tree] <= self.network_epochs)
        if self.stage == "networks":
            return judged.loss
        merits, weight = judged.targets @ [1, _EXACT_BONUS], self._proposer.weight(tree)
        return judged.loss + ranking.learn(titler.local, *judged[:2], features, merits, weight)

    def _lattice(self, tree: GoldTree) -> tuple[Lattice, np.ndarray]:
        """The paper's oracle is the candidate with the best ROUGE-1 (section 2.2)."""
        if tree not in self._lattices:
            words = tree.words
            lattice = Lattice(words.text, words.tree, self.titler.candidates(words, self.settings))
            merits, is_real = np.zeros(lattice.is_real.shape), lattice.is_real
            rouge, exact = tree.judge(np.nonzero(is_real)[0], lattice.titles[is_real])
            merits[is_real] = rouge
            if self.settings.proposes:
                merits[is_real] += (
                    _EXACT_BONUS * exact + lattice.scores[is_real] / ranking.MERIT_SHARE
                )
            self._lattices[tree] = lattice, merits
        return self._lattices[tree]
