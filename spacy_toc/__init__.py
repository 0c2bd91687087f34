"""Nested, titled tables of contents for spaCy."""

from __future__ import annotations

from pathlib import Path
from typing import TYPE_CHECKING, Any

if TYPE_CHECKING:
    from spacy.language import Language
    from spacy.tokens import Doc

    from .render.contents import Contents

__all__ = ["contents", "load", "read"]

PIPELINE = Path(__file__).parent / "pipeline"


def load(**overrides: Any) -> Language:
    """Load the bundled pipeline. `spacy.load("spacy_toc")` calls this, with its own arguments."""
    from spacy.util import load_model_from_path

    return load_model_from_path(PIPELINE, **overrides)


def read(
    path: str | Path, nlp: Language, *, ignore_headings: bool = False, encoding: str | None = None
) -> Doc:
    """Read a file of any supported format into a `Doc` for `nlp`, or raise `ValueError`.

    What of the file cannot be read is named in a warning.
    """
    from .common.bridge.docs import make_doc
    from .common.readers import read_document
    from .common.readers.trees import without_headings

    document = read_document(path, encoding=encoding)
    return make_doc(without_headings(document) if ignore_headings else document, nlp)


def contents(doc: Doc, name: str = "") -> Contents:
    """Return a processed `Doc`'s outline, to print, to save or to show in a notebook."""
    from .common.bridge.docs import prose_of
    from .common.bridge.outline import get_sections
    from .common.document.layout import Document
    from .render.contents import Contents

    prose = prose_of(doc)
    return Contents(
        Document(name, prose.text, prose.layout), get_sections(doc), doc.lang_, prose.lexicon.mended
    )
