"""A document's finished outline, and the ways to show it."""

from __future__ import annotations

from dataclasses import dataclass, field
from typing import TYPE_CHECKING, Any

from ..common.document.layout import Document
from .chapters import format_chapters
from .markup import describe_place, escape_markdown, notebook_frame
from .page import outline_page

if TYPE_CHECKING:
    from ..common.document.sections import Section


@dataclass(repr=False)
class Contents:
    """A table of contents. It prints as an indented tree, and a notebook shows it as a page."""

    document: Document
    sections: list[Section]
    lang: str = "en"
    mended: dict[str, str] = field(default_factory=dict)  # Words broken at a line's end, whole.

    def __repr__(self) -> str:
        return "\n".join(
            f"{'  ' * (section.depth - 1)}{section.title or ''}{self._place(section)}"
            for section in self.sections
        )

    def to_markdown(self) -> str:
        """Return a nested list."""
        return "\n".join(
            f"{'  ' * (s.depth - 1)}- {escape_markdown(s.title or '')}{self._place(s)}"
            for s in self.sections
        )

    def to_dict(self, candidates: int = 0) -> dict[str, Any]:
        """Return the JSON record, with the best `candidates` for each generated title."""
        sections = []
        for section in self.sections:
            fields = ("title", "depth", "start", "end", "generated")
            entry = {name: getattr(section, name) for name in fields}
            entry |= self.document.layout.locate(section.start)
            if candidates and section.generated:
                best = section.candidates[:candidates]
                entry["candidates"] = [{"title": t, "score": round(s, 3)} for t, s in best]
            sections.append(entry)
        return {"id": self.document.id, "sections": sections}

    def to_html(self) -> str:
        """Return a self-contained page, with the contents beside the text."""
        return outline_page([self])

    def to_chapters(self) -> str:
        """Return chapters for a video's description, or raise `InputError`."""
        return format_chapters(self.sections, self.document.layout)

    def _repr_html_(self) -> str:
        return notebook_frame(self.to_html(), "Contents")

    def _place(self, section: Section) -> str:
        place = describe_place(self.document.layout.locate(section.start))
        return f" ({place})" if place else ""
