"""Fit the proposer: its tables, then the word and stock networks, then the title network."""

from collections import Counter
from collections.abc import Callable, Iterable, Sequence
from typing import NamedTuple

import numpy as np
from thinc.api import Adam, Model

from ...common.lang.table import get_background
from ...common.ml.networks import Rows, sigmoid
from ...common.text.ragged import expand
from ..proposal_features import PROPOSAL_IDS, ProposalFacts
from ..proposer import Proposer, section_rows, word_rows
from .gold import GoldTree
from .phrasebook import learn_phrasebook

_HIDDEN = {"word": [128, 32], "stock": [96], "title": [80, 32]}
_ID_WIDTH = 8
_BATCH_SECTIONS = 24
_FEWEST_STEPS = 300
_LEARN_RATE, _FINE_TUNING_RATE = 0.002, 0.0005
_WEIGHT_DECAY, _ID_DROPOUT = 0.4, 0.15
_FOLDS = 5
_RECORD_SECTIONS = 600  # No source counts for more sections than this in a word's record.


class _Lessons(NamedTuple):
    """One tree's rows for one network, with the section of each and its targets in [0, 1]."""

    rows: Rows
    sections: np.ndarray
    targets: np.ndarray


def fit_proposer(trees: Sequence[GoldTree], epochs: int, earlier: Proposer | None) -> Proposer:
    """Train from nothing, or go on from an `earlier` proposer."""
    proposer = earlier or Proposer(np.zeros((len(get_background().idf), 3), np.float32))
    groups = _groups(trees)
    labels = [_word_labels(tree) for tree in trees]
    records = _records(trees, labels, groups)
    proposer.record = proposer.record + sum(records.values())
    # What a network learns of a word's record must hold for texts that did not write it.
    others = {group: np.maximum(proposer.record - own, 0) for group, own in records.items()}
    proposer.phrasebook = learn_phrasebook(trees, groups, proposer.phrasebook)
    proposer.drop_network("stock")

    def fit(name: str, teach: Callable[[int], _Lessons]) -> None:
        _fit(proposer, name, trees, map(teach, range(len(trees))), epochs)

    def teach_words(index: int) -> _Lessons:
        words = trees[index].words
        return _Lessons(
            word_rows(words, others[groups[index]]), words.sections, labels[index][:, None]
        )

    def teach_stock(index: int) -> _Lessons:
        tree = trees[index]
        stock = [set(tree.stems(title)) for title in proposer.phrasebook.stock_titles]
        gold = [set(tree.stems(title)) for title in tree.titles]
        rouge = [[2 * len(a & b) / max(len(a) + len(b), 1) for a in stock] for b in gold]
        return _Lessons(section_rows(tree.words), np.arange(len(gold)), np.array(rouge))

    def teach_titles(index: int) -> _Lessons:
        proposals = proposer.propose(trees[index].words, others[groups[index]])
        targets = np.column_stack(trees[index].judge(proposals.sections, proposals.tokens))
        return _Lessons(ProposalFacts(proposals).describe(), proposals.sections, targets)

    fit("word", teach_words)
    if proposer.phrasebook.stock_titles:
        fit("stock", teach_stock)
    fit("title", teach_titles)
    return proposer


def _groups(trees: Sequence[GoldTree]) -> list[str]:
    """Name each tree's source or, where there are too few sources to leave one out, its fold."""
    sources = [tree.source for tree in trees]
    return sources if len(set(sources)) >= _FOLDS else [str(i % _FOLDS) for i in range(len(trees))]


def _section_weights(trees: Sequence[GoldTree]) -> np.ndarray:
    """Weigh a source by the square root of its size, so that no house style takes over."""
    sizes = Counter(tree.source for tree in trees for _ in tree.titles)
    return np.array([bool(t) * sizes[tree.source] ** -0.5 for tree in trees for t in tree.titles])


