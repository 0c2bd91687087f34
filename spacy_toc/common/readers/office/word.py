"""Read a Word file, Transitional or Strict, as it prints with its changes accepted."""

from collections.abc import Iterator

from ...document.layout import Document
from ...runtime.errors import InputError
from ..archives import Archive, Element, attribute, local_name, number
from ..structure.builder import TextBuilder
from ..structure.scripts import LEVEL
from .equations import linear
from .styled import Box, Look, Paragraph, Part, Run, Table, add_parts, as_note
from .word_styles import Lists, Styles, is_on, value

_CHARACTERS = {"tab": " ", "ptab": " ", "br": "\n", "cr": "\n", "noBreakHyphen": "-"}
# Text that a tracked change took away, the second copy of a text box, and reading aids.
_UNSEEN = frozenset({"del", "moveFrom", "Fallback", "rt", "pPr", "rPr", "sdtPr"})
_UNREAD = {
    "altChunk": "a document that is embedded in it is not read",
    "OLEObject": "its embedded objects, such as old equations and sheets, are not read",
    "chart": "its charts are not read",
    "relIds": "its SmartArt is not read",
}


def read(data: bytes) -> Document:
    """Read a file. Word does not record where its pages break."""
    archive = Archive(data)
    main = archive.part("", "officeDocument") or "word/document.xml"
    if main not in archive or (body := archive.xml(main).find("{*}body")) is None:
        raise InputError("damaged, or not a Word file")
    builder = TextBuilder(None)
    add_parts(builder, list(_Reader(archive, main, builder).parts(body)))
    return builder.finish(guess_headings=True)


class _Reader:
    def __init__(self, archive: Archive, main: str, builder: TextBuilder) -> None:
        related = dict(archive.related(main).values())
        styles, lists, *notes = (
            archive.xml(related[kind]) if kind in related else None
            for kind in ("styles", "numbering", "footnotes", "endnotes")
        )
        self.builder, self.styles, self.lists = builder, Styles(styles), Lists(lists)
        self.notes = {
            (f"{local_name(note)}Reference", attribute(note, "id")): note
            for listed in notes
            for note in (() if listed is None else listed)
        }

    def parts(self, parent: Element) -> Iterator[Part]:
        """Yield paragraphs and tables. Text boxes and notes follow the paragraph that has them."""
        runs: list[Run] = []
        following: list[Part] = []
        look = Look()
        for element in _within(parent, "p", "tbl", "altChunk"):
            if local_name(element) == "altChunk":
                self.builder.note(_UNREAD["altChunk"])
            elif local_name(element) == "tbl":
                yield from [Paragraph.of(runs, look), *following, self._table(element)]
                runs, following = [], []
            else:
                properties = element.find("{*}pPr")
                look = self.styles.paragraph(properties)
                runs += self._runs(element, look, following)
                if not _runs_on(properties):
                    label = "" if look.hidden else self._label(properties)
                    yield from [Paragraph.of(runs, look, label), *following]
                    runs, following = [], []
        yield from [Paragraph.of(runs, look), *following] if runs else ()

    def _runs(self, parent: Element, look: Look, following: list[Part]) -> Iterator[Run]:
        for child in parent:
            name = local_name(child)
            if name == "t":
                yield child.text or "", look
            elif name in _CHARACTERS:
                yield _CHARACTERS[name], look
            elif name == "sym" and (code := attribute(child, "char")).isalnum():
                yield _character(code), look._replace(font=attribute(child, "font"))
            elif name == "oMath":
                yield (
                    f" {linear(child)} " if local_name(parent) == "oMathPara" else linear(child),
                    look._replace(shift=LEVEL),
                )
            elif name in _UNSEEN or (name != "r" and (look.hidden or look.struck)):
                continue
            elif name == "txbxContent":
                following += self.parts(child)
            elif name in _UNREAD:
                self.builder.note(_UNREAD[name])
            elif name.endswith("noteReference"):
                note = self.notes.pop((name, attribute(child, "id")), None)
                following += [] if note is None else map(as_note, self.parts(note))
            else:
                own = self.styles.run(look, child.find("{*}rPr")) if name == "r" else look
                yield from self._runs(child, own, following)

    def _label(self, properties: Element | None) -> str:
        style = value(properties, "pStyle")
        list_id = value(properties, "numPr/numId") or self.styles.inherited(
            style, "pPr/numPr/numId"
        )
        if not list_id:
            return ""
        level = value(properties, "numPr/ilvl") or self.styles.inherited(style, "pPr/numPr/ilvl")
        return self.lists.next_label(list_id, int(level[:1]) if level.isdecimal() else 0)

    def _table(self, table: Element) -> Table:
        switches = table.find("{*}tblPr/{*}tblLook")
        styled_head = attribute(switches, "firstRow", "1") in ("1", "true") and (
            self.styles.marks_first_row(value(table, "tblPr/tblStyle"))
        )
        rows: Table = []
        merging: dict[int, tuple[int, int]] = {}  # By column: the cell that reaches down to here.
        for row in _within(table, "tr"):
            if row.find("{*}trPr/{*}del") is not None:
                continue
            is_head = is_on(row.find("{*}trPr/{*}tblHeader")) or (styled_head and not rows)
            column = number(row.find("{*}trPr/{*}gridBefore"), "val", 0)
            rows.append([Box([], is_head, column)] if column else [])
            for cell in _within(row, "tc"):
                columns = number(cell.find("{*}tcPr/{*}gridSpan"), "val")
                merge = cell.find("{*}tcPr/{*}vMerge")
                if merge is not None and attribute(merge, "val") != "restart" and column in merging:
                    i, j = merging[column]
                    rows[i][j] = rows[i][j]._replace(rows=rows[i][j].rows + 1)
                else:
                    merging[column] = len(rows) - 1, len(rows[-1])
                    rows[-1].append(Box(list(self.parts(cell)), is_head, columns))
                column += columns
        return rows


def _within(parent: Element, *tags: str) -> Iterator[Element]:
    """The children with these tags, also where content controls or changes wrap them."""
    for child in parent:
        if local_name(child) in tags:
            yield child
        elif local_name(child) not in _UNSEEN:
            yield from _within(child, *tags)


def _runs_on(properties: Element | None) -> bool:
    """Whether the next paragraph goes on from this one: after a drop cap, or a deleted break."""
    if properties is None:
        return False
    is_drop_cap = attribute(properties.find("{*}framePr"), "dropCap") in ("drop", "margin")
    return is_drop_cap or properties.find("{*}rPr/{*}del") is not None


def _character(code: str) -> str:
    try:
        return chr(int(code, 16))
    except (ValueError, OverflowError):
        return "\ufffd"
