"""What an index knows of the files that it was made from, to tell when they have changed."""

import hashlib
import os
from collections.abc import Iterable, Sequence
from dataclasses import dataclass, field, replace
from functools import partial
from pathlib import Path
from typing import Any

from spacy_toc.common.readers.folders import find_all_files

SUFFIX = ".qsum"
_BLOCK = 1 << 20
_MOST_NAMED = 3


@dataclass
class IndexedFile:
    """One file, and which of the index's documents are its."""

    name: str  # As the user gave it.
    stamp: list[int]
    digest: str
    documents: list[int] = field(default_factory=list)
    is_whole: bool = True  # False if some of it could not be read, so that it is tried again.

    @classmethod
    def of(cls, name: str) -> "IndexedFile":
        """Look at the file before it is read, so that an edit meanwhile shows later."""
        return cls(name, _stamp(Path(name)), _digest(Path(name)))

    def is_unchanged(self, base: Path) -> bool:
        """A file that was only touched, copied or checked out again has not changed."""
        try:
            stamp = _stamp(path := base / self.name)
            if stamp[0] == self.stamp[0] and stamp != self.stamp and _digest(path) == self.digest:
                self.stamp = stamp
        except OSError:
            return False
        return stamp == self.stamp


@dataclass
class Origin:
    """The files of an index, and how they were found."""

    paths: list[str]
    exclude: list[str]
    encoding: str | None
    folders: list[str]  # Where `paths` start from: as seen from the index, and in full.
    files: list[IndexedFile] = field(default_factory=list)

    @classmethod
    def here(
        cls, paths: Iterable[Any], exclude: Sequence[str], encoding: str | None, index: Path
    ) -> "Origin":
        """Start from the working folder."""
        folder = Path.cwd()
        near = os.path.relpath(folder, index.parent) if folder.drive == index.drive else str(folder)
        return cls(list(map(str, paths)), list(exclude), encoding, [near, str(folder)])

    @classmethod
    def load(cls, stored: dict[str, Any]) -> "Origin":
        """Undo `dump`."""
        return replace(cls(**stored), files=[IndexedFile(**file) for file in stored["files"]])

    def dump(self) -> dict[str, Any]:
        """Return plain values."""
        return vars(self) | {"files": list(map(vars, self.files))}

    def base(self, index: Path) -> Path:
        """The index may have moved with its files, or without them."""
        folders = [index.parent / folder for folder in self.folders]
        sample = [file.name for file in self.files[:20]]
        return max(folders, key=lambda base: sum((base / name).exists() for name in sample))

    def changes(self, base: Path) -> list[str]:
        """Return the names of the files that have changed, gone or come."""
        changed = [file.name for file in self.files if not file.is_unchanged(base)]
        known = {base / file.name for file in self.files}
        paths, exclude = (base / path for path in self.paths), [*self.exclude, f"*{SUFFIX}"]
        found = (name for name in find_all_files(paths, exclude, str) if isinstance(name, str))  # type: ignore[arg-type]
        new = (Path(name) for name in found if Path(name) not in known and Path(name).exists())
        return changed + [str(p.relative_to(base) if p.is_relative_to(base) else p) for p in new]


def describe_changes(index: str, names: Sequence[str]) -> str:
    """Say that an index is out of date."""
    listed = ", ".join([*names[:_MOST_NAMED], *["…"] * (len(names) > _MOST_NAMED)])
    count = "1 file has" if len(names) == 1 else f"{len(names):,} files have"
    return f"{index}: out of date, since {count} changed ({listed}). Run spacy-qsum index again"


def describe_stale(names: Sequence[str]) -> str:
    """Say that an answer quotes text that may be gone."""
    return f"The answer quotes {', '.join(names)} as indexed, but that has changed since"


def _stamp(path: Path) -> list[int]:
    found = path.stat()
    return [found.st_size, found.st_mtime_ns, found.st_ctime_ns]


def _digest(path: Path) -> str:
    digest = hashlib.sha256()
    with path.open("rb") as file:
        for block in iter(partial(file.read, _BLOCK), b""):
            digest.update(block)
    return digest.hexdigest()
