"""`spacy-toc chunks`."""

from __future__ import annotations

from collections.abc import Callable
from functools import partial
from typing import TYPE_CHECKING, Annotated, Any

from typer import Option

from .. import DEFAULT_CHUNK_WORDS, load
from ..common.runtime.console import json_line, note, progress, skip_errors, write
from . import options

if TYPE_CHECKING:
    from ..common.readers import Source


def chunks(
    files: options.Files,
    max_words: Annotated[
        int, Option(min=1, metavar="N", help="Longest chunk.")
    ] = DEFAULT_CHUNK_WORDS,
    model: options.Model = None,
    lang: options.Lang = None,
    encoding: options.Encoding = None,
    exclude: options.Exclude = None,
    jobs: options.Jobs = 1,
) -> None:
    """Print pieces that are fit to embed, cut at topic boundaries, as JSON Lines."""
    from ..common.readers import find_sources
    from ..common.runtime.processes import ordered_map

    sources = find_sources(files, encoding, exclude or ())
    results = ordered_map(partial(make_job, model, lang, max_words), sources, jobs)
    for rows, notes in skip_errors(progress(results, "Documents")):
        write("\n".join(map(json_line, rows)))
        for remark in notes:
            note(remark)


def make_job(
    model: str | None, lang: str | None, max_words: int
) -> Callable[[Source], tuple[list[dict[str, Any]], list[str]]]:
    """Load the pipeline, and return what takes a source to its chunks and its notes."""
    from ..common.readers import read_source
    from ..common.runtime.files import naming
    from ..components.chunks import chunks_of

    nlp = load(model, lang=lang)

    def job(source: Source) -> tuple[list[dict[str, Any]], list[str]]:
        document = read_source(source)
        with naming(source.where):
            rows = [c.to_json() for c in chunks_of(document.id, document, nlp, max_words, None)]
        return rows, [f"{document.id}: {n}" for n in document.notes + ["no text"] * (not rows)]

    return job
