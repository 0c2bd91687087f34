"""How a component's weights are saved: one file, with a format version and a checksum."""

import zlib
from collections.abc import Iterable
from pathlib import Path
from typing import Any

import srsly

from ..runtime.errors import InputError
from ..runtime.files import naming

FORMAT_VERSION = 2
WEIGHTS_FILE = "weights.msgpack"


class StoredWeights:
    """The bundled weights by default, and saved ones when loaded."""

    name: str
    bundled: Path  # The component's folder in the bundled pipeline.
    pretrained: bool
    has_weights = False  # `initialize` sets it when it makes new weights.

    def dump_weights(self) -> dict[str, Any]:
        """Return the weights as plain values, bytes and arrays."""
        raise NotImplementedError

    def load_weights(self, weights: dict[str, Any]) -> None:
        """Take what `dump_weights` returned."""
        raise NotImplementedError

    def from_format_1(self, weights: dict[str, Any]) -> dict[str, Any]:
        """Return weights of format 1 as `load_weights` takes them."""
        return weights

    def require_weights(self) -> None:
        """Load the bundled weights at first use, unless others were loaded or initialised."""
        if self.has_weights:
            return
        if not self.pretrained:
            raise InputError(f"{self.name} has no weights: train it, or set pretrained = true")
        self.from_disk(self.bundled)

    def to_bytes(self, *, exclude: Iterable[str] = ()) -> bytes:
        self.require_weights()
        weights = srsly.msgpack_dumps(self.dump_weights())
        return srsly.msgpack_dumps(
            {"format": FORMAT_VERSION, "checksum": zlib.crc32(weights), "weights": weights}
        )

    def from_bytes(self, bytes_data: bytes, *, exclude: Iterable[str] = ()) -> Any:
        with naming(self.name):
            return self._restore(bytes_data)

    def to_disk(self, path: str | Path, *, exclude: Iterable[str] = ()) -> None:
        data = self.to_bytes()
        Path(path).mkdir(parents=True, exist_ok=True)
        (Path(path) / WEIGHTS_FILE).write_bytes(data)

    def from_disk(self, path: str | Path, *, exclude: Iterable[str] = ()) -> Any:
        with naming(file := Path(path) / WEIGHTS_FILE):
            return self._restore(file.read_bytes())

    def _restore(self, data: bytes) -> Any:
        self.load_weights(self.unpack(data))
        self.has_weights = True
        return self

    def unpack(self, data: bytes) -> dict[str, Any]:
        """Return a file's weights as `load_weights` takes them."""
        try:
            stored = srsly.msgpack_loads(data)
            newer = stored["format"] > FORMAT_VERSION
            whole = newer or zlib.crc32(stored["weights"]) == stored["checksum"]
        except (ValueError, TypeError, KeyError):
            whole = False
        if not whole:
            raise InputError("the saved weights are damaged")
        if newer:
            raise InputError(
                f"saved in format {stored['format']}, and this release reads up to "
                f"{FORMAT_VERSION}: upgrade spacy-toc"
            )
        weights = srsly.msgpack_loads(stored["weights"])
        return self.from_format_1(weights) if stored["format"] == 1 else weights
