"""Open the ZIP archives of XML that office files and e-books are."""

import io
import posixpath
import zipfile
import zlib
from typing import TypeAlias
from urllib.parse import unquote

from lxml import etree

from ..runtime.errors import InputError
from ..runtime.limits import MAX_TEXT_BYTES, check_limit

Element: TypeAlias = etree._Element

_DAMAGED = "damaged, or cut short"


class Archive:
    """Unpacks only the parts that are asked for, and no more than the limit in all."""

    def __init__(self, data: bytes) -> None:
        try:
            self._zip = zipfile.ZipFile(io.BytesIO(data))
        except (zipfile.BadZipFile, NotImplementedError, ValueError):
            raise InputError(_DAMAGED) from None
        self._parts = {part.filename.lower(): part for part in self._zip.infolist()}
        self._unpacked = 0

    def __contains__(self, name: str) -> bool:
        return name.lower() in self._parts

    def read(self, name: str) -> bytes:
        """Return a part's bytes."""
        if name not in self:
            raise InputError(f"damaged: it lacks its part {name}")
        part = self._parts[name.lower()]
        self._unpacked += part.file_size
        check_limit(self._unpacked, MAX_TEXT_BYTES, "unpacked bytes of text")
        try:
            return self._zip.read(part)
        except (zipfile.BadZipFile, zlib.error, EOFError, RuntimeError, ValueError):
            raise InputError("encrypted" if part.flag_bits & 1 else _DAMAGED) from None

    def xml(self, name: str) -> Element:
        """Parse a part. No entity is expanded."""
        parser = etree.XMLParser(resolve_entities=False, remove_comments=True, remove_pis=True)
        try:
            return etree.fromstring(self.read(name), parser)
        except etree.XMLSyntaxError as error:
            raise InputError("nested too deeply" if "depth" in str(error) else _DAMAGED) from None

    def related(self, name: str) -> dict[str, tuple[str, str]]:
        """By id: the kind, such as "styles", and the name of each part that an Office part uses."""
        folder, file = posixpath.split(name)
        listing = posixpath.join(folder, "_rels", f"{file}.rels")
        return {
            link.get("Id"): (link.get("Type", "").rpartition("/")[2], part)
            for link in (self.xml(listing) if listing in self else ())
            if (part := resolve(name, link.get("Target", ""))) in self
        }

    def part(self, name: str, kind: str) -> str | None:
        """Return the name of the first related part of a kind."""
        return next((part for found, part in self.related(name).values() if found == kind), None)


def resolve(name: str, address: str) -> str:
    """Return the name of the part that an address in part `name` leads to."""
    target = unquote(address.partition("#")[0])
    return posixpath.normpath(posixpath.join(posixpath.dirname(name), target)).lstrip("/")


def local_name(element: Element) -> str:
    """Return the tag without its namespace, which differs between versions of a format."""
    return str(element.tag).rpartition("}")[2]


def attribute(element: Element | None, name: str, default: str = "") -> str:
    """Return an attribute, in whatever namespace."""
    for key, value in () if element is None else element.items():
        if key.rpartition("}")[2] == name:
            return value
    return default


def number(element: Element | None, name: str, default: int = 1) -> int:
    """Return an attribute that is a whole number."""
    value = attribute(element, name)
    return int(value) if value.isdecimal() and len(value) < 12 else default
