"""`spacy-toc merge`."""

from __future__ import annotations

from collections.abc import Callable, Iterable, Iterator
from functools import partial
from typing import TYPE_CHECKING, Annotated, Any, NamedTuple

from typer import Option

from .. import load
from ..common.runtime.console import json_line, note, progress, report, skip_errors, write
from ..common.runtime.cores import CORES
from ..common.runtime.errors import InputError
from . import options
from .options import Format

if TYPE_CHECKING:
    from ..common.document.layout import Document
    from ..common.readers import Source


class Collection(NamedTuple):
    where: str
    id: Any
    documents: list[Document | str]


def merge(
    files: options.Files,
    output_format: Annotated[Format, Option("--format", help="What to print.")] = Format.text,
    sections: options.Sections = None,
    max_depth: options.MaxDepth = None,
    model: options.Model = None,
    lang: options.Lang = None,
    encoding: options.Encoding = None,
    exclude: options.Exclude = None,
    jobs: options.Jobs = 1,
) -> None:
    """Print one outline of all the documents, with the passages on each subtopic together."""
    from ..common.readers import find_sources
    from ..common.runtime.processes import ordered_map

    sources = find_sources(files, encoding, exclude or ())
    collections = list(
        _collections(progress(ordered_map(_reader, sources, jobs), "Reading"), files)
    )
    if output_format is Format.html and len(collections) > 1:
        raise InputError(f"{files[0]}: a page shows one collection, and this has several")
    make = partial(make_job, model, lang, sections, max_depth, output_format)
    results = ordered_map(make, collections, jobs)
    for number, (name, output) in enumerate(skip_errors(progress(results, "Collections"))):
        if output_format is Format.json:
            write(json_line(output))
        elif not output:
            note(f"{name}: no prose to outline")
        else:
            gap = "\n" * (number > 0)
            write(f"{gap}==> {name} <==\n{output}" if len(collections) > 1 else output)


def make_job(
    model: str | None, lang: str | None, sections: int | None, max_depth: int | None, form: Format
) -> Callable[[Collection], tuple[str, Any]]:
    """Load the pipeline, and return what takes a collection to its name and its output."""
    from ..common.readers.given import read_given
    from ..components.merger import Merger
    from ..render.overview import Overview

    merger = Merger(load(model, lang=lang), "toc_merger", sections, max_depth)
    renderers: dict[Format, Callable[[Overview], Any]] = {
        Format.text: str,
        Format.markdown: Overview.to_markdown,
        Format.json: Overview.to_dict,
        Format.html: Overview.to_html,
    }

    def job(collection: Collection) -> tuple[str, Any]:
        named, cores = read_given(collection.documents), CORES.get()
        is_shared = cores > 1 and len(named) > 1
        cut_all = partial(_cut_on_workers, model, lang, cores) if is_shared else None
        found = merger.merge(named, cut_all)
        found.id = collection.id
        return " ".join(str(collection.id).split()), renderers[form](found)

    return job


def _cut_on_workers(
    model: str | None, lang: str | None, jobs: int, documents: Iterable[Any]
) -> Iterator[Any]:
    from ..common.runtime.processes import ordered_map

    for cut in ordered_map(partial(_cutter, model, lang), documents, jobs):
        if isinstance(cut, InputError):
            raise cut
        yield cut


def _cutter(model: str | None, lang: str | None) -> Callable[[Any], Any]:
    from ..components.merger import Merger

    return Merger(load(model, lang=lang), "toc_merger", None, None).cut


def read_part(source: Source) -> Collection | Document:
    """A record with "documents" is a collection. Anything else is one document."""
    from ..common.readers import read_source
    from ..common.runtime.records import Line

    if not isinstance(source, Line) or "documents" not in (record := source.parse()):
        return read_source(source)
    texts = record["documents"]
    if not isinstance(texts, list) or not all(isinstance(text, str) for text in texts):
        raise InputError(f'{source.where}: "documents" must be a list of strings')
    return Collection(source.where, record.get("id", source.where), texts)


def _reader() -> Callable[[Source], Collection | Document]:
    return read_part


def _collections(parts: Iterable[Any], files: list[str]) -> Iterator[Collection]:
    from pathlib import PurePath

    from ..common.readers.sources import told

    loose: list[Document | str] = []
    for part in parts:
        if isinstance(part, InputError):
            report(part)
        elif isinstance(part, Collection):
            yield part
        else:
            loose.append(told(part))
    if loose:
        yield Collection(
            files[0], PurePath(files[0]).stem if len(files) == 1 else "Overview", loose
        )
