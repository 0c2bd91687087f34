"""Summaries that answer a question: `load().index(texts).summarize(query)`."""

from __future__ import annotations

from pathlib import Path
from typing import TYPE_CHECKING

from .summary import Sentence, Summary

if TYPE_CHECKING:
    from .collection import Summarizer

__all__ = ["PIPELINE", "Sentence", "Summary", "load"]

PIPELINE = Path(__file__).parent / "pipeline"  # For `spacy.load`.
_PAPER = Path(__file__).parent / "paper.cfg"


def load(model: str | Path | None = None, *, lang: str | None = None) -> Summarizer:
    """Load the bundled pipeline, a folder, an installed pipeline, or "paper" for its method."""
    from spacy.util import load_config, load_model_from_config

    from spacy_toc.common.bridge.pipelines import load_pipeline
    from spacy_toc.common.lang.profile import get_profile
    from spacy_toc.common.runtime.files import naming

    from .collection import Summarizer

    if model == "paper":
        config = load_config(_PAPER, {"nlp.lang": get_profile(lang or "en").code})
        return Summarizer(load_model_from_config(config, auto_fill=True))
    nlp = load_pipeline(model or PIPELINE, lang)
    with naming(model or PIPELINE):
        return Summarizer(nlp)
