"""Read plain text. The text stays as it is, and the layout describes it."""

from ..layout import PROSE_KINDS, Block, Layout
from .furniture import set_contents_aside
from .headings import LONGEST_HEADING, find_headings
from .paragraphs import HASHES, RULE, Lines, find_blocks, split_lines


def read(text: str) -> tuple[str, Layout]:
    """Return the text and its layout, with line numbers."""
    lines = split_lines(text)
    layout = _layout(text, lines)
    layout.unit, layout.offsets = "line", lines.starts
    layout.places = [number + 1 for number in lines.numbers]
    return text, layout


def plain_layout(text: str) -> Layout:
    """Return the blocks and headings of `text`."""
    return _layout(text, split_lines(text))


def _layout(text: str, lines: Lines) -> Layout:
    blocks = find_blocks(text, lines)
    marked = _marked(text, blocks)
    for i in marked:
        blocks[i] = blocks[i]._replace(kind="heading")
    set_contents_aside(text, blocks)
    marked = {i: rank for i, rank in marked.items() if blocks[i].kind == "heading"}
    return Layout(blocks, find_headings(text, blocks, marked))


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
        elif hashes := HASHES.match(text, start, end):
            alone = not start or (text[start - 1] == "\n" and text[max(0, start - 2)] in "\r\n")
            commented = any(
                text[b.start] == "#" for b in blocks[i + 1 : i + 2] if b.start == end + 1
            )
            if alone and not commented and end - start <= LONGEST_HEADING and text[end - 1] != ".":
                marked[i] = -len(hashes[1])
                blocks[i] = blocks[i]._replace(body=hashes.end())
    lone_comment = len(marked) == 1 and not styles and 0 not in marked
    return {} if lone_comment else marked


def _is_underlined(text: str, title: Block, rule: Block) -> bool:
    size = title.end - title.start
    return (
        title.kind in PROSE_KINDS
        and size <= LONGEST_HEADING
        and text.count("\n", title.start, rule.start) == 1
        and " " not in text[rule.start : rule.end]
        and (text[title.end - 1] not in ".,;" or abs(rule.end - rule.start - size) <= 2)
    )
