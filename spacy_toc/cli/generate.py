"""`spacy-toc generate`."""

from __future__ import annotations

from collections.abc import Callable, Iterator
from enum import Enum
from functools import partial
from itertools import chain, islice
from typing import TYPE_CHECKING, Annotated, Any, NamedTuple

from typer import Option

from ..common.runtime.console import json_line, note, progress, skip_errors, write
from . import options
from .job import Outliner, Settings

if TYPE_CHECKING:
    from ..common.readers import Source


class Format(str, Enum):
    text = "text"
    markdown = "markdown"
    json = "json"
    html = "html"
    chapters = "chapters"


class Result(NamedTuple):
    name: str
    output: Any
    notes: list[str]


def generate(
    files: options.Files,
    output_format: Annotated[Format, Option("--format", help="What to print.")] = Format.text,
    max_depth: options.MaxDepth = None,
    sections: options.Sections = None,
    min_words: options.MinWords = None,
    max_words: options.MaxWords = None,
    ignore_headings: options.IgnoreHeadings = False,
    candidates: options.Candidates = 0,
    model: options.Model = None,
    lang: options.Lang = None,
    encoding: options.Encoding = None,
    exclude: options.Exclude = None,
    jobs: options.Jobs = 1,
) -> None:
    """Print a nested, titled outline of each document."""
    from ..common.readers import find_sources
    from ..common.runtime.processes import ordered_map

    settings = Settings(model, lang, ignore_headings, max_depth, sections, min_words, max_words)
    sources = find_sources(files, encoding, exclude or ())
    opening = list(islice(sources, 2))
    several = len(opening) > 1
    make = partial(make_job, settings, output_format, candidates)
    results = ordered_map(make, chain(opening, sources), jobs)
    outputs = _noted(skip_errors(progress(results, "Documents")))
    if output_format is Format.html:
        from ..render.page import outline_page

        if outlines := [contents for _, contents in outputs]:
            write(outline_page(outlines))
    elif output_format is Format.json:
        for _, record in outputs:
            write(json_line(record))
    else:
        _write_listings(outputs, output_format, several)


def make_job(
    settings: Settings, output_format: Format, candidates: int
) -> Callable[[Source], Result]:
    """Load the pipeline, and return what takes a source to its result."""
    from ..common.readers import read_source
    from ..common.runtime.files import naming

    outliner = Outliner(settings)
    renderers: dict[Format, Callable[[Any], Any]] = {
        Format.text: lambda document: str(outliner(document)),
        Format.markdown: lambda document: outliner(document).to_markdown(),
        Format.json: lambda document: outliner(document).to_dict(candidates),
        Format.html: outliner,
        Format.chapters: outliner.chapters,
    }

    def job(source: Source) -> Result:
        document = read_source(source)
        with naming(source.where):
            return Result(str(document.id), renderers[output_format](document), document.notes)

    return job


def _noted(results: Iterator[Result]) -> Iterator[tuple[str, Any]]:
    for name, output, notes in results:
        for unread in notes:
            note(f"{name}: {unread}")
        yield name, output


def _write_listings(
    outputs: Iterator[tuple[str, str]], output_format: Format, several: bool
) -> None:
    from ..render.markup import escape_markdown

    gap = ""
    for name, listing in outputs:
        if not listing:
            note(f"{name}: too short for sections")
        elif not several:
            write(listing)
        elif output_format is Format.markdown:
            write(f"{gap}## {escape_markdown(name)}\n\n{listing}")
        else:
            write(f"{gap}==> {' '.join(name.split())} <==\n{listing}")
        gap = "\n" if listing else gap
