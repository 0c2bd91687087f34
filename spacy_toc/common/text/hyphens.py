"""Join the words that a line's end broke, keeping the hyphen of a compound."""

import re
from collections.abc import Container
from functools import cached_property

import Stemmer

from ..lang.table import english_table

_LINE_END_HYPHEN = re.compile(r"[-\u2010\u2011\xad]\r?\n[ \t]*")
_BROKEN_WORD = re.compile(r"(?<![\w-])(\w[\w-]*(?:[-\u2010\xad]\n[\w-]+)+)(\S*)[ \n]?")
# "Pre- and post-war": the hyphen stands for a part that is yet to come.
_CONJUNCTIONS = frozenset({"and", "or", "und", "oder"})


def mend_word(word: str, known: Container[str], *, english: bool = True) -> str:
    """Return a broken word whole. `known` has the text's other words, in lower case."""
    parts = _LINE_END_HYPHEN.split(word)
    joined, compound = "".join(parts), "-".join(parts)
    if joined.lower() in known or "\xad" in word:
        return joined
    if compound.lower() in known or not parts[-1].islower():
        return joined if joined.isupper() and joined.isalpha() else compound
    before, after = parts[0].rpartition("-")[2].lower(), parts[-1].partition("-")[0]
    if not (before + after).isalpha():
        return compound
    if before + after in known or not english:
        return joined
    stems = Stemmer.Stemmer("en", 0).stemWords([before + after, before, after])
    whole, *halves = (stem in english_table().index for stem in stems)
    is_long = "-" in joined or min(len(before), len(after)) > 3
    return compound if not whole and all(halves) and is_long else joined


class Mender:
    """Mends the parts of one text."""

    def __init__(self, text: str) -> None:
        self._text = text

    @cached_property
    def _known(self) -> set[str]:
        return {word.strip(".,;:!?()[]\"'“”‘’") for word in set(self._text.lower().split())}

    def mend(self, part: str) -> str:
        """Move the end of each broken word up to its start, so that the lines stay as many."""
        return _BROKEN_WORD.sub(self._mended, part) if _LINE_END_HYPHEN.search(part) else part

    def _mended(self, broken: re.Match[str]) -> str:
        head, _, tail = broken[1].rpartition("\n")
        if tail in _CONJUNCTIONS and head[:-1].lower() + tail not in self._known:
            stem = Stemmer.Stemmer("en", 0).stemWord(head[:-1].lower() + tail)
            if stem not in english_table().index:
                return broken[0]
        return mend_word(broken[1], self._known) + broken[2] + "\n" * broken[1].count("\n")
