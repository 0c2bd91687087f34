"""Read a Word file, by its styles."""

import io
import re
import zipfile
from collections import Counter
from dataclasses import dataclass, replace
from functools import cache
from typing import Any

import docx
from docx.oxml.ns import qn

from ..errors import InputError
from ..layout import BlockKind, Layout
from ..limits import MAX_FILE_BYTES, MAX_TEXT_BYTES, check_limit
from .builder import TextBuilder
from .headings import LONGEST_HEADING
from .signs import LIST_MARKER, ends_sentence

_P, _R, _T, _ROW, _CELL, _TABLE = map(qn, ("w:p", "w:r", "w:t", "w:tr", "w:tc", "w:tbl"))
_VALUE, _PARAGRAPH_LOOK, _RUN_LOOK = qn("w:val"), qn("w:pPr"), qn("w:rPr")
_CHARACTERS = {qn("w:tab"): " ", qn("w:br"): "\n", qn("w:cr"): "\n", qn("w:noBreakHyphen"): "-"}
# Deleted and moved text of tracked changes, and the second copy of each text box.
_UNSEEN = (
    qn("w:del"),
    qn("w:moveFrom"),
    "{http://schemas.openxmlformats.org/markup-compatibility/2006}Fallback",
)
_STYLE_KINDS: list[tuple[re.Pattern[str], BlockKind]] = [
    (re.compile(r"(?:sub)?title$"), "heading"),
    (re.compile(r"toc|contents|table of|index|author$|date$|header|footer|.*caption"), "aside"),
    (re.compile(r".*(?:\bcode|preformatted|verbatim|macro text)"), "code"),
    (re.compile(r"list"), "item"),
]
_HEADING_STYLE = re.compile(r"heading ([1-9])")
_MONOSPACE = re.compile(r"courier|consolas|menlo|mono", re.I)
_BODY_LEVEL = 10


@dataclass(frozen=True)
class _Look:
    kind: BlockKind = "paragraph"
    level: int = _BODY_LEVEL
    size: float = 22  # In half points.
    bold: bool = False
    monospace: bool = False
    hidden: bool = False


def read(data: bytes) -> tuple[str, Layout]:
    """Return the text and its layout. Word files do not record where their pages break."""
    body, styles = _open(data)
    for element in list(body.iter(*_UNSEEN)):
        element.getparent().remove(element)
    reader = _Reader(styles)
    paragraphs = {element: reader.paragraph(element) for element in body.iter(_P)}
    fonts: Counter[tuple[float, bool]] = Counter()
    for text, look in paragraphs.values():
        fonts[look.size, look.monospace] += len(text)
    size, typed = max(fonts, key=fonts.__getitem__, default=(0, False))

    builder = TextBuilder(None)
    rows = set()
    for element, (text, look) in paragraphs.items():
        row = next(element.iterancestors(_ROW), None)
        if row in rows:
            continue
        if row is not None and (cells := _data_cells(row, paragraphs)):
            builder.add_row(cells)
            rows.add(row)
        else:
            _add(builder, text.strip("\n"), look, size, typed)
    return builder.finish(guess_headings=True)


def _add(builder: TextBuilder, text: str, look: _Look, body_size: float, typed: bool) -> None:
    stands_out = (look.bold and look.size >= body_size) or look.size > 1.1 * body_size
    short = len(text) <= LONGEST_HEADING and not text.rstrip().endswith((".", ",", ":"))
    if look.level < _BODY_LEVEL and look.kind != "aside":
        if len(text) > 2 * LONGEST_HEADING and ends_sentence(text):  # A style put on by mistake.
            builder.add(text, "paragraph")
        else:
            builder.add_heading(text, look.level)
    elif look.monospace and not typed:
        builder.add(text, "code")
    elif look.kind in ("paragraph", "item") and stands_out and short:
        builder.add_prominent(text, look.size + look.bold / 2)
    elif look.kind == "paragraph" and (marker := LIST_MARKER.match(text := " ".join(text.split()))):
        builder.add(text, "item", body=marker.end())
    else:
        builder.add(text, look.kind)


