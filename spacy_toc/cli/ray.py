"""`spacy-toc ray`."""

from collections.abc import Callable
from enum import Enum
from functools import partial
from typing import Annotated, Any

from typer import Option

from .. import DEFAULT_CHUNK_WORDS
from ..common.runtime import ray_command
from ..common.runtime.errors import InputError
from . import options
from .chunks import make_job as make_chunker
from .generate import Format, make_job
from .job import Settings
from .merge import Collection, read_part
from .merge import make_job as make_merger


class Job(str, Enum):
    generate = "generate"
    chunks = "chunks"
    merge = "merge"


_SECTION = {"title": "", "depth": 1, "start": 0, "end": 0, "generated": True, "line": 1}
_PASSAGE = {"source": 0, "start": 0, "end": 0}
_REPRINTED = _PASSAGE | {"reprints": [_PASSAGE]}
_PARQUET_ROWS: dict[Job, dict[str, Any]] = {
    Job.generate: {"id": "", "sections": [_SECTION]},
    Job.chunks: {"id": "", "text": "", "headings": [""], "start": 0, "end": 0, "line": 1},
    Job.merge: {
        "id": "",
        "sections": [{"title": "", "depth": 1, "generated": True, "passages": [_REPRINTED]}],
    },
}


def ray(
    inputs: ray_command.Inputs,
    output: ray_command.Output,
    job: Annotated[Job, Option(help="The command whose rows to write.")] = Job.generate,
    parquet: ray_command.Parquet = False,
    address: ray_command.Address = None,
    workers: ray_command.Workers = None,
    max_depth: options.MaxDepth = None,
    sections: options.Sections = None,
    min_words: options.MinWords = None,
    max_words: options.MaxWords = None,
    ignore_headings: options.IgnoreHeadings = False,
    model: options.Model = None,
    lang: options.Lang = None,
) -> None:
    """Outline, chunk or merge JSON Lines or Parquet records on Ray Data, here or on a cluster."""
    settings = Settings(model, lang, ignore_headings, max_depth, sections, min_words, max_words)
    ray_command.run_ray_command(
        partial(make_record_job, settings, job),
        inputs,
        output,
        parquet_row=_PARQUET_ROWS[job] if parquet else None,
        address=address,
        workers=workers,
    )


def make_record_job(settings: Settings, kind: Job = Job.generate) -> Callable[[Any], list[Any]]:
    """Load the pipeline, and return what takes a record to its rows."""
    model, lang = settings.model, settings.lang
    if kind is Job.generate:
        outline = make_job(settings, Format.json, 0)
        return lambda line: [outline(line).output]
    if kind is Job.chunks:
        cut = make_chunker(model, lang, settings.max_words or DEFAULT_CHUNK_WORDS)
        return lambda line: [{"id": row["source"]} | row for row in cut(line)[0]]
    join = make_merger(model, lang, settings.sections, settings.max_depth, options.Format.json)

    def merged(line: Any) -> list[Any]:
        if not isinstance(collection := read_part(line), Collection):
            raise InputError(f'{line.where}: a record to merge needs "documents"')
        return [join(collection)[1]]

    return merged
