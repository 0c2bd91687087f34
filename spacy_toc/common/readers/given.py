"""Name and read the documents that a caller gives: texts, paths, or a reader's own."""

from collections.abc import Iterable, Mapping
from pathlib import PurePath
from typing import Any

from ..document.layout import Document
from ..runtime.errors import check_type
from .plain import plain_layout
from .sources import read_all

Given = str | Document | PurePath
Documents = Mapping[str, str | Document] | Iterable[Given] | Given
Named = Iterable[tuple[str | int, Document | str]]


def read_given(documents: Documents) -> list[tuple[str | int, Document]]:
    """A text in a list is named by its position. A path or a `Document` keeps its own name."""
    return as_documents(_named(documents))


def as_documents(named: Named) -> list[tuple[str | int, Document]]:
    """Read each bare text as plain text."""
    documents = []
    for name, given in named:
        check_type(f"document {name!r}", given, str, Document)
        read = Document(str(name), given, plain_layout(given)) if isinstance(given, str) else given
        documents.append((name, read))
    return documents


def _named(documents: Any) -> Named:
    if isinstance(documents, Mapping):
        yield from documents.items()
        return
    is_one = isinstance(documents, str | bytes) or hasattr(documents, "vocab")
    is_one |= not isinstance(documents, Iterable)
    for number, given in enumerate([documents] if is_one else documents):
        if isinstance(given, PurePath):
            yield from ((document.id, document) for document in read_all(given))
        else:
            yield given.id if isinstance(given, Document) else number, given
