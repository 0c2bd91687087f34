"""Train one of the title model's perceptrons, computing each tree's lesson once."""

from collections.abc import Callable, Iterable

import numpy as np
from spacy.training import Example

from ...common.bridge.docs import prose_of
from ...common.bridge.outline import get_sections
from ...common.runtime.errors import InputError
from ...common.text.ragged import best_first
from ..global_model import Lattice, initial_global_weights
from ..language_models import fit_tag_model
from ..local_features import initial_local_weights
from ..local_model import learn
from ..moves import FreeMoves
from ..perceptron import Perceptron
from ..titler import Settings, Titler
from ..tree import Tree
from .gold import GoldTree
from .networks import fit_proposer

# The local model aims at the proposal that best joins merit and score. Aiming at merit alone
# teaches it to chase lucky hits, which lowers ROUGE on new text.
_MERIT_SHARE = 0.3


class TitleTrainer:
    """Changes `titler` in place."""

    def __init__(self, titler: Titler, settings: Settings, stage: str) -> None:
        self.titler, self.settings, self.stage = titler, settings, stage
        # By content, since `spacy train` reads the corpus once to initialise and once to train.
        self._trees: dict[tuple, GoldTree] = {}
        self._lessons: dict[int, Callable[[], int]] = {}

    def start(self, examples: Iterable[Example], network_epochs: int) -> None:
        """Reset the stage's perceptron. The local stage first fits all that its features need."""
        titler = self.titler
        proposes = "proposals" in self.settings.features
        # The paper's global model starts from nothing, ours from the order of the proposals.
        titler.global_ = Perceptron(
            initial_global_weights() if proposes else initial_global_weights(0)
        )
        if self.stage == "global":
            return
        trees = [tree for tree in map(self._tree, examples) if tree and tree.words.size]
        if not trees:
            raise InputError("the training corpus has no titled section with any text")
        titler.language = trees[0].words.text.prose.lexicon.language.code
        titler.local = Perceptron(initial_local_weights(titler.clusters))
        tags = [tree.words.text.tags[tree.reachable_titles()] for tree in trees]
        titler.tag_model = fit_tag_model(np.concatenate(tags))
        if proposes:
            titler.proposer = fit_proposer(trees, network_epochs, titler.proposer)

    def update(self, example: Example) -> int:
        """Take one perceptron step, and return the number of search errors."""
        tree = self._tree(example)
        if tree is None:
            return 0
        if id(tree) not in self._lessons:
            prepare = self._local_lesson if self.stage == "local" else self._global_lesson
            self._lessons[id(tree)] = prepare(tree)
        return self._lessons[id(tree)]()

    def _tree(self, example: Example) -> GoldTree | None:
        prose, sections = prose_of(example.predicted), get_sections(example.reference)
        titles = [section.title or "" for section in sections]
        if not any(titles) or not len(prose.types):
            return None
        key = (prose.text, *((s.start, s.depth, s.title) for s in sections))
        if key not in self._trees:
            words = self.titler.shortlist(prose, Tree.over(prose, sections), self.settings)
            self._trees[key] = GoldTree(
                example.reference.user_data.get("source", ""), words, titles
            )
        return self._trees[key]

    def _local_lesson(self, tree: GoldTree) -> Callable[[], int]:
        moves = self.titler.moves(tree.words, self.settings)
        gold = tree.reachable_titles()
        if not isinstance(moves, FreeMoves):
            merits = np.add(*tree.judge(moves.sections, moves.titles))
            best = best_first(moves.sections, moves.scores + _MERIT_SHARE * merits, 1)[0]
            best = best[merits[best] > 0]
            gold[:] = tree.words.text.end
            gold[moves.sections[best]] = moves.titles[best]
        features = self.titler.local_features(tree.words, self.settings)
        return lambda: learn(self.titler.local, moves, features, self.settings.local_beam, gold)

    def _global_lesson(self, tree: GoldTree) -> Callable[[], int]:
        words = tree.words
        beam = self.titler.candidates(words, self.titler.moves(words, self.settings), self.settings)
        lattice = Lattice(words.text, words.tree, beam)
        merits = np.zeros(lattice.is_real.shape)
        sections = np.nonzero(lattice.is_real)[0]
        merits[lattice.is_real] = tree.judge(sections, lattice.titles[lattice.is_real])[0]
        return lambda: lattice.learn(self.titler.global_, self.settings.global_beam, merits)
