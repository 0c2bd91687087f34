"""What a reader knows about a text beyond its characters."""

from bisect import bisect_right
from dataclasses import dataclass, field
from typing import Any, Literal, NamedTuple

BlockKind = Literal[
    "paragraph", "item", "turn", "row", "term", "caption", "note", "code", "heading", "aside"
]
PROSE_KINDS = frozenset({"paragraph", "item", "turn"})  # Sections and titles are made of these.
CONTENT_KINDS = PROSE_KINDS | {"row", "term", "caption", "note", "code"}  # Answers quote these.


class Block(NamedTuple):
    """A run of text that no sentence crosses. An aside is front matter, a menu and the like."""

    start: int
    end: int
    kind: BlockKind
    body: int  # Where the prose starts, after a list marker or a speaker's name.


class Heading(NamedTuple):
    """The start of a section that the author made. A node of a given tree may lack a title."""

    start: int
    depth: int
    title: str | None


@dataclass
class Layout:
    """Blocks and headings in text order, and where offsets lie in the file."""

    blocks: list[Block] = field(default_factory=list)
    headings: list[Heading] = field(default_factory=list)
    whole_tree: bool = False  # The headings are the entire outline: add no sections.
    unit: Literal["line", "page", "time"] | None = None
    offsets: list[int] = field(default_factory=list)  # Rising; `places[i]` holds from here on.
    places: list[float] = field(default_factory=list)

    @classmethod
    def from_plain(cls, fields: dict[str, Any]) -> "Layout":
        """Take a layout's `vars` back from JSON or the like."""
        layout = cls(**fields)
        layout.blocks = list(map(Block._make, layout.blocks))
        layout.headings = list(map(Heading._make, layout.headings))
        return layout

    def locate(self, offset: int) -> dict[str, float]:
        """Return {"line": 3}, {"page": 2} or {"time": 4.5}; {} where the source has no places."""
        if self.unit is None or not self.offsets:
            return {}
        return {self.unit: self.places[max(0, bisect_right(self.offsets, offset) - 1)]}


@dataclass
class Document:
    """One text as a reader returns it. All offsets in results index `text`."""

    id: str
    text: str
    layout: Layout
    notes: list[str] = field(default_factory=list)  # What could not be read, and why.
