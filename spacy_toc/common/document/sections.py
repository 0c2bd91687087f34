"""The sections of a document."""

from collections.abc import Sequence
from dataclasses import dataclass, field, replace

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


def with_depths(sections: Sequence[Section]) -> list[Section]:
    """Put sections in pre-order, each one level below the one that it starts in.

    A depth of 0 is unknown. Known depths settle what ranges cannot, where those are empty.
    """
    is_known = all(section.depth for section in sections)
    ordered = sorted(sections, key=lambda s: (s.start, 0 if is_known else -s.end))
    for i in range(1, len(ordered)):  # An added parent comes last, but belongs before its child.
        while i and _is_parent(ordered[i], ordered[i - 1]):
            ordered[i - 1], ordered[i], i = ordered[i], ordered[i - 1], i - 1
    ancestors: list[Section] = []
    nested = []
    for section in ordered:
        while ancestors and not _is_within(section, ancestors[-1]):
            ancestors.pop()
        ancestors.append(section)
        nested.append(replace(section, depth=len(ancestors)))
    return nested


def _is_parent(section: Section, other: Section) -> bool:
    return section.start == other.start < other.end and 0 < section.depth < other.depth


def _is_within(section: Section, other: Section) -> bool:
    is_inside = section.start < other.end or section.end <= other.end
    return is_inside and not 0 < section.depth <= other.depth
