"""The word pairs of the shortlisted sentences: what a summary tries to cover."""

from dataclasses import dataclass

import numpy as np

from spacy_toc.common.ml.networks import Rows
from spacy_toc.common.ml.vectors import project, unit_length
from spacy_toc.common.runtime.kernels import kernel
from spacy_toc.common.text.ragged import lengths_of, renumber

from ..index.bags import Bags
from ..index.index import Index
from ..retrieval.inquiry import Inquiry

COMMON_WORDS = 4000  # Only these have weights of their own, alone and in pairs.
_PAIR_BUCKETS = 32749
ID_RANGE = 2 * COMMON_WORDS + _PAIR_BUCKETS


@dataclass
class Occurrences:
    """Every pair of adjacent terms in the focus. A speaker's name is a pair of each turn."""

    rows: np.ndarray  # The sentence of the focus.
    pairs: np.ndarray  # Numbered from 0.
    quoted: np.ndarray  # False for a name that is not part of the sentence.
    terms: np.ndarray  # (first or second, pair), as the index's ids.
    counts: np.ndarray  # Of each pair in the whole collection; 0 for a name.


def find_pairs(inquiry: Inquiry) -> Occurrences:
    """Collect the pairs of the focus."""
    index, sentences = inquiry.index, inquiry.focus.sentences
    positions, rows = inquiry.positions
    inside = (rows[:-1] == rows[1:]).nonzero()[0]
    positions, rows = positions[inside], rows[inside]
    ids, counts = index.bigrams
    distinct, pairs = renumber(ids[positions])
    places = np.empty(len(distinct), np.int64)
    places[pairs] = positions
    terms, counts = index.stream[places + [[0], [1]]], counts[distinct]  # noqa: RUF005
    quoted = np.ones(len(rows), bool)
    if index.sentences.speaker_names:
        speakers = index.sentences.speakers[sentences]
        spoken = np.append(lengths_of(index.speaker_bounds) > 1, False)[speakers].nonzero()[0]
        names, numbers = renumber(speakers[spoken])
        name_terms = index.speaker_terms[index.speaker_bounds[names] + np.arange(2)[:, None]]
        rows, pairs = np.append(rows, spoken), np.append(pairs, numbers + len(distinct))
        quoted = np.append(quoted, index.sentences.has_label[sentences[spoken]])
        terms = np.hstack([terms, name_terms.clip(0).astype(terms.dtype)])
        counts = np.append(counts, np.zeros(len(names)))
    return Occurrences(rows, pairs, quoted, terms, counts)


def pairs_of(found: Occurrences, shortlist: np.ndarray, size: int) -> tuple[Bags, np.ndarray]:
    """Return the shortlisted sentences as bags of pairs, and those pairs' former numbers."""
    places = np.full(size, -1)
    places[shortlist] = np.arange(len(shortlist))
    rows = places[found.rows]
    kept = (rows >= 0) & found.quoted
    return Bags.count(rows[kept], found.pairs[kept], len(shortlist), len(found.counts)).compact()


def describe_pairs(
    inquiry: Inquiry,
    found: Occurrences,
    which: np.ndarray,
    value: np.ndarray,
    relevance: np.ndarray,
) -> Rows:
    """Describe some pairs, given how valuable and how relevant each sentence of the focus is."""
    index, question = inquiry.index, inquiry.question
    pair_terms = found.terms[:, which]
    terms, places = renumber(pair_terms.ravel())
    slots = np.full(len(index.terms.stems), len(terms), np.int32)  # The last is for all others.
    slots[terms] = np.arange(len(terms))
    by_pair, by_term = np.zeros((len(found.counts), 4)), np.zeros((len(terms) + 1, 3))
    _tally(found.rows, found.pairs, found.terms, slots, value, relevance, by_pair, by_term)
    totals = by_term.sum(axis=0) / 1000 + 1e-9
    by_pair, by_term = by_pair[which], by_term[:-1]

    fixed, common = index.keep("term table", lambda: _term_table(index))
    centre = unit_length(project(inquiry.vectors.T, value))
    words = np.concatenate(
        [
            np.log(by_term / totals + 0.01),
            np.log(by_term[:, :1] / by_term[:, 2:] + 0.01),
            fixed[terms],
            question.likeness[terms, None],
            index.term_vectors[terms] @ np.array([question.vector, centre]).T,
        ],
        axis=1,
        dtype=np.float32,
    )
    asked = np.zeros(len(which), bool)
    for first, second in question.pairs:
        asked |= (pair_terms[0] == first) & (pair_terms[1] == second)
    counts, (_, relevant, uses, best) = found.counts[which], by_pair.T
    own = [*(by_pair[:, :3] / totals).T, uses, best, relevant / uses, np.minimum(counts, 8) + 1]
    flags = [counts == 0, asked, np.full(len(which), not question.keywords)]
    logs = np.log(np.array(own, np.float32) + 0.01)
    numbers = [logs.T, np.array(flags).T, words[places[: len(which)]], words[places[len(which) :]]]
    first, second = common[pair_terms]
    bucket = (first * COMMON_WORDS + second) % _PAIR_BUCKETS * (first * second > 0)
    ids = np.array([first, second + COMMON_WORDS, bucket + 2 * COMMON_WORDS]).T
    return Rows(np.concatenate(numbers, axis=1), ids)


def _term_table(index: Index) -> tuple[np.ndarray, np.ndarray]:
    """Return each term's fixed features, and its id among the common words or 0."""
    columns, rows = [index.rarity, index.passage_spread > 0, index.term_capitals], index.terms.rows
    return np.column_stack(columns).astype(np.float32), rows * (rows < COMMON_WORDS)


@kernel
def _tally(
    rows: np.ndarray,
    pairs: np.ndarray,
    terms: np.ndarray,
    slots: np.ndarray,
    value: np.ndarray,
    relevance: np.ndarray,
    by_pair: np.ndarray,
    by_term: np.ndarray,
) -> None:
    """Sum value, relevance and uses for each pair and each term, and find a pair's best value."""
    for entry in range(len(rows)):
        pair, row = pairs[entry], rows[entry]
        amounts = value[row], relevance[row], 1.0
        for column in range(3):
            by_pair[pair, column] += amounts[column]
            by_term[slots[terms[0, pair]], column] += amounts[column] / 2
            by_term[slots[terms[1, pair]], column] += amounts[column] / 2
        if value[row] > by_pair[pair, 3]:
            by_pair[pair, 3] = value[row]
