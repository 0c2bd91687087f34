"""Find sentence starts in arrays of tokens."""

import re
from operator import methodcaller

import numpy as np

from ..lang.profile import BEFORE_LETTERS, BEFORE_NUMBERS
from .lexicon import Lexicon

_UNSPACED_ENDS = frozenset("。！？｡")
_ENDS = frozenset("!?…।॥؟۔።։") | _UNSPACED_ENDS
_CLOSERS = frozenset("\"'”’)]»」』）")
_MOST_CLOSERS = 3
_LONGEST_ITEM = 60  # Tokens.
_COUNTED = BEFORE_LETTERS | BEFORE_NUMBERS | {"page", "chapter", "to", "of", "is", "and", "or"}
_SUPERSCRIPTS = "⁰¹²³⁴⁵⁶⁷⁸⁹"
_MARK_OPENERS = f"[*†‡{_SUPERSCRIPTS}"
_NOTE_MARKS = re.compile(
    r"[.!?][\"'”’)]{0,2}((?:\[(?:[\d, –-]{1,20}|[a-z]|(?:note|nb) \d+|citation needed)\])+"
    rf"|[{_SUPERSCRIPTS}][{_SUPERSCRIPTS},˒⁻]*|[*†‡]{{1,2}})(?=\s+[^\sa-z]|\s*$)"
)


def sentence_openings(
    lexicon: Lexicon, types: np.ndarray, spaced: np.ndarray, block_starts: np.ndarray
) -> np.ndarray:
    """Mark the first token of each sentence. `spaced` marks tokens that white space follows."""
    size = len(types)
    opens = np.zeros(size + 1, bool)
    opens[block_starts] = opens[size] = True
    is_end = lexicon.among(_ENDS) | lexicon.odd_flags(methodcaller("endswith", "."), lexicon.words)
    is_closer = lexicon.odd_flags(_CLOSERS.__contains__, lexicon.initials)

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

    # "… in block C. Deliveries …": a letter after such a noun is a label, and no initial.
    is_label = lexicon.among(BEFORE_LETTERS)[types[marks - 2]] & (capital & ~long)[before]
    for i in np.flatnonzero(~ends & (capital & ~long)[before] & (capital & long)[after]).tolist():
        ends[i] = is_label[i] or _is_common_word(lexicon, lexicon.words[after[i]])

    goes_on = lexicon.among(frozenset(",;:"))
    ends &= ~(goes_on | (is_end & ~lexicon.is_word))[after]
    ends &= ~lower[after] | _is_uncased(lower[types[block_starts]], lower[after[ends]])
    lost_space = (lower & long)[before] & capital[after] & spaced[nexts] & (nexts == marks + 1)
    for i in np.flatnonzero(lost_space & ~spaced[marks]).tolist():
        lost_space[i] = lexicon.is_stop[after[i]] or lexicon.words[after[i]].istitle()
    unspaced = lexicon.among(_UNSPACED_ENDS)[mark]
    ends &= spaced[nexts - 1] | lost_space | unspaced
    opens[nexts[ends]] = True
    _keep_list_numbers(lexicon, types, opens, marks[ends & full_stop & ~lexicon.is_word[before]])
    return opens[:size]


def note_marks(text: str, starts: np.ndarray, excluded: np.ndarray) -> np.ndarray:
    """Return the first token and the end of each mark after a sentence: ".[4]" or ".⁴"."""
    may_have = any(map(text.__contains__, _MARK_OPENERS))  # Far quicker than the pattern.
    found = [match.span(1) for match in _NOTE_MARKS.finditer(text)] if may_have else []
    spans = np.array(found, np.int64).reshape(-1, 2)
    marks = starts.searchsorted(spans)
    is_prose = marks[:, 0] < marks[:, 1]
    marks, spans = marks[is_prose], spans[is_prose]
    return marks[(starts[marks[:, 0]] == spans[:, 0]) & ~excluded[marks[:, 0]]]


def _is_common_word(lexicon: Lexicon, word: str) -> bool:
    """Whether the text has a capitalised word in lower case too, as it would not a surname."""
    return word.istitle() and word.lower() in lexicon.written


def _keep_list_numbers(
    lexicon: Lexicon, types: np.ndarray, opens: np.ndarray, stops: np.ndarray
) -> None:
    """In "Do this: 1. Open it. 2. Shut it.", a number goes with the item that follows it."""
    last_place, expected = 0, ""
    for place in (stops[stops > 0] - 1).tolist():
        word = lexicon.words[types[place]]
        is_first = word == "1" and lexicon.words[types[place - 1]] == ":"
        is_next = word == expected and place - last_place < _LONGEST_ITEM
        if word.isdecimal() and len(word) < 3 and (opens[place] or is_first or is_next):
            opens[place] |= is_next and lexicon.lowers[types[place - 1]] not in _COUNTED
            opens[place + 2] = not (opens[place] or is_first)
            last_place, expected = place, str(int(word) + 1)


def _is_uncased(*opens_in_lower_case: np.ndarray) -> bool:
    """Whether the writer starts sentences without capitals, as in chats and some transcripts."""
    openings = np.concatenate(opens_in_lower_case)
    return bool(2 * openings.sum() > len(openings))
