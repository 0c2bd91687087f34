"""From the paths that a user names to files, and a word on what was passed over."""

import fnmatch
import glob
import json
import os
import re
from collections import Counter, defaultdict
from collections.abc import Callable, Iterable, Iterator, Sequence
from pathlib import Path

from ..runtime.errors import InputError
from ..runtime.files import STDIN
from ..runtime.limits import MAX_TEXT_BYTES
from .formats import suffix_format
from .transcripts.whisper import segments_of

# Other people's code, and what tools make.
_NOT_DOCUMENTS = re.compile(
    r"node_modules|bower_components|__pycache__|__MACOSX|(?:site|dist)-packages|venv|.*\.egg-info"
)
_DOCUMENT_KEY = re.compile(rb'"(?:text|segments|transcription|children)"\s*:')
_JSON_OPENING = 2048
_MOST_NAMED = 5


def find_all_files(
    paths: Iterable[str | Path], exclude: Sequence[str], tell: Callable[[str], None]
) -> Iterator[str | InputError]:
    """Yield the files that the paths stand for, and an error for a folder that has none."""
    for path in paths:
        try:
            yield from find_files(str(path), exclude, tell)
        except InputError as error:
            yield error


def find_files(
    path: str, exclude: Sequence[str], tell: Callable[[str], None], only: str | None = None
) -> list[str]:
    """Return the path itself, the matches of a wildcard, or a folder's documents by name.

    With `only`, a folder gives just the files of that format, and says nothing of other kinds.
    """
    if path != STDIN and not os.path.lexists(path) and (matches := _matches(path)):
        # Windows' shells leave wildcards to the program.
        return [file for match in matches for file in find_files(match, exclude, tell, only)]
    if path == STDIN or not os.path.isdir(path):  # noqa: PTH112 (`Path` raises on long names)
        return [path]
    search = _Search(path, exclude, only)
    files = list(search.files(path))
    if not files and not only:
        skipped = f"; skipped {search.summary()}" if search.skipped else ""
        raise InputError(f"{path}: the folder has no file of a known format{skipped}")
    if search.skipped:
        tell(f"{path}: skipped {search.summary()}")
    return files


def _matches(pattern: str) -> list[str]:
    return sorted(glob.glob(pattern, recursive=True))  # noqa: PTH207 (it may be absolute)


class _Search:
    def __init__(self, root: str, exclude: Sequence[str], only: str | None) -> None:
        self.only = only
        self.root = root
        self.exclude = [
            pattern.replace(os.sep, "/").removeprefix("./").rstrip("/") for pattern in exclude
        ]
        self.skipped: dict[str, Counter[str]] = defaultdict(Counter)  # Names, by the cause.
        self.seen: set[str] = set()
        self.real_root = Path(root).resolve()

    def files(self, folder: str) -> Iterator[str]:
        """Yield a folder's own files, then those of the folders in it."""
        try:
            entries = sorted(os.scandir(folder), key=lambda entry: entry.name)
        except OSError:
            self.skipped["unreadable"][self._relative(folder)] += 1
            return
        folders = []
        for entry in entries:
            if entry.name.startswith((".", "~$")) or self._is_excluded(
                entry
            ):  # "~$": Word's locks.
                continue
            if self.only and not self._may_hold(entry):
                continue
            if skip := self._cause_to_skip(entry):
                self.skipped[skip[0]][skip[1]] += 1
            elif entry.is_dir():
                folders.append(entry.path)
            else:
                yield entry.path
        for inner in folders:
            yield from self.files(inner)

    def summary(self) -> str:
        parts = []
        for cause, names in self.skipped.items():
            shown = [name for name, _ in names.most_common(_MOST_NAMED)]
            listed = ", ".join(shown + ["…"] * (len(names) > _MOST_NAMED))
            parts.append(f"{names.total():,} {cause} ({listed})")
        return "; ".join(parts)

    def _cause_to_skip(self, entry: os.DirEntry[str]) -> tuple[str, str] | None:
        try:
            is_folder, is_file = entry.is_dir(), entry.is_file()
            if is_folder and _NOT_DOCUMENTS.fullmatch(entry.name):
                return "of packages or caches", entry.name
            if is_file and not _is_document(entry.path):
                return "of unknown kinds", Path(entry.name).suffix.lower() or entry.name
        except OSError:
            is_folder = is_file = False
        if not (is_folder or is_file):
            return "unreadable", self._relative(entry.path)
        real = Path(entry.path).resolve()
        # A link into the folder itself gives way to the real thing, and one above it is a loop.
        is_near = real.is_relative_to(self.real_root) or self.real_root.is_relative_to(real)
        is_covered = is_near and not any(
            part.startswith(".") for part in real.parts[len(self.real_root.parts) :]
        )
        is_covered = is_covered and (is_folder or suffix_format(real) is not None)
        if str(real) in self.seen or (entry.is_symlink() and is_covered):
            return "linked twice", self._relative(entry.path)
        self.seen.add(str(real))
        return None

    def _may_hold(self, entry: os.DirEntry[str]) -> bool:
        is_wanted = suffix_format(entry.name) == self.only and not entry.name.endswith(".gz")
        return is_wanted or os.path.isdir(entry.path)  # noqa: PTH112

    def _is_excluded(self, entry: os.DirEntry[str]) -> bool:
        if not self.exclude:
            return False
        relative = self._relative(entry.path)
        spellings = entry.name, relative, f"/{relative}", Path(entry.path).as_posix()
        return any(fnmatch.fnmatch(name, pattern) for name in spellings for pattern in self.exclude)

    def _relative(self, path: str) -> str:
        return Path(path).relative_to(self.root).as_posix()


def _is_document(path: str) -> bool:
    """Most JSON in a folder is settings, and no transcript or record."""
    kind = suffix_format(path)
    if kind != "json" or path.lower().endswith(".gz"):
        return kind is not None
    with Path(path).open("rb") as file:
        opening = file.read(_JSON_OPENING)
        if not _DOCUMENT_KEY.search(opening):
            return False
        data = opening + file.read(MAX_TEXT_BYTES)
    try:
        value = json.JSONDecoder().raw_decode(data.decode("utf-8-sig", "replace").lstrip())[0]
    except (ValueError, RecursionError):
        return False
    return bool(segments_of(value)) or (
        isinstance(value, dict) and isinstance(value.get("text"), str)
    )
