"""Signs in a line's own characters that every reader goes by."""

import re
from functools import lru_cache

SENTENCE_ENDS = frozenset(".!?…。！？।؟")
_LONGEST_TITLE = 160
_CLOSERS = "\"'”’)]»」』）"
BULLETS = "•◦▪▫■□●○‣⁃·∙►▸➢✓\uf0b7\uf0a7"
LIST_MARKER = re.compile(rf"[{BULLETS}]\s*|(?:[-*+–]|\d{{1,3}}[.)]|\(?[a-z]\)|\(\d{{1,2}}\))\s+")
RULE = re.compile(r"([-=~*^+#_\"'`.─━═])(?: ?\1){2,}")
CAPTION = re.compile(
    r"(?:Fig(?:ure|\.)|FIG(?:URE|\.)|Table|TABLE|Listing|Abbildung|Tabelle) [A-Z]?[\dIVX.-]+"
    r"(?:[:.]|\s[A-Z–—-]|$)"
)
PAGE_NUMBER = re.compile(
    r"[-–—\[ ]{0,3}(?:(?:page|seite|p\.) ?)?(?:\d{1,4}|(?=[ivx])x{0,3}(?:ix|iv|v?i{0,3}))"
    r"(?: ?(?:of|von|/) ?\d{1,4})?[-–—\] ]{0,3}",
    re.I,
)
_MONOSPACE = re.compile(
    r"mono(?!type|ton)|cour|consol|menlo|monaco|typewriter|(?:source|fira|cascadia) ?code|NimbusMon"
    r"|(?:cm|sf|ec|tx)\w{0,2}tt",
    re.I,
)


def ends_sentence(text: str) -> bool:
    """Whether the text ends as a sentence does."""
    return text.rstrip(_CLOSERS)[-1:] in SENTENCE_ENDS


def is_unfinished(line: str) -> bool:
    """Whether the line opens as a sentence does but has no mark at its end, like a heading."""
    return not line[0].islower() and line[-1] not in ":;,-" and not ends_sentence(line)


def is_title(line: str) -> bool:
    """Whether a document's first block may be its title."""
    return 0 < len(line) < _LONGEST_TITLE and not ends_sentence(line) and line[-1] not in ":,"


@lru_cache(1024)
def is_monospace(font: str) -> bool:
    """Whether a font of this name is one that code is set in."""
    return bool(_MONOSPACE.search(font))


def fold(text: str) -> str:
    """Keep only letters and digits, in lower case, to compare two printings of one title."""
    return "".join(filter(str.isalnum, text.casefold()))
