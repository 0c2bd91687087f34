"""Turn a page's elements into blocks of text, each of its own kind."""

import re

from ...document.layout import BlockKind
from ..plain.paragraphs import find_blocks, split_lines
from ..structure.builder import TextBuilder
from ..structure.headings import LONGEST_HEADING
from ..structure.signs import CAPTION, ends_sentence
from ..structure.tables import Cell, Row, add_table
from .inline import Inline, Look
from .nodes import BLOCKS, HEADINGS, Node, names

SECTION_TITLE, SECTION_LEVEL = "section title", "section level"  # No page can set these.
_KINDS: dict[str, BlockKind] = {
    **dict.fromkeys(("caption", "figcaption", "legend"), "caption"),
    **dict.fromkeys(("dt", "summary"), "term"),
    **dict.fromkeys(("nav", "menu"), "aside"),
}
_NOTES = re.compile(r"(?:foot|end|rear)notes?\b")
_LABELS = re.compile(r"(?:^|[\s_-])caption\b|(?:admonition|topic|sidebar)-title")
_BOX_TITLES = names("note tip caution warning important")  # DocBook marks them as headings.
_STRUCTURE = HEADINGS | names("table pre dl blockquote")
_MOST_CELL_BLOCKS = 8


def add_blocks(builder: TextBuilder, root: Node, *, typed: bool = False) -> None:
    """Add all that is in `root`. A page that is `typed` has its prose in `<pre>`."""
    walker = _Walker(builder, typed)
    walker.visit(root, "paragraph", Look())
    walker.flush("paragraph")


def is_navigation(text: str, linked: int) -> bool:
    """Whether a block is little but links, given how many of its characters are in links."""
    if not linked:
        return False
    letters = sum(map(str.isalpha, text))
    return linked >= (letters if ends_sentence(text.rstrip()) else 0.7 * letters)


