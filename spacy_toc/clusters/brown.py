"""Brown clustering: exchange passes find the classes, and Brown's merges join them into a tree.

Both maximise the mutual information of adjacent classes. With f(n) = n log n that is, up to
constants, the sum of f over the class bigram counts less twice its sum over the class sizes.
"""

import math
from collections.abc import Iterator
from typing import NamedTuple

import numpy as np

from ..common.runtime.kernels import kernel
from .bigrams import Bigrams

_PASSES = 5
_SURPLUS = 1.2  # Starting from more classes than asked for, and merging down, finds better ones.
_TABULATED = 1 << 18


class _Classes(NamedTuple):
    """Counts over classes. The last class is a spare one, which holds words not yet placed."""

    following: np.ndarray  # [a, b]: how often b follows a.
    preceding: np.ndarray  # Its transpose, so that both are read along rows.
    sizes: np.ndarray
    table: np.ndarray  # f of small counts.


def brown_paths(bigrams: Bigrams, clusters: int) -> list[str]:
    """Return each word's path in a binary tree with at most `clusters` leaves."""
    classes = assign_classes(bigrams, clusters)
    paths = [""] * (classes.max(initial=-1) + 1)
    for kept, absorbed in reversed(list(merges(bigrams, classes))):
        paths[kept], paths[absorbed] = paths[kept] + "0", paths[kept] + "1"
    return [paths[label] or "0" for label in classes.tolist()]


def assign_classes(bigrams: Bigrams, clusters: int) -> np.ndarray:
    """Return each word's class. The commonest words seed the classes, and none ends up empty."""
    words = len(bigrams.words)
    if words <= clusters:
        return np.arange(words)
    seeds = min(words, math.ceil(clusters * _SURPLUS))
    classes = np.minimum(np.arange(words), seeds)
    _exchange(bigrams, classes, seeds, _PASSES - 2)
    for _, (kept, absorbed) in zip(range(seeds - clusters), merges(bigrams, classes)):
        classes[classes == absorbed] = kept
    classes = np.unique(classes, return_inverse=True)[1]
    _exchange(bigrams, classes, clusters, 2)
    return classes


def merges(bigrams: Bigrams, classes: np.ndarray) -> Iterator[tuple[int, int]]:
    """Yield (kept, absorbed) until one class is left, each time the pair that loses least."""
    size = int(classes.max(initial=-1)) + 1
    counts = _count_classes(bigrams, classes, size)
    following, preceding, sizes, _ = counts
    gains = np.full((size, size), -np.inf)  # Used above the diagonal.
    for label in range(size):
        gains[label, label + 1 :] = _merge_gains(counts, label)[label + 1 :]
    for _ in range(size - 1):
        kept, absorbed = divmod(int(gains.argmax()), size)
        yield kept, absorbed
        for matrix in following, preceding:
            _pool_contexts(gains, matrix[kept], matrix[absorbed], counts.table)
        for view in following, following.T, preceding, preceding.T, sizes:
            view[kept] += view[absorbed]
            view[absorbed] = 0
        gains[absorbed] = gains[:, absorbed] = -np.inf
        fresh = np.where(sizes[:size] > 0, _merge_gains(counts, kept), -np.inf)
        gains[kept, kept + 1 :], gains[:kept, kept] = fresh[kept + 1 :], fresh[:kept]


def _count_classes(bigrams: Bigrams, classes: np.ndarray, size: int) -> _Classes:
    width = size + 1
    cells = classes[bigrams.firsts] * width + classes[bigrams.seconds]
    following = np.bincount(cells, bigrams.counts, width**2).astype(np.int64).reshape(width, width)
    return _Classes(
        following, following.T.copy(), following.sum(1), _x_log_x(np.arange(_TABULATED))
    )


def _x_log_x(counts: np.ndarray) -> np.ndarray:
    return counts * np.log(np.maximum(counts, 1))


def _exchange(bigrams: Bigrams, classes: np.ndarray, size: int, passes: int) -> None:
    """Move each word in turn to the class that suits it best."""
    counts = _count_classes(bigrams, classes, size)
    successors, predecessors = bigrams.neighbours()
    after, before = np.zeros((2, size + 1), np.int64)
    for _ in range(passes):
        _exchange_pass(classes, successors, predecessors, counts, after, before, np.empty(size))


