"""The word pairs of the shortlisted sentences: what a summary tries to cover."""

from dataclasses import dataclass

import numpy as np

from spacy_toc.common.networks import Rows

from .arrays import Bags, gather, lengths_of, owners_of, project, renumber, unit_length
from .inquiry import Inquiry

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
    positions, bounds = gather(index.bounds, sentences)
    rows = owners_of(bounds)
    inside = (rows[:-1] == rows[1:]).nonzero()[0]
    positions, rows = positions[inside], rows[inside]
    ids, counts = index.bigrams
    distinct, pairs = renumber(ids[positions])
    places = np.empty(len(distinct), np.int64)
    places[pairs] = positions
    terms, counts = index.stream[places + np.arange(2)[:, None]], counts[distinct]
    quoted = np.ones(len(rows), bool)

    speakers = index.sentences.speakers[sentences]
    spoken = np.append(lengths_of(index.speaker_bounds) > 1, False)[speakers].nonzero()[0]
    if len(spoken):
        names, numbers = renumber(speakers[spoken])
        name_terms = index.speaker_terms[index.speaker_bounds[names] + np.arange(2)[:, None]]
        rows, pairs = np.append(rows, spoken), np.append(pairs, numbers + len(distinct))
        quoted = np.append(quoted, index.sentences.has_label[sentences[spoken]])
        terms, counts = np.hstack([terms, name_terms]), np.append(counts, np.zeros(len(names)))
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
    index, question, focus = inquiry.index, inquiry.question, inquiry.focus
    size = len(found.counts)
    used, places = renumber(found.terms.ravel())
    places = places.reshape(2, size)
    weights = [value[found.rows], relevance[found.rows], np.ones(len(found.rows))]
    by_pair = np.array([np.bincount(found.pairs, weight, size) for weight in weights])
    by_term = np.array([np.bincount(places.ravel(), np.tile(s, 2), len(used)) for s in by_pair]) / 2
    totals = by_pair.sum(axis=1, keepdims=True) / 1000 + 1e-9
    best = np.zeros(size)
    np.maximum.at(best, found.pairs, weights[0])

    shown, places = renumber(places[:, which].ravel())
    terms, by_term, by_pair = used[shown], by_term[:, shown], by_pair[:, which]
    vectors = index.term_vectors[terms]
    centre = unit_length(project(index.vectors[focus.sentences].T, value))
    words = np.array(
        [
            *np.log(by_term / totals + 0.01),
            np.log(by_term[0] / by_term[2] + 0.01),
            index.rarity[terms],
            index.passage_spread[terms] > 0,
            index.term_capitals[terms],
            question.likeness[terms],
            project(vectors, question.vector),
            project(vectors, centre),
        ],
        np.float32,
    ).T
    first, second = found.terms[:, which]
    asked = np.zeros(len(which), bool)
    for pair in question.pairs:
        asked |= (first == pair[0]) & (second == pair[1])
    counts = found.counts[which]
    own = [
        *np.log(by_pair / totals + 0.01),
        np.log(by_pair[2]),
        np.log(best[which] + 0.01),
        np.log(by_pair[1] / by_pair[2] + 0.01),
        np.log1p(counts.clip(max=8)),
        counts == 0,
        asked,
        np.full(len(which), not question.keywords),
    ]
    numbers = [
        np.array(own, np.float32).T,
        words[places[: len(which)]],
        words[places[len(which) :]],
    ]
    rows = index.terms.rows[found.terms[:, which]].astype(np.int64)
    rows *= rows < COMMON_WORDS
    bucket = (rows[0] * COMMON_WORDS + rows[1]) % _PAIR_BUCKETS * rows.all(axis=0)
    ids = np.column_stack([rows[0], rows[1] + COMMON_WORDS, bucket + 2 * COMMON_WORDS])
    return Rows(np.hstack(numbers), ids)
