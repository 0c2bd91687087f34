"""Read JSON Lines, gzipped or not, one record at a time."""

import io
import json
import re
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from itertools import count
from pathlib import Path
from typing import Any, NamedTuple

from .errors import InputError
from .files import naming, open_binary, unzipping
from .limits import MAX_TEXT_BYTES

_RECORD_OPENING = re.compile(rb'[\xef\xbb\xbf\xfe\xff]{0,3}\s*\{[ \t]*"')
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
                raise InputError("not UTF-8, which JSON must be unless --encoding names another")
            record = parse_json(self.source)
            if not isinstance(record, dict):
                raise InputError("a record must be a JSON object, on a line of its own")
        return record


def parse_json(source: str) -> Any:
    """Return a JSON value, or raise `InputError`."""
    try:
        value = json.loads(source, strict=False)
        if _SURROGATE_ESCAPE.search(source):  # Half an emoji cannot be stored.
            value = json.loads(_SURROGATE.sub("\ufffd", json.dumps(value, ensure_ascii=False)))
    except ValueError as error:
        raise InputError(f"not valid JSON: {getattr(error, 'msg', error)}") from None
    return value


def opens_with_record(stream: Any) -> bool:
    """Whether a stream looks like JSON Lines, whose first key is on the line of its brace."""
    return bool(_RECORD_OPENING.match(stream.peek(256)[:256].replace(b"\0", b"")))


def read_lines(
    path: str | Path, open_file: Callable[[str], Any] = open_binary, encoding: str | None = None
) -> Iterator[Line | InputError]:
    """Yield a file's lines that are not blank. An error in the file itself comes last."""
    try:
        with naming(path), open_file(str(path)) as file, _as_text(file, encoding) as stream:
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
def _as_text(file: Any, encoding: str | None) -> Iterator[io.TextIOWrapper]:
    with unzipping(file) as stream:
        encoding = encoding or json.detect_encoding(stream.peek(4)[:4])
        text = io.TextIOWrapper(stream, encoding, errors="surrogateescape")
        try:
            yield text
        except UnicodeError:
            raise InputError("the file is damaged or cut short") from None
        finally:
            text.detach()  # The file is its opener's to close, and standard input stays open.
