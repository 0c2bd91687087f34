"""Read a PowerPoint file: a section for each slide that has a title."""

from collections.abc import Iterator

from ...document.layout import Document
from ...runtime.errors import InputError
from ..archives import Archive, Element, attribute, local_name, number
from ..structure.builder import TextBuilder
from ..structure.scripts import LEVEL, LOWERED, RAISED
from .equations import linear
from .styled import Box, Look, Paragraph, Part, Run, add_parts, as_note

_TITLES = "title", "ctrTitle"
_MARGINS = "sldNum", "dt", "ftr", "hdr", "sldImg"
_YES = "1", "true"


def read(data: bytes) -> Document:
    """Read a show's slides, each with its speaker's notes. A slide is cited as a page."""
    archive = Archive(data)
    if (main := archive.part("", "officeDocument")) is None:
        raise InputError("damaged, or not a PowerPoint file")
    related, builder = archive.related(main), TextBuilder("page")
    listed = archive.xml(main).iterfind("{*}sldIdLst/{*}sldId")
    links = [next((v for k, v in entry.items() if k.endswith("}id")), "") for entry in listed]
    title, wordless = "", []
    for page, link in enumerate(links, 1):
        slide = archive.xml(related[link][1]) if link in related else None
        if slide is not None and slide.get("show") in ("0", "false"):
            continue
        parts = (
            [] if slide is None else list(_Slide(archive, related[link][1], builder).parts(slide))
        )
        titles = [p for p in parts if isinstance(p, Paragraph) and p.look.level == 1]
        parts = [part for part in parts if part not in titles]
        above, title = title, " ".join(" ".join(p.text for p in titles).split())
        if title != above:  # One subject may run over several slides.
            builder.add_heading(title, 1, [page])
        if not title and not parts:
            wordless.append(page)
        if slide is not None and (notes := archive.part(related[link][1], "notesSlide")):
            parts += map(as_note, _Slide(archive, notes, builder).parts(archive.xml(notes)))
        add_parts(builder, parts, [page])
    builder.note_pages(wordless, "slide")
    return builder.finish()


class _Slide:
    def __init__(self, archive: Archive, name: str, builder: TextBuilder) -> None:
        self.archive, self.name, self.builder = archive, name, builder

    def parts(self, parent: Element) -> Iterator[Part]:
        for child in parent:
            name = local_name(child)
            if name == "Fallback" or attribute(child.find("*/{*}cNvPr"), "hidden") in _YES:
                continue
            if name == "sp":
                role = attribute(child.find("{*}nvSpPr/{*}nvPr/{*}ph"), "type")
                look = Look("item", 1) if role in _TITLES else Look("item")
                yield from () if role in _MARGINS else _paragraphs(child, look)
            elif name == "tbl":
                yield self._table(child)
            elif name == "relIds":  # SmartArt keeps its text in a part of its own.
                _, part = self.archive.related(self.name).get(attribute(child, "dm"), ("", ""))
                yield from _paragraphs(self.archive.xml(part), Look("item")) if part else ()
            elif name in ("chart", "oleObj"):
                self.builder.note("its charts and embedded objects are not read")
            else:
                yield from self.parts(child)

    def _table(self, table: Element) -> list[list[Box]]:
        has_head = attribute(table.find("{*}tblPr"), "firstRow") in _YES
        return [
            [
                Box(
                    list(_paragraphs(cell, Look())),
                    has_head and not i,
                    number(cell, "gridSpan"),
                    number(cell, "rowSpan"),
                )
                for cell in row.iterchildren("{*}tc")
                if cell.get("hMerge") not in _YES and cell.get("vMerge") not in _YES
            ]
            for i, row in enumerate(table.iterchildren("{*}tr"))
        ]


def _paragraphs(shape: Element, look: Look) -> Iterator[Paragraph]:
    found = (Paragraph.of(_runs(element, look), look) for element in shape.iter("{*}p"))
    return (paragraph for paragraph in found if paragraph.text.strip())


def _runs(parent: Element, look: Look) -> Iterator[Run]:
    for child in parent:
        name = local_name(child)
        if name in ("r", "fld"):
            own = child.find("{*}rPr")
            baseline = attribute(own, "baseline", "0").rstrip("%")
            yield (
                child.findtext("{*}t", ""),
                look._replace(
                    bold=attribute(own, "b") in _YES,
                    struck=attribute(own, "strike", "noStrike") != "noStrike",
                    shift=LEVEL if baseline == "0" else LOWERED if "-" in baseline else RAISED,
                    font=attribute(child.find("{*}rPr/{*}latin"), "typeface"),
                ),
            )
        elif name == "br":
            yield "\n", look
        elif name == "oMath":
            yield linear(child), look
        elif name != "Fallback":
            yield from _runs(child, look)
