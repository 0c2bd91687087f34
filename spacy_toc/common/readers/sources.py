"""From paths to documents. One bad file or record does not end the run."""

import warnings
from collections.abc import Callable, Iterable, Iterator, Sequence
from contextlib import nullcontext
from os import PathLike
from pathlib import Path
from typing import NamedTuple

from ..document.layout import Document
from ..runtime.console import note
from ..runtime.errors import InputError, check_type
from ..runtime.files import STDIN, naming, open_binary, read_bytes, read_stream, unzipping
from ..runtime.records import Line, opens_with_record, read_lines
from .decoding import check_encoding
from .folders import find_all_files
from .formats import parse_document, suffix_format
from .trees import record_document

Tell = Callable[[str], None]


class File(NamedTuple):
    """A file that holds one document."""

    where: str
    encoding: str | None = None
    data: bytes | None = None  # What came through a pipe, which a worker cannot open again.


Source = File | Line


def find_sources(
    paths: Iterable[str | Path],
    encoding: str | None = None,
    exclude: Sequence[str] = (),
    tell: Tell = note,
) -> Iterator[Source | InputError]:
    """Yield each document of the files, folders and "-", unread, for `read_source`."""
    check_encoding(encoding)
    for name in find_all_files(paths, exclude, tell):
        try:
            yield from [name] if isinstance(name, InputError) else _sources_in(name, encoding)
        except InputError as error:
            yield error


def read_source(source: Source) -> Document:
    """Read one document, or raise `InputError`."""
    if isinstance(source, Line):
        return record_document(source.parse(), source.where)
    with naming(source.where):
        data = read_bytes(source.where) if source.data is None else source.data
        return parse_document(data, source.where, source.encoding)


def read_documents(
    paths: Iterable[str | Path],
    encoding: str | None = None,
    exclude: Sequence[str] = (),
    tell: Tell = note,
) -> Iterator[Document | InputError]:
    """Yield each document of the files, folders and "-", or its error, and `tell` its notes."""
    for source in find_sources(paths, encoding, exclude, tell):
        try:
            yield source if isinstance(source, InputError) else told(read_source(source), tell)
        except InputError as error:
            yield error


def read_document(path: str | Path, *, encoding: str | None = None) -> Document:
    """Read a file that holds one document, or raise `InputError`. Its notes are warnings."""
    check_type("path", path, str, PathLike)
    sources = find_sources([path], encoding, tell=warnings.warn)
    source = next(sources, InputError(f"{path}: holds no document"))
    if isinstance(source, InputError):
        raise source
    if next(sources, None) is not None:
        raise InputError(f"{path}: holds several documents, where one is needed")
    return told(read_source(source), warnings.warn)


def read_all(path: str | PathLike) -> Iterator[Document]:
    """Yield the documents of a file or folder, or raise `InputError`. Notes are warnings."""
    for found in read_documents([str(path)], tell=warnings.warn):
        if isinstance(found, InputError):
            raise found
        yield found


def told(document: Document, tell: Tell = note) -> Document:
    """Say what of the document could not be read, and return it."""
    for unread in document.notes:
        tell(f"{document.id}: {unread}")
    return document


def _sources_in(name: str, encoding: str | None) -> Iterator[Source | InputError]:
    kind = suffix_format(name)
    with naming(name), open_binary(name) as file, unzipping(file) as stream:
        if kind == "records" or (kind in (None, "plain", "json") and opens_with_record(stream)):
            yield from read_lines(name, lambda _: nullcontext(stream), encoding)
        elif name == STDIN or not Path(name).is_file():
            yield File(name, encoding, read_stream(stream))
        else:
            yield File(name, encoding)
