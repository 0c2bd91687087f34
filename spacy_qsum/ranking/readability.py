"""Which sentences read well in a summary, and which would only pad it."""

import re

import numpy as np

from spacy_toc.common.lang.english import ASKS_FOR_A_FACT
from spacy_toc.common.ml.vectors import project, unit_length
from spacy_toc.common.text.ragged import lengths_of

from ..index.index import Index
from ..retrieval.focus import EMPHASES
from ..retrieval.inquiry import Inquiry
from ..retrieval.matching import WINDOWS

EMPTY, FRAGMENT, WHOLE = range(3)
_ROUGH = 0.85  # The discount for each flaw.
_UNBONDED = 0.3
_SHORT_TEXT = 20  # Sentences.
_RIVAL, _FEW, _DIRECT_COVERAGE = 0.7, 4, 0.5  # A rival matches this share of the best.
_MOST_NAMES = 0.5
_REFERENCES = re.compile(r"[\W\d]*(references|bibliography|works cited)\W*", re.IGNORECASE)
_BONDING_COSINE, _BONDING_RARITY = 0.45, 2


def usable_rows(inquiry: Inquiry) -> np.ndarray:
    """Mark the sentences of the focus that may enter the summary."""
    index, focus = inquiry.index, inquiry.focus
    grades = index.keep("grades", lambda: _grade(index))[focus.sentences]
    if inquiry.candidates is not None and inquiry.obeys_candidates:
        grades = np.where(np.isin(focus.sentences, inquiry.candidates), grades, -1)
    usable = grades == grades.max()
    # A fragment will do where it alone holds the answer: "Nobody died.", a line of a list.
    matches = focus.by_idf[0]
    if matches.max() > 0 and not (matches[usable] >= _RIVAL).any():
        answers = (matches == matches.max()) & (grades == FRAGMENT) & ~_is_chatter(inquiry)
        answers &= (focus.coverage[0] > 0.99) | index.form["full stop"][focus.sentences]
        usable |= answers & (index.sentences.costs[focus.sentences] >= 3)
    return _without_padding(inquiry, usable) if ASKS_FOR_A_FACT.fullmatch(inquiry.query) else usable


def _without_padding(inquiry: Inquiry, usable: np.ndarray) -> np.ndarray:
    """Keep the sentences that state the fact, if any do, and those that a pronoun ties to them."""
    sentences, direct = inquiry.focus.sentences, direct_answers(inquiry) & usable
    tied = inquiry.index.form["opens on a pronoun"][sentences[1:]] & (np.diff(sentences) == 1)
    kept = direct.copy()
    kept[:-1] |= tied & direct[1:]
    kept[1:] |= tied & direct[:-1]
    return kept & usable if direct.any() else usable


def direct_answers(inquiry: Inquiry) -> np.ndarray:
    """Mark the sentences that have most of the query, if they are few: readers look for them."""
    focus = inquiry.focus
    direct = (focus.by_idf[0] >= _RIVAL) & ~_is_chatter(inquiry)
    is_short = len(inquiry.index.sentences) <= _SHORT_TEXT
    if direct.sum() > _FEW and not is_short:  # Perhaps few of them have the rarest keyword.
        direct &= focus.by_emphasis[EMPHASES.index("rarest"), 0] >= _RIVAL
    if direct.sum() > _FEW and not is_short:
        return np.zeros_like(direct)
    return direct & (is_short | (focus.coverage[WINDOWS.index("beside it")] >= _DIRECT_COVERAGE))


def discounts(inquiry: Inquiry) -> np.ndarray:
    """Return a factor for each sentence of the focus: below 1 if it is rough or off the point."""
    index = inquiry.index
    polish = index.keep("polish", lambda: _polish(index))[inquiry.focus.sentences]
    if not inquiry.question.keywords:
        return polish
    # A few sentences have no topic for the networks to find: there, only a bond counts.
    return polish * np.where(_bonded(inquiry), 1, _UNBONDED * (len(index.sentences) > _SHORT_TEXT))


def is_aside(inquiry: Inquiry) -> np.ndarray | bool:
    """Among a few sentences even the least likely has a chance, so one must have a bond too."""
    return len(inquiry.index.sentences) <= _SHORT_TEXT and ~_bonded(inquiry)


