"""Gather the text of one block of a page, with what its looks say of it."""

import re
from typing import NamedTuple

from ..structure.scripts import LEVEL, LOWERED, RAISED, join_runs
from .mathml import linear
from .nodes import BLOCKS, Node

_NOTE_MARK = re.compile(
    r"noteref|footnote-?(?:ref|anchor|back|mark)|backlink|backref|fnanchor|fnref|\bpagenum\b"
    r"|pagebreak|\blnum\b|\blinenos?\b|\bline-?num(?:ber)?\b|headerlink|editsection|viewcode",
    re.I,
)
_LINKED_MARK = re.compile(r"\s*(?:\[\w{1,4}\]|[#¶§🔗↩↑^\u200b\uf0c1\ufe0e]+)\s*")
_PICTURED_TEXT = re.compile(r"math(?!-fallback)|latex|emoji")  # A fallback doubles its MathML.
_BOLD = re.compile(r"font-weight\s*:\s*(?:bold|[6-9]00)", re.I)
_SHIFT = re.compile(r"vertical-align\s*:\s*(sub|super)", re.I)
_SHIFTS = {"sup": RAISED, "super": RAISED, "sub": LOWERED}


class Look(NamedTuple):
    """What the elements around a piece of text do to it."""

    shift: int = LEVEL
    bold: bool = False
    linked: bool = False

    def inside(self, node: Node) -> "Look":
        """Return the look of the element's own text."""
        tag, style = node.tag, node.get("style")
        styled = _SHIFT.search(style) if style and tag == "span" else None
        return Look(
            _SHIFTS.get(styled[1].lower() if styled else tag, self.shift),
            self.bold or tag in ("b", "strong") or bool(style and _BOLD.search(style)),
            self.linked or (tag == "a" and "href" in node.attributes),
        )


class Inline:
    """Pieces of text, in order."""

    def __init__(self) -> None:
        self.pieces: list[tuple[str, Look]] = []

    def add(self, child: Node | str, look: Look) -> bool:
        """Take text, or an element that is not read by its parts. Return whether it was such."""
        if isinstance(child, str):
            self.pieces.append((child.replace("\xad", ""), look))
        elif child.tag == "math":
            self.pieces.append((linear(child), look))
        elif child.tag == "img":
            if _PICTURED_TEXT.search(child.roles):
                self.pieces.append((child.get("alt"), look))
        else:
            return _is_mark(child, look)
        return True

    def add_all(self, node: Node, look: Look) -> "Inline":
        """Take all the text within an element, whatever blocks it has."""
        for child in node.children:
            if not self.add(child, look) and isinstance(child, Node):
                gap = " " if child.tag in BLOCKS or child.tag == "br" else ""
                self.add(gap, look)
                self.add_all(child, look.inside(child)).add(gap, look)
        return self

    @property
    def text(self) -> str:
        """All of it, with raised and lowered text written out."""
        return _joined(self.pieces)

    @property
    def lead(self) -> str:
        """The opening that is bold; all of the text, if it all is."""
        plain = (i for i, (text, look) in enumerate(self.pieces) if not look.bold and text.strip())
        return _joined(self.pieces[: next(plain, None)]).strip()

    @property
    def linked(self) -> int:
        """How many of the characters are in links."""
        return sum(len(text.strip()) for text, look in self.pieces if look.linked)


def _joined(pieces: list[tuple[str, Look]]) -> str:
    return join_runs([(text, look.shift) for text, look in pieces])


def _is_mark(node: Node, look: Look) -> bool:
    """Whether this is the mark of a note, the number of a page or line, or a link to itself."""
    if node.tag not in ("a", "sup", "span"):
        return False
    if node.attributes and _NOTE_MARK.search(node.roles):
        return len(node.text()) < 30
    if node.tag == "a":
        return node.get("href").startswith("#") and bool(_LINKED_MARK.fullmatch(node.text()))
    links = (inner for inner in node.walk() if inner.tag == "a" and "#" in inner.get("href"))
    return node.tag == "sup" and (look.linked or any(links)) and len(node.text()) < 30
