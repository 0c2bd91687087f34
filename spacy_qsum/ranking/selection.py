"""Choose the sentences that cover the most under a budget of words."""

from collections.abc import Sequence

import numpy as np

from spacy_toc.common.text.ragged import best_within, lengths_of

from ..index.bags import Bags
from ..retrieval.inquiry import Inquiry
from .readability import direct_answers, discounts

_SHORTLIST_WORDS, _SHORTLIST_PER_WORD = 200, 6
_OVERHEAD = 5  # Words that a sentence is charged beyond its own, so that short ones do not win.
_LEANING = 0.65  # The discount on a sentence that comes without its antecedent.
_LEANING_FLOOR = 3  # It must also gain this many times the least that others must.
_COVERED = 0.4  # What a unit is still worth once it has been said.
_FLOOR = 0.15  # Stop when no sentence gains this share of what the best did.
_DIRECT_BONUS = 0.7
_WORTH_CUTTING = 0.6  # Cut the best sentence to fit, unless one that fits gains this share.
# A near-repeat has this share of the shorter sentence's terms, or of the terms of both.
_CONTAINED, _SIMILAR = 0.8, 0.6
_FEW_TERMS = 5  # A longer sentence that has so few terms of a chosen one does not repeat it.
_STANDS_ALONE, _ANTECEDENT_MISSING = -1, -2


def shortlist(
    inquiry: Inquiry, merit: np.ndarray, usable: np.ndarray, leads: Sequence[int] = ()
) -> np.ndarray:
    """Return the best of the usable rows of the focus and any `leads`, with their antecedents."""
    index, sentences = inquiry.index, inquiry.focus.sentences
    rows, merit = usable.nonzero()[0], merit + direct_answers(inquiry)
    budget = _SHORTLIST_WORDS + _SHORTLIST_PER_WORD * inquiry.words
    listed = np.zeros(len(usable), bool)
    listed[rows[best_within(merit[rows], index.sentences.costs[sentences[rows]], budget)]] = True
    listed[list(leads)] = True
    listed[:-1] |= (listed & index.form["opens on a pronoun"][sentences])[1:] & usable[:-1]
    return listed.nonzero()[0]


def select(
    inquiry: Inquiry,
    listed: np.ndarray,
    units: Bags,
    worth: np.ndarray,
    boosts: np.ndarray,
    leads: Sequence[int],
) -> tuple[list[int], np.ndarray]:
    """Return the places in `listed` of the chosen sentences, and each one's first gain per word.

    A sentence gains the worth of its units, times its boost. The best alone is returned, though
    it does not fit, where nothing nearly as good does.
    """
    index, sentences = inquiry.index, inquiry.focus.sentences[listed]
    costs, boosts = index.sentences.costs[sentences], boosts * discounts(inquiry)[listed]
    direct = direct_answers(inquiry)[listed]
    boosts *= 1 + _DIRECT_BONUS * direct
    opening = units.row_sums(worth[units.terms]) * boosts / (costs + _OVERHEAD)
    # A direct answer comes first, whatever the networks make of it.
    leading = (
        direct * inquiry.focus.by_idf[0, listed] ** 4 * (opening + 1e-9) ** 0.5
        if direct.any()
        else opening
    )
    leading = (listed == leads[0]).astype(float) if leads else leading
    best, is_open = int(leading.argmax()), costs <= inquiry.words
    if (leading * is_open).max() <= _WORTH_CUTTING * leading[best]:
        return [best], opening
    first = int((leading * is_open).argmax())

    leans = index.form["opens on a pronoun"][sentences] & (index.depths[sentences] > 0)
    follows = sentences.searchsorted(sentences - 1) < np.arange(len(listed))
    antecedents = np.where(follows, np.arange(-1, len(listed) - 1), _ANTECEDENT_MISSING)
    antecedents[~leans] = _STANDS_ALONE
    terms, is_chosen = inquiry.focus.bags.take(listed), np.zeros(len(listed), bool)
    floor, room = _FLOOR * opening.max() * inquiry.question.is_specific, inquiry.words
    chosen: list[int] = []
    due = [first, int(antecedents[first])] if direct.any() or leads else []
    due += listed.searchsorted(leads[1:]).tolist()
    worth = worth.astype(float)
    while True:
        is_open &= costs <= room
        while due and (due[0] < 0 or not is_open[due[0]]):
            due.pop(0)
        gains = units.row_sums(worth[units.terms]) * boosts
        row = (
            due.pop(0) if due else _next(gains, costs, antecedents, is_open, is_chosen, floor, room)
        )
        if row < 0:
            return chosen or [best], opening
        chosen.append(row)
        is_chosen[row] = True
        room -= int(costs[row])
        worth[units.row(row)] *= _COVERED
        is_open &= ~_repeats(terms, row)


def _next(
    gains: np.ndarray,
    costs: np.ndarray,
    antecedents: np.ndarray,
    is_open: np.ndarray,
    is_chosen: np.ndarray,
    floor: float,
    room: int,
) -> int:
    """Return the sentence to add, or the antecedent to add first; -1 to stop."""
    rates = gains / (costs + _OVERHEAD)
    rates *= is_open & (rates >= floor)
    best, best_rate, wanted = -1, 0.0, -1
    for row in (antecedents != _STANDS_ALONE).nonzero()[0].tolist():
        before = int(antecedents[row])
        if before >= 0 and is_chosen[before]:
            continue
        can_bring = before >= 0 and is_open[before]
        if can_bring and is_chosen[row]:
            wanted = before  # With words to spare, it is worth having for its own sake.
        if can_bring and rates[row] and costs[row] + costs[before] <= room:
            rate = (gains[row] + gains[before]) / (costs[row] + costs[before] + _OVERHEAD)
            rate *= 1 if antecedents[before] == _STANDS_ALONE else _LEANING
            best, best_rate = (before, rate) if rate > best_rate else (best, best_rate)
        # Words to spare are no reason to take a pronoun that would seem to mean something else.
        rates[row] *= _LEANING * (rates[row] >= _LEANING_FLOOR * floor)
    best = int(rates.argmax()) if rates.max() > best_rate else best
    return best if best >= 0 else wanted


def _repeats(terms: Bags, chosen: int) -> np.ndarray:
    """Mark the sentences that say much the same as the chosen one, that one included."""
    said = np.zeros(terms.width, bool)
    said[terms.row(chosen)] = True
    common, sizes = terms.row_sums(said[terms.terms]), lengths_of(terms.bounds)
    own = sizes[chosen]
    shorter = sizes if own < _FEW_TERMS else np.minimum(sizes, own)
    return (common >= _CONTAINED * shorter) | (common >= _SIMILAR * (sizes + own - common))
