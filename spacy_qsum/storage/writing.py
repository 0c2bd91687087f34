"""Write an index, reading only the files that the last one lacks or that have changed."""

import glob
from collections.abc import Callable, Iterable, Sequence
from dataclasses import replace
from functools import partial
from pathlib import Path
from typing import NamedTuple

from spacy_toc.common.document.layout import Document
from spacy_toc.common.readers import read_documents
from spacy_toc.common.readers.decoding import check_encoding
from spacy_toc.common.readers.folders import find_all_files
from spacy_toc.common.runtime.console import progress
from spacy_toc.common.runtime.errors import InputError
from spacy_toc.common.runtime.files import STDIN, naming
from spacy_toc.common.runtime.limits import MAX_INDEXED_CHARACTERS, check_limit
from spacy_toc.common.runtime.outputs import check_output
from spacy_toc.common.runtime.processes import ordered_map

from .container import Writer
from .documents import store_documents
from .files import SUFFIX, IndexedFile, Origin
from .stored import StoredIndex
from .tables import TABLES_VERSION, store_index


class Changes(NamedTuple):
    """The numbers of files that were read, kept as they were, and dropped."""

    read: int
    kept: int
    dropped: int


class Options(NamedTuple):
    """Those of `spacy-qsum index`."""

    lang: str | None = None
    encoding: str | None = None
    exclude: Sequence[str] = ()
    jobs: int = 1
    force: bool = False


class _Read(NamedTuple):
    file: IndexedFile
    found: list[Document | InputError]
    notes: list[str]


def write_index(
    paths: Iterable[str | Path],
    output: str | Path,
    options: Options,
    tell: Callable[[str], None],
    complain: Callable[[InputError], None],
) -> Changes:
    """`complain` gets the error of each file or record that cannot be read."""
    target = Path(output).resolve()
    origin = Origin.here(paths, options.exclude, check_encoding(options.encoding), target)
    _check(origin, output)
    earlier = _earlier(output, force=options.force)
    names = list(dict.fromkeys(_names(origin, tell)))
    usable = earlier.origin.files if earlier and earlier.origin.encoding == origin.encoding else []
    wanted = set(names)
    kept = {f.name: f for f in usable if f.name in wanted and f.is_whole and f.is_unchanged(Path())}
    known = [file.name for file in earlier.origin.files] if earlier else []
    changes = Changes(len(names) - len(kept), len(kept), len(set(known) - wanted))
    is_current = earlier and earlier.has_tables and earlier.lang == options.lang and names == known
    if earlier and is_current and not changes.read and replace(earlier.origin, files=[]) == origin:
        return changes
    unread = [name for name in names if name not in kept]
    results = progress(
        ordered_map(partial(_reader, origin.encoding), unread, options.jobs), "Reading", len(unread)
    )
    fresh = dict(zip(unread, results))
    documents: list[Document] = []
    for name in names:
        if earlier and name in kept:
            file, own = kept[name], [earlier.documents[number] for number in kept[name].documents]
        elif isinstance(result := fresh[name], InputError):
            complain(result)
            continue
        else:
            file, own = result.file, _reported(result, tell, complain)
        origin.files.append(
            replace(file, documents=[*range(len(documents), len(documents) + len(own))])
        )
        documents += own
    with naming(output):
        if not documents:
            raise InputError("not written, since no document could be read")
        check_limit(sum(len(d.text) for d in documents), MAX_INDEXED_CHARACTERS, "characters")
        _save(target, origin, documents, options.lang)
    return changes


def _check(origin: Origin, output: str | Path) -> None:
    if Path(output).suffix != SUFFIX:
        raise InputError(f"{output}: an index's name must end in {SUFFIX}")
    for path in origin.paths:
        if path == STDIN or not (Path(path).is_file() or Path(path).is_dir() or glob.glob(path)):  # noqa: PTH207
            # A slip of the hand, or a disk that is not mounted, must not empty the index.
            raise InputError(f"{path}: no such file or folder, so {output} is left as it is")
    check_output(output, origin.paths, force=True)


def _earlier(output: str | Path, *, force: bool) -> StoredIndex | None:
    return StoredIndex(output) if Path(output).exists() and not force else None


def _names(origin: Origin, tell: Callable[[str], None]) -> Iterable[str]:
    for name in find_all_files(origin.paths, [*origin.exclude, f"*{SUFFIX}"], tell):
        if isinstance(name, InputError):
            raise name
        if not name.endswith(SUFFIX):
            yield name


def _reader(encoding: str | None) -> Callable[[str], _Read]:
    def read(name: str) -> _Read:
        notes: list[str] = []
        with naming(name):
            file = IndexedFile.of(name)
        return _Read(file, list(read_documents([name], encoding, tell=notes.append)), notes)

    return read


def _reported(
    read: _Read, tell: Callable[[str], None], complain: Callable[[InputError], None]
) -> list[Document]:
    for note in read.notes:
        tell(note)
    for error in (found for found in read.found if isinstance(found, InputError)):
        read.file.is_whole = False
        complain(error)
    return [found for found in read.found if isinstance(found, Document)]


def _save(target: Path, origin: Origin, documents: list[Document], lang: str | None) -> None:
    from .. import load

    writer, parts = Writer(), []
    numbers = {id(document): number for number, document in enumerate(documents)}
    collection = load(lang=lang).index(documents)
    collection.prepare(for_any_query=True)
    for part in collection.parts:
        parts.append(
            {
                "documents": [numbers[id(document)] for document in part.documents],
                "lang": part.index.language.code,
                "starts": writer.array(part.index.source_starts),
                "size": len(part.index.prose.text),
                "index": store_index(writer, part.index),
            }
        )
    contents: dict[str, object] = {
        "lang": lang,
        "tables": TABLES_VERSION,
        "origin": origin.dump(),
        "parts": parts,
        "names": [d.id for d in documents],
        "documents": store_documents(writer, documents),
    }
    writer.save(target, contents)
