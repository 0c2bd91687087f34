"""Read plain text. The text stays as it is, and the layout describes it."""

from ...document.layout import PROSE_KINDS, Block, Document, Layout
from ..structure.furniture import set_contents_aside
from ..structure.gutenberg import set_licence_aside
from ..structure.headings import LONGEST_HEADING, find_headings
from ..structure.signs import RULE, ends_sentence
from .frames import without_frames
from .paragraphs import HASHES, Lines, find_blocks, split_lines


def read(text: str) -> Document:
    """Read a file. Spaces take the place of a frame that is drawn around a paragraph."""
    return read_unchanged(without_frames(text))


def read_unchanged(text: str) -> Document:
    """Return the text as it is and its layout, with line numbers."""
    lines = split_lines(text)
    layout = _layout(text, lines)
    layout.unit, layout.offsets = "line", lines.starts
    layout.places = [number + 1 for number in lines.numbers]
    return Document("", text, layout)


def plain_layout(text: str) -> Layout:
    """Return the blocks and headings of `text`."""
    return _layout(text, split_lines(text))


def _layout(text: str, lines: Lines) -> Layout:
    blocks = find_blocks(text, lines)
    marked = _marked(text, blocks)
    for i in marked:
        blocks[i] = blocks[i]._replace(kind="heading")
    set_licence_aside(text, blocks)
    set_contents_aside(text, blocks)
    ranks = {blocks[i].start: rank for i, rank in marked.items() if blocks[i].kind == "heading"}
    headings = find_headings(text, blocks, ranks)
    if not headings and len(ranks := _outdented(lines, blocks)) > 1:
        headings = find_headings(text, blocks, ranks)
    return Layout(blocks, headings)


def _marked(text: str, blocks: list[Block]) -> dict[int, float]:
    """Headings under "#" or over a rule. The first kind of rule is the highest, as in reST."""
    marked: dict[int, float] = {}
    styles: dict[tuple[str, bool], int] = {}
    for i, (start, end, kind, _) in enumerate(blocks):
        if kind != "aside":
            continue
        if RULE.fullmatch(text, start, end):
            if i and _is_underlined(text, blocks[i - 1], blocks[i]):
                overlined = (
                    i > 1 and text[blocks[i - 2].start : blocks[i - 2].end] == text[start:end]
                )
                overlined = overlined and i - 3 not in marked
                marked[i - 1] = -styles.setdefault((text[start], overlined), len(styles) + 1)
        elif (hashes := HASHES.match(text, start, end)) and _is_hash_heading(text, blocks, i):
            marked[i] = -len(hashes[1])
            blocks[i] = blocks[i]._replace(body=hashes.end())
    lone_comment = len(marked) == 1 and not styles and 0 not in marked
    return {} if lone_comment else marked


def _is_hash_heading(text: str, blocks: list[Block], i: int) -> bool:
    """A comment in a listing is indented, or follows code, or runs on over several lines."""
    start, end = blocks[i][:2]
    if (
        end - start > LONGEST_HEADING
        or text[end - 1] == "."
        or text[start - 1 : start] in (" ", "\t")
    ):
        return False
    if text[end : end + 4].lstrip("\r").startswith("\n# "):
        return False
    if not i or text.count("\n", blocks[i - 1].end, start) > 1:
        return True
    above = text[blocks[i - 1].start : blocks[i - 1].end]
    return text.startswith("##", start) if above[0] == "#" else ends_sentence(above)


def _is_underlined(text: str, title: Block, rule: Block) -> bool:
    size = title.end - title.start
    if title.kind not in PROSE_KINDS or size > LONGEST_HEADING:
        return False
    if text.count("\n", title.start, rule.start) != 1 or " " in text[rule.start : rule.end]:
        return False
    line = text[title.start : title.end]
    if abs(rule.end - rule.start - size) <= 2:
        return True
    # A rule of another length may instead close a listing, or part a table's head from its rows.
    above = text[max(0, title.start - 200) : title.start].split("\n")[-2:-1]
    return (
        not any(map(str.isalnum, "".join(above)))
        and (line[0].isalnum() and not line[0].islower() and line[-1] not in ".,;:")
        and "   " not in line
    )


def _outdented(lines: Lines, blocks: list[Block]) -> dict[int, float]:
    """In manual pages and standards, only the headings start at the margin."""
    if 5 * lines.indents.count(0) > len(lines.indents):
        return {}
    titles = {
        start: len(line)
        for line, start, indent, below in zip(
            lines.texts, lines.starts, lines.indents, lines.indents[1:]
        )
        if below and not indent and len(line) < 60 and "   " not in line
        if line[0].isalnum() and not line[0].islower() and line[-1] not in ".,;:"
    }
    return {
        block.start: 0
        for block in blocks
        if block.kind in PROSE_KINDS and titles.get(block.start) == block.end - block.start
    }
