"""Change some lines of a text file, and keep every other byte."""

import codecs
import os
import re
import shutil
from pathlib import Path

from ..common.errors import InputError
from ..common.readers.decoding import decode

_LINE = re.compile(r"[^\r\n]*(?:\r\n?|\n)|[^\r\n]+")
_MARKS = {
    codecs.BOM_UTF8: "utf_8",
    codecs.BOM_UTF16_LE: "utf_16_le",
    codecs.BOM_UTF16_BE: "utf_16_be",
}


class TextFile:
    """A file's lines, each with its own line end."""

    def __init__(self, data: bytes) -> None:
        text, encoding = decode(data)
        self._mark = next((mark for mark in _MARKS if data.startswith(mark)), b"")
        self._encoding = _MARKS.get(self._mark, encoding)
        self.lines: list[str] = _LINE.findall(text)
        if self.to_bytes() != data:
            raise InputError("cannot keep this file's encoding: save it as UTF-8")

    def line_end(self, index: int) -> str:
        """Return the line end in use at a line."""
        nearby = self.lines[max(0, index - 1) : index + 1]
        ends = (line[len(line.rstrip("\r\n")) :] for line in reversed(nearby))
        return next(filter(None, ends), "\n")

    def to_bytes(self) -> bytes:
        """Return the lines in the file's own encoding."""
        return self._mark + "".join(self.lines).encode(self._encoding, "xmlcharrefreplace")


def replace_file(path: Path, data: bytes) -> None:
    """Write a file whole or not at all. A link stays a link, and permissions stay."""
    target = path.resolve()
    if target.exists() and not target.is_file():  # Such as /dev/stdout.
        path.write_bytes(data)
        return
    draft = target.with_name(f".spacy-toc-{os.getpid()}.tmp")
    try:
        with draft.open("xb") as file:
            if target.exists():
                shutil.copymode(target, draft)
            file.write(data)
            file.flush()
            os.fsync(file.fileno())
        draft.replace(target)
    finally:
        draft.unlink(missing_ok=True)
