"""The sections of a document, and how they are kept on a `Doc`."""

from collections.abc import Sequence
from dataclasses import dataclass, field

from spacy.tokens import Doc

from .common.docs import prose_of, span_of
from .common.layout import Heading


@dataclass
class Section:
    """A range of the text. Lists of sections are in pre-order, and a parent covers its children."""

    start: int
    end: int
    depth: int
    title: str | None = None
    generated: bool = True  # False for a title that the author wrote.
    candidates: list[tuple[str, float]] = field(default_factory=list)  # Best first, with scores.


def nest(headings: Sequence[Heading], text_length: int) -> list[Section]:
    """Run each heading to the next one that is no deeper, closing up skipped depths."""
    sections: list[Section] = []
    ancestors: list[tuple[int, Section]] = []
    for start, level, title in headings:
        while ancestors and ancestors[-1][0] >= level:
            ancestors.pop()[1].end = start
        sections.append(Section(start, text_length, len(ancestors) + 1, title, title is None))
        ancestors.append((level, sections[-1]))
    return sections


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
