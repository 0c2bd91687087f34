"""`spacy-toc ray`."""

from collections.abc import Callable
from functools import partial
from typing import Any

from ..common.runtime import ray_command
from . import options
from .generate import Format, make_job
from .job import Settings

_SECTION = {"title": "", "depth": 1, "start": 0, "end": 0, "generated": True, "line": 1}
_PARQUET_ROW = {"id": "", "sections": [_SECTION]}


def ray(
    inputs: ray_command.Inputs,
    output: ray_command.Output,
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
    """Outline JSON Lines or Parquet records on Ray Data, on this machine or a cluster."""
    settings = Settings(model, lang, ignore_headings, max_depth, sections, min_words, max_words)
    ray_command.run_ray_command(
        partial(make_record_job, settings),
        inputs,
        output,
        parquet_row=_PARQUET_ROW if parquet else None,
        address=address,
        workers=workers,
    )


def make_record_job(settings: Settings) -> Callable[[Any], list[dict[str, Any]]]:
    """Load the pipeline, and return what takes a record to its one row."""
    job = make_job(settings, Format.json, 0)
    return lambda line: [job(line).output]
