"""Tell a file's format, and hand it to that format's reader."""

import re
from dataclasses import replace
from importlib import import_module
from pathlib import Path
from typing import NamedTuple

from ..document.layout import CONTENT_KINDS, Document
from ..runtime.errors import InputError, check_type
from ..runtime.files import unzipped
from ..runtime.limits import MAX_CHARACTERS, check_limit
from .decoding import decode
from .plain import read_unchanged
from .registry import added_reader
from .structure.numbering import without_numbering
from .transcripts.subtitles import TIMING
from .transcripts.timed_text import with_times


class Format(NamedTuple):
    """`module` has `read(content) -> Document`, and is imported at first use."""

    module: str
    suffixes: str
    is_text: bool = True
    may_have_times: bool = False  # Meeting tools save their transcripts in it.


FORMATS = {
    "plain": Format("plain", ".txt .text", may_have_times=True),
    "markdown": Format("web.markdown", ".md .markdown .mdown .mkd .qmd .rmd", may_have_times=True),
    "mdx": Format("web.mdx", ".mdx"),
    "rst": Format("web.restructured", ".rst .rest"),
    "html": Format("web.html", ".html .htm .xhtml"),
    "subtitles": Format("transcripts.subtitles", ".srt .vtt .sbv"),
    "json": Format("trees", ".json"),
    "records": Format("trees", ".jsonl .ndjson"),
    "epub": Format("web.epub", ".epub", is_text=False),
    "word": Format("office.word", ".docx .docm .dotx .dotm", False, may_have_times=True),
    "opendocument": Format("office.opendocument", ".odt .ott", False, may_have_times=True),
    "slides": Format("office.slides", ".pptx .pptm .ppsx", is_text=False),
    "pdf": Format("pdf", ".pdf", is_text=False),
}
_SUFFIXES = {suffix: name for name, kind in FORMATS.items() for suffix in kind.suffixes.split()}
_OPENINGS = {
    "html": re.compile(
        r"(?:\s|<\?xml[^>]*>|<!--(?:[^-]|-(?!->))*-->)*<(?:!doctype html|html|head|body)\b", re.I
    ),
    "subtitles": re.compile(rf"\s*(?:WEBVTT\b|(?:\d+ *\n)?{TIMING.pattern}\n)", re.M),
    "json": re.compile(r'\s*(?:\[\s*)?\{\s*"'),
    "markdown": re.compile(r"---\n\w+:|(?:.*\n\n)?#{1,6} \S", re.S),
}
_COLOUR_CODE = re.compile(r"\x1b\[[\d;]*m")  # In what was saved from a terminal.
_ADDED = "added"
_OPENING_LENGTH = 4096
_ARCHIVES = {
    "word/document.xml": "word",
    "ppt/presentation.xml": "slides",
    "META-INF/container.xml": "epub",
}
_OLD_OFFICE = b"\xd0\xcf\x11\xe0"
# Text that is not prose, by its names and by its first lines.
_UNREAD = {
    "RTF": (".rtf", r"\{\\rtf"),
    "LaTeX": (".tex .ltx .bib .sty", r"(?:\s|%.*\n)*\\(?:documentclass|input texinfo)"),
    "XML": (".xml .svg .fodt .fb2 .ttml .dfxp .rss .opml .dita", r"\s*<(?:\?xml|!DOCTYPE|svg)"),
    "PostScript": (".ps .eps", "%!PS"),
    "mail": (".eml .mbox .mht .mhtml", r"(?:[\w-]+:? .*\n(?:[ \t].*\n)*)*?MIME-Version:"),
    "troff": (".man .roff", r"""[.']\\"|\.(?:TH|Dd) """),
    "a table": (".csv .tsv", ""),
    "a notebook": (".ipynb", ""),
    "AsciiDoc": (".adoc .asciidoc", ""),
    "Org": (".org", ""),
    "Texinfo": (".texi .texinfo", ""),
    "SubStation subtitles": (".ass .ssa", r"\[Script Info\]"),
    "a settings file": (".yaml .yml .toml .ini .cfg .css", ""),
    "source code": (".py .js .ts .java .c .h .cpp .cs .go .rs .rb .php .sh .sql", "#!/"),
}


