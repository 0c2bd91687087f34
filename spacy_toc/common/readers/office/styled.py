"""From a word processor's paragraphs and tables to blocks, by their styles and looks."""

import re
from collections import Counter
from collections.abc import Iterable, Iterator, Sequence
from itertools import takewhile
from typing import NamedTuple

from ...document.layout import BlockKind
from ..structure.builder import TextBuilder
from ..structure.headings import LONGEST_HEADING
from ..structure.scripts import LEVEL, join_runs
from ..structure.signs import CAPTION, LIST_MARKER, ends_sentence, is_monospace
from ..structure.symbols import as_printed
from ..structure.tables import Cell, Row, add_table

BODY_LEVEL = 10
_HEADING_STYLE = re.compile(r"(?:head(?:ing|er|line)|überschrift|titre|t[ií]tulo|h) ?([1-9])\b")
_STYLE_KINDS: list[tuple[re.Pattern[str], BlockKind]] = [
    (re.compile(r"(?:sub)?title$"), "heading"),
    (re.compile(r"(?:toc|contents|index) ?(?:\d|heading)|table of|(?:author|date)$"), "aside"),
    (re.compile(r".*caption"), "caption"),
    (re.compile(r"definition term"), "term"),
    (re.compile(r".*(?:\bcode$|code block|preformatted|verbatim|macro text)"), "code"),
    (re.compile(r"list\b"), "item"),
]
_MOST_CELL_PARAGRAPHS = 8


class Look(NamedTuple):
    """What styles and direct formatting make of a piece of text. The size is in points."""

    kind: BlockKind = "paragraph"
    level: int = BODY_LEVEL
    size: float = 11
    font: str = ""
    bold: bool = False
    italic: bool = False
    hidden: bool = False
    struck: bool = False
    shift: int = LEVEL

    def named(self, style: str) -> "Look":
        """Return the look with what a paragraph style's name says."""
        if heading := _HEADING_STYLE.match(style.lower()):
            return self._replace(level=int(heading[1]))
        kind = next((kind for names, kind in _STYLE_KINDS if names.match(style.lower())), None)
        return self._replace(kind=kind, level=BODY_LEVEL) if kind else self


Run = tuple[str, Look]


class Paragraph(NamedTuple):
    """`label` is a number that the program prints, and `lead` the opening that is bold."""

    text: str
    look: Look
    label: str = ""
    lead: str = ""

    @classmethod
    def of(cls, runs: Iterable[Run], look: Look, label: str = "") -> "Paragraph":
        """Join the runs that a reader sees. The least striking one speaks for the paragraph."""
        seen = [
            (as_printed(text, own.font), own)
            for text, own in runs
            if not (own.hidden or own.struck)
        ]
        if looks := [own for text, own in seen if text.strip()]:
            plainest = min(
                looks, key=lambda own: (is_monospace(own.font), own.bold, own.italic, own.size)
            )
            look = plainest._replace(kind=look.kind, level=look.level)
        bold = takewhile(lambda run: run[1].bold or not run[0].strip(), seen)
        text, lead = (join_runs([(text, own.shift) for text, own in part]) for part in (seen, bold))
        return cls(text.replace("\xad", ""), look, label, lead)


class Box(NamedTuple):
    """A table's cell, with all that is in it."""

    parts: "Sequence[Part]"
    is_head: bool = False
    columns: int = 1
    rows: int = 1


Table = list[list[Box]]
Part = Paragraph | Table


def as_note(part: Part) -> Part:
    """Return a part of a footnote."""
    if not isinstance(part, Paragraph):
        return part
    return part._replace(look=part.look._replace(kind="note", level=BODY_LEVEL))


