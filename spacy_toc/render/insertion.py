"""Write a Markdown file's contents between its markers, with GitHub's anchors."""

import re
import unicodedata
from collections import Counter
from collections.abc import Iterator
from typing import NamedTuple

from ..common.errors import InputError
from ..common.markup import escape_markdown
from ..common.readers import markdown
from ..common.readers.builder import TextBuilder
from ..common.readers.decoding import to_text
from ..common.readers.furniture import is_contents_title
from ..common.readers.html import add_fragment
from .editing import TextFile

_MARKER = re.compile(r"\s*<!--\s*toc(stop)?\s*-->\s*", re.I)


class NoMarkersError(InputError):
    """The file does not ask for contents."""


class _Entry(NamedTuple):
    line: int  # From 0.
    level: int
    title: str


def with_contents(data: bytes, max_depth: int | None = None) -> bytes:
    """Return the file with its own headings listed between each pair of markers."""
    file = TextFile(data)
    source = markdown.parse(to_text(data))
    pairs = _marker_pairs(source, file.lines)
    replaced = {line for start, stop in pairs for line in range(start, stop)}
    entries = [entry for entry in _headings(source) if entry.line not in replaced]
    items = list(_list_items(entries, pairs[0][0], max_depth))
    for start, stop in reversed(pairs):
        lines = ["", *items, ""] if items else []
        file.lines[start + 1 : stop] = [line + file.line_end(start) for line in lines]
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


def _marker_pairs(source: markdown.Source, lines: list[str]) -> list[tuple[int, int]]:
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


def _headings(source: markdown.Source) -> Iterator[_Entry]:
    for i, token in enumerate(source.tokens):
        line = token.map[0] if token.map else 0
        if token.type == "heading_open":
            yield _Entry(line, int(token.tag[1]), source.render(source.tokens[i + 1].content)[0])
        elif token.type == "html_block":
            builder = TextBuilder("line")
            add_fragment(builder, token.content, line)
            for start, level, title in builder.layout.headings:
                yield _Entry(int(builder.layout.locate(start)["line"]), level, title or "")


def _list_items(entries: list[_Entry], marker: int, max_depth: int | None) -> Iterator[str]:
    anchors = github_anchors([entry.title for entry in entries])
    has_title = all(entry.level > entries[0].level for entry in entries[1:])
    levels: list[int] = []
    for i, ((line, level, title), anchor) in enumerate(zip(entries, anchors)):
        # The document's title and the list's own heading stand above the list already.
        if not title.strip() or (
            line < marker and ((has_title and not i) or is_contents_title(title))
        ):
            continue
        levels = [*(above for above in levels if above < level), level]
        if max_depth is None or len(levels) <= max_depth:
            yield f"{'  ' * (len(levels) - 1)}- [{escape_markdown(title)}](#{anchor})"
