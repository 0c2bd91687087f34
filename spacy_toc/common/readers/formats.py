"""Tell a file's format, and hand it to that format's reader."""

import re
from importlib import import_module
from pathlib import Path

from ..layout import Document
from ..limits import MAX_CHARACTERS, check_limit
from .decoding import to_text
from .numbering import without_numbering

# Each format is named after the module that reads it.
SUFFIXES = {
    **dict.fromkeys((".txt", ".text", ".rst"), "plain"),
    **dict.fromkeys((".md", ".markdown", ".mdown", ".mkd"), "markdown"),
    **dict.fromkeys((".html", ".htm", ".xhtml"), "html"),
    **dict.fromkeys((".srt", ".vtt"), "subtitles"),
    **dict.fromkeys((".jsonl", ".ndjson"), "records"),
    ".docx": "word",
    ".pdf": "pdf",
}
_SIGNATURES = {b"%PDF-": "pdf", b"PK\x03\x04": "word", b"\xd0\xcf\x11\xe0": "word"}
_OPENINGS = {
    "html": re.compile(r"\s*(?:<\?xml[^>]*>\s*)?<(?:!doctype html|html|head|body)\b", re.I),
    "subtitles": re.compile(r"\s*(?:WEBVTT\b|\d+ *\n\d+:\d\d:\d\d[,.]\d+ *-->)"),
    "markdown": re.compile(r"---\n\w+:|(?:.*\n\n)?#{1,6} \S", re.S),
}
_OPENING_LENGTH = 4096


def suffix_format(path: str | Path) -> str | None:
    """Return the format that a file's name promises."""
    name = str(path).lower()
    kind = SUFFIXES.get(Path(name.removesuffix(".gz")).suffix)
    return None if name.endswith(".gz") and kind != "records" else kind


def detect_format(data: bytes, name: str) -> tuple[str, str | bytes]:
    """Return the format, by signature, name or first lines, and what its reader takes."""
    signed = (kind for signature, kind in _SIGNATURES.items() if data.startswith(signature))
    kind = next(signed, None) or suffix_format(name)
    if kind in ("pdf", "word"):
        return kind, data
    text = to_text(data, may_declare=kind == "html")
    opened = (kind for kind, opening in _OPENINGS.items() if opening.match(text[:_OPENING_LENGTH]))
    return kind or next(opened, "plain"), text


def parse_document(data: bytes, name: str) -> Document:
    """Read the bytes of one document."""
    kind, content = detect_format(data, name)
    text, layout = import_module(f".{kind}", __package__).read(content)
    if kind != "plain":
        layout.headings = without_numbering(layout.headings)
    check_limit(len(text), MAX_CHARACTERS, "characters")
    return Document(name, text, layout)
