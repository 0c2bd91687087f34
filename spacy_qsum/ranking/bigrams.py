"""The word pairs of the shortlisted sentences: what a summary tries to cover."""

from dataclasses import dataclass

import numpy as np

from spacy_toc.common.ml.networks import Features
from spacy_toc.common.ml.vectors import project, unit_length
from spacy_toc.common.text.ragged import columns, group_max, lengths_of, renumber

from ..index.bags import Bags
from ..retrieval.inquiry import Inquiry

COMMON_WORDS = 4000  # Only these have weights of their own, alone and in pairs.
_PAIR_BUCKETS = 32749
ID_RANGE = 2 * COMMON_WORDS + _PAIR_BUCKETS


@dataclass
class PairUses:
    """Every pair of adjacent terms in the focus. A speaker's name is a pair of each turn."""

    rows: np.ndarray  # The sentence of the focus.
    pairs: np.ndarray  # Numbered from 0.
    quoted: np.ndarray  # False for a name that is not part of the sentence.
    terms: np.ndarray  # (first or second, pair), as the index's ids.
    counts: np.ndarray  # Of each pair in the whole collection; 0 for a name.


def find_pairs(inquiry: Inquiry) -> PairUses:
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
    return PairUses(rows, pairs, quoted, terms, counts)


def pairs_of(found: PairUses, shortlist: np.ndarray, size: int) -> tuple[Bags, np.ndarray]:
    """Return the shortlisted sentences as bags of pairs, and those pairs' former numbers."""
    places = np.full(size, -1)
    places[shortlist] = np.arange(len(shortlist))
    rows = places[found.rows]
    kept = (rows >= 0) & found.quoted
    return Bags.count(rows[kept], found.pairs[kept], len(shortlist), len(found.counts)).compact()


def describe_pairs(
    inquiry: Inquiry,
    found: PairUses,
    which: np.ndarray,
    value: np.ndarray,
    relevance: np.ndarray,
) -> tuple[Features, np.ndarray]:
    """Describe some pairs, given how valuable and how relevant each sentence of the focus is."""
    index, question = inquiry.index, inquiry.question
    pair_terms = found.terms[:, which]
    terms, places = renumber(pair_terms.ravel())
    slots = np.full(len(index.terms.stems), len(terms), np.int32)  # The last is for all others.
    slots[terms] = np.arange(len(terms))
    size, own_values = len(found.counts), value[found.rows]
    sums = [
        np.bincount(found.pairs, own, size) for own in (own_values, relevance[found.rows], None)
    ]
    by_pair = np.column_stack([*sums, group_max(found.pairs, own_values, size)])
    both = slots[found.terms].ravel()
    by_term = np.column_stack([np.bincount(both, np.tile(s / 2, 2), len(terms) + 1) for s in sums])
    totals = by_term.sum(axis=0) / 1000 + 1e-9
    words = _describe_terms(inquiry, terms, by_term[:-1], totals, value)
    is_asked = np.zeros(len(which), bool)
    for first, second in question.pairs:
        is_asked |= (pair_terms[0] == first) & (pair_terms[1] == second)
    counts, (_, relevant, uses, best) = found.counts[which], by_pair[which].T
    amounts = by_pair[which, :3] / totals, uses, best, relevant / uses, np.minimum(counts, 8) + 1
    features = {
        "uses": np.log(columns(*amounts) + 0.01),
        "kind of pair": columns(counts == 0, is_asked, np.full(len(which), not question.keywords)),
        "first word": words[places[: len(which)]],
        "second word": words[places[len(which) :]],
    }
    return features, _pair_ids(index.terms.table_rows[pair_terms])


def _describe_terms(
    inquiry: Inquiry, terms: np.ndarray, tallies: np.ndarray, totals: np.ndarray, value: np.ndarray
) -> np.ndarray:
    index, question = inquiry.index, inquiry.question
    centre = unit_length(project(inquiry.vectors.T, value))
    return columns(
        np.log(tallies / totals + 0.01),
        np.log(tallies[:, 0] / tallies[:, 2] + 0.01),
        index.rarity[terms],
        index.passage_spread[terms] > 0,
        index.term_capitals[terms],
        question.likeness[terms],
        index.term_vectors[terms] @ np.array([question.vector, centre]).T,
    )


def _pair_ids(table_rows: np.ndarray) -> np.ndarray:
    """One id for each word, if it is common, and one for the two together."""
    first, second = table_rows * (table_rows < COMMON_WORDS)
    bucket = (first * COMMON_WORDS + second) % _PAIR_BUCKETS * (first * second > 0)
    return np.array([first, second + COMMON_WORDS, bucket + 2 * COMMON_WORDS]).T