def add_parts(builder: TextBuilder, parts: Sequence[Part], places: Sequence[float] = ()) -> None:
    """Add a text. What stands out is judged against the font of most of it."""
    fonts: Counter[tuple[float, bool]] = Counter()
    for text, look, _, _ in _paragraphs(parts):
        fonts[look.size, is_monospace(look.font)] += len(text)
    size, typed = max(fonts, key=fonts.__getitem__, default=(0, False))
    code: list[str] = []  # Each line of a listing is a paragraph.
    for part in _unboxed(parts):
        if isinstance(part, Paragraph) and _is_code(part.look, typed):
            code.append(part.text)
            continue
        builder.add("\n".join(code), "code", places)
        code = []
        if isinstance(part, Paragraph):
            _add_paragraph(builder, part, size, places)
        else:
            add_table(builder, [Row(list(map(_cell, row)), places) for row in part])
            for note in (p for p in _paragraphs([part]) if p.look.kind == "note"):
                builder.add(note.text, "note", places)
    builder.add("\n".join(code), "code", places)


def _is_code(look: Look, typed: bool) -> bool:
    return look.level == BODY_LEVEL and (
        look.kind == "code" or (is_monospace(look.font) and not typed)
    )


def _add_paragraph(
    builder: TextBuilder, paragraph: Paragraph, body_size: float, places: Sequence[float]
) -> None:
    text, look, label, lead = paragraph
    if not (bare := " ".join(text.split())):
        return
    if look.level < BODY_LEVEL and look.kind != "aside":
        if len(bare) <= 2 * LONGEST_HEADING or not ends_sentence(bare):  # Or else it is a slip.
            builder.add_heading(
                f"{label} {bare}" if label[:1].isalpha() and " " in label else bare,
                look.level,
                places,
            )
            return
        look = look._replace(kind="paragraph")
    text, lead = f"{label} {text.strip()}".lstrip(), lead.strip() and f"{label} {lead}"
    stands_out = (look.bold or look.italic) and look.size >= body_size
    stands_out = stands_out or look.size > 1.1 * body_size
    is_short = len(bare) <= LONGEST_HEADING and not bare.endswith((".", ",", ":", "?", "!", "”"))
    marker = LIST_MARKER.match(" ".join(text.split()))
    if look.kind not in ("paragraph", "item"):
        builder.add(text, look.kind, places)
    elif CAPTION.match(bare) and (stands_out or not ends_sentence(bare)):
        builder.add(text, "caption", places)
    elif stands_out and is_short and (look.kind == "paragraph" or label):
        builder.add_prominent(text, look.size + look.bold / 2, places)
    elif label or marker:
        builder.add(text, "item", places, len(label) + 1 if label else marker.end(), lead)  # type: ignore[union-attr]
    else:
        builder.add(text, look.kind, places, lead=lead)


def _paragraphs(parts: Sequence[Part]) -> Iterator[Paragraph]:
    for part in parts:
        if isinstance(part, Paragraph):
            yield part
        else:
            yield from _paragraphs([inner for row in part for box in row for inner in box.parts])


def _unboxed(parts: Sequence[Part]) -> Iterator[Part]:
    """Take apart the tables that only lay out paragraphs."""
    for part in parts:
        if isinstance(part, Paragraph) or _holds_data(part):
            yield part
        else:
            yield from _unboxed([inner for row in part for box in row for inner in box.parts])


def _holds_data(table: Table) -> bool:
    return any(len(row) > 1 for row in table) and all(
        len(box.parts) <= _MOST_CELL_PARAGRAPHS
        and all(
            isinstance(p, Paragraph) and (p.look.level == BODY_LEVEL or not i) for p in box.parts
        )
        for i, row in enumerate(table if len(table) > 1 else [[], *table])
        for box in row
    )


def _cell(box: Box) -> Cell:
    filled = [p for p in _paragraphs(box.parts) if p.text.strip() and p.look.kind != "note"]
    is_head = box.is_head or all(p.look.bold or p.look.level < BODY_LEVEL for p in filled)
    return Cell(" ".join(p.text for p in filled), is_head, box.columns, box.rows)
