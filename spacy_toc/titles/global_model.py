"""The paper's global model (section 2.2): choose each section's candidate, by beam search.

The tree is built in pre-order. The three types of feature are those of section 4: redundancy,
parallel construction, and the local model's opinion.
"""

from collections import defaultdict
from collections.abc import Iterator

import numpy as np

from ..common.ml.networks import Features
from ..common.text.ragged import HASH_STEP, bounds, columns
from .candidates import Candidates
from .perceptron import Perceptron, Weights, score
from .text import TitleText
from .tree import Tree

CANDIDATES = 8
LOCAL_SCALE = 20  # Brings gaps between local scores to the scale of the other features.
_RELATIONS = "parent", "sibling", "nearby"
_SIBLINGS, _FAVOURITES, _RIVALS = 4, 2, 2
_PAIR_FEATURES = 9
_LINKS_AT_ONCE = 1024


class Lattice:
    """Each section's candidates, and links back to the sections whose titles bear on its own."""

    def __init__(self, text: TitleText, tree: Tree, beam: Candidates) -> None:
        self.size = tree.size
        ranks = np.arange(len(beam.sections)) - bounds(beam.sections, tree.size)[beam.sections]
        kept = ranks < CANDIDATES
        cells = beam.sections[kept], ranks[kept]
        self.titles = np.full((tree.size, CANDIDATES, beam.titles.shape[1]), text.end)
        self.titles[cells] = beam.titles[kept]
        self.scores = np.zeros((tree.size, CANDIDATES))
        self.scores[cells] = beam.scores[kept]
        self.is_real = self.titles[:, :, 0] != text.end

        self._traits = _traits(text, self.titles)
        links = np.array(
            list(_links(tree, self._traits[0, :, :_FAVOURITES].tolist())), int
        ).reshape(-1, 3)
        self._nodes, self._others, self._relations = links.T
        self._link_bounds = bounds(self._nodes, tree.size)
        kinds = self._nodes * len(_RELATIONS) + self._relations
        self._link_shares = 1 / np.bincount(kinds)[kinds]

    def own_features(self, nodes: np.ndarray, choices: np.ndarray) -> Features:
        """Describe candidates by the local model's opinion."""
        behind = self.scores[nodes, choices] - self.scores[nodes, 0]
        return {
            "local": columns(LOCAL_SCALE * behind),
            "rank": np.eye(CANDIDATES, dtype=np.float32)[choices],
        }

    def link_features(
        self, links: np.ndarray, choices: np.ndarray, others: np.ndarray
    ) -> np.ndarray:
        """Compare titles: duplication, similarity, parallel construction. Arguments broadcast."""
        stems, first, last, length, pattern = self._traits[:, self._nodes[links], choices]
        their_stems, *theirs = self._traits[:, self._others[links], others]
        same, common = stems == their_stems, stems & their_stems
        similarity = np.bitwise_count(common) / np.maximum(np.bitwise_count(stems | their_stems), 1)
        alike = [ours == other for ours, other in zip((first, last, length, pattern), theirs)]
        contained = common == stems, common == their_stems
        share = self._link_shares[links] * ~same
        graded = (share * value for value in (similarity, common > 0, *contained, *alike))
        return np.stack([same, *graded], axis=-1, dtype=np.float32)

    def search(self, weights: Weights, width: int) -> np.ndarray:
        """Return the index of each section's chosen candidate."""
        walk = _Walk(self, weights, width)
        for node in range(self.size):
            walk.advance(node)
        return walk.choices[0]

    def learn(self, perceptron: Perceptron, width: int, merits: np.ndarray) -> int:
        """Take one LaSO step towards the candidates of most merit; return the number of errors."""
        oracle = np.where(self.is_real, merits, -np.inf).argmax(axis=1)
        walk = _Walk(self, perceptron.current, width)
        start = errors = 0
        for node in range(self.size):
            walk.advance(node)
            nodes = np.arange(start, node + 1)
            rivals = walk.choices[: 1 if node == self.size - 1 else len(walk.scores)]
            regrets = (merits[nodes, oracle[nodes]] - merits[nodes, rivals[:, nodes]]).sum(axis=1)
            if regrets.min() > 0:
                errors += 1
                self._reward(perceptron, nodes, oracle[None], np.ones(1))
                self._reward(perceptron, nodes, rivals, np.full(len(rivals), -1 / len(rivals)))
                walk.restart(oracle)
                start = node + 1
        perceptron.step()
        return errors

    def _reward(
        self, perceptron: Perceptron, nodes: np.ndarray, choices: np.ndarray, amounts: np.ndarray
    ) -> None:
        own = self.own_features(np.tile(nodes, len(choices)), choices[:, nodes].ravel())
        perceptron.add(own, np.repeat(amounts, len(nodes)))
        links = np.arange(self._link_bounds[nodes[0]], self._link_bounds[nodes[-1] + 1])
        pairs = self.link_features(
            links, choices[:, self._nodes[links]], choices[:, self._others[links]]
        )
        totals = np.einsum("i,ijk->jk", amounts, pairs)
        for index, relation in enumerate(_RELATIONS):
            perceptron.add({relation: totals}, (self._relations[links] == index).astype(float))

    def score_tables(self, weights: Weights) -> tuple[np.ndarray, np.ndarray]:
        """Score [section, choice], and [link, the earlier section's choice, the later one's]."""
        nodes, choices = np.indices((self.size, CANDIDATES)).reshape(2, -1)
        own = score(weights, self.own_features(nodes, choices)).reshape(self.size, CANDIDATES)
        own[:, 1:][~self.is_real[:, 1:]] = -np.inf
        link_weights = np.array(
            [weights.get(relation, np.zeros(_PAIR_FEATURES)) for relation in _RELATIONS], np.float32
        )
        linked = np.empty((len(self._nodes), CANDIDATES, CANDIDATES), np.float32)
        each = np.arange(CANDIDATES)
        for start in range(0, len(linked), _LINKS_AT_ONCE):
            links = np.arange(start, min(start + _LINKS_AT_ONCE, len(linked)))
            pairs = self.link_features(links[:, None, None], each, each[:, None])
            linked[links] = np.einsum("labf,lf->lab", pairs, link_weights[self._relations[links]])
        return own, linked

    def links_of(self, node: int) -> tuple[np.ndarray, np.ndarray]:
        """Return a section's links, and the earlier sections that they lead to."""
        links = np.arange(self._link_bounds[node], self._link_bounds[node + 1])
        return links, self._others[links]


