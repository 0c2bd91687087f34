"""Find sentence starts in arrays of tokens."""

from operator import itemgetter

import numpy as np

from .languages import BEFORE_NUMBERS
from .lexicon import Lexicon

_UNSPACED_ENDS = frozenset("。！？｡")
_ENDS = frozenset("!?…।॥؟۔።։") | _UNSPACED_ENDS
_CLOSERS = frozenset("\"'”’)]»」』）")
_MOST_CLOSERS = 3


def sentence_starts(
    lexicon: Lexicon, types: np.ndarray, spaced: np.ndarray, block_starts: np.ndarray
) -> np.ndarray:
    """Return the first token of each sentence. `spaced` marks tokens that white space follows."""
    size = len(types)
    opens = np.zeros(size + 1, bool)
    opens[block_starts] = opens[size] = True
    is_end = lexicon.among(_ENDS) | lexicon.flags(".".__eq__, map(itemgetter(-1), lexicon.words))
    is_closer = lexicon.flags(_CLOSERS.__contains__, lexicon.initials)

    marks = np.flatnonzero(is_end[types])
    nexts = marks + 1
    for _ in range(_MOST_CLOSERS):
        nexts += ~opens[nexts] & ~spaced[nexts - 1] & is_closer[types[np.minimum(nexts, size - 1)]]
    inside = ~opens[nexts] & ~opens[marks]
    marks, nexts = marks[inside], nexts[inside]
    mark, before, after = types[marks], types[marks - 1], types[nexts]

    lower = lexicon.flags(str.islower, lexicon.initials)
    capital = lexicon.is_capitalised
    long = lexicon.lengths > 1
    full_stop = lexicon.among({"."})[mark]
    short_form = lexicon.among(lexicon.language.abbreviations)
    numbered = lexicon.among(BEFORE_NUMBERS)[before]
    numbered &= ~lexicon.is_word[after]
    abbreviated = (short_form | (capital & ~long))[before] | numbered
    abbreviated = (abbreviated & full_stop & ~spaced[marks - 1]) | lexicon.is_word[mark]
    # "… in the U.S. The next year …": a capitalised stop word cannot be part of a name.
    ends = ~abbreviated | (capital & long & lexicon.is_stop)[after]

    goes_on = lexicon.among(frozenset(",;:"))
    ends &= ~(goes_on | (is_end & ~lexicon.is_word))[after]
    ends &= ~lower[after] | _is_uncased(lower[types[block_starts]], lower[after[ends]])
    lost_space = (lower & long)[before] & capital[after] & spaced[nexts] & (nexts == marks + 1)
    for i in np.flatnonzero(lost_space & ~spaced[marks]).tolist():
        lost_space[i] = lexicon.is_stop[after[i]] or lexicon.words[after[i]].istitle()
    unspaced = lexicon.among(_UNSPACED_ENDS)[mark]
    opens[nexts[ends & (spaced[nexts - 1] | lost_space | unspaced)]] = True
    return np.flatnonzero(opens[:size])


def _is_uncased(*opens_in_lower_case: np.ndarray) -> bool:
    """Whether the writer starts sentences without capitals, as in chats and some transcripts."""
    openings = np.concatenate(opens_in_lower_case)
    return bool(2 * openings.sum() > len(openings))
