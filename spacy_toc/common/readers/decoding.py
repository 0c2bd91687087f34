"""Turn bytes into text."""

from typing import NamedTuple

import chardet

from ..runtime.errors import InputError
from ..runtime.limits import MAX_TEXT_BYTES, check_limit

_IN_USE = chardet.EncodingEra.MODERN_WEB | chardet.EncodingEra.LEGACY_ISO
_SURE = 0.9  # The detector's confidence in plain ASCII, or in what a page declares.


class Decoded(NamedTuple):
    """`text` is as it is stored, with its line ends and any byte order mark."""

    text: str
    encoding: str
    is_guess: bool

    @property
    def normal(self) -> str:
        """The text with \\n for every line end, and no byte order mark."""
        return self.text.removeprefix("\ufeff").replace("\r\n", "\n").replace("\r", "\n")


def decode(data: bytes, encoding: str | None = None) -> Decoded:
    """Decode in the given encoding, or else the detected one. A bad byte becomes U+FFFD."""
    check_limit(len(data), MAX_TEXT_BYTES, "bytes of text")
    if encoding:
        return Decoded(data.decode(encoding, "replace"), encoding, False)
    found = chardet.detect(
        data,
        max_bytes=len(data) + 1,
        encoding_era=_IN_USE,
        prefer_superset=True,
        compat_names=False,
    )
    kind = str(found["mime_type"]).replace("application/octet-stream", "binary")
    if not found["encoding"] and (kind != "binary" or b"\0" in data):
        raise InputError(f"a file of a kind that is not read ({kind})")
    name = found["encoding"] or "utf-8"  # A terminal's colour codes do not make a text binary.
    is_guess = found["confidence"] < _SURE and not (name.startswith("utf") or data.isascii())
    return Decoded(data.decode(name, "replace"), name, is_guess)


def check_encoding(name: str | None) -> str | None:
    """Return the name, if it is that of a text encoding."""
    try:
        b" ".decode(name or "utf-8", "replace")
    except (LookupError, ValueError):
        raise InputError(f"unknown encoding {name!r}: give one such as utf-8 or cp1252") from None
    return name
