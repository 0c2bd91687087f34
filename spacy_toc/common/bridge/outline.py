"""The sections of a document, and how they are kept on a `Doc`."""

from collections.abc import Sequence

from spacy.tokens import Doc

from ..document.sections import Section, nest
from .docs import prose_of, span_of


def set_sections(doc: Doc, sections: Sequence[Section]) -> None:
    """Store the sections in `doc._.toc_sections` and, by depth, in `doc.spans["toc_segments"]`."""
    doc._.toc_sections = [dict(vars(section)) for section in sections]
    doc.spans["toc_segments"] = [span_of(doc, s.start, s.end, str(s.depth)) for s in sections]


def get_sections(doc: Doc) -> list[Section]:
    """Return the stored sections, those of another segmenter, or else the author's."""
    stored = [Section(**section) for section in doc._.toc_sections or ()]
    if "toc_segments" not in doc.spans:
        prose = prose_of(doc)
        return stored or nest(prose.layout.headings, len(prose.text))
    spans = doc.spans["toc_segments"]
    ours = (span_of(doc, s.start, s.end, str(s.depth)) for s in stored)
    if [(s.start, s.end, s.label) for s in spans] == [(s.start, s.end, s.label) for s in ours]:
        return stored
    return [Section(span.start_char, span.end_char, int(span.label_)) for span in spans]
