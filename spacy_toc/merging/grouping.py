"""Gather passages into a tree of subtopics."""

from dataclasses import dataclass, field
from typing import NamedTuple

import numpy as np

from ..common.ml.vectors import unit_length

_MOST_ITEMS = 1200  # More passages are first gathered into so many bundles, to keep time linear.
_ROUNDS, _SKETCH = 4, 1024
_BORROWED = 0.6  # From a neighbour that a passage surely goes on from.
_OWN_STYLE = 0.7  # The share of its author's habits that is taken out of a passage's vector.
_ELSEWHERE = 0.08  # Off the likeness of two passages that lie apart in one document.
_NEAR, _FAR = (4, 1.0), (8, 5.0)  # For subtopics and topics: how many to borrow from, and how much.
_LEAF, _PARENT = 0.15, -0.01  # The mean likeness of the passages of a subtopic, and of a topic.
_UNRELATED = 0.45  # Of the usual likeness between documents.
_NEAREST_SOURCES = 3
_MOST_TOPICS = 12


@dataclass
class Group:
    """A section: its passages if it is a leaf, or else all those of its children."""

    members: np.ndarray
    children: list["Group"] = field(default_factory=list)


class Items(NamedTuple):
    """The passages, in the order of their documents."""

    vectors: np.ndarray
    sources: np.ndarray
    words: np.ndarray
    ties: np.ndarray  # The chance that each goes on from the one before it.


def group_passages(items: Items, sections: int | None, max_depth: int | None) -> list[Group]:
    """Return the top-level groups, `sections` of them if there are so many passages."""
    strays = _unrelated_sources(items)[: (sections or _MOST_TOPICS) - 1]
    own = np.flatnonzero(~np.isin(items.sources, strays))
    groups = _tree(items, own, sections and sections - len(strays), max_depth)
    for source in strays:
        members = np.flatnonzero(items.sources == source)
        children = _tree(items, members, None, 1) if max_depth != 1 else []
        groups.append(Group(members, children if len(children) > 1 else []))
    return groups


def _unrelated_sources(items: Items) -> list[int]:
    """The documents that are far less like any other than most are."""
    sources, centres = _sums(items.vectors * np.sqrt(items.words)[:, None], items.sources)
    if not 3 <= len(sources) <= _MOST_ITEMS:
        return []
    likeness = unit_length(centres) @ unit_length(centres).T
    np.fill_diagonal(likeness, -1)
    nearest = np.sort(likeness, axis=1)[:, 1:][:, -_NEAREST_SOURCES:].mean(axis=1)
    return sources[nearest < _UNRELATED * np.median(nearest)].tolist()


def _tree(items: Items, rows: np.ndarray, sections: int | None, depth: int | None) -> list[Group]:
    ties = items.ties[rows] * (np.diff(rows, prepend=-2) == 1)
    vectors = _with_neighbours(
        _without_common_ground(items.vectors[rows], items.sources[rows]), ties
    )
    weights = np.sqrt(items.words[rows].clip(20, 400)).astype(np.float32)
    bundles = _bundle(vectors) if len(rows) > _MOST_ITEMS else np.arange(len(rows))
    masses = np.bincount(bundles, weights)
    means = _sums(vectors * weights[:, None], bundles)[1] / masses[:, None].astype(np.float32)
    likeness = means @ means.T
    close = _diffused(likeness, _NEAR)
    if len(rows) <= _MOST_ITEMS:  # An author takes a subject up in one place, as a rule.
        together = np.log(ties.clip(1e-3)).cumsum()
        is_own = items.sources[rows, None] == items.sources[rows]
        close -= _ELSEWHERE * is_own * (1 - np.exp(-abs(together[:, None] - together)))
    fewest = sections or 1
    leaves = _link(close, masses, _LEAF, fewest, max(fewest, round(4 + 2.5 * len(rows) ** 0.5)))
    shares = (np.arange(leaves.max() + 1)[:, None] == leaves) * masses
    sizes = shares.sum(axis=1)
    wide = shares @ _diffused(likeness, _FAR) @ shares.T / np.outer(sizes, sizes)
    tops = _link(wide, sizes, _PARENT, sections or 2, sections or _MOST_TOPICS)[leaves]
    leaves = tops if depth == 1 else leaves
    groups = []
    for top in np.unique(tops):
        own = [rows[leaves[bundles] == leaf] for leaf in np.unique(leaves[tops == top])]
        groups.append(Group(np.concatenate(own), list(map(Group, own)) if len(own) > 1 else []))
    return groups