def _word_labels(tree: GoldTree) -> np.ndarray:
    parts, hits = tree.overlaps(tree.words.sections, tree.words.firsts)
    return hits / np.maximum(parts, 1)


def _records(
    trees: Sequence[GoldTree], labels: Sequence[np.ndarray], groups: Sequence[str]
) -> dict[str, np.ndarray]:
    background = get_background()
    records = {group: np.zeros((len(background.idf), 3), np.float32) for group in groups}
    sizes: Counter[str] = Counter()
    for tree, chosen, group in zip(trees, labels, groups):
        text, rows = tree.words.text, tree.words.background_rows
        stems = text.prose.lexicon.language.stem(text.split_title(" ".join(tree.titles)))
        np.add.at(records[group][:, 0], rows, 1)
        np.add.at(records[group][:, 1], rows, chosen)
        np.add.at(records[group][:, 2], background.rows(stems), 1)
        sizes[group] += len(tree.titles)
    for group, record in records.items():
        record[0] = 0
        record *= min(1, _RECORD_SECTIONS / sizes[group])
    return records


def _fit(
    proposer: Proposer,
    name: str,
    trees: Sequence[GoldTree],
    lessons: Iterable[_Lessons],
    epochs: int,
) -> None:
    numbers, ids, sizes, targets = [], [], [], []
    for tree, (rows, sections, wanted) in zip(trees, lessons):
        numbers.append(rows.numbers.astype(np.float16))
        ids.append(rows.ids.astype(np.int16))
        sizes.append(np.bincount(sections, minlength=len(tree.titles)))
        targets.append(wanted.astype(np.float32))
    rows, wanted = Rows(np.concatenate(numbers), np.concatenate(ids)), np.concatenate(targets)
    weights = _section_weights(trees)
    steps, rate = 1 + epochs * len(weights) // _BATCH_SECTIONS, _FINE_TUNING_RATE
    if name not in proposer.networks:
        steps, rate = max(steps, _FEWEST_STEPS), _LEARN_RATE
        network = proposer.add_network(
            name,
            numbers=rows.numbers.shape[1],
            ids=rows.ids.shape[1],
            id_range=PROPOSAL_IDS,
            id_width=_ID_WIDTH,
            hidden=_HIDDEN[name],
            outputs=wanted.shape[1],
        )
        base_rates = np.clip(wanted.mean(axis=0), 1e-4, 0.5)
        network.layers[-1].layers[-1].set_param("b", np.log(base_rates / (1 - base_rates)))
    limits = np.append(0, np.cumsum(np.concatenate(sizes)))
    _descend(proposer.networks[name], rows, wanted, limits, _batches(weights, steps), rate)


def _batches(weights: np.ndarray, steps: int) -> np.ndarray:
    """Draw sections in proportion to their weights, each as evenly often as can be."""
    draws = steps * _BATCH_SECTIONS
    sections = np.searchsorted(np.cumsum(weights), (np.arange(draws) + 0.5) / draws * weights.sum())
    return np.random.default_rng(0).permutation(sections).reshape(steps, _BATCH_SECTIONS)


def _descend(
    network: Model,
    rows: Rows,
    targets: np.ndarray,
    limits: np.ndarray,
    batches: np.ndarray,
    rate: float,
) -> None:
    """Minimise cross-entropy. `limits` says where each section's rows start."""
    optimizer, random = Adam(rate, L2=_WEIGHT_DECAY), np.random.default_rng(0)
    for step, sections in enumerate(batches):
        optimizer.learn_rate = rate * min(1, (step + 1) / 50) * (1 - step / len(batches))
        chosen = expand(limits[sections], limits[sections + 1])[1]
        if len(chosen):
            numbers, ids = rows.take(chosen)
            ids[random.random(ids.shape) < _ID_DROPOUT] = 0
            logits, backprop = network.begin_update(Rows(numbers, ids))
            backprop((sigmoid(logits) - targets[chosen]) / len(sections))
            network.finish_update(optimizer)