def _data_cells(row: Any, paragraphs: dict[Any, tuple[str, _Look]]) -> list[str]:
    """The texts of a row of data; none where the table only lays out paragraphs."""
    cells = [[paragraphs[p] for p in cell.iter(_P)] for cell in row.iterchildren(_CELL)]
    if len(cells) < 2 or any(
        len(cell) > 2 or any(look.level < _BODY_LEVEL for _, look in cell) for cell in cells
    ):
        return []
    return [" ".join(text for text, _ in cell) for cell in cells]


def _open(data: bytes) -> tuple[Any, Any]:
    if data.startswith(b"\xd0\xcf\x11\xe0"):
        raise InputError("an encrypted Word file or an old .doc: save it as a plain .docx")
    try:
        with zipfile.ZipFile(io.BytesIO(data)) as archive:
            parts = archive.infolist()
        check_limit(sum(part.file_size for part in parts), MAX_FILE_BYTES, "unpacked bytes")
        xml = sum(part.file_size for part in parts if part.filename.endswith((".xml", ".rels")))
        check_limit(xml, MAX_TEXT_BYTES, "unpacked bytes of text")
        document = docx.Document(io.BytesIO(data))
        return document.element.find(qn("w:body")).getparent(), document.styles.element
    except InputError:
        raise
    except Exception as error:  # The archive, the XML and python-docx each have their own kinds.
        cause = "nested too deeply" if "depth" in str(error) else "damaged, or not a Word file"
        raise InputError(cause) from None


class _Reader:
    """Works out each paragraph's text and look, through the styles that it inherits."""

    def __init__(self, styles: Any) -> None:
        self.styles = {style.get(qn("w:styleId")): style for style in styles.iter(qn("w:style"))}
        defaults = styles.find(f"{qn('w:docDefaults')}/{qn('w:rPrDefault')}/{_RUN_LOOK}")
        self.default = _changed(_Look(), defaults)
        self.style_look = cache(self._style_look)

    def paragraph(self, element: Any) -> tuple[str, _Look]:
        own = element.find(_PARAGRAPH_LOOK)
        look = _changed(self.style_look(_value(own, "w:pStyle") or "Normal"), own)
        parts, looks = [], []
        for run in element.iter(_R):
            if run.getparent() is not element and next(run.iterancestors(_P)) is not element:
                continue  # In a text box, whose paragraphs are read in their turn.
            run_look = _changed(look, run.find(_RUN_LOOK))
            text = "".join(
                (c.text or "") if c.tag == _T else _CHARACTERS.get(c.tag, "") for c in run
            )
            if not run_look.hidden:
                parts.append(text)
                looks += [run_look] if text.strip() else []
        if looks:
            # The least striking run speaks for the paragraph.
            look = min(looks, key=lambda look: (look.monospace, look.bold, look.size))
        return "".join(parts), look

    def _style_look(self, style_id: str) -> _Look:
        ancestry: dict[str | None, Any] = {}
        current: str | None = style_id
        while current in self.styles and current not in ancestry:
            ancestry[current] = self.styles[current]
            current = _value(ancestry[current], "w:basedOn")
        look = self.default
        for style in reversed(ancestry.values()):
            look = _changed(_changed(look, style.find(_PARAGRAPH_LOOK)), style.find(_RUN_LOOK))
            name = (_value(style, "w:name") or "").lower()
            if heading := _HEADING_STYLE.fullmatch(name):
                look = replace(look, level=int(heading[1]))
            elif kind := next((kind for names, kind in _STYLE_KINDS if names.match(name)), None):
                look = replace(look, kind=kind, level=_BODY_LEVEL)
        return look


def _value(parent: Any, tag: str) -> str | None:
    child = None if parent is None else parent.find(qn(tag))
    return None if child is None else child.get(_VALUE)


def _changed(look: _Look, properties: Any) -> _Look:
    changes: dict[str, Any] = {}
    for child in () if properties is None else properties:
        name, value = str(child.tag).rpartition("}")[2], child.get(_VALUE, "")
        if name in ("b", "vanish"):
            changes["bold" if name == "b" else "hidden"] = value not in ("0", "false", "off")
        elif name == "sz" and value.isdecimal():
            changes["size"] = int(value)
        elif name == "outlineLvl" and value.isdecimal():
            changes["level"] = int(value) + 1
        elif name == "numPr" and look.kind == "paragraph":
            changes["kind"] = "item"
        elif name == "rFonts" and (font := child.get(qn("w:ascii"))):
            changes["monospace"] = bool(_MONOSPACE.search(font))
    return replace(look, **changes) if changes else look
