"""One outline of many documents, and the ways to show it."""

from __future__ import annotations

from collections.abc import Callable
from dataclasses import dataclass
from typing import Any

from ..common.document.layout import Document
from ..merging.outline import MergedSection, blocks_in
from ..merging.passages import Passage
from .markup import (
    blocks_html,
    describe_place,
    describe_source,
    escape_markdown,
    notebook_frame,
    render_page,
)

_LISTED = 5  # Passages of a section in a listing. JSON and the page have them all.


@dataclass(repr=False)
class Overview:
    """It prints as an indented tree, and a notebook shows it as a page."""

    id: Any
    names: list[str | int]
    documents: list[Document]
    sections: list[MergedSection]
    lang: str = "en"

    def __repr__(self) -> str:
        return self._listing(lambda title: title, lambda place: f"· {place}")

    def to_markdown(self) -> str:
        """Return a nested list."""
        return self._listing(
            lambda title: f"- **{escape_markdown(title)}**", lambda at: f"- {escape_markdown(at)}"
        )

    def to_dict(self) -> dict[str, Any]:
        """Return the JSON record."""
        sections = [
            {"title": s.title, "depth": s.depth, "generated": s.generated}
            | {"passages": list(map(self._entry, s.passages))}
            for s in self.sections
        ]
        return {"id": self.id, "sections": sections}

    def to_html(self) -> str:
        """Return a self-contained page, on which a section opens to its passages side by side."""
        sections = [
            {"section": section, "passages": list(map(self._card, section.passages))}
            for section in self.sections
        ]
        title = str(self.id or "Overview")
        return render_page(
            __package__, "overview.html", title=title, lang=self.lang, sections=sections
        )

    def _repr_html_(self) -> str:
        return notebook_frame(self.to_html(), "Overview")

    def _listing(self, titled: Callable[[str], str], placed: Callable[[str], str]) -> str:
        lines = []
        for section in self.sections:
            places = list(map(self._place, section.passages[:_LISTED]))
            if more := len(section.passages[_LISTED:]):
                places.append(f"and {more} more")
            indent = "  " * (section.depth - 1)
            lines += [
                indent + titled(section.title or ""),
                *(f"{indent}  {placed(p)}" for p in places),
            ]
        return "\n".join(lines)

    def _entry(self, passage: Passage) -> dict[str, Any]:
        entry = {"source": self.names[passage.source], "start": passage.start, "end": passage.end}
        reprints = (
            {"reprints": list(map(self._entry, passage.reprints))} if passage.reprints else {}
        )
        return entry | self.documents[passage.source].layout.locate(passage.start) | reprints

    def _place(self, passage: Passage) -> str:
        name = self.names[passage.source]
        at = describe_place(self.documents[passage.source].layout.locate(passage.start))
        place = ", ".join(filter(None, [describe_source(name), at]))
        others = [self._place(reprint) for reprint in passage.reprints[:2]]
        others += [f"{more} more"] if (more := len(passage.reprints[2:])) else []
        return " ".join(place.split()) + (f" (also {'; '.join(others)})" if others else "")

    def _card(self, passage: Passage) -> dict[str, Any]:
        document = self.documents[passage.source]
        return {
            "place": self._place(passage),
            "html": blocks_html(document.text, blocks_in(passage, document)),
        }
