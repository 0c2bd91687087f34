"""Read a web page's own text, without the site around it."""

from lxml import etree

from ..errors import InputError
from ..layout import BlockKind, Layout
from .builder import TextBuilder
from .signs import ends_sentence
from .site import BLOCKS, HEADINGS, Element, drop_unseen, is_navigation, own_content

_KINDS: dict[str, BlockKind] = {
    **dict.fromkeys(("dt", "caption", "figcaption", "address", "summary", "legend"), "aside"),
    "pre": "code",
    "li": "item",
}
_DEEPEST, _LAST_LINE = 2048, 65535  # Where libxml2 stops descending, and stops counting.


def read(source: str) -> tuple[str, Layout]:
    """Return the text and its layout, with line numbers."""
    builder = TextBuilder("line" if source.count("\n") < _LAST_LINE else None)
    if (root := _parse(source)) is not None:
        _Walker(builder, 0).walk(own_content(root))
    return builder.finish(guess_headings=True)


def add_fragment(builder: TextBuilder, source: str, line: int) -> None:
    """Add the HTML that a Markdown file has at `line`."""
    if (root := _parse(source)) is not None:
        _Walker(builder, line - 1).walk(root)


def _parse(source: str) -> Element | None:
    parser = etree.HTMLParser(
        encoding="utf-8", remove_comments=True, remove_pis=True, no_network=True, huge_tree=True
    )
    root = etree.fromstring(source.encode() or b" ", parser)
    if any("depth" in error.message for error in parser.error_log.filter_from_fatals()):
        raise InputError(f"over the limit of {_DEEPEST:,} levels of nesting")
    if root is not None:
        drop_unseen(root)
    return root


class _Walker:
    """Gathers inline text, and hands it to the builder at the edge of each block."""

    def __init__(self, builder: TextBuilder, lines_before: int) -> None:
        self.builder = builder
        self.lines_before = lines_before
        self.parts: list[str] = []
        self.blocks: list[Element] = []
        self.line = 1
        self.linked = self.bold = self.open_links = self.open_bold = 0
        self.in_item = False

    def walk(self, root: Element) -> None:
        walk = etree.iterwalk(root, events=("start", "end"))
        for event, element in walk:
            tag = element.tag
            step = 1 if event == "start" else -1
            if tag == "a" and element.get("href") is not None:
                self.open_links += step
            elif tag in ("b", "strong"):
                self.open_bold += step
            elif tag in BLOCKS:
                self._flush()
            if event == "end":
                if tag in BLOCKS:
                    self.blocks.pop()
                self._gather(element.tail if element is not root else None)
                continue
            if tag in BLOCKS:
                self.blocks.append(element)
                self.line = element.sourceline or self.line
                self.in_item = self.in_item or tag == "li"
            if tag == "br":
                self._break(element)
            elif self._add_whole(element):
                walk.skip_subtree()
            else:
                self._gather(element.text)
        self._flush()

    def _break(self, element: Element) -> None:
        """Two line breaks part paragraphs on older pages."""
        previous = element.getprevious()
        if previous is not None and previous.tag == "br" and not (previous.tail or "").strip():
            self._flush()
            self.line = element.sourceline or self.line
        self.parts.append(" ")

    def _add_whole(self, element: Element) -> bool:
        tag = element.tag
        places = [self.lines_before + self.line]
        if tag in HEADINGS and next(element.iter("p", "pre", "table", "ul"), None) is None:
            self.builder.add_heading(_text(element), int(tag[1]), places)
        elif tag == "pre":
            self.builder.add(_text(element), "code", places)
        elif tag == "tr" and _holds_data(element):
            self.builder.add_row([_text(cell) for cell in element], places)
        else:
            return False
        return True

    def _gather(self, text: str | None) -> None:
        if text:
            self.parts.append(text)
            self.linked += len(text.strip()) if self.open_links else 0
            self.bold += len(text.strip()) if self.open_bold else 0

    def _flush(self) -> None:
        text = "".join(self.parts)
        first = self.lines_before + self.line
        lines = range(first, first + text.count("\n") + 1)
        self.line += len(lines) - 1
        if bare := text.strip():
            kind = _KINDS.get(self.blocks[-1].tag if self.blocks else "", "paragraph")
            if is_navigation(bare, self.linked):
                self.builder.add(text, "aside", lines)
            elif self.in_item:
                self.builder.add(text, "item", lines)
            elif kind == "paragraph" and self.bold >= len(bare) and not ends_sentence(bare):
                self.builder.add_prominent(text, 1, lines)
            else:
                self.builder.add(text, "paragraph" if kind == "item" else kind, lines)
            self.in_item = False
        self.parts, self.linked, self.bold = [], 0, 0


def _text(element: Element) -> str:
    for inner in element.iter("br", "p", "div"):
        inner.tail = "\n" + (inner.tail or "")
    return "".join(element.itertext())


def _holds_data(row: Element) -> bool:
    """Other tables lay out a page, or box a note."""
    structure = row.iter(*HEADINGS, "table", "pre", "ul", "ol", "dl", "blockquote")
    if len(row) < 2 or next(structure, None) is not None:
        return False
    return all(sum(1 for _ in cell.iter("p", "br")) <= 2 for cell in row)
