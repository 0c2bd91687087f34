"""Turn bytes into text."""

import json
import math
import re

from charset_normalizer import from_bytes
from charset_normalizer.utils import any_specified_encoding, iana_name

from ..errors import InputError
from ..limits import MAX_TEXT_BYTES, check_limit

_MOST_CHAOS = 0.5  # Nearly any bytes decode as Windows-1252, so the result must look like text.
_MISREAD = re.compile("\0|â€[™œ“”]|Ã[©¨¤¶¼¡³±§]")  # The last two are UTF-8 with a bad byte.


def decode(data: bytes, *, may_declare: bool = False) -> tuple[str, str]:
    """Return the text as it is stored, less a byte order mark, and its encoding."""
    check_limit(len(data), MAX_TEXT_BYTES, "bytes of text")
    unicode = iana_name(json.detect_encoding(data).removesuffix("-sig"))
    declared = any_specified_encoding(data) if may_declare else None
    legacy = "cp1252" if declared in (None, "latin_1", "ascii", "utf_8") else str(declared)
    matches = from_bytes(
        data, threshold=math.inf, cp_isolation=[unicode, legacy], preemptive_behaviour=False
    )
    match = min(matches, key=lambda match: unicode not in match.could_be_from_charset, default=None)
    if match is not None:
        text = str(match)
        if unicode in match.could_be_from_charset and unicode in ("utf_8", "utf_16"):
            if "\0" not in text:
                return text, unicode
        elif match.chaos <= _MOST_CHAOS and not _MISREAD.search(text):
            return text, match.encoding
    raise InputError("a binary file, or text that is not valid UTF-8, UTF-16 or Windows-1252")


def to_text(data: bytes, *, may_declare: bool = False) -> str:
    """Return the text with \\n for every line end. A web page may declare another encoding."""
    return decode(data, may_declare=may_declare)[0].replace("\r\n", "\n").replace("\r", "\n")
