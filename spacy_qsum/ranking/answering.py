"""Quote the likeliest answers, each whole enough to be understood, until the question is answered.

The order in which sentences are taken does not depend on the budget, so a larger one only adds.
"""

from collections.abc import Iterator

import numpy as np

from ..index.index import Index
from ..retrieval.inquiry import Inquiry
from .denials import denial_over
from .readability import is_aside

_OVERHEAD = 8  # Words that a sentence is charged beyond its own, so that short ones do not win.
_MOST_ITEMS = 8  # Sentences of a list or a listing that an introduction brings.
_SAME = 0.8  # A near-repeat has this share of the terms of both.
_MOST_TRIED = 40
_FROM_A_TITLE = 0.25  # The share of its chance that it hands down. A question hands down all.


def hand_down(inquiry: Inquiry, logits: np.ndarray) -> np.ndarray:
    """A title or a question that matches is no answer: the text beneath it gains its chance."""
    sentences, logits = inquiry.focus.sentences, logits.copy()
    labels = np.flatnonzero(inquiry.index.headings.is_label[sentences[:-1]])
    for row in labels[sentences[labels + 1] == sentences[labels] + 1].tolist():
        if np.isfinite(logits[row + 1]):
            share = 1 if inquiry.index.form["question"][sentences[row]] else _FROM_A_TITLE
            logits[row + 1] = np.logaddexp(logits[row + 1], logits[row] + np.log(share))
            logits[row] = -np.inf
    return logits


def choose_answers(inquiry: Inquiry, chances: np.ndarray, least_chance: float) -> list[int]:
    """Return sentences in the order in which they are shown. The first may exceed the budget."""
    index, costs = inquiry.index, inquiry.index.sentences.costs
    passages: list[list[int]] = []
    taken: set[int] = set()
    room = inquiry.words
    for answer in _likeliest(inquiry, chances, least_chance):
        denial, follows = denial_over(index, answer), go_together(index, answer)
        own = next((p for p in passages if denial in p or (follows and answer - 1 == p[-1])), None)
        if own is None:
            if answer in taken:
                continue
            passages.append(own := [])
        for sentence in denial, answer, *completions(index, answer):
            if sentence is None or sentence in taken:
                continue
            room -= costs[sentence]
            if room < 0 and taken:
                return [sentence for passage in passages for sentence in passage]
            taken.add(sentence)
            own[:] = sorted([*own, sentence])
    return [sentence for passage in passages for sentence in passage]


def completions(index: Index, sentence: int) -> Iterator[int]:
    """Yield what a sentence needs: its term, its antecedent, and what it introduces or asks."""
    sentences, headings, form = index.sentences, index.headings, index.form
    if headings.is_term[heading := headings.own[sentence]]:
        yield int(headings.sentences[0, heading])
    if go_together(index, sentence):
        is_listing = sentences.kinds[sentence] == "code" and _introduces(index, sentence - 1)
        leans = form["opens on a pronoun"][sentence] and not form["opens a paragraph"][sentence]
        if is_listing or leans:
            yield sentence - 1
    if not go_together(index, following := sentence + 1):
        return
    if _introduces(index, sentence):
        yield from _introduced(index, following)
    elif (
        sentences.kinds[sentence] == "term"
        or form["question"][sentence]
        or (form["opens on a pronoun"][following] and not form["opens a paragraph"][following])
    ):
        yield following


def _likeliest(inquiry: Inquiry, chances: np.ndarray, least_chance: float) -> Iterator[int]:
    """The likeliest sentence, then the others by their chance for each word, less near-repeats."""
    index, sentences = inquiry.index, inquiry.focus.sentences
    rates = chances / np.sqrt(index.sentences.costs[sentences] + _OVERHEAD)
    least = np.where(is_aside(inquiry), 1, np.full(len(chances), least_chance)) * chances.max()
    rates[chances.argmax()] = np.inf
    said: list[set[int]] = []
    order = (-rates).argsort(kind="stable")[:_MOST_TRIED]
    for row in order[chances[order] >= least[order]].tolist():
        terms = set(index.bags.row(sentences[row]).tolist())
        if all(len(terms & other) < _SAME * len(terms | other) for other in said):
            said.append(terms)
            yield int(sentences[row])


def go_together(index: Index, sentence: int) -> bool:
    """Whether a sentence goes on from the one before it, under one heading."""
    if not 0 < sentence < len(index.sentences):
        return False
    return all(
        owners[sentence - 1] == owners[sentence] for owners in (index.sources, index.headings.own)
    )


def _introduces(index: Index, sentence: int) -> bool:
    return index.prose.text[index.sentences.ends[sentence] - 1] in ":："


def _introduced(index: Index, first: int) -> Iterator[int]:
    """The list, table or listing after a colon, or else one sentence."""
    kinds = index.sentences.kinds
    yield first
    for sentence in range(first + 1, first + _MOST_ITEMS):
        if kinds[first] not in ("item", "row", "code") or not go_together(index, sentence):
            return
        if kinds[sentence] != kinds[first]:
            return
        yield sentence
