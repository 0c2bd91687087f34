"""Choose whole, readable sentences that cover the most under a budget of words."""

from dataclasses import dataclass

import numpy as np

from .arrays import Bags, best_within, lengths_of, project, unit_length
from .index import Index
from .inquiry import Inquiry

P = {
    "short": 6,
    "over": 5,
    "lone": 0.65,
    "decay": 0.4,
    "floor": 0.12,
    "rel": 0.8,
    "val": 0.1,
    "bond": 0.45, "rough": 0.85, "rf": 0.3, "unb": 0.5,
}
STANDS_ALONE, ANTECEDENT_MISSING = -1, -2
_NEAR_REPEAT = 0.8  # The share of a sentence's terms that another must have.
_SIMILAR = 0.6  # Or the share of the terms of both.


@dataclass
class Candidates:
    """The shortlisted sentences, in text order."""

    sentences: np.ndarray
    units: Bags  # What each would cover.
    worth: np.ndarray  # Of each unit.
    boosts: np.ndarray  # Multiplies a sentence's gain.


def usable_rows(inquiry: Inquiry) -> np.ndarray:
    """Mark the sentences of the focus that may enter the summary."""
    index, focus = inquiry.index, inquiry.focus
    grades = index.keep("grades", lambda: _grade(index))[focus.sentences]
    # A fragment will do where it alone holds the answer, as a line of a list or a form may.
    answers = focus.coverage[0] > 0.99
    usable = grades == grades.max()
    if answers.any() and not (answers & usable).any():
        usable |= answers & (grades > 0)
    return usable


def shortlist(inquiry: Inquiry, merit: np.ndarray, usable: np.ndarray) -> np.ndarray:
    """Return the best of the usable rows of the focus, with their antecedents."""
    index, focus = inquiry.index, inquiry.focus
    rows = usable.nonzero()[0]
    costs = index.sentences.costs[focus.sentences[rows]]
    rows = rows[best_within(merit[rows], costs, 300 + P["short"] * inquiry.words)]
    leaning = rows[index.form["opens on a pronoun"][focus.sentences[rows]] & (rows > 0)]
    return np.union1d(rows, leaning[usable[leaning - 1]] - 1)


def _bonded(inquiry: Inquiry) -> np.ndarray:
    """Mark the sentences that have a term or their meaning in common with the best matches."""
    index, focus = inquiry.index, inquiry.focus
    matches = focus.by_rarity[0]
    anchors = matches >= 0.5 * matches.max()
    anchored = np.bincount(focus.bags.terms, anchors[focus.bags.rows], focus.bags.width) > 0
    anchored &= index.rarity[focus.terms] > (2 if index.is_english else 0)
    vectors = index.vectors[focus.sentences]
    centre = unit_length(project(vectors.T, anchors * matches))
    bonded = anchors | (focus.bags.row_sums(anchored[focus.bags.terms]) > 0)
    bonded |= project(vectors, centre) >= P["bond"]
    bonded |= index.sentences.speakers[focus.sentences] >= 0  # Speech repeats few of its words.
    bonded[1:] |= anchors[:-1] & index.form["opens on a pronoun"][focus.sentences[1:]]
    return bonded


def _polish(index: Index) -> np.ndarray:
    """Return a discount on each sentence that reads less well out of its place."""
    form = index.form
    flaws = form["open quotation"].astype(float) + ~form["full stop"] + form["opens in lower case"]
    flaws += 0.5 * form["opens on a connective"] + 2 * form["fillers"] + 2 * form["stutters"]
    return P["rough"] ** flaws


def _grade(index: Index) -> np.ndarray:
    """Return 2 for a whole, informative sentence, 1 for a fragment or a question, else 0."""
    form, sentences = index.form, index.sentences
    terms, sizes = lengths_of(index.bags.bounds), lengths_of(index.bounds)
    ended = np.bincount(index.sources, form["full stop"] * sentences.costs, len(index.source_words))
    is_punctuated = (ended > 0.5 * index.source_words)[index.sources]
    is_spoken = sentences.speakers >= 0
    whole = (terms >= 2 + is_spoken) & (sizes >= 4 + 2 * is_spoken) & (form["question"] == 0)
    whole &= form["full stop"] | ~is_punctuated | ((sizes >= 14) & ~form["breaks off"])
    whole &= (form["symbols"] < 0.6) & (form["fillers"] < 0.5)
    return (terms > 0).astype(np.int8) + whole