class _Walker:
    """Gathers inline text, and hands it to the builder at the edge of each block."""

    def __init__(self, builder: TextBuilder, typed: bool) -> None:
        self.builder = builder
        self.typed = typed
        self.inline = Inline()
        self.line = 1
        self.opens_item = self.after_break = False

    def visit(self, node: Node, kind: BlockKind, look: Look) -> None:
        for child in node.children:
            if isinstance(child, str):
                self.after_break &= child.isspace()
            if self.inline.add(child, look) or isinstance(child, str):
                continue
            if title := child.attributes.get(SECTION_TITLE):
                self.flush(kind)
                self.builder.open_section(title, int(child.get(SECTION_LEVEL)))
            if child.tag == "br":
                self._break(child, kind, look)
            elif child.tag not in BLOCKS:
                self.visit(child, kind, look.inside(child))
                if child.tag in ("label", "button"):  # As the names of tabs, side by side.
                    self.inline.add(" ", look)
            else:
                self.flush(kind)
                self.line = child.line or self.line
                inner = _kind(child, kind)
                if not self._add_whole(child, inner, look):
                    self.opens_item |= child.tag == "li"
                    self.visit(child, inner, look.inside(child))
                    self.flush(inner)
                    self.opens_item &= child.tag != "li"

    def flush(self, kind: BlockKind) -> None:
        inline, self.after_break = self.inline, False
        if not inline.pieces:
            return
        self.inline, text = Inline(), inline.text
        lines = range(self.line, self.line + text.count("\n") + 1)
        self.line = lines[-1]
        if not (bare := text.strip()):
            return
        lead = inline.lead
        if kind != "paragraph":
            self.builder.add(text, kind, lines)
        elif is_navigation(bare, inline.linked):
            self.builder.add(text, "aside", lines)
        elif self.opens_item:
            self.builder.add(text, "item", lines)
        elif CAPTION.match(bare) and (lead or not ends_sentence(bare)):
            self.builder.add(text, "caption", lines)
        elif lead == bare and len(bare) <= LONGEST_HEADING and not ends_sentence(bare):
            self.builder.add_prominent(text, 1, lines)
        else:
            self.builder.add(text, kind, lines, lead=lead)
        self.opens_item = False

    def _break(self, node: Node, kind: BlockKind, look: Look) -> None:
        """Two line breaks part paragraphs on older pages."""
        if self.after_break:
            self.flush(kind)
            self.line = node.line or self.line
        self.inline.add(" ", look)
        self.after_break = True

    def _add_whole(self, node: Node, kind: BlockKind, look: Look) -> bool:
        if kind == "aside":
            return False
        if node.tag in HEADINGS and not node.find(("p", "pre", "table", "ul")):
            title = Inline().add_all(node, look).text
            if title.strip().lower() in _BOX_TITLES and int(node.tag[1]) > 2:
                self.builder.add(title, "caption", [self.line])
            else:
                self.builder.add_heading(title, int(node.tag[1]), [self.line])
        elif node.tag == "hgroup" and (heading := node.find(HEADINGS)):
            title = Inline().add_all(node, look).text
            self.builder.add_heading(title, int(heading.tag[1]), [self.line])
        elif node.tag == "pre":
            self._add_preformatted(node)
        elif node.tag == "table" and _holds_data(rows := _rows(node)):
            captions = [child for child in node.elements if child.tag == "caption"]
            self.visit(Node("div", children=list(captions)), kind, look)
            add_table(self.builder, [self._row(row, is_head) for row, is_head in rows])
        else:
            return False
        return True

    def _add_preformatted(self, node: Node) -> None:
        node.prune(lambda inner: inner.tag == "button" or "lineno" in inner.roles)
        text = node.text()
        if not self.typed:
            self.builder.add(text, "code", range(self.line, self.line + text.count("\n") + 1))
            return
        position = 0
        for start, end, kind, body in find_blocks(text, split_lines(text)):
            self.line += text.count("\n", position, start)
            lines, position = range(self.line, self.line + text.count("\n", start, end) + 1), start
            label = len(" ".join(text[start:body].split()))
            self.builder.add(text[start:end], kind, lines, label and label + 1)

    def _row(self, row: Node, is_head: bool) -> Row:
        cells = []
        for cell in row.elements:
            inline = Inline().add_all(cell, Look())
            text = inline.text.strip()
            stands_out = is_head or cell.tag == "th" or inline.lead == text
            cells.append(Cell(text, stands_out, _span(cell, "colspan"), _span(cell, "rowspan")))
        self.line = row.line or self.line
        return Row(cells, [self.line])


def _kind(node: Node, outer: BlockKind) -> BlockKind:
    if outer in ("aside", "note"):
        return outer
    if node.attributes and _NOTES.search(node.roles):
        return "note"
    if node.attributes and _LABELS.search(node.roles) and not node.find(("img", *HEADINGS)):
        return "caption"
    return _KINDS.get(node.tag, outer)


def _rows(table: Node) -> list[tuple[Node, bool]]:
    """Each row, and whether it is in the table's head."""
    groups = [group for group in table.elements if group.tag in ("thead", "tbody", "tfoot")]
    return [(row, group.tag == "thead") for group in groups for row in group.elements]


def _holds_data(rows: list[tuple[Node, bool]]) -> bool:
    """Other tables lay out a page, box a note or hold a menu."""
    filled = [[cell for cell in row.elements if cell.text().strip()] for row, _ in rows]
    if not any(len(cells) > 1 for cells in filled):
        return False
    has_heads = rows[0][1] or all(cell.tag == "th" for cell in rows[0][0].elements)
    for cell in (cell for cells in filled for cell in cells):
        tags = [node.tag for node in cell.walk()]
        if has_heads and "table" not in tags and HEADINGS.isdisjoint(tags):
            continue
        if (
            not _STRUCTURE.isdisjoint(tags)
            or sum(map(tags.count, ("p", "br", "li"))) > _MOST_CELL_BLOCKS
        ):
            return False
    return True


def _span(cell: Node, attribute: str) -> int:
    value = cell.get(attribute).strip()
    return int(value[:6]) if value.isdecimal() else 1
