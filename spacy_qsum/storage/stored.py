"""An index file, opened."""

from pathlib import Path

from spacy_toc.common.runtime.files import naming

from ..sources import Sources
from .container import Reader
from .documents import JoinedText, StoredDocuments
from .files import Origin, describe_changes
from .tables import TABLES_VERSION, open_index


class StoredIndex:
    """Its documents, the files that they came from, and their tables."""

    def __init__(self, path: str | Path) -> None:
        self.name = str(path)
        with naming(path):
            self._reader = Reader(Path(path))
        self._contents = contents = self._reader.contents
        self.lang: str | None = contents["lang"]
        self.languages: list[str] = [part["lang"] for part in contents["parts"]]
        self.has_tables: bool = contents["tables"] == TABLES_VERSION
        self.origin = Origin.load(contents["origin"])
        self.base = self.origin.base(Path(path).resolve())
        self.documents = StoredDocuments(self._reader, contents["documents"])
        self._files = {
            contents["names"][number]: file
            for file in self.origin.files
            for number in file.documents
        }

    def parts(self) -> list[Sources]:
        """Return the documents of each language, with their index."""
        parts = []
        for part in self._contents["parts"]:
            numbers, starts = part["documents"], self._reader.array(part["starts"])
            documents = StoredDocuments(self._reader, self._contents["documents"], numbers)
            text = JoinedText(documents, starts.tolist(), part["size"])
            names = [self._contents["names"][number] for number in numbers]
            parts.append(
                Sources(names, documents, open_index(self._reader, part["index"], text), starts)
            )
        return parts

    def complaint(self) -> str:
        """Say which files have changed since it was written; nothing if none has."""
        changed = self.origin.changes(self.base)
        return describe_changes(self.name, changed) if changed else ""

    def is_stale(self, source: str | int) -> bool:
        """Whether the file of one of its documents has changed."""
        return source in self._files and not self._files[source].is_unchanged(self.base)