def _is_chatter(inquiry: Inquiry) -> np.ndarray:
    """Mark the turns of a long talk, which names subjects in passing and seldom repeats them."""
    sentences = inquiry.index.sentences
    return (sentences.speakers[inquiry.focus.sentences] >= 0) & (len(sentences) > _SHORT_TEXT)


def _bonded(inquiry: Inquiry) -> np.ndarray:
    """Mark the sentences that have a term or their meaning in common with the best matches."""
    index, focus = inquiry.index, inquiry.focus
    matches = focus.by_rarity[0]
    if not matches.any():  # The query matches only by its meaning.
        matches = project(inquiry.vectors, inquiry.question.vector).clip(0) ** 4
    anchors = matches >= 0.5 * matches.max()
    anchored = np.bincount(focus.bags.terms, anchors[focus.bags.rows], focus.bags.width) > 0
    anchored &= index.rarity[focus.terms] > _BONDING_RARITY * index.is_english
    anchored &= focus.bags.spread() <= 3 + 0.15 * len(anchors)  # What is everywhere bonds nothing.
    centre = unit_length(project(inquiry.vectors.T, anchors * matches))
    bonded = (matches >= 0.2 * matches.max()) | (focus.by_idf[0] >= _RIVAL)
    bonded |= focus.bags.row_sums(anchored[focus.bags.terms]) > 0
    bonded |= project(inquiry.vectors, centre) >= _BONDING_COSINE
    bonded |= _is_chatter(inquiry)
    bonded[1:] |= anchors[:-1] & index.form["opens on a pronoun"][focus.sentences[1:]]
    return bonded


def _polish(index: Index) -> np.ndarray:
    form = index.form
    flaws = form["open quotation"].astype(float) + ~form["full stop"] + form["opens in lower case"]
    flaws += 0.5 * form["opens on a connective"] + 2 * form["fillers"] + 2 * form["stutters"]
    return _ROUGH**flaws


def is_apparatus(index: Index) -> np.ndarray:
    """Mark lists of references, and the titles, addresses and table rows that pass for prose."""
    form, text, blocks = index.form, index.prose.text, index.prose.layout.blocks
    marked = form["names"] ** 2 + form["numbers"] ** 2 > _MOST_NAMES  # They are roots of shares.
    if index.prose.lexicon.is_shouted or not index.is_english:
        marked[:] = False
    source_ends = np.append(index.source_starts[1:], len(text))
    start = end = 0
    for block in blocks:
        if start < end and (block.kind == "heading" or block.start >= end):
            end = min(end, block.start)
            marked[slice(*index.sentences.starts.searchsorted([start, end]))] = True
            start = end
        if block.end - block.body < 30 and _REFERENCES.fullmatch(text, block.body, block.end):
            start, end = block.start, source_ends[source_ends.searchsorted(block.end)]
    marked[slice(*index.sentences.starts.searchsorted([start, end]))] = True
    return marked


def _grade(index: Index) -> np.ndarray:
    """A question, a filler turn or a line of symbols counts as a fragment."""
    form, sentences = index.form, index.sentences
    terms, sizes = lengths_of(index.bags.bounds), lengths_of(index.bounds)
    ended = np.bincount(index.sources, form["full stop"] * sentences.costs, len(index.source_words))
    is_punctuated = (ended > 0.5 * index.source_words)[index.sources]
    is_spoken = sentences.speakers >= 0
    whole = (terms >= 2 + is_spoken) & (sizes >= 4 + 2 * is_spoken) & (form["question"] == 0)
    whole &= form["full stop"] | ~is_punctuated | ((sizes >= 14) & ~form["breaks off"])
    whole &= (form["symbols"] < 0.6) & (form["fillers"] < 0.5)
    whole &= ~is_apparatus(index)
    whole &= (sentences.kinds != "code") & (sentences.kinds != "term")
    whole |= (sentences.kinds == "row") & (terms >= 2)
    return np.select([whole, terms > 0], [WHOLE, FRAGMENT], EMPTY).astype(np.int8)
