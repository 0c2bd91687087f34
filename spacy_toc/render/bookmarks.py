"""Copy a PDF with new bookmarks among its own, each of which keeps its parent and its action."""

from __future__ import annotations

import logging
from bisect import bisect_right
from collections.abc import Iterator
from dataclasses import dataclass, field

from pypdf.generic import (
    ArrayObject,
    FloatObject,
    IndirectObject,
    NameObject,
    NullObject,
    NumberObject,
    create_string_object,
)

from ..common.document.layout import Document, Layout
from ..common.readers.pdf.extraction import count_bookmarks
from ..common.readers.pdf.lines import Line
from ..common.runtime.errors import InputError
from .contents import Contents
from .pdf_update import Update


@dataclass(eq=False)
class _Item:
    reference: IndirectObject
    children: list[_Item] = field(default_factory=list)

    def descendants(self) -> Iterator[_Item]:
        for child in self.children:
            yield child
            yield from child.descendants()


def annotate_pdf(data: bytes, document: Document, lines: list[Line], contents: Contents) -> bytes:
    """Add a bookmark for each section that has none. Give what `read_with_lines` returned."""
    logging.getLogger("pypdf").setLevel(logging.CRITICAL)  # It reports each flaw that it mends.
    try:
        update = Update(data)
        if "/DocMDP" in update.reader.root_object.get("/Perms", {}).keys():  # noqa: SIM118
            raise InputError("the PDF is certified, and any change would void its signature")
        root = _outline(update)
        added = _add_sections(update, root, contents, document.layout, lines)
        if not added:
            return data
        _link(update, root, is_root=True)
        copy = update.to_bytes()
    except (InputError, MemoryError):
        raise
    except Exception as error:  # pypdf raises built-in kinds too, for a damaged file.
        raise InputError(f"cannot copy the PDF: {' '.join(str(error).split())}") from None
    if count_bookmarks(copy) != count_bookmarks(data) + added:
        raise InputError("cannot copy the PDF, which is damaged: save it anew from a viewer")
    return copy


def _outline(update: Update) -> _Item:
    """The file's tree of bookmarks, or a new one."""
    catalogue = update.reader.trailer.raw_get("/Root")
    stored = dict.get(update.get(catalogue), "/Outlines")
    entries = stored.get_object() if stored is not None else None
    if not (isinstance(stored, IndirectObject) and isinstance(entries, dict)):
        stored = update.add()
        update.set(stored, Type=NameObject("/Outlines"), First=_entry(entries, "/First"))
        update.set(catalogue, Outlines=stored)
    if update.get(catalogue).get("/PageMode", "/UseNone") == "/UseNone":
        update.set(catalogue, PageMode=NameObject("/UseOutlines"))
    return _subtree(update, stored, set())


def _subtree(update: Update, reference: IndirectObject, seen: set[int]) -> _Item:
    item, child = _Item(reference), _entry(update.get(reference), "/First")
    while child is not None and child.idnum not in seen and isinstance(update.get(child), dict):
        seen.add(child.idnum)
        item.children.append(_subtree(update, child, seen))
        child = _entry(update.get(child), "/Next")
    return item


def _entry(dictionary: object, key: str) -> IndirectObject | None:
    value = dict.get(dictionary, key) if isinstance(dictionary, dict) else None
    return value if isinstance(value, IndirectObject) else None


def _add_sections(
    update: Update, root: _Item, contents: Contents, layout: Layout, lines: list[Line]
) -> int:
    """Put each new item after that of the section before it, and return how many are new."""
    stored = list(root.descendants())
    unclaimed = {start: list(line.bookmarks) for start, line in zip(layout.offsets, lines)}
    # Printed headings keep their section numbers.
    pairs = zip(contents.document.layout.headings, layout.headings)
    printed = {(read.start, read.title): whole.title for read, whole in pairs}
    # Without a heading among them, the file's own bookmarks stay together at the top.
    are_headings = any(not s.generated and unclaimed.get(s.start) for s in contents.sections)
    path, added = [root], 0
    for section in contents.sections:
        parent, sibling = path[section.depth - 1], path[section.depth : section.depth + 1]
        if not section.generated and unclaimed.get(section.start):
            item = stored[unclaimed[section.start].pop(0).number]
        else:
            item, added = _Item(update.add()), added + 1
            title = printed.get((section.start, section.title), section.title) or ""
            line = lines[max(0, bisect_right(layout.offsets, section.start) - 1)]
            destination = _destination(update, line)
            update.set(item.reference, Title=create_string_object(title), Dest=destination)
            if sibling and sibling[0] in parent.children:
                parent.children.insert(parent.children.index(sibling[0]) + 1, item)
            else:
                parent.children.insert(0 if are_headings else len(parent.children), item)
        path[section.depth :] = [item]
    return added


def _destination(update: Update, line: Line) -> ArrayObject:
    page = update.reader.pages[line.page - 1]
    left, bottom, right, top = map(float, page.cropbox)
    x, y = line.corner
    corner = sorted((left, x, right))[1], sorted((bottom, y, top))[1]
    view = NameObject("/XYZ"), *(FloatObject(round(at, 1)) for at in corner), NullObject()
    return ArrayObject([page.indirect_reference, *view])


def _link(update: Update, item: _Item, *, is_root: bool = False) -> int:
    """Write the links below an item, and return how many items a viewer shows there."""
    if not item.children:
        return 0
    references = [child.reference for child in item.children]
    for before, own, after in zip([None, *references], references, [*references[1:], None]):
        update.set(own, Parent=item.reference, Prev=before, Next=after)
    shown = sum(1 + _link(update, child) for child in item.children)
    entries = update.get(item.reference)
    is_open = is_root or ("/Count" in entries and entries["/Count"] > 0)
    count = NumberObject(shown if is_open else -shown)
    update.set(item.reference, First=references[0], Last=references[-1], Count=count)
    return shown * is_open