def _without_common_ground(vectors: np.ndarray, sources: np.ndarray) -> np.ndarray:
    """What all passages share tells no subtopic, and nor does what a long document's all do."""
    vectors = vectors - vectors.mean(axis=0) * np.float32(len(vectors) / (len(vectors) + 1))
    _, owners, sizes = np.unique(sources, return_inverse=True, return_counts=True)
    habits = _sums(vectors, sources)[1] * (_OWN_STYLE / (sizes + 6)).astype(np.float32)[:, None]
    vectors -= habits[owners]
    return unit_length(vectors)


def _with_neighbours(vectors: np.ndarray, ties: np.ndarray) -> np.ndarray:
    """A few lines say little, so each passage borrows from those it runs on from and into."""
    shares, mixed = (_BORROWED * ties[1:, None] ** 3).astype(np.float32), vectors.copy()
    mixed[1:] += shares * vectors[:-1]
    mixed[:-1] += shares * vectors[1:]
    return unit_length(mixed)


def _diffused(likeness: np.ndarray, reach: tuple[int, float]) -> np.ndarray:
    """Let each item borrow from its nearest few, so that two with common friends are alike."""
    nearest, strength = reach
    links = likeness - np.diag(likeness.diagonal())
    links *= links >= np.sort(links, axis=1)[:, [-min(nearest, len(links))]].clip(0)
    mixing = np.eye(len(links), dtype=np.float32) + strength * (links + links.T) / 2
    mixed = mixing @ likeness @ mixing.T
    lengths = np.sqrt(mixed.diagonal()) + 1e-9
    return mixed / np.outer(lengths, lengths)


def _bundle(vectors: np.ndarray) -> np.ndarray:
    """A few rounds of spherical k-means, from evenly spaced passages."""
    blocks = np.array_split(vectors, range(_SKETCH, vectors.shape[1], _SKETCH), axis=1)
    vectors = blocks[0].copy()
    for block in blocks[1:]:  # The columns are hashed already, so they can be folded.
        vectors[:, : block.shape[1]] += block
    centres = vectors[np.linspace(0, len(vectors) - 1, _MOST_ITEMS).astype(int)]
    for _ in range(_ROUNDS):
        parts = np.array_split(vectors, 1 + len(vectors) // 4096)
        nearest = np.concatenate([(part @ centres.T).argmax(axis=1) for part in parts])
        centres = unit_length(_sums(vectors, nearest)[1])
    return np.unique(nearest, return_inverse=True)[1]


def _sums(vectors: np.ndarray, labels: np.ndarray) -> tuple[np.ndarray, np.ndarray]:
    """Return the distinct labels, and the sum of each one's vectors."""
    order = labels.argsort(kind="stable")
    distinct, firsts = np.unique(labels[order], return_index=True)
    return distinct, np.array([vectors[own].sum(axis=0) for own in np.split(order, firsts[1:])])


def _link(
    likeness: np.ndarray, masses: np.ndarray, least: float, fewest: int, most: int
) -> np.ndarray:
    """Average linkage: join groups while they are so alike, or too many. Return each item's."""
    likeness, masses, labels = likeness.copy(), masses.copy(), np.arange(len(masses))
    np.fill_diagonal(likeness, -np.inf)
    for count in range(len(masses), fewest, -1):
        kept, gone = np.unravel_index(likeness.argmax(), likeness.shape)
        if likeness[kept, gone] < least and count <= most:
            break
        share = masses[kept] / (masses[kept] + masses[gone])
        likeness[kept] = likeness[:, kept] = share * likeness[kept] + (1 - share) * likeness[gone]
        likeness[gone] = likeness[:, gone] = -np.inf
        masses[kept] += masses[gone]
        labels[labels == gone] = kept
    return np.unique(labels, return_inverse=True)[1]
