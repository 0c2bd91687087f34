"""The sections of a document."""

from collections.abc import Sequence
from dataclasses import dataclass, field

from .layout import Heading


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
