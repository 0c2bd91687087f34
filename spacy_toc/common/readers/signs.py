"""Signs in a line's own characters that every reader goes by."""

import re

SENTENCE_ENDS = frozenset(".!?…。！？।؟")
_CLOSERS = "\"'”’)]»」』）"
BULLETS = "•◦▪▫■□●○‣⁃·∙►▸➢✓\uf0b7\uf0a7"
LIST_MARKER = re.compile(rf"[{BULLETS}]\s*|(?:[-*+–]|\d{{1,3}}[.)]|\(?[a-z]\)|\(\d{{1,2}}\))\s+")
PAGE_NUMBER = re.compile(
    r"[-–—\[ ]{0,3}(?:(?:page|seite|p\.) ?)?(?:\d{1,4}|(?=[ivx])x{0,3}(?:ix|iv|v?i{0,3}))"
    r"(?: ?(?:of|von|/) ?\d{1,4})?[-–—\] ]{0,3}",
    re.I,
)


def ends_sentence(text: str) -> bool:
    """Whether the text ends as a sentence does."""
    return text.rstrip(_CLOSERS)[-1:] in SENTENCE_ENDS


def is_unfinished(line: str) -> bool:
    """Whether the line opens as a sentence does but has no mark at its end, like a heading."""
    return not line[0].islower() and line[-1] not in ":;,-" and not ends_sentence(line)


def fold(text: str) -> str:
    """Keep only letters and digits, in lower case, to compare two printings of one title."""
    return "".join(filter(str.isalnum, text.casefold()))
