"""Run a pipeline on a document, and cut the document by the result."""

from collections.abc import Iterator

from spacy.language import Language

from ..chunking import Chunk, Chunker, Length, count_words
from ..common.bridge.docs import make_doc, prose_of
from ..common.bridge.outline import get_sections
from ..common.document.layout import Document
from ..common.runtime.errors import InputError
from ..sections.units import find_units
from .segmenter import Segmenter


def chunks_of(
    name: str | int, document: Document, nlp: Language, most: int, length: Length | None
) -> Iterator[Chunk]:
    """Sections give the main cuts and the headings, and the segmenter's chances the lesser cuts."""
    if most < 1:
        raise InputError("max_words must be at least 1")
    doc = nlp(make_doc(document, nlp))
    prose, openings = prose_of(doc), {}
    segmenter = next((pipe for _, pipe in nlp.pipeline if isinstance(pipe, Segmenter)), None)
    if segmenter and len(prose.types):
        units = find_units(prose)
        openings = dict(zip(units.starts.tolist(), segmenter.chances(prose, units).tolist()))
    return Chunker(prose, get_sections(doc), openings, most, length or count_words).chunks(name)