def select(inquiry: Inquiry, candidates: Candidates) -> tuple[list[int], np.ndarray]:
    """Return the chosen candidates, and every candidate's gain for each word at the outset.

    The best alone is returned, though it does not fit, where nothing nearly as good does.
    """
    index, units, sentences = inquiry.index, candidates.units, candidates.sentences
    costs, worth = index.sentences.costs[sentences], candidates.worth.copy()
    antecedents = _antecedents(index, sentences)
    before = antecedents.clip(0)
    terms = index.bags.take(sentences).compact()[0]
    sizes = lengths_of(terms.bounds)
    is_open, is_chosen = np.ones(len(sentences), bool), np.zeros(len(sentences), bool)
    boosts = candidates.boosts * index.keep(("polish", P["rough"]), lambda: _polish(index))[sentences]
    if inquiry.question.keywords:
        boosts *= np.where(_bonded(inquiry)[inquiry.focus.sentences.searchsorted(sentences)], 1, P["unb"])
    opening = units.row_sums(worth[units.terms]) * boosts / (costs + P["over"])
    floor, room = P["floor"] * opening.max(), inquiry.words
    chosen: list[int] = []
    while True:
        gains = units.row_sums(worth[units.terms]) * boosts
        is_open &= costs <= room
        leans = (antecedents == ANTECEDENT_MISSING) | ((antecedents >= 0) & ~is_chosen[before])
        alone = gains / (costs + P["over"]) * is_open
        joint = costs + costs[before]
        paired = (gains + gains[before]) / (joint + P["over"])
        paired *= leans & (antecedents >= 0) & is_open & is_open[before] & (joint <= room)
        paired *= (alone >= floor) * np.where(leans[before], P["lone"], 1)
        best_of_both = np.maximum(np.where(leans, P["lone"], 1) * alone * (alone >= floor), paired)
        best = int(best_of_both.argmax())
        if (
            not chosen
            and costs[opening.argmax()] > room
            and opening[best] * is_open[best] < 0.6 * opening.max()
        ):
            return [int(opening.argmax())], opening
        if best_of_both[best] <= 0:
            # With words to spare, an antecedent is worth having for its own sake.
            wanted = (is_chosen & leans & (antecedents >= 0) & is_open[before]).nonzero()[0]
            if not len(wanted):
                return chosen or [int(opening.argmax())], opening
            best = before[wanted[0]]
            paired[best] = -1
        for row in [before[best], best] if paired[best] == best_of_both[best] else [best]:
            if is_open[row]:
                chosen.append(int(row))
                is_chosen[row] = True
                room -= costs[row]
                worth[units.row(row)] *= P["decay"]
                is_open &= ~_repeats(terms, sizes, row)


def _antecedents(index: Index, sentences: np.ndarray) -> np.ndarray:
    """Return the candidate that each candidate leans on."""
    leans = index.form["opens on a pronoun"][sentences] & (index.depths[sentences] > 0)
    follows = np.append(False, sentences[1:] == sentences[:-1] + 1)
    rows = np.where(follows, np.arange(len(sentences)) - 1, ANTECEDENT_MISSING)
    return np.where(leans, rows, STANDS_ALONE)


def _repeats(terms: Bags, sizes: np.ndarray, row: int) -> np.ndarray:
    """Mark the sentences that say much the same as one, that one included."""
    said = np.zeros(terms.width)
    said[terms.row(row)] = 1
    common = terms.row_sums(said[terms.terms])
    smaller = np.minimum(sizes, max(sizes[row], 5))
    return (common >= _NEAR_REPEAT * smaller) | (common >= _SIMILAR * (sizes + sizes[row] - common))
