"""The stored documents. Every release can read them, and make the tables again from them."""

from bisect import bisect_right
from collections.abc import Sequence
from functools import lru_cache
from typing import Any

import numpy as np

from spacy_toc.common.document.layout import Document, Layout
from spacy_toc.common.text.ragged import bounds_of

from .container import Reader, Writer, pack, unpack

_KEPT = 16  # Documents that stay decoded.


def store_documents(writer: Writer, documents: Sequence[Document]) -> dict[str, Any]:
    """Pack each by itself, so that one can be read without the others."""
    packed = [pack([d.id, d.text, vars(d.layout), d.notes]) for d in documents]
    bounds = bounds_of(np.array(list(map(len, packed)), np.int64))
    data = np.frombuffer(b"".join(packed), np.uint8)
    return {"data": writer.array(data), "bounds": writer.array(bounds)}


class StoredDocuments(Sequence[Document]):
    """Some of a file's documents, each decoded when it is asked for."""

    def __init__(
        self, reader: Reader, stored: dict[str, Any], numbers: Sequence[int] | None = None
    ) -> None:
        self._data, self._bounds = reader.array(stored["data"]), reader.array(stored["bounds"])
        self._numbers = range(len(self._bounds) - 1) if numbers is None else numbers
        self._decode = lru_cache(_KEPT)(self._decoded)

    def __len__(self) -> int:
        return len(self._numbers)

    def __getitem__(self, place: Any) -> Any:
        if isinstance(place, slice):
            return list(map(self._decode, self._numbers[place]))
        return self._decode(self._numbers[place])

    def _decoded(self, number: int) -> Document:
        name, text, layout, notes = unpack(self._data[slice(*self._bounds[number : number + 2])])
        return Document(name, text, Layout.from_plain(layout), notes)


class JoinedText:
    """Stands in for the documents' joined text, where only ranges within one are read."""

    def __init__(self, documents: Sequence[Document], starts: list[int], size: int) -> None:
        self._documents, self._starts, self._size = documents, starts, size

    def __len__(self) -> int:
        return self._size

    def __getitem__(self, place: int | slice) -> str:
        start, end = (place.start, place.stop) if isinstance(place, slice) else (place, place + 1)
        number = bisect_right(self._starts, start) - 1
        shift = self._starts[number]
        return self._documents[number].text[start - shift : end - shift]
