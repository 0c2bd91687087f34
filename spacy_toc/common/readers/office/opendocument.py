"""Read an OpenDocument text."""

import re
from collections import defaultdict
from collections.abc import Iterator
from functools import cache
from typing import Any

from lxml import etree

from ...document.layout import Document
from ...runtime.errors import InputError
from ..archives import Archive, Element, attribute, local_name, number, resolve
from ..structure.builder import TextBuilder
from ..structure.scripts import LEVEL, LOWERED, RAISED
from ..web import mathml, parsing
from .counting import count_as
from .styled import BODY_LEVEL, Box, Look, Paragraph, Part, Run, Table, add_parts, as_note

_UNSEEN = frozenset(
    "tracked-changes annotation note-citation ruby-text desc title forms hidden-text "  # noqa: SIM905
    "table-of-content illustration-index table-index alphabetical-index number binary-data".split()
)
_CHARACTERS = {"tab": " ", "line-break": "\n"}
_PREFIX = re.compile(r"(</?)\w+:")
_MOST_REPEATS = 100


def read(data: bytes) -> Document:
    """Read a file. Its page breaks are only hints, and are not cited."""
    archive = Archive(data)
    manifest = "META-INF/manifest.xml"
    if manifest in archive and b"encryption-data" in archive.read(manifest):
        raise InputError("encrypted: save a copy without its password")
    content = archive.xml("content.xml")
    sheets = [archive.xml("styles.xml")] if "styles.xml" in archive else []
    if (body := content.find("{*}body/{*}text")) is None:
        raise InputError("damaged, or not an OpenDocument text")
    builder = TextBuilder(None)
    add_parts(builder, list(_Reader(archive, [*sheets, content], builder).parts(body)))
    return builder.finish(guess_headings=True)


