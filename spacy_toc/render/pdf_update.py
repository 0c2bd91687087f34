"""Append changed objects to a PDF. Its own bytes stay, and so do its signatures and encryption."""

import io
import re
from typing import Any

from pypdf import PdfReader
from pypdf.generic import (
    ArrayObject,
    DictionaryObject,
    IndirectObject,
    NameObject,
    NumberObject,
    StreamObject,
)

_START = re.compile(rb"startxref\s+(\d+)")
_KEPT_IN_TRAILER = "/Root", "/Info", "/ID", "/Encrypt"


class Update:
    """An incremental update (ISO 32000-1, 7.5.6), which pypdf cannot write if encrypted."""

    def __init__(self, data: bytes) -> None:
        self._data = data
        self.reader = PdfReader(io.BytesIO(data))
        self._changed: dict[tuple[int, int], DictionaryObject] = {}
        used = [*self.reader.xref_objStm, *(n for part in self.reader.xref.values() for n in part)]
        self._size = max(int(self.reader.trailer.get("/Size", 0)), max(used, default=0) + 1)

    def add(self) -> IndirectObject:
        """Return a reference to a new, empty dictionary."""
        self._changed[self._size, 0] = DictionaryObject()
        self._size += 1
        return IndirectObject(self._size - 1, 0, self.reader)

    def get(self, reference: IndirectObject) -> Any:
        """Return a dictionary as it now stands."""
        changed = self._changed.get((reference.idnum, reference.generation))
        return reference.get_object() if changed is None else changed

    def set(self, reference: IndirectObject, **entries: Any) -> None:
        """Change a dictionary's entries. None leaves one as it is."""
        current = self.get(reference)
        for name, value in entries.items():
            if value is not None and dict.get(current, f"/{name}") != value:
                current[NameObject(f"/{name}")] = value
                self._changed[reference.idnum, reference.generation] = current

    def to_bytes(self) -> bytes:
        """Return the file with the update at its end."""
        file = io.BytesIO()
        file.write(self._data + b"\n")
        places = {}
        for (number, generation), value in sorted(self._changed.items()):
            places[number, generation] = file.tell()
            if encryption := self.reader._encryption:
                value = encryption.encrypt_object(value, number, generation)  # type: ignore[assignment]
            _write_object(file, number, generation, value)
        start = file.tell()
        previous = int(_START.findall(self._data, self._data.rfind(b"startxref"))[0])
        if self._data[previous : previous + 32].lstrip().startswith(b"xref"):
            self._write_table(file, places, previous)
        else:
            self._write_stream(file, places | {(self._size, 0): start}, previous)
        file.write(b"startxref\n%d\n%%%%EOF\n" % start)
        return file.getvalue()

    def _write_table(self, file: Any, places: dict[tuple[int, int], int], previous: int) -> None:
        file.write(b"xref\n0 1\n0000000000 65535 f \n")
        for (number, generation), place in places.items():
            file.write(b"%d 1\n%010d %05d n \n" % (number, place, generation))
        file.write(b"trailer\n")
        DictionaryObject(self._trailer(self._size, previous)).write_to_stream(file)
        file.write(b"\n")

    def _write_stream(self, file: Any, places: dict[tuple[int, int], int], previous: int) -> None:
        stream = StreamObject()
        stream.update(self._trailer(self._size + 1, previous))
        stream[NameObject("/Type")] = NameObject("/XRef")
        stream[NameObject("/W")] = ArrayObject(map(NumberObject, (1, 4, 2)))
        stream[NameObject("/Index")] = ArrayObject(
            NumberObject(value) for number, _ in places for value in (number, 1)
        )
        stream.set_data(
            b"".join(
                b"\1" + place.to_bytes(4, "big") + generation.to_bytes(2, "big")
                for (_, generation), place in places.items()
            )
        )
        _write_object(file, self._size, 0, stream)

    def _trailer(self, size: int, previous: int) -> dict[NameObject, Any]:
        trailer = self.reader.trailer
        entries = {key: trailer.raw_get(key) for key in _KEPT_IN_TRAILER if key in trailer}
        entries |= {"/Size": NumberObject(size), "/Prev": NumberObject(previous)}
        return {NameObject(key): value for key, value in entries.items()}


def _write_object(file: Any, number: int, generation: int, value: DictionaryObject) -> None:
    file.write(b"%d %d obj\n" % (number, generation))
    value.write_to_stream(file)
    file.write(b"\nendobj\n")
