"""From paths to documents. One bad file or record does not end the run."""

import os
import re
from collections.abc import Iterable, Iterator
from pathlib import Path
from typing import NamedTuple

from ..errors import InputError
from ..layout import Document
from .files import STDIN, naming, open_binary, read_bytes
from .formats import parse_document, suffix_format
from .records import Line, read_lines
from .trees import record_document

_RECORD_OPENING = re.compile(rb'\x1f\x8b|(?:\xef\xbb\xbf)?\s*\{\s*"')


class File(NamedTuple):
    """A file that holds one document."""

    where: str
    data: bytes | None = None  # Standard input, which a worker cannot read.


Source = File | Line


def find_sources(paths: Iterable[str | Path]) -> Iterator[Source | InputError]:
    """Yield each document of the files, folders and "-", unread, for `read_source`."""
    for path in map(str, paths):
        try:
            for name in find_files(path):
                if _holds_records(name):
                    yield from read_lines(name)
                else:
                    with naming(name):
                        data = read_bytes(name) if name == STDIN else None
                    yield File(name, data)
        except InputError as error:
            yield error


def read_source(source: Source) -> Document:
    """Read one document, or raise `InputError`."""
    if isinstance(source, Line):
        return record_document(source.parse(), source.where)
    with naming(source.where):
        data = read_bytes(source.where) if source.data is None else source.data
        return parse_document(data, source.where)


def read_documents(paths: Iterable[str | Path]) -> Iterator[Document | InputError]:
    """Yield each document of the files, folders and "-", or its error."""
    for source in find_sources(paths):
        try:
            yield source if isinstance(source, InputError) else read_source(source)
        except InputError as error:
            yield error


def read_document(path: str | Path) -> Document:
    """Read a file that holds one document, or raise `InputError`."""
    sources = find_sources([path])
    source = next(sources, InputError(f"{path}: holds no document"))
    if isinstance(source, InputError):
        raise source
    if next(sources, None) is not None:
        raise InputError(f"{path}: holds several documents, where one is needed")
    return read_source(source)


def find_files(path: str) -> list[str]:
    """Return the path itself, or the files of known formats at any depth of a folder, by name."""
    if path == STDIN or not os.path.isdir(path):  # noqa: PTH112 (`Path` raises on long names)
        return [path]
    files = []
    for folder, folders, names in os.walk(path):
        folders[:] = sorted(name for name in folders if not name.startswith("."))
        files += [
            os.path.join(folder, name)  # noqa: PTH118 (`Path` would drop a leading "./")
            for name in sorted(names)
            if suffix_format(name) and not name.startswith((".", "~$"))  # Word's lock files.
        ]
    if not files:
        raise InputError(f"{path}: the folder has no file of a known format")
    return files


def _holds_records(name: str) -> bool:
    if name != STDIN:
        return suffix_format(name) == "records"
    with open_binary(name) as stream:
        return bool(_RECORD_OPENING.match(stream.peek(16)))
