"""Open files and standard input, and put a file's name on its errors."""

import io
import sys
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path
from typing import cast

from ..errors import InputError
from ..limits import MAX_FILE_BYTES, check_limit

STDIN = "-"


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
    data = bytearray()
    with open_binary(path) as file:
        while chunk := file.read(1 << 20):  # A pipe has no size to ask for.
            data += chunk
            check_limit(len(data), MAX_FILE_BYTES, "bytes in a file")
    return bytes(data)
