"""`spacy-qsum ray`."""

from functools import partial

from spacy_toc.cli.options import Lang, Model
from spacy_toc.common.runtime import ray_command

_SENTENCE = {"text": "", "source": 0, "start": 0, "end": 0, "score": 0.0, "speaker": ""}
_SENTENCE |= {"headings": [""], "passage": 1, "kind": ""}
_PARQUET_ROW = {"id": "", "query": "", "matched": True, "summary": "", "confidence": 0.0}
_PARQUET_ROW |= {"missing": [""], "sentences": [_SENTENCE]}


def ray(
    inputs: ray_command.Inputs,
    output: ray_command.Output,
    parquet: ray_command.Parquet = False,
    address: ray_command.Address = None,
    workers: ray_command.Workers = None,
    model: Model = None,
    lang: Lang = None,
) -> None:
    """Run `batch` over JSON Lines or Parquet on Ray Data, on this machine or a cluster."""
    from ..batch import make_job

    ray_command.run_ray_command(
        partial(make_job, model, lang),
        inputs,
        output,
        parquet_row=_PARQUET_ROW if parquet else None,
        address=address,
        workers=workers,
    )
