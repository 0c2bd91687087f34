"""Count how often each word of the table was shortlisted, and how often authors chose it."""

from collections import Counter
from collections.abc import Sequence

import numpy as np

from ...common.lang.table import english_table
from ..untagged import record_rows
from .gold import GoldTree

_FOLDS = 5
_MOST_SECTIONS = 600  # No source counts for more sections than this in a word's record.


def empty_record() -> np.ndarray:
    """Return zeros for each stem's times shortlisted, times chosen, and times in titles."""
    return np.zeros((len(english_table().idf), 3), np.float32)


def groups_of(trees: Sequence[GoldTree]) -> list[str]:
    """Name each tree's source or, where there are too few sources to leave one out, its fold."""
    sources = [tree.source for tree in trees]
    return sources if len(set(sources)) >= _FOLDS else [str(i % _FOLDS) for i in range(len(trees))]


def records_of(trees: Sequence[GoldTree], groups: Sequence[str]) -> dict[str, np.ndarray]:
    """Return each group's own record."""
    records = {group: empty_record() for group in groups}
    sizes: Counter[str] = Counter()
    for tree, group in zip(trees, groups):
        text, rows = tree.words.text, tree.words.record_rows
        language = text.prose.lexicon.language
        stems = language.stem(text.split_title(" ".join(tree.titles)))
        np.add.at(records[group][:, 0], rows, 1)
        np.add.at(records[group][:, 1], rows, tree.word_labels)
        np.add.at(records[group][:, 2], record_rows(text.prose.lexicon, stems), 1)
        sizes[group] += len(tree.titles)
    for group, record in records.items():
        record[0] = 0
        record *= min(1, _MOST_SECTIONS / sizes[group])
    return records
