"""The base of components that have weights: bundled ones by default, saved ones when loaded."""

import zlib
from collections.abc import Iterable, Iterator
from pathlib import Path
from typing import Any, ClassVar

import srsly
from spacy.pipeline import TrainablePipe
from spacy.tokens import Doc
from spacy.vocab import Vocab

from ..runtime.errors import InputError

FORMAT_VERSION = 1
WEIGHTS_FILE = "weights.msgpack"


class WeightedPipe(TrainablePipe):
    """Subclasses say how to `annotate` a `Doc`, and how to `dump_weights` and `load_weights`."""

    bundled: ClassVar[Path]  # The component's folder in the bundled pipeline.

    def __init__(self, vocab: Vocab, name: str, *, pretrained: bool) -> None:
        self.vocab = vocab
        self.name = name
        self.cfg: dict[str, Any] = {}
        self.model: Any = True  # spaCy's mark for "nothing for the optimizer to update".
        self.pretrained = pretrained
        self.has_weights = False  # `initialize` sets it when it makes new weights.

    def annotate(self, doc: Doc) -> None:
        """Write the component's results to `doc`."""
        raise NotImplementedError

    def dump_weights(self) -> dict[str, Any]:
        """Return the weights as plain values, bytes and arrays."""
        raise NotImplementedError

    def load_weights(self, weights: dict[str, Any]) -> None:
        """Take what `dump_weights` returned."""
        raise NotImplementedError

    def require_weights(self) -> None:
        """Load the bundled weights at first use, unless others were loaded or initialised."""
        if self.has_weights:
            return
        if not self.pretrained:
            raise InputError(f"{self.name} has no weights: train it, or set pretrained = true")
        self.from_disk(self.bundled)

    def __call__(self, doc: Doc) -> Doc:
        self.require_weights()
        self.annotate(doc)
        return doc

    def pipe(self, stream: Iterable[Doc], *, batch_size: int = 128) -> Iterator[Doc]:
        for doc in stream:
            try:
                yield self(doc)
            except Exception as error:
                self.get_error_handler()(self.name, self, [doc], error)

    def to_bytes(self, *, exclude: Iterable[str] = ()) -> bytes:
        self.require_weights()
        weights = srsly.msgpack_dumps(self.dump_weights())
        return srsly.msgpack_dumps(
            {"format": FORMAT_VERSION, "checksum": zlib.crc32(weights), "weights": weights}
        )

    def from_bytes(self, bytes_data: bytes, *, exclude: Iterable[str] = ()) -> "WeightedPipe":
        return self._restore(bytes_data, self.name)

    def to_disk(self, path: str | Path, *, exclude: Iterable[str] = ()) -> None:
        data = self.to_bytes()
        Path(path).mkdir(parents=True, exist_ok=True)
        (Path(path) / WEIGHTS_FILE).write_bytes(data)

    def from_disk(self, path: str | Path, *, exclude: Iterable[str] = ()) -> "WeightedPipe":
        file = Path(path) / WEIGHTS_FILE
        try:
            data = file.read_bytes()
        except OSError as error:
            raise InputError(f"{file}: {error.strerror}") from None
        return self._restore(data, str(file))

    def _restore(self, data: bytes, origin: str) -> "WeightedPipe":
        try:
            stored = srsly.msgpack_loads(data)
            newer = stored["format"] > FORMAT_VERSION
            whole = newer or zlib.crc32(stored["weights"]) == stored["checksum"]
        except (ValueError, TypeError, KeyError):
            whole = False
        if not whole:
            raise InputError(f"{origin}: the saved weights are damaged")
        if newer:
            raise InputError(
                f"{origin}: saved in format {stored['format']}, and this release reads up to "
                f"{FORMAT_VERSION}: upgrade spacy-toc"
            )
        self.load_weights(srsly.msgpack_loads(stored["weights"]))
        self.has_weights = True
        return self
