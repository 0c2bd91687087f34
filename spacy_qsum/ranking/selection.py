"""Choose the sentences that cover the most under a budget of words."""

from collections.abc import Sequence

import numpy as np

from spacy_toc.common.runtime.kernels import kernel
from spacy_toc.common.text.ragged import best_within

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
    terms, said = inquiry.focus.bags, np.zeros(inquiry.focus.bags.width, bool)
    is_chosen, gains = np.zeros(len(listed), bool), np.zeros(len(listed))
    floor, room = _FLOOR * opening.max() * inquiry.question.is_specific, inquiry.words
    chosen: list[int] = []
    due = [first, int(antecedents[first])] if direct.any() or leads else []
    due += listed.searchsorted(leads[1:]).tolist()
    worth = worth.astype(float)
    while True:
        state = units.bounds, units.terms, worth, boosts, costs, antecedents
        while due and (due[0] < 0 or not is_open[due[0]] or costs[due[0]] > room):
            due.pop(0)
        row = due.pop(0) if due else _next(*state, is_open, is_chosen, gains, floor, room)
        if row < 0:
            return chosen or [best], opening
        chosen.append(row)
        is_chosen[row] = True
        room -= int(costs[row])
        worth[units.row(row)] *= _COVERED
        _close_repeats(terms.bounds, terms.terms, listed, row, said, is_open)


@kernel
def _next(
    bounds: np.ndarray,
    units: np.ndarray,
    worth: np.ndarray,
    boosts: np.ndarray,
    costs: np.ndarray,
    antecedents: np.ndarray,
    is_open: np.ndarray,
    is_chosen: np.ndarray,
    gains: np.ndarray,
    floor: float,
    room: int,
) -> int:
    """Return the sentence to add, or the antecedent to add first; -1 to stop."""
    best, best_rate, wanted = -1, 0.0, -1
    for row in range(len(costs)):
        gains[row] = 0
        for entry in range(bounds[row], bounds[row + 1]):
            gains[row] += boosts[row] * worth[units[entry]]
        before = antecedents[row]
        leans = before == _ANTECEDENT_MISSING or (before >= 0 and not is_chosen[before])
        can_bring = leans and before >= 0 and is_open[before]
        if is_chosen[row] and can_bring and costs[before] <= room:
            wanted = before  # With words to spare, it is worth having for its own sake.
        rate = gains[row] / (costs[row] + _OVERHEAD)
        if not is_open[row] or costs[row] > room or rate < floor:
            continue
        # Words to spare are no reason to take a pronoun that would seem to mean something else.
        alone = rate * _LEANING * (rate >= _LEANING_FLOOR * floor) if leans else rate
        if alone > best_rate:
            best, best_rate = row, alone
        if can_bring and costs[row] + costs[before] <= room:
            rate = (gains[row] + gains[before]) / (costs[row] + costs[before] + _OVERHEAD)
            if rate * (1 if antecedents[before] == _STANDS_ALONE else _LEANING) > best_rate:
                best, best_rate = before, rate
    return best if best >= 0 else wanted


@kernel
def _close_repeats(
    bounds: np.ndarray,
    terms: np.ndarray,
    rows: np.ndarray,
    chosen: int,
    said: np.ndarray,
    is_open: np.ndarray,
) -> None:
    """Rule out the sentences that say much the same as the chosen one, that one included."""
    first, last = bounds[rows[chosen]], bounds[rows[chosen] + 1]
    for entry in range(first, last):
        said[terms[entry]] = True
    for place in range(len(rows)):
        common, size = 0, bounds[rows[place] + 1] - bounds[rows[place]]
        for entry in range(bounds[rows[place]], bounds[rows[place] + 1]):
            common += said[terms[entry]]
        shorter = size if size < last - first or last - first < 5 else last - first
        if common >= _CONTAINED * shorter or common >= _SIMILAR * (size + last - first - common):
            is_open[place] = False
    for entry in range(first, last):
        said[terms[entry]] = False