def suffix_format(path: str | Path) -> str | None:
    """Return the format that a file's name promises."""
    name = str(path).lower().removesuffix(".gz")
    if added_reader(Path(name).suffix):
        return _ADDED
    return "rst" if name.endswith(".rst.txt") else _SUFFIXES.get(Path(name).suffix)


def parse_document(
    data: bytes,
    name: str,
    encoding: str | None = None,
    *,
    times: bool = True,
    read: Document | None = None,
) -> Document:
    """Read the bytes of one document. Without `times`, a transcript is read as any other text.

    `read` is what the format's reader made of them, if the caller has run it.
    """
    if reader := added_reader(Path(name.lower().removesuffix(".gz")).suffix):
        found = reader(unzipped(data))
        check_type("what a reader returns", found, Document, str)
        return replace(read_unchanged(found) if isinstance(found, str) else found, id=name)
    kind, content, notes = detect_format(unzipped(data), name, encoding)
    document = read or import_module(f".{FORMATS[kind].module}", __package__).read(content)
    if kind not in ("plain", "json"):
        headings = without_numbering(document.layout.headings)
        document = replace(document, layout=replace(document.layout, headings=headings))
    if times and FORMATS[kind].may_have_times:
        document = with_times(document)
    check_limit(len(document.text), MAX_CHARACTERS, "characters")
    if unknown := document.text.count("\ufffd"):
        notes.append(f"{unknown:,} of its characters cannot be read, and are shown as \ufffd")
    if not any(block.kind in CONTENT_KINDS for block in document.layout.blocks):
        cause = ": a script may make its text" if kind == "html" and "<script" in content else ""
        notes.append(f"no prose found{cause}")
    return replace(document, id=name, notes=document.notes + notes)


def detect_format(
    data: bytes, name: str, encoding: str | None = None
) -> tuple[str, str | bytes, list[str]]:
    """Return the format, by signature, name or first lines; what its reader takes; and notes."""
    if (named := suffix_format(name)) == _ADDED:
        return named, data, []
    if kind := _binary_format(data, named):
        return kind, data, []
    decoded = decode(data, encoding)
    text, notes = _COLOUR_CODE.sub("", decoded.normal), []
    if decoded.is_guess:
        notes.append(f"not valid UTF-8, so read as {decoded.encoding}; --encoding names another")
    opening = text[:_OPENING_LENGTH]
    opened = next((kind for kind, form in _OPENINGS.items() if form.match(opening)), None)
    if named is None or (named == "plain" and opened != "markdown"):
        _refuse_if_unread(Path(name.lower().removesuffix(".gz")).suffix, "" if opened else opening)
        named = opened or "plain"
    return named, text, notes


def _binary_format(data: bytes, named: str | None) -> str | None:
    if data.startswith(_OLD_OFFICE):
        raise InputError(
            "an encrypted Office file, or an old .doc or .ppt: save it as .docx or .pptx"
        )
    if data.lstrip().startswith(b"%PDF-"):
        return "pdf"
    if data.startswith(b"PK\x03\x04"):
        return _archive_format(data, named)
    return named if named and not FORMATS[named].is_text else None


def _archive_format(data: bytes, named: str | None) -> str:
    from .archives import Archive

    archive = Archive(data)
    media_type = archive.read("mimetype").decode(errors="replace") if "mimetype" in archive else ""
    if "opendocument.text" in media_type:
        return "opendocument"
    if kind := next((kind for part, kind in _ARCHIVES.items() if part in archive), None):
        return kind
    if "xl/workbook.xml" in archive or "opendocument" in media_type:
        raise InputError(f"a file of a kind that is not read ({media_type[:60] or 'Excel'})")
    if named is None or FORMATS[named].is_text:
        raise InputError("a file of a kind that is not read (a ZIP archive): unpack it first")
    return named


def _refuse_if_unread(suffix: str, opening: str) -> None:
    for kind, (suffixes, sign) in _UNREAD.items():
        if suffix in suffixes.split() or (sign and re.match(sign, opening)):
            raise InputError(
                f"a file of a kind that is not read ({kind}): convert it to text first"
            )