def _merge_gains(counts: _Classes, label: int) -> np.ndarray:
    """Return the change in the objective if class `label` joined each other class."""
    after, before = counts.following[label].copy(), counts.preceding[label].copy()
    repeats = after[label]
    after[label] = before[label] = 0
    gains = np.empty(len(after) - 1)
    _joining_gains(counts, after, before, repeats, counts.sizes[label], gains)
    apart = _x_log_x(after).sum() + _x_log_x(before).sum() + _x_log_x(repeats)
    return gains - apart + 2 * _x_log_x(counts.sizes[label])


def _pool_contexts(
    gains: np.ndarray, one: np.ndarray, other: np.ndarray, table: np.ndarray
) -> None:
    """Update the pairs' gains for two contexts becoming one: only pairs that meet both change."""
    sparse, dense = sorted((one, other), key=np.count_nonzero)
    labels = np.append(np.flatnonzero(sparse), np.flatnonzero((sparse == 0) & (dense > 0)))
    _pool_pairs(gains, labels, sparse[labels], dense[labels], table)


@kernel
def _f(count: int, table: np.ndarray) -> float:
    return table[np.uint64(count)] if count < _TABULATED else count * math.log(count)


@kernel
def _joining_gains(
    counts: _Classes,
    after: np.ndarray,
    before: np.ndarray,
    repeats: int,
    size: int,
    gains: np.ndarray,
) -> None:
    """Find what each class would gain from a newcomer with these neighbours and self-bigrams."""
    following, preceding, sizes, table = counts
    for k in range(len(gains)):
        own = following[k, k]
        gains[k] = 2 * (_f(sizes[k], table) - _f(sizes[k] + size, table))
        # The loops below count the class's own cell twice, each time with one side's bigrams.
        gains[k] += _f(own + after[k] + before[k] + repeats, table) + _f(own, table)
        gains[k] -= _f(own + after[k], table) + _f(own + before[k], table)
    for side in range(2):
        added, matrix = (after, preceding) if side else (before, following)
        for context in range(len(added)):
            extra, row = added[context], matrix[context]
            if extra and sizes[context] + size < _TABULATED:  # No check in the hottest loop.
                for k in range(len(gains)):
                    gains[k] += table[np.uint64(row[k] + extra)] - table[np.uint64(row[k])]
            elif extra:
                for k in range(len(gains)):
                    gains[k] += _f(row[k] + extra, table) - _f(row[k], table)


@kernel
def _exchange_pass(
    classes: np.ndarray,
    successors: tuple[np.ndarray, np.ndarray, np.ndarray],
    predecessors: tuple[np.ndarray, np.ndarray, np.ndarray],
    counts: _Classes,
    after: np.ndarray,
    before: np.ndarray,
    gains: np.ndarray,
) -> None:
    following, preceding, sizes, _ = counts
    for word in range(len(classes)):
        size = repeats = 0
        for side in range(2):
            (bounds, others, weights), totals = (
                (successors, after) if side else (predecessors, before)
            )
            size = 0
            for k in range(len(totals)):
                totals[k] = 0
            for i in range(bounds[word], bounds[word + 1]):
                size += weights[i]
                if others[i] == word:
                    repeats = weights[i]
                else:
                    totals[classes[others[i]]] += weights[i]
        label = classes[word]
        if sizes[label] == size and label < len(gains):
            continue  # Its class would be left empty.
        for sign in range(-1, 2, 2):  # Take the word out, then put it in the best class.
            if sign > 0:
                _joining_gains(counts, after, before, repeats, size, gains)
                label = 0
                for k in range(len(gains)):
                    if gains[k] > gains[label]:
                        label = k
                classes[word] = label
            for k in range(len(after)):
                if after[k] or before[k]:
                    following[label, k] += sign * after[k]
                    preceding[k, label] += sign * after[k]
                    following[k, label] += sign * before[k]
                    preceding[label, k] += sign * before[k]
            following[label, label] += sign * repeats
            preceding[label, label] += sign * repeats
            sizes[label] += sign * size


@kernel
def _pool_pairs(
    gains: np.ndarray,
    labels: np.ndarray,
    sparse: np.ndarray,
    dense: np.ndarray,
    table: np.ndarray,
) -> None:
    for i in range(len(labels)):
        x, y = sparse[i], dense[i]
        if not x:
            break
        alone = _f(x + y, table) - _f(x, table) - _f(y, table)
        for j in range(i + 1, len(labels)):
            u, v = sparse[j], dense[j]
            change = _f(x + y + u + v, table) - _f(x + u, table) - _f(y + v, table) - alone
            change -= _f(u + v, table) - _f(u, table) - _f(v, table)
            a, b = (labels[i], labels[j]) if labels[i] < labels[j] else (labels[j], labels[i])
            gains[a, b] += change
