"""Read an EPUB: its pages in the order of its spine."""

from collections import defaultdict
from collections.abc import Iterator

from ...document.layout import Document
from ...runtime.errors import InputError
from ..archives import Archive, Element, attribute, local_name, resolve
from ..decoding import decode
from ..structure.builder import TextBuilder
from .blocks import SECTION_LEVEL, SECTION_TITLE, add_blocks
from .nodes import HEADINGS, Node
from .parsing import parse_page

_Entry = tuple[str, str, int]  # Of the book's own contents: the address, the title and the level.


def read(data: bytes) -> Document:
    """Read a book. It has no fixed pages or lines to cite."""
    archive = Archive(data)
    container = archive.xml("META-INF/container.xml")
    package = attribute(container.find(".//{*}rootfile"), "full-path")
    listing = archive.xml(package)
    items = {item.get("id"): item for item in listing.iter("{*}item")}
    parts = {key: resolve(package, item.get("href", "")) for key, item in items.items()}
    spine = [ref.get("idref") for ref in listing.iter("{*}itemref") if ref.get("idref") in items]
    _refuse_if_locked(archive, {parts[key] for key in spine})
    sheets = {
        part: decode(archive.read(part)).normal
        for key, part in parts.items()
        if items[key].get("media-type") == "text/css" and part in archive
    }
    entries = _contents(archive, items, parts)
    builder = TextBuilder(None)
    for key in spine:
        if "html" not in items[key].get("media-type", "html") or parts[key] not in archive:
            builder.note(f"its page {parts[key]} is missing or is a picture")
        elif "nav" not in items[key].get("properties", "").split():
            source = decode(archive.read(parts[key])).normal
            linked = [css for part, css in sheets.items() if part.rpartition("/")[2] in source]
            page = parse_page(source, "\n".join(linked))
            if not page.find(HEADINGS):
                _mark_sections(builder, page, entries[parts[key]])
            add_blocks(builder, page)
    document = builder.finish(guess_headings=True)
    document.layout.offsets, document.layout.places = [], []
    return document


def _refuse_if_locked(archive: Archive, pages: set[str]) -> None:
    """Books without DRM scramble their fonts in the same way."""
    listing = "META-INF/encryption.xml"
    scrambled = archive.xml(listing).iter("{*}CipherReference") if listing in archive else ()
    if any(resolve("", part.get("URI", "")) in pages for part in scrambled):
        raise InputError("the book is locked by DRM")


def _contents(
    archive: Archive, items: dict[str, Element], parts: dict[str, str]
) -> dict[str, list[_Entry]]:
    """The entries for each page, from EPUB 3's list or else EPUB 2's."""
    lists = [key for key, item in items.items() if "nav" in item.get("properties", "").split()]
    lists += [key for key, item in items.items() if "dtbncx" in item.get("media-type", "")]
    by_page: dict[str, list[_Entry]] = defaultdict(list)
    for name in [parts[key] for key in lists if parts[key] in archive][:1]:
        try:
            root = archive.xml(name)
        except InputError:  # The text is whole without it.
            break
        for entry in _entries(next(root.iter("{*}nav", "{*}navMap"), root), 1):
            by_page[resolve(name, entry[0])].append(entry)
    return by_page


def _entries(parent: Element, level: int) -> Iterator[_Entry]:
    for child in parent:
        is_entry = local_name(child) in ("li", "navPoint")
        label = next(child.iterchildren("{*}a", "{*}navLabel"), None) if is_entry else None
        if label is not None:
            address = label.get("href") or attribute(child.find("{*}content"), "src")
            yield address, "".join(label.itertext()), level
        yield from _entries(child, level + is_entry)


def _mark_sections(builder: TextBuilder, page: Node, entries: list[_Entry]) -> None:
    """Converted books set their headings as paragraphs, but still list them."""
    targets = {node.get("id") or node.get("name"): node for node in page.walk() if node.attributes}
    for address, title, level in entries:
        anchor = address.partition("#")[2]
        if anchor and anchor in targets:
            targets[anchor].attributes |= {SECTION_TITLE: title, SECTION_LEVEL: str(level)}
        elif page.text().strip():
            builder.open_section(title, level)
