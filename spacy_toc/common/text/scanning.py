"""Cut text into tokens, as arrays.

The components scan the text themselves, so they give one result after any spaCy tokenizer.
"""

import re
from collections import defaultdict
from dataclasses import dataclass
from itertools import count
from typing import NamedTuple

import numpy as np

UNSPACED_SCRIPTS = "\u3400-\u9fff\uf900-\ufaff\U00020000-\U0002ffff"
_KANA = "\u3041-\u3096", "\u30a1-\u30fa\u30fc"
# Named by what it excludes, since \w lacks the combining marks that many scripts write vowels in.
_LETTER = (
    r"[^\s\x00-/:-@\[-^`{-\xa9\xab\xac\xae-\xb1\xb4\xb6-\xb8\xbb-\xbf\xd7\xf7"
    "\u037e\u0589\u060c\u061b\u061f\u06d4\u0964\u0965\u1361-\u1368\u2000-\u200b\u200e-\u206f"
    f"\u20a0-\u2bff\u2e00-\u33ff\ufe00-\ufe6f\ufeff-\uff0f\uff1a-\uff20\uff5b-\uff65\ufffc\ufffd"
    f"\U0001f000-\U0001faff{UNSPACED_SCRIPTS}]"
)
_JOINT = (
    r"(?:['’]|(?<=[A-Z])[/&](?=[A-Z]+\b)|[-\u2010\u2011](?:\r?\n[ \t]*)?|(?<=\xad)\r?\n"
    r"|\.(?=[a-z0-9])|(?<=\d)[,:](?=\d)|::)"
)
# "l'eau", "dell'acqua": a word of its own in French, Italian and Catalan, but not in "L'Oréal".
_ELISION = (
    r"(?:[cdjlmnst]|(?:jus|lors|puis)?[qQ]u|[uU]n|(?:[aA]|[dD][ae]|[nN]e|[sS]u|[qQ]ue)ll|[qQ]uest"
    r"|[CDJLMNST](?=.[a-zà-ÿ]))['’](?=(?i:[aeiouyhà-öø-üœ]))"
)
# A piece is a token with the space that follows it, or other white space: spaCy's convention.
_PIECE = re.compile(
    r"[A-Za-z]+(?: |(?=[,.]\s))|[,.] |"  # Only a short cut, which halves the time.
    rf"{_ELISION}|"
    rf"(?:(?:[A-Za-z]\.){{2,}}(?![a-z])|{_LETTER}+(?:{_JOINT}{_LETTER}+)*(?:\+\+|(?<=\b[CF])#)?"
    rf"|\.\.+|--+|[{_KANA[0]}]+|[{_KANA[1]}]+|\S) ?|\s+"
)
_SAFE_CUT = re.compile(r"(?:(?<=[^\s\xad\u2010\u2011-][ \n])|(?<=\n\n)|(?<=\n\r\n))\S")
_CHUNK = 1 << 18  # Characters whose pieces are alive as Python strings at one time.


@dataclass
class Scan:
    """Every token of a text, white space included."""

    text: str
    words: list[str]  # The distinct tokens, in order of first use.
    types: np.ndarray  # Each token's index in `words`.
    starts: np.ndarray
    spaces: np.ndarray  # Whether one space follows the token.


class Marks(NamedTuple):
    """Another tool's tokens, as a row of starts and a row of ends, and its sentences' starts."""

    tokens: np.ndarray | None = None
    sentences: np.ndarray | None = None
    more_sentences: np.ndarray | None = None  # Starts beside those that we find.

    @property
    def key(self) -> tuple[bytes | None, ...]:
        """A value that is equal for equal marks."""
        return tuple(None if offsets is None else offsets.tobytes() for offsets in self)


NO_MARKS = Marks()


def scan_at(text: str, tokens: np.ndarray) -> Scan:
    """Take the tokens that another tool found."""
    word_ids: dict[str, int] = defaultdict(count().__next__)
    ranges = tokens.T.tolist()
    types = np.array([word_ids[text[start:end]] for start, end in ranges], np.int32)
    spaces = np.array([text.startswith(" ", end) for _, end in ranges], bool)
    return Scan(text, list(word_ids), types, tokens[0], spaces)


def scan(text: str) -> Scan:
    """Tokenise `text`. A word keeps its hyphens and apostrophes, also across a line's end."""
    piece_ids: dict[str, int] = defaultdict(count().__next__)
    chunks = [np.empty(0, np.int32)]
    position = 0
    while position < len(text):
        cut = _SAFE_CUT.search(text, position + _CHUNK)
        end = cut.start() if cut else len(text)
        found = _PIECE.findall(text, position, end)
        chunks.append(np.fromiter(map(piece_ids.__getitem__, found), np.int32, len(found)))
        position = end
    pieces = np.concatenate(chunks)

    word_ids: dict[str, int] = defaultdict(count().__next__)
    bare = [piece.rstrip(" ") if not piece.isspace() else piece for piece in piece_ids]
    types = np.fromiter(map(word_ids.__getitem__, bare), np.int32, len(bare))
    lengths = np.fromiter(map(len, piece_ids), np.int64, len(bare))
    spaced = lengths > np.fromiter(map(len, bare), np.int64, len(bare))
    widths = lengths[pieces]
    return Scan(text, list(word_ids), types[pieces], np.cumsum(widths) - widths, spaced[pieces])
