"""The elements of a page, as a tree that is cheap to walk and to prune."""

from __future__ import annotations

from collections.abc import Callable, Container, Iterator
from dataclasses import dataclass, field


def names(listed: str) -> frozenset[str]:
    """Return the words of a list."""
    return frozenset(listed.split())


HEADINGS = names("h1 h2 h3 h4 h5 h6")
BLOCKS = HEADINGS | names(
    "address article aside blockquote body caption center dd details div dl dt fieldset figcaption"
    " figure footer form header hgroup hr legend li main menu nav ol p pre section summary table"
    " td th tr ul"
)


@dataclass(slots=True, eq=False)
class Node:
    """An element. `line` is where it starts in its file, or 0."""

    tag: str
    attributes: dict[str, str] = field(default_factory=dict)
    children: list[Node | str] = field(default_factory=list)
    line: int = 0

    def get(self, attribute: str) -> str:
        """Return an attribute's value, or ""."""
        return self.attributes.get(attribute) or ""

    @property
    def elements(self) -> list[Node]:
        """The children that are not text."""
        return [child for child in self.children if isinstance(child, Node)]

    @property
    def roles(self) -> str:
        """What the element says that it is, by class, ARIA role or EPUB type."""
        if not self.attributes:
            return ""
        return f"{self.get('class')} {self.get('role')} {self.get('epub:type')}"

    def walk(self) -> Iterator[Node]:
        """Yield this element and all within it, in order."""
        pending = [self]
        while pending:
            yield (node := pending.pop())
            pending += reversed(node.elements)

    def find(self, tags: Container[str]) -> Node | None:
        """Return the first element within this one that has one of the tags."""
        return next((n for n in self.walk() if n.tag in tags and n is not self), None)

    def text(self) -> str:
        """Return all the text within, with a line end for each break and after each block."""
        if self.tag == "br":
            return "\n"
        text = "".join([c if isinstance(c, str) else c.text() for c in self.children])
        return f"{text}\n" if self.tag in BLOCKS and not text.endswith("\n") else text

    def prune(self, goes: Callable[[Node], bool]) -> None:
        """Empty each outermost element that `goes`. A block still parts the text around it."""
        for child in self.elements:
            if goes(child):
                child.children = []
            elif child.tag != "pre":
                child.prune(goes)
