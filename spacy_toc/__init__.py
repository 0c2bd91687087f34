"""Nested, titled tables of contents for spaCy."""

from __future__ import annotations

from collections.abc import Callable
from pathlib import Path
from typing import TYPE_CHECKING, Any

from .common.runtime.errors import check_type

if TYPE_CHECKING:
    from spacy.language import Language
    from spacy.tokens import Doc

    from .chunking import Chunk
    from .common.readers.given import Documents
    from .render.contents import Contents
    from .render.overview import Overview

__all__ = ["chunks", "contents", "load", "merge", "read"]

DEFAULT_CHUNK_WORDS = 200
PIPELINE = Path(__file__).parent / "pipeline"
_CONFIGS = {name: Path(__file__).parent / f"{name}.cfg" for name in ("paper", "accurate")}


def load(model: str | Path | None = None, *, lang: str | None = None, **options: Any) -> Language:
    """Load the bundled pipeline, "paper", "accurate", a folder or an installed pipeline.

    `options` are those of `spacy.load`, which calls this for "spacy_toc".
    """
    from .common.bridge.pipelines import load_pipeline

    return load_pipeline(_CONFIGS.get(str(model), model or PIPELINE), lang, **options)


def read(
    path: str | Path, nlp: Language, *, ignore_headings: bool = False, encoding: str | None = None
) -> Doc:
    """Read a file of any supported format into a `Doc` for `nlp`, or raise `ValueError`.

    What of the file cannot be read is named in a warning.
    """
    from spacy.language import Language

    from .common.bridge.docs import make_doc
    from .common.readers import read_document
    from .common.readers.trees import without_headings

    check_type("nlp", nlp, Language)
    document = read_document(path, encoding=encoding)
    return make_doc(without_headings(document) if ignore_headings else document, nlp)


def contents(doc: Doc, name: str = "") -> Contents:
    """Return a processed `Doc`'s outline, to print, to save or to show in a notebook."""
    from spacy.tokens import Doc

    from .common.bridge.docs import prose_of
    from .common.bridge.outline import get_sections
    from .common.document.layout import Document
    from .render.contents import Contents

    check_type("doc", doc, Doc)
    prose = prose_of(doc)
    return Contents(
        Document(name, prose.text, prose.layout),
        get_sections(doc),
        prose.lexicon.language.code,
        prose.lexicon.mended,
    )


def merge(
    documents: Documents,
    nlp: Language | None = None,
    *,
    sections: int | None = None,
    max_depth: int | None = None,
) -> Overview:
    """Return one outline of texts, or of the `Path`s of files and folders."""
    from spacy.language import Language

    from .common.readers.given import read_given
    from .components.merger import Merger

    check_type("nlp", nlp, Language, type(None))
    return Merger(nlp or load(), "toc_merger", sections, max_depth).merge(read_given(documents))


def chunks(
    documents: Documents,
    nlp: Language | None = None,
    *,
    max_words: int = DEFAULT_CHUNK_WORDS,
    length: Callable[[str], int] | None = None,
) -> list[Chunk]:
    """Cut texts, or the `Path`s of files and folders, at topic boundaries.

    With a `length` function, such as a count of tokens, `max_words` is in its units.
    """
    from spacy.language import Language

    from .common.readers.given import read_given
    from .components.chunks import chunks_of

    check_type("nlp", nlp, Language, type(None))
    check_type("max_words", max_words, int)
    nlp = nlp or load()
    return [
        chunk
        for name, document in read_given(documents)
        for chunk in chunks_of(name, document, nlp, max_words, length)
    ]
