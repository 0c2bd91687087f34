"""Train the proposer's three networks together, each on what the one before it now gives."""

from collections import Counter
from collections.abc import Sequence
from typing import NamedTuple

import numpy as np
from thinc.api import Model

from ...common.ml.layers import Rows
from ...common.ml.networks import Features, Network
from ...common.ml.vectors import sigmoid
from ...common.text.ragged import columns
from ..context import read
from ..proposal_features import ProposalFacts
from ..proposals import Kind, Phrasebook, Proposals
from ..proposer import Proposer, ratings
from ..text import ENGLISH_IDS
from ..untagged import HASHED_IDS
from ..word_features import describe_context, describe_sections, describe_words
from .gold import GoldTree
from .phrasebook import learn_phrasebook
from .records import empty_record, groups_of, records_of

_FIRST_LOGITS = {"word": [-3.0], "stock": [-5.0], "title": [-2.0, -4.5]}
_ID_DROPOUT = 0.15
_USUAL_SECTIONS = 100  # In a batch. It keeps gradients near the size that optimizers clip at.


class _Fixed(NamedTuple):
    """What no weight changes about a tree."""

    context: Features
    word_rows: Rows
    section_rows: Rows | None
    stock_rouge: np.ndarray


class Judged(NamedTuple):
    """A tree's proposals, what the networks made of them, and their ROUGE-1 and exactness."""

    proposals: Proposals
    ratings: Features
    targets: np.ndarray
    loss: float


class ProposerTrainer:
    """Adds gradients to the networks of `proposer`. The pipeline's optimizer applies them."""

    def __init__(self, proposer: Proposer) -> None:
        self.proposer = proposer
        self._records: dict[GoldTree, np.ndarray] = {}
        self._source_weights: dict[str, float] = {}
        self._fixed: dict[GoldTree, _Fixed] = {}

    @classmethod
    def start(
        cls, model: Model, trees: Sequence[GoldTree], earlier: Proposer | None, *, recount: bool
    ) -> "ProposerTrainer":
        """Make the networks that an `earlier` proposer lacks, and `recount` its tables."""
        proposer = earlier or Proposer(empty_record(), Phrasebook({}, [], []))
        for tree in trees if earlier else ():
            tree.words.text.reads_forms = proposer.reads_forms
        trainer, groups = cls(proposer), groups_of(trees)
        records = records_of(trees, groups)
        record = sum(records.values(), proposer.record * recount)
        # What a network learns of a word's record must hold for texts that did not write it.
        others = {group: np.maximum(record - own, 0) for group, own in records.items()}
        trainer._records = {tree: others[group] for tree, group in zip(trees, groups)}
        # A source weighs as the square root of its size, so that no house style takes over.
        sizes = Counter(tree.source for tree in trees for _ in tree.titles)
        typical = sizes.total() / sum(size**0.5 for size in sizes.values())
        trainer._source_weights = {source: typical / size**0.5 for source, size in sizes.items()}
        if recount:
            proposer.record = record
            if trees[0].words.text.is_english:
                proposer.phrasebook = learn_phrasebook(trees, groups, proposer.phrasebook)
            proposer.networks.pop("stock", None)
        trainer._add_networks(model, trees[0])
        return trainer

    def weight(self, tree: GoldTree) -> float:
        """Return how much each of a tree's sections counts."""
        return self._source_weights.get(tree.source, 1.0)

    def judge(self, tree: GoldTree, drop: float, *, learn: bool) -> Judged:
        """Run the networks on a tree and, if they are to `learn`, add their gradients."""
        fixed, words = self._fixed_parts(tree), tree.words
        weights = self.weight(tree) * np.array(list(map(bool, tree.titles)), np.float32)
        losses = []

        def run(name: str, rows: Rows, sections: np.ndarray, targets: np.ndarray) -> np.ndarray:
            network = self.proposer.networks[name]
            if not learn or not len(sections):
                return sigmoid(network.predict(rows))
            is_kept = np.random.random(rows.ids.shape) >= _ID_DROPOUT  # noqa: NPY002
            logits, backprop = network.begin_update(Rows(rows.numbers, rows.ids * is_kept), drop)
            errors = (sigmoid(logits) - targets).astype(np.float32)
            backprop(errors * weights[sections, None] / _USUAL_SECTIONS)
            losses.append(np.square(errors).sum())
            return sigmoid(logits)

        chances = run("word", fixed.word_rows, words.sections, tree.word_labels[:, None])[:, 0]
        stock = fixed.stock_rouge
        if fixed.section_rows is not None:
            stock = run("stock", fixed.section_rows, np.arange(len(stock)), stock)
        proposals = Proposals(words, chances, self.proposer.phrasebook, stock)
        facts = ProposalFacts(proposals)
        targets = np.column_stack(tree.judge(proposals.sections, proposals.tokens))
        targets[proposals.kinds == Kind.STOCK, 0] **= 2  # Half a stock title is a wrong one.
        rows = self.proposer.networks["title"].rows(*facts.describe(fixed.context))
        predicted = run("title", rows, proposals.sections, targets)
        return Judged(proposals, ratings(facts, predicted), targets, float(sum(losses)))

    def _fixed_parts(self, tree: GoldTree) -> _Fixed:
        if tree not in self._fixed:
            words, networks = tree.words, self.proposer.networks
            told = describe_context(words), read(words, words.text.context)
            record = self._records.get(tree, self.proposer.record)
            numbers, ids = networks["word"].rows(*describe_words(words, record, *told))
            stock = networks.get("stock")
            self._fixed[tree] = _Fixed(
                told[0],
                Rows(numbers.astype(np.float16), ids.astype(np.int16)),
                stock.rows(*describe_sections(words, *told)) if stock else None,
                tree.rouge_of(self.proposer.phrasebook.stock_titles),
            )
        return self._fixed[tree]

    def _add_networks(self, model: Model, tree: GoldTree) -> None:
        words, phrasebook = tree.words, self.proposer.phrasebook
        context, reading = describe_context(words), read(words, words.text.context)
        stock = np.zeros((words.tree.size, len(phrasebook.stock_titles)))
        proposals = Proposals(words, np.full(words.size, 0.1), phrasebook, stock)
        samples = {
            "word": describe_words(words, self.proposer.record, context, reading),
            "stock": describe_sections(words, context, reading),
            "title": ProposalFacts(proposals).describe(context),
        }
        id_range = ENGLISH_IDS + HASHED_IDS * words.text.reads_forms
        for name, (features, ids) in samples.items():
            biases = _FIRST_LOGITS[name] * (stock.shape[1] if name == "stock" else 1)
            if name in self.proposer.networks:
                self.proposer.networks[name].also_read(features)
            elif biases:
                sample = Rows(columns(*features.values()), ids)
                self.proposer.networks[name] = Network.start(
                    model.get_ref(name), list(features), sample, id_range, biases
                )
