"""The networks that propose and rate titles, with the tables learned beside them."""

from dataclasses import dataclass, field
from typing import Any

import numpy as np
from thinc.api import Model

from ..common.ml.networks import Features, Network
from ..common.ml.vectors import sigmoid
from .context import read
from .proposal_features import ProposalFacts
from .proposals import Phrasebook, Proposals
from .shortlist import Shortlist
from .style import style_features
from .word_features import describe_context, describe_sections, describe_words

ROUGE, EXACT = "expected ROUGE", "chance of being exact"


@dataclass
class Proposer:
    """Its networks rate words ("word"), stock titles ("stock") and whole proposals ("title")."""

    record: np.ndarray  # For each stem of the table: times shortlisted, chosen, and in titles.
    phrasebook: Phrasebook
    networks: dict[str, Network] = field(default_factory=dict)

    def propose(self, words: Shortlist) -> tuple[Proposals, Features]:
        """Return well-formed titles, and what the local perceptron weighs of each."""
        words.text.reads_forms = self.reads_forms
        context, reading = describe_context(words), read(words, words.text.context)
        chances = self._predict("word", describe_words(words, self.record, context, reading))[:, 0]
        stock_scores = np.zeros((words.tree.size, 0))
        if self.phrasebook.stock_titles:
            stock_scores = self._predict("stock", describe_sections(words, context, reading))
        facts = ProposalFacts(Proposals(words, chances, self.phrasebook, stock_scores))
        return facts.proposals, ratings(facts, self._predict("title", facts.describe(context)))

    @property
    def reads_forms(self) -> bool:
        """Whether the networks know endings, as all do that now learn any language but English."""
        return "language" in self.networks["word"].features

    def _predict(self, name: str, described: tuple[Features, np.ndarray]) -> np.ndarray:
        network = self.networks[name]
        return sigmoid(network.predict(network.rows(*described)))

    def dump(self) -> dict[str, Any]:
        """Return the proposer as plain values."""
        return {
            "record": self.record.astype(np.float16),
            "phrasebook": self.phrasebook._asdict(),
            "networks": {name: network.dump() for name, network in self.networks.items()},
        }

    @classmethod
    def load(cls, model: Model, stored: dict[str, Any]) -> "Proposer":
        """Rebuild what `dump` returned."""
        networks = {
            name: Network.load(model.get_ref(name), network)
            for name, network in stored["networks"].items()
        }
        record = stored["record"].astype(np.float32)
        return cls(record, Phrasebook(**stored["phrasebook"]), networks)


def ratings(facts: ProposalFacts, predicted: np.ndarray) -> Features:
    """Set the title network's outputs beside the features of style."""
    features = {ROUGE: predicted[:, 0], EXACT: predicted[:, 1], **style_features(facts)}
    return {name: values[:, None] for name, values in features.items()}
