"""Change some lines of a text file, and keep every other byte."""

import codecs
import re

from ..common.readers.decoding import decode
from ..common.runtime.errors import InputError

_LINE = re.compile(r"[^\r\n]*(?:\r\n?|\n)|[^\r\n]+")
_MARKS = {
    codecs.BOM_UTF8: "utf_8",
    codecs.BOM_UTF32_LE: "utf_32_le",
    codecs.BOM_UTF32_BE: "utf_32_be",
    codecs.BOM_UTF16_LE: "utf_16_le",
    codecs.BOM_UTF16_BE: "utf_16_be",
}


class TextFile:
    """A file's lines, each with its own line end. `text` is the file as readers get it."""

    def __init__(self, data: bytes, encoding: str | None = None) -> None:
        decoded = decode(data, encoding)
        self.text = decoded.normal
        self._mark = next((mark for mark in _MARKS if data.startswith(mark)), b"")
        self._encoding = _MARKS.get(self._mark, decoded.encoding.lower().removesuffix("-sig"))
        try:
            stored = data[len(self._mark) :].decode(self._encoding, "surrogateescape")
        except UnicodeError:
            stored = ""
        self.lines: list[str] = _LINE.findall(stored)
        if self.to_bytes() != data:
            raise InputError("cannot keep this file's encoding: save it as UTF-8")

    def line_end(self, index: int) -> str:
        """Return the line end in use at a line."""
        nearby = self.lines[max(0, index - 1) : index + 1]
        ends = (line[len(line.rstrip("\r\n")) :] for line in reversed(nearby))
        return next(filter(None, ends), "\n")

    def writable(self, text: str) -> str:
        """Return new text with "&#…;" for the characters that the encoding lacks."""
        return text.encode(self._encoding, "xmlcharrefreplace").decode(self._encoding)

    def to_bytes(self) -> bytes:
        """Return the lines in the file's own encoding."""
        return self._mark + "".join(self.lines).encode(self._encoding, "surrogateescape")
