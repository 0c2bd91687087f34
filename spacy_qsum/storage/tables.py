"""Store an `Index` field by field, and give back one that reads each field at its first use."""

from collections.abc import Callable, Hashable
from functools import cached_property, partial
from typing import Any

import numpy as np

from spacy_toc.common.document.layout import Layout
from spacy_toc.common.lang.profile import Profile, get_profile
from spacy_toc.common.text.lexicon import Lexicon
from spacy_toc.common.text.prose import Prose

from ..index.bags import Bags
from ..index.headings import Headings
from ..index.index import Index
from ..index.sentences import Sentences
from ..index.terms import Terms
from .container import Reader, Writer
from .documents import JoinedText

# Raise it whenever what an `Index` holds changes. Older tables are then made again when opened.
TABLES_VERSION = 2
_CLASSES = {
    kind.__name__: kind for kind in (Index, Prose, Lexicon, Sentences, Terms, Headings, Bags)
}
# The text is stored with the documents, and the rest is quickly made again or of no further use.
_LEFT_OUT = {"text", "blocks", "written", "encoder", "_by_encoder", "rows"}


def store_index(writer: Writer, index: Index) -> list[Any]:
    """Return a description of where everything is."""
    return _store(writer, index)


def open_index(reader: Reader, stored: list[Any], text: JoinedText) -> Index:
    """Return the index that `store_index` described."""
    index: Index = _load(reader, stored)
    index.start_encoders()
    index.prose.text = text  # type: ignore[assignment]
    return index


def _store(writer: Writer, value: Any) -> list[Any]:
    store = partial(_store, writer)
    if isinstance(value, np.ndarray):
        return ["array", writer.array(value)]
    if isinstance(value, Profile):
        return ["language", value.code]
    if isinstance(value, Layout):
        return ["layout", writer.value(vars(value))]
    if (kind := type(value).__name__) in _CLASSES:
        left_out = _LEFT_OUT - {"blocks"} if isinstance(value, Sentences) else _LEFT_OUT
        return [
            kind,
            {name: store(own) for name, own in vars(value).items() if name not in left_out},
        ]
    if type(value) is tuple:
        return ["tuple", list(map(store, value))]
    if isinstance(value, dict) and any(isinstance(v, np.ndarray | tuple) for v in value.values()):
        plain = {key: own for key, own in value.items() if not hasattr(own, "_fields")}
        return ["tables", {key: store(own) for key, own in plain.items() if isinstance(key, str)}]
    return ["value", writer.value(value)]


def _load(reader: Reader, stored: list[Any]) -> Any:
    kind, content = stored
    if kind in _CLASSES:
        fields = {
            name: cached_property(lambda _, own=own: _load(reader, own))  # type: ignore[misc]
            for name, own in content.items()
        }
        return object.__new__(type(kind, (_CLASSES[kind],), fields))
    loaders: dict[str, Callable[[Any], Any]] = {
        "array": reader.array,
        "value": reader.value,
        "language": get_profile,
        "layout": lambda reference: Layout.from_plain(reader.value(reference)),
        "tuple": lambda parts: tuple(_load(reader, part) for part in parts),
        "tables": partial(_Tables, reader),
    }
    return loaders[kind](content)


class _Tables(dict[Hashable, Any]):
    """Its arrays are mapped at once, which costs nothing. Other values wait until they are used."""

    def __init__(self, reader: Reader, stored: dict[str, list[Any]]) -> None:
        super().__init__({k: _load(reader, own) for k, own in stored.items() if own[0] != "value"})
        self._reader, self._stored = reader, stored

    def __contains__(self, key: object) -> bool:
        return key in self._stored or super().__contains__(key)

    def __missing__(self, key: str) -> Any:
        self[key] = _load(self._reader, self._stored[key])
        return self[key]