class _Walk:
    """A beam of partial trees: the first `len(scores)` rows of `choices`, best first."""

    def __init__(self, lattice: Lattice, weights: Weights, width: int) -> None:
        self.lattice = lattice
        self.own, self.linked = lattice.score_tables(weights)
        self.choices = np.zeros((width, lattice.size), np.int8)
        self.scores = np.zeros(1)
        self._settled = 0  # All rows agree before this column, so it need not be copied.

    def advance(self, node: int) -> None:
        links, others = self.lattice.links_of(node)
        linked = self.linked[links, self.choices[: len(self.scores), others]].sum(axis=1)
        totals = (self.scores[:, None] + self.own[node] + linked).ravel()
        best = (-totals).argsort(kind="stable")[: len(self.choices)]
        best = best[totals[best] > -np.inf]
        self.scores = totals[best]
        rows, choices = np.divmod(best.take(np.arange(len(self.choices)), mode="wrap"), CANDIDATES)
        self.choices[:, self._settled : node] = self.choices[rows, self._settled : node]
        self.choices[:, node] = choices
        if node % 64 == 0:
            open_part = self.choices[:, self._settled : node + 1]
            self._settled += int(np.argmax((open_part != open_part[0]).any(axis=0)))

    def restart(self, choices: np.ndarray) -> None:
        self.choices[:] = choices
        self.scores = np.zeros(1)


def _links(tree: Tree, favourites: list[list[int]]) -> Iterator[tuple[int, int, int]]:
    """Yield (section, earlier section, index of their relation).

    Nearby are the section before, the grandparent, and the last few that favour the same titles.
    """
    parents = tree.parents.tolist()
    rivals: defaultdict[int, list[int]] = defaultdict(list)
    for node, (parent, place) in enumerate(zip(parents[:-1], tree.places.tolist())):
        siblings = tree.children[parent][max(0, place - _SIBLINGS) : place]
        nearby = {node - 1, parents[parent]}
        for title in set(favourites[node]):
            nearby.update(rivals[title][-_RIVALS:])
            rivals[title].append(node)
        if parent != tree.size:
            yield node, parent, 0
        yield from ((node, other, 1) for other in siblings)
        yield from (
            (node, other, 2) for other in sorted(nearby - {-1, tree.size, parent, *siblings})
        )


def _traits(text: TitleText, titles: np.ndarray) -> np.ndarray:
    """Sum titles up: their stems as a set of 64 bits, first and last stem, length, and tags."""
    stems = text.stems[titles].astype(np.uint64)
    bits = np.uint64(1) << ((stems * HASH_STEP) >> np.uint64(58))
    lengths = (titles != text.end).sum(axis=-1)
    last = np.take_along_axis(stems, lengths[..., None] - 1, axis=-1)[..., 0]
    pattern = (text.tags[titles].astype(int) << 5 * np.arange(titles.shape[-1])).sum(axis=-1)
    stem_set = np.bitwise_or.reduce(bits * text.is_content[titles], axis=-1)
    return np.stack(
        [stem_set, stems[..., 0], last, lengths, pattern], dtype=np.uint64, casting="unsafe"
    )
