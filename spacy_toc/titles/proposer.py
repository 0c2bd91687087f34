"""The networks that propose titles, with the tables learned beside them."""

from dataclasses import dataclass, field
from typing import Any

import numpy as np
from thinc.api import Model

from ..common.ml.networks import Rows, build_network, dump_network, load_network, predict, sigmoid
from ..common.text.ragged import columns, expand, shares
from .proposal_features import ProposalFacts
from .proposals import Phrasebook, Proposals
from .style import style_costs
from .tagger import Tag
from .words import SectionWords

_OPENING_TOKENS = 200
# Against expected ROUGE-1, which alone would favour strings of likely words over real headings.
_EXACT_BONUS = 0.4


@dataclass
class Proposer:
    """Its networks rate words ("word"), stock titles ("stock") and whole proposals ("title")."""

    record: np.ndarray  # For each background stem: times shortlisted, then chosen; times in titles.
    phrasebook: Phrasebook = field(default_factory=lambda: Phrasebook({}, [], []))
    networks: dict[str, Model] = field(default_factory=dict)
    shapes: dict[str, dict[str, Any]] = field(default_factory=dict)

    def add_network(self, name: str, **shape: Any) -> Model:
        """Make an untrained network; `shape` is as for `build_network`."""
        self.shapes[name], self.networks[name] = shape, build_network(**shape)
        return self.networks[name]

    def drop_network(self, name: str) -> None:
        """Forget a network, if there is one."""
        self.shapes.pop(name, None)
        self.networks.pop(name, None)

    def propose(self, words: SectionWords, record: np.ndarray | None = None) -> Proposals:
        """List well-formed titles. Training gives a `record` that leaves the text's source out."""
        rows = word_rows(words, self.record if record is None else record)
        chances = sigmoid(predict(self.networks["word"], rows)[:, 0])
        stock_scores = np.zeros((words.tree.size, 0))
        if self.phrasebook.stock_titles:
            stock_scores = sigmoid(predict(self.networks["stock"], section_rows(words)))
        return Proposals(words, chances, self.phrasebook, stock_scores)

    def rate(self, proposals: Proposals) -> np.ndarray:
        """Return each proposal's expected ROUGE-1, with a bonus if likely exact, less costs."""
        facts = ProposalFacts(proposals)
        overlap, exact = sigmoid(predict(self.networks["title"], facts.describe())).T
        return overlap + _EXACT_BONUS * exact - style_costs(facts)

    def dump(self) -> dict[str, Any]:
        """Return the proposer as plain values."""
        return {
            "record": self.record.astype(np.float16),
            "phrasebook": self.phrasebook._asdict(),
            "shapes": self.shapes,
            "networks": {name: dump_network(network) for name, network in self.networks.items()},
        }

    @classmethod
    def load(cls, stored: dict[str, Any]) -> "Proposer":
        """Rebuild what `dump` returned."""
        proposer = cls(stored["record"].astype(np.float32), Phrasebook(**stored["phrasebook"]))
        for name, shape in stored["shapes"].items():
            load_network(proposer.add_network(name, **shape), stored["networks"][name])
        return proposer


def propose_by_counts(words: SectionWords) -> tuple[Proposals, np.ndarray]:
    """Without networks for the language, rate recurring phrases of weighty words."""
    proposals = Proposals(
        words, words.of_best(words.weights) ** 2 / 2, Phrasebook({}, [], []), np.zeros(0)
    )
    return proposals, proposals.phrases.promise[proposals.firsts]


def word_rows(words: SectionWords, record: np.ndarray) -> Rows:
    """Describe each shortlisted word, with its record in other texts' titles."""
    listed, chosen, titled = record[words.background_rows].T
    past = np.log((chosen + 0.25) / (listed + 5)) + 3, np.log1p(listed) / 3, np.log1p(titled) / 2
    return words.describe(*past)


def section_rows(words: SectionWords) -> Rows:
    """Describe each section as a whole, for choosing among stock titles."""
    text, tree = words.text, words.tree
    starts = tree.starts[:-1]
    owners, tokens = expand(starts, np.minimum(tree.ends[:-1], starts + _OPENING_TOKENS))
    numbers = columns(
        words.settings,
        10 * shares(owners, text.tags[tokens], tree.size, len(Tag)),
        5 * words.centroids[:-1],
        5 * (words.centroids[:-1] - words.centroids[-1]),
    )
    return Rows(numbers, text.context_ids(starts[:, None] + np.arange(3)))
