"""Nested, titled tables of contents for spaCy."""

from __future__ import annotations

from pathlib import Path
from typing import TYPE_CHECKING, Any

if TYPE_CHECKING:
    from spacy.language import Language

__all__ = ["load"]

PIPELINE = Path(__file__).parent / "pipeline"


def load(**overrides: Any) -> Language:
    """Load the bundled pipeline. `spacy.load("spacy_toc")` calls this, with its own arguments."""
    from spacy.util import load_model_from_path

    return load_model_from_path(PIPELINE, **overrides)
