"""A safetensors file with a version and a checksum: written whole, and mapped to be read."""

import json
import mmap
import os
import tempfile
import zlib
from collections.abc import Iterable, Iterator
from pathlib import Path
from typing import Any, BinaryIO

import msgpack
import numpy as np

from spacy_toc.common.runtime.errors import InputError

FORMAT_VERSION = 1
_KIND = "spacy-qsum index"
_BLOCK = 1 << 20  # Bytes that are summed at a time.
_LONGEST_HEADER = 10_000_000
_DAMAGED = "the index is damaged: make it again, with spacy-qsum index --force"


class Writer:
    """Gathers arrays and plain values, and names each by a reference for `Reader`."""

    def __init__(self) -> None:
        self._tensors: dict[str, np.ndarray] = {}

    def array(self, values: np.ndarray) -> list[Any]:
        """Keep an array of numbers or of fixed-width strings."""
        flat, name = np.ascontiguousarray(values).reshape(-1), str(len(self._tensors))
        self._tensors[name] = flat.view(np.uint32) if flat.dtype.kind == "U" else flat
        return [name, values.dtype.str, list(values.shape)]

    def value(self, value: Any) -> list[Any]:
        """Keep lists, dictionaries, strings and numbers."""
        return self.array(np.frombuffer(pack(value), np.uint8))

    def save(self, path: Path, contents: dict[str, Any]) -> None:
        """Replace the file in one step, so that a reader or a crash sees the old one or the new."""
        from safetensors import SafetensorError
        from safetensors.numpy import save_file

        reference = json.dumps(self.value(contents))
        self._tensors["contents"] = np.frombuffer(reference.encode(), np.uint8)
        checksum = _checksum((name, _blocks(self._tensors[name])) for name in sorted(self._tensors))
        metadata = {"kind": _KIND, "format": str(FORMAT_VERSION), "checksum": checksum}
        # The folder is its owner's alone, so the text is never open to others.
        with tempfile.TemporaryDirectory(prefix=f".{path.name}-", dir=path.parent) as folder:
            try:
                save_file(self._tensors, draft := Path(folder, "draft"), metadata)
            except SafetensorError as error:
                raise InputError(f"cannot be written: {error}") from None
            draft.chmod(0o600)
            with draft.open("r+b") as file:
                os.fsync(file.fileno())
            draft.replace(path)


class Reader:
    """Pages of the file are read as they are used. It stays whole when another replaces it."""

    def __init__(self, path: Path) -> None:
        with path.open("rb") as file:
            self._entries, self._start = _header(file)
            metadata = self._entries.pop("__metadata__")
            try:
                parts = ((name, self._read(file, name)) for name in sorted(self._entries))
                is_whole = _checksum(parts) == metadata["checksum"]
            except (KeyError, TypeError, ValueError, OSError):
                is_whole = False
            if not is_whole:
                raise InputError(_DAMAGED)
            self._data = mmap.mmap(file.fileno(), 0, access=mmap.ACCESS_COPY)
        self.contents = self.value(json.loads(self._bytes("contents").tobytes()))

    def array(self, reference: list[Any]) -> np.ndarray:
        """Return what `Writer.array` kept."""
        name, kind, shape = reference
        return self._bytes(name).view(kind).reshape(shape)

    def value(self, reference: list[Any]) -> Any:
        """Return what `Writer.value` kept."""
        return unpack(self.array(reference))

    def _bytes(self, name: str) -> np.ndarray:
        start, end = self._entries[name]["data_offsets"]
        return np.frombuffer(self._data, np.uint8, end - start, self._start + start)

    def _read(self, file: BinaryIO, name: str) -> Iterator[Any]:
        """Not through the map, whose pages would all count as memory in use."""
        start, end = self._entries[name]["data_offsets"]
        file.seek(self._start + start)
        for first in range(start, end, _BLOCK):
            if not (block := file.read(min(_BLOCK, end - first))):
                raise ValueError("cut short")
            yield block


def pack(value: Any) -> bytes:
    """Return MessagePack. A file's name may hold bytes that are no text."""
    return msgpack.packb(value, unicode_errors="surrogatepass")


def unpack(data: np.ndarray) -> Any:
    """Undo `pack`."""
    return msgpack.unpackb(data.data, strict_map_key=False, unicode_errors="surrogatepass")


def _header(file: BinaryIO) -> tuple[dict[str, Any], int]:
    size = int.from_bytes(file.read(8), "little")
    try:
        entries = json.loads(file.read(min(size, _LONGEST_HEADER)))
        kind, version = entries["__metadata__"]["kind"], int(entries["__metadata__"]["format"])
    except (KeyError, TypeError, ValueError):
        kind = None
    if kind != _KIND:
        raise InputError("not an index, or a damaged one: spacy-qsum index --force replaces it")
    if version > FORMAT_VERSION:
        raise InputError(
            f"saved in format {version}, and this release reads up to {FORMAT_VERSION}: "
            "upgrade spacy-toc"
        )
    return entries, 8 + size


def _blocks(values: np.ndarray) -> Iterator[Any]:
    data = values.view(np.uint8)
    return (data[first : first + _BLOCK].data for first in range(0, len(data), _BLOCK))


def _checksum(parts: Iterable[tuple[str, Iterable[Any]]]) -> str:
    """The CRC of each block's sum, which is several times quicker than that of its bytes."""
    total = 0
    for name, blocks in parts:
        total = zlib.crc32(name.encode(), total)
        for block in blocks:
            words = np.frombuffer(block, np.uint64, len(block) // 8)
            total = zlib.crc32(words.sum().tobytes() + bytes(block[8 * len(words) :]), total)
            total = zlib.crc32(str(len(block)).encode(), total)
    return f"{total:08x}"
