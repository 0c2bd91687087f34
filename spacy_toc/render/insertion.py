"""Write a Markdown file's contents between its markers, with GitHub's anchors."""

import re
import unicodedata
from collections import Counter
from collections.abc import Iterator
from typing import NamedTuple

from selectolax.lexbor import LexborHTMLParser

from ..common.readers.structure.furniture import is_contents_title
from ..common.readers.web import markdown, markdown_syntax, parsing
from ..common.readers.web.inline import Inline, Look
from ..common.readers.web.markdown_syntax import Source
from ..common.readers.web.nodes import HEADINGS
from ..common.runtime.errors import InputError
from .editing import TextFile
from .markup import escape_markdown

# Editors write their settings into the opening marker: <!-- TOC depthFrom:2 -->.
_MARKER = re.compile(r"\s*<!--\s*(?:toc(?:\s+\w+[:=]\S+)*|(tocstop|/toc))\s*-->\s*", re.I)
_ITEM_MARKER = re.compile(r"\s*(?:(?:[-*+]|\d+[.)])\s+)*(?:[\d.]+\s+)?")
_LINK_IN_PAGE = re.compile(r"[*_]*\[(?:[^\[\]\\]|\\.|\[[^\[\]]*\])*\]\(#.*\)[*_]*")


class NoMarkersError(InputError):
    """The file does not ask for contents."""


class _Entry(NamedTuple):
    line: int  # From 0.
    level: int
    title: str
    written: str  # With any struck text, which counts in the anchor.


def with_contents(data: bytes, max_depth: int | None = None, encoding: str | None = None) -> bytes:
    """Return the file with its own headings listed between each pair of markers."""
    file = TextFile(data, encoding)
    source = markdown_syntax.parse(file.text)
    pairs = _marker_pairs(source, file.lines)
    entries = list(_headings(source))
    _refuse_to_delete_prose(file.lines, pairs, {entry.title for entry in entries})
    items = list(_list_items(entries, pairs[0][0], max_depth))
    for start, stop in reversed(pairs):
        lines = ["", *items, ""] if items else []
        file.lines[start + 1 : stop] = [
            file.writable(line) + file.line_end(start) for line in lines
        ]
    return file.to_bytes()


def github_anchors(titles: list[str]) -> Iterator[str]:
    """Yield the anchor of each of a page's headings."""
    repeats: Counter[str] = Counter()
    taken = set()
    for title in titles:
        anchor = base = "".join(filter(_stays_in_anchor, title.lower())).replace(" ", "-")
        while anchor in taken:
            repeats[base] += 1
            anchor = f"{base}-{repeats[base]}"
        taken.add(anchor)
        yield anchor


def _stays_in_anchor(character: str) -> bool:
    category = unicodedata.category(character)
    return character in " -" or category[0] in "LM" or category in ("Nd", "Nl", "Pc")


def _marker_pairs(source: Source, lines: list[str]) -> list[tuple[int, int]]:
    """Markers in code are examples, and do not count."""
    markers = [
        (line, bool(marker[1]))
        for token in source.tokens
        if token.type == "html_block" and token.map
        for line in range(*token.map)
        if (marker := _MARKER.fullmatch(lines[line]))
    ]
    if not markers:
        raise NoMarkersError("no markers: add the lines <!-- toc --> and <!-- tocstop -->")
    for i, (line, stops) in enumerate(markers):
        if stops != i % 2 or (not stops and i == len(markers) - 1):
            raise InputError(
                f"line {line + 1}: each <!-- toc --> needs one <!-- tocstop --> after it"
            )
    return [(start, stop) for (start, _), (stop, _) in zip(markers[::2], markers[1::2])]


def _refuse_to_delete_prose(
    lines: list[str], pairs: list[tuple[int, int]], titles: set[str]
) -> None:
    for start, stop in pairs:
        for number, line in enumerate(lines[start + 1 : stop], start + 2):
            entry = _ITEM_MARKER.sub("", line, 1).strip()
            if entry and entry not in titles and not _LINK_IN_PAGE.fullmatch(entry):
                raise InputError(
                    f"line {number}: text between the markers would be lost: move it outside them"
                )


def _headings(source: Source) -> Iterator[_Entry]:
    for i, token in enumerate(source.tokens):
        line = token.map[0] if token.map else 0
        if token.type == "heading_open":
            html = markdown.inline_html(source, source.tokens[i + 1].content)
            yield _entry(line, token.tag, html)
        elif token.type == "html_block":
            page = LexborHTMLParser(parsing.with_lines(token.content, line))
            for found in page.css(",".join(sorted(HEADINGS))):
                own_line = int(found.attributes.get(parsing.LINE) or line)
                yield _entry(own_line, found.tag or "h1", found.inner_html or "")


def _entry(line: int, tag: str, html: str) -> _Entry:
    shown = Inline().add_all(parsing.parse(html), Look()).text
    written = LexborHTMLParser(html).text().strip().replace("\n", "")
    return _Entry(line, int(tag[1]), " ".join(shown.split()), written)


def _list_items(entries: list[_Entry], marker: int, max_depth: int | None) -> Iterator[str]:
    anchors = github_anchors([entry.written for entry in entries])
    has_title = all(entry.level > entries[0].level for entry in entries[1:])
    levels: list[int] = []
    for i, ((line, level, title, _), anchor) in enumerate(zip(entries, anchors)):
        # The document's title and the list's own heading stand above the list already.
        if not title.strip() or (
            line < marker and ((has_title and not i) or is_contents_title(title))
        ):
            continue
        levels = [*(above for above in levels if above < level), level]
        if max_depth is None or len(levels) <= max_depth:
            yield f"{'  ' * (len(levels) - 1)}- [{escape_markdown(title)}](#{anchor})"
