"""Read JSON Lines, gzipped or not, one record at a time."""

import gzip
import io
import json
import re
import zlib
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from itertools import count
from pathlib import Path
from typing import Any, NamedTuple

from ..errors import InputError
from ..limits import MAX_TEXT_BYTES
from .files import naming, open_binary

_SURROGATE_ESCAPE = re.compile(r"\\u[dD][89a-fA-F]")
_SURROGATE = re.compile("[\ud800-\udfff]")


class Line(NamedTuple):
    """A record that is not yet parsed, and so is cheap to hand to a worker."""

    where: str  # "file:line"
    source: str

    def parse(self) -> dict[str, Any]:
        """Return the record's object, or raise `InputError`."""
        with naming(self.where):
            if _SURROGATE.search(self.source):
                raise InputError("not UTF-8, which JSON must be")
            try:
                record = json.loads(self.source, strict=False)
                if _SURROGATE_ESCAPE.search(self.source):  # Half an emoji cannot be stored.
                    whole = _SURROGATE.sub("\ufffd", json.dumps(record, ensure_ascii=False))
                    record = json.loads(whole)
            except ValueError as error:
                raise InputError(f"not valid JSON: {getattr(error, 'msg', error)}") from None
            if not isinstance(record, dict):
                raise InputError("a record must be a JSON object, on a line of its own")
        return record


def read_lines(
    path: str | Path, open_file: Callable[[str], Any] = open_binary
) -> Iterator[Line | InputError]:
    """Yield a file's lines that are not blank. An error in the file itself comes last."""
    try:
        with naming(path), open_file(str(path)) as file, _as_text(file) as stream:
            for number in count(1):
                line = stream.readline(MAX_TEXT_BYTES + 1)
                if not line:
                    return
                if len(line) > MAX_TEXT_BYTES:
                    raise InputError(f"line {number} is over the limit of {MAX_TEXT_BYTES:,} bytes")
                if not line.isspace():
                    yield Line(f"{path}:{number}", line.lstrip("\ufeff"))
    except InputError as error:
        yield error


def read_records(path: str | Path) -> Iterator[tuple[str, dict[str, Any]]]:
    """Yield "file:line" and the object of each record. The first bad one raises `InputError`."""
    for line in read_lines(path):
        if isinstance(line, InputError):
            raise line
        yield line.where, line.parse()


@contextmanager
def _as_text(file: Any) -> Iterator[io.TextIOWrapper]:
    buffered = file if hasattr(file, "peek") else io.BufferedReader(file)
    zipped = buffered.peek(2).startswith(b"\x1f\x8b")
    stream: Any = gzip.GzipFile(fileobj=buffered) if zipped else buffered
    try:
        encoding = json.detect_encoding(stream.peek(4)[:4])
        text = io.TextIOWrapper(stream, encoding, errors="surrogateescape")
        try:
            yield text
        finally:
            text.detach()  # The file is its opener's to close, and standard input stays open.
    except (EOFError, zlib.error, gzip.BadGzipFile, UnicodeError):
        raise InputError("the file is damaged or cut short") from None
