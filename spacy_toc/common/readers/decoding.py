"""Turn bytes into text."""

from charset_normalizer import from_bytes

from ..errors import InputError
from ..limits import MAX_TEXT_BYTES, check_limit

_ENCODINGS = ["utf_8", "utf_16", "cp1252"]


def decode(data: bytes) -> tuple[str, str]:
    """Return the text as it is stored, less a byte order mark, and its encoding."""
    check_limit(len(data), MAX_TEXT_BYTES, "bytes of text")
    match = from_bytes(data, cp_isolation=_ENCODINGS, preemptive_behaviour=False).best()
    if match is None or "\0" in str(match):
        raise InputError("a binary file, or text that is not UTF-8, UTF-16 or Windows-1252")
    return str(match), match.encoding


def to_text(data: bytes) -> str:
    """Return the text with \\n for every line end."""
    return decode(data)[0].replace("\r\n", "\n").replace("\r", "\n")
