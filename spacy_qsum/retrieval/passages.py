"""The first stage: narrow a collection to the passages that bear on a question."""

import numpy as np

from spacy_toc.common.ml.vectors import by_highest, project
from spacy_toc.common.text.ragged import best_within, gather

from ..index.index import Index
from .matching import passage_hits, with_neighbours
from .question import Question

FOCUS_WORDS = 3500
_FOCUS_PER_WORD = 8  # Of the summary. Only a very long one widens the focus.
_SKETCH = 32  # The components of a passage's vector that are read.
_SOURCE_WEIGHT, _HEADING_WEIGHT, _MEANING_WEIGHT = 0.3, 0.6, 0.5


def retrieve(index: Index, question: Question, words: int, focus: int = FOCUS_WORDS) -> np.ndarray:
    """Return the sentences of a few thousand words, so that what follows takes fixed time."""
    if not len(index.stream):
        return np.zeros(0, np.int64)
    budget = max(focus, _FOCUS_PER_WORD * words)
    passages = best_within(score_passages(index, question), index.passage_words, budget)
    return gather(index.passage_bounds, passages)[0]


def score_passages(index: Index, question: Question) -> np.ndarray:
    """Return how near each passage is to the question or, without one, how typical it is."""
    if question.keywords:
        sketches = index.keep(
            "passage sketches", lambda: index.passage_vectors[:, :_SKETCH].T.copy()
        )
        scores = _keyword_scores(index, question)
        scores += project(sketches.T, _MEANING_WEIGHT * question.vector[:_SKETCH])
    else:
        scores = index.keep("typical passages", lambda: _typical_passages(index))
    if question.speakers.any():
        spoken = question.speakers[index.sentences.speakers] * index.sentences.costs
        share = np.bincount(index.passages, spoken) / index.passage_words
        scores = scores + (0.15 if question.keywords else 1) * share
    return scores


def _keyword_scores(index: Index, question: Question) -> np.ndarray:
    """BM25 of each passage, with something for its neighbours, its headings and its source."""
    sources, headings = index.passage_sources, index.headings
    scores, by_source = np.zeros(len(sources)), np.zeros(len(index.source_words))
    steps = np.zeros(len(sources) + 1)
    saturation = 0.5 + index.source_words / 300
    for keyword in question.keywords:
        passages, hits = passage_hits(index, keyword.positions, keyword.likeness)
        weight = keyword.strength * keyword.idf
        scores[passages] += weight * hits / (hits + 1)
        hits = np.bincount(sources[passages], hits, len(by_source))
        by_source += weight * hits / (hits + saturation)
        if len(headed := headings.having(keyword.forms)):
            firsts, ends = headings.passages[:, headed]
            bonus = _HEADING_WEIGHT * weight / np.sqrt(2 + ends - firsts)
            np.add.at(steps, firsts, bonus)
            np.add.at(steps, ends, -bonus)
    scores = with_neighbours(scores, sources)
    return (
        by_highest(scores + steps[:-1].cumsum()) + (_SOURCE_WEIGHT * by_highest(by_source))[sources]
    )


def _typical_passages(index: Index) -> np.ndarray:
    """Score passages for a general summary: typical of the collection, or opening a source."""
    bags = index.passage_bags
    weights = np.sqrt(bags.counts) * index.rarity[bags.terms]
    centre = np.sqrt((index.passage_spread - 1).clip(0)) * index.rarity
    scores = bags.row_sums(weights * centre[bags.terms]) / np.sqrt(bags.row_sums(weights**2) + 1e3)
    return by_highest(scores) + 0.5 / (1 + index.depths[index.passage_bounds[:-1]] / 200)