class _Reader:
    def __init__(self, archive: Archive, sheets: list[Element], builder: TextBuilder) -> None:
        self.archive, self.builder = archive, builder
        self.styles, self.list_styles = (
            {attribute(s, "name"): s for sheet in sheets for s in sheet.iter(f"{{*}}{tag}")}
            for tag in ("style", "list-style")
        )
        self.styled = cache(self._apply)
        self.counts: dict[str, list[int]] = defaultdict(list)  # By list style, for each level.
        self.deleted = {  # Some programs leave deleted text in place, between two marks.
            attribute(region, "id")
            for region in sheets[-1].iter("{*}changed-region")
            if region.find("{*}deletion") is not None
        }
        self.in_deletion = False

    def parts(self, parent: Element, style: str = "", level: int = 0) -> Iterator[Part]:
        """Yield paragraphs and tables. `style` and `level` are those of the list around them."""
        label = self._label(parent, style, level) if local_name(parent) == "list-item" else ""
        for child in parent:
            name = local_name(child)
            if name in ("p", "h"):
                look = self.styled(Look(size=12), attribute(child, "style-name"), True)
                if name == "h":
                    look = look._replace(level=min(number(child, "outline-level"), BODY_LEVEL - 1))
                elif level and look.kind == "paragraph":
                    look = look._replace(kind="item")
                following: list[Part] = []
                yield Paragraph.of(list(self._runs(child, look, following)), look, label)
                yield from following
                label = ""
            elif name == "table":
                yield self._table(child)
            elif name == "list":
                own = attribute(child, "style-name") or style
                goes_on = attribute(child, "continue-numbering") or attribute(
                    child, "continue-list"
                )
                if not level and not goes_on:
                    self.counts.pop(own, None)
                yield from self.parts(child, own, level + 1)
            elif name not in _UNSEEN and attribute(child, "display") != "none":
                yield from self.parts(child, style, level)

    def _runs(self, parent: Element, look: Look, following: list[Part]) -> Iterator[Run]:
        yield self._text(parent.text), look
        for child in parent:
            name = local_name(child)
            if name == "s":
                yield " " * min(number(child, "c"), _MOST_REPEATS), look
            elif name in _CHARACTERS:
                yield _CHARACTERS[name], look
            elif name in ("change-start", "change-end"):
                self.in_deletion = (
                    name == "change-start" and attribute(child, "change-id") in self.deleted
                )
            elif name in _UNSEEN or look.hidden or look.struck:
                pass
            elif name == "note-body":
                following += map(as_note, self.parts(child))
            elif name in ("text-box", "custom-shape"):
                following += self.parts(child)
            elif name in ("object", "object-ole"):
                yield self._formula(child), look._replace(shift=LEVEL)
            else:
                own = (
                    self.styled(look, attribute(child, "style-name"), False)
                    if name == "span"
                    else look
                )
                yield from self._runs(child, own, following)
            yield self._text(child.tail), look

    def _text(self, text: str | None) -> str:
        return "" if self.in_deletion or not text else text.replace("\n", " ")

    def _formula(self, embedded: Element) -> str:
        part = resolve("", f"{attribute(embedded, 'href')}/content.xml")
        root = self.archive.xml(part) if part in self.archive else embedded
        if (math := next(root.iter("{*}math"), None)) is None:
            self.builder.note("its embedded objects, such as charts and sheets, are not read")
            return ""
        source = _PREFIX.sub(r"\1", etree.tostring(math, encoding="unicode", with_tail=False))
        return "".join(map(mathml.linear, parsing.parse(source).elements))

    def _table(self, table: Element) -> Table:
        return [
            [
                Box(
                    list(self.parts(cell)),
                    local_name(row.getparent()) == "table-header-rows",
                    number(cell, "number-columns-spanned"),
                    number(cell, "number-rows-spanned"),
                )
                for cell in row.iterchildren("{*}table-cell")
                for _ in range(min(number(cell, "number-columns-repeated"), _MOST_REPEATS))
            ]
            for row in table.iter("{*}table-row")
            if next(row.iterancestors("{*}table")) is table
        ]

    def _label(self, item: Element, style: str, level: int) -> str:
        levels = {number(own, "level"): own for own in self.list_styles.get(style, ())}
        own, counts = levels.get(level), self.counts[style]
        counts[:] = [*counts, *[0] * level][:level]
        first = item.find("*")
        if first is None or local_name(first) == "list" or not attribute(own, "num-format"):
            return ""
        counts[-1] = number(
            item, "start-value", counts[-1] + 1 if counts[-1] else number(own, "start-value")
        )
        shown = range(max(1, level + 1 - number(own, "display-levels")), level + 1)
        numbers = (
            count_as(counts[n - 1] or 1, attribute(levels.get(n), "num-format")) for n in shown
        )
        return (
            attribute(own, "num-prefix") + ".".join(numbers) + attribute(own, "num-suffix")
        ).strip()

    def _apply(self, look: Look, style: str, is_paragraph: bool) -> Look:
        ancestry: dict[str, Element] = {}
        while style in self.styles and style not in ancestry:
            ancestry[style] = self.styles[style]
            style = attribute(ancestry[style], "parent-style-name")
        for name, one in reversed(ancestry.items()):
            look = look.named(name.replace("_20_", " ")) if is_paragraph else look
            look = _changed(look, one.find("{*}text-properties"))
        return look


def _changed(look: Look, properties: Element | None) -> Look:
    changes: dict[str, Any] = {}
    for key, value in () if properties is None else properties.items():
        name = key.rpartition("}")[2]
        if name == "font-weight":
            changes["bold"] = value in ("bold", "600", "700", "800", "900")
        elif name == "font-style":
            changes["italic"] = value != "normal"
        elif name == "font-name":
            changes["font"] = value.rstrip("0123456789")
        elif name == "font-size" and (size := re.fullmatch(r"(\d+(?:\.\d+)?)(pt|%)", value)):
            changes["size"] = float(size[1]) * (look.size / 100 if size[2] == "%" else 1)
        elif name == "display":
            changes["hidden"] = value == "none"
        elif name == "text-line-through-style":
            changes["struck"] = value != "none"
        elif name == "text-position":
            is_level, is_lowered = value.startswith("0"), value.startswith(("sub", "-"))
            changes["shift"] = LEVEL if is_level else LOWERED if is_lowered else RAISED
    return look._replace(**changes)
