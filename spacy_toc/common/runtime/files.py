"""Open files and standard input, and put a file's name on its errors."""

import gzip
import io
import sys
import zlib
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path
from typing import Any, cast

from .errors import InputError
from .limits import MAX_FILE_BYTES, check_limit

STDIN = "-"
_GZIP = b"\x1f\x8b"


@contextmanager
def naming(where: str | Path) -> Iterator[None]:
    """Raise whatever goes wrong with an input as `InputError("where: cause")`."""
    try:
        yield
    except InputError as error:
        raise InputError(f"{where}: {error}") from None
    except OSError as error:
        raise InputError(f"{where}: {(error.strerror or str(error)).lower()}") from None
    except RecursionError:
        raise InputError(f"{where}: nested too deeply") from None
    except MemoryError:
        raise InputError(f"{where}: out of memory") from None


@contextmanager
def open_binary(path: str | Path) -> Iterator[io.BufferedReader]:
    """Open a file, or standard input for "-"."""
    if str(path) == STDIN:
        yield cast(io.BufferedReader, sys.stdin.buffer)
    else:
        with Path(path).open("rb") as file:
            yield file


def read_bytes(path: str | Path) -> bytes:
    """Return a whole file, if it is within the limit."""
    if str(path) != STDIN:
        check_limit(Path(path).stat().st_size, MAX_FILE_BYTES, "bytes in a file")
    with open_binary(path) as file:
        return read_stream(file)


def read_stream(stream: Any) -> bytes:
    """Return the rest of a stream, if it is within the limit."""
    data = bytearray()
    while chunk := stream.read(1 << 20):  # A pipe has no size to ask for.
        data += chunk
        check_limit(len(data), MAX_FILE_BYTES, "bytes in a file")
    return bytes(data)


@contextmanager
def unzipping(file: Any) -> Iterator[Any]:
    """Give a stream of the file's content, gzipped or not, that can be peeked at."""
    buffered = file if hasattr(file, "peek") else io.BufferedReader(file)
    try:
        yield gzip.GzipFile(fileobj=buffered) if buffered.peek(2).startswith(_GZIP) else buffered
    except (EOFError, zlib.error, gzip.BadGzipFile):
        raise InputError("the file is damaged or cut short") from None


def unzipped(data: bytes) -> bytes:
    """Return the content of a file, gzipped or not."""
    if not data.startswith(_GZIP):
        return data
    with unzipping(io.BytesIO(data)) as stream:
        return read_stream(stream)
