"""Summaries that answer a question: `load().index(texts).summarize(query)`."""

from __future__ import annotations

from collections.abc import Iterable
from pathlib import Path
from typing import TYPE_CHECKING, Any

from .summary import Sentence, Summary

if TYPE_CHECKING:
    from .collection import Summarizer
    from .storage.writing import Changes

__all__ = ["PIPELINE", "Sentence", "Summary", "load", "write_index"]

PIPELINE = Path(__file__).parent / "pipeline"  # For `spacy.load`.
_CONFIGS = {name: Path(__file__).parent / f"{name}.cfg" for name in ("paper", "accurate")}


def load(model: str | Path | None = None, *, lang: str | None = None, **options: Any) -> Summarizer:
    """Load the bundled pipeline, "paper", "accurate", a folder or an installed pipeline.

    `options` are those of `spacy.load`.
    """
    from spacy_toc.common.bridge.pipelines import load_pipeline
    from spacy_toc.common.runtime.files import naming

    from .collection import Summarizer

    nlp = load_pipeline(_CONFIGS.get(str(model), model or PIPELINE), lang, **options)
    with naming(model or PIPELINE):
        return Summarizer(nlp)


def write_index(
    paths: str | Path | Iterable[str | Path], output: str | Path, **options: Any
) -> Changes:
    """Write or update a stored index of files and folders, as `spacy-qsum index` does.

    `options` are `lang`, `encoding`, `exclude`, `jobs` and `force`. What cannot be read is named
    in a warning.
    """
    from warnings import warn

    from .storage.writing import Options, write_index

    listed = [paths] if isinstance(paths, str | Path) else paths
    return write_index(
        listed, output, Options(**options), warn, lambda error: warn(str(error), stacklevel=2)
    )
