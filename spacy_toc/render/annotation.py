"""Copy a text file with its generated headings in place."""

from bisect import bisect_right
from collections.abc import Iterator
from typing import NamedTuple
from unicodedata import east_asian_width

from ..common.readers.structure.signs import RULE
from ..common.readers.web import markdown_syntax
from ..common.readers.web.mdx import as_markdown
from .contents import Contents
from .editing import TextFile
from .markup import escape_markdown, escape_restructured

_DEEPEST = 6
_OPENING = 30  # Characters by which a section is found within a line of Markdown.
_UNDERLINES = "=-~^\"'+*#`:._"


class _Insertion(NamedTuple):
    line: int  # From 0.
    column: int
    heading: str


def annotate_plain(file: TextFile, contents: Contents) -> bytes:
    """Put each generated title on a line of its own, after one "#" for each level."""
    text = contents.document.text
    insertions = [
        _Insertion(
            _line_of(contents, section.start),
            section.start - text.rfind("\n", 0, section.start) - 1,
            f"{'#' * min(section.depth, _DEEPEST)} {section.title}",
        )
        for section in contents.sections
        if section.generated
    ]
    return _inserted(file, insertions)


def annotate_markdown(file: TextFile, contents: Contents, *, mdx: bool = False) -> bytes:
    """Put each generated heading one level below its parent, and never inside a list or table."""
    text = contents.document.text
    source = markdown_syntax.parse(as_markdown(file.text) if mdx else file.text, mdx=mdx)
    outermost = [token for token in source.tokens if token.map and not token.level]
    first_lines = [token.map[0] for token in outermost if token.map]
    insertions = []
    for start, level, title in _generated_levels(contents):
        line = _line_of(contents, start)
        index = max(0, bisect_right(first_lines, line) - 1)
        column = -1
        if outermost[index].type == "paragraph_open" and text[max(0, start - 2) : start].strip():
            column = file.lines[line].find(text[start : start + _OPENING].partition("\n")[0])
        line, column = (line, column) if column >= 0 else (first_lines[index], 0)
        title = escape_markdown(title).replace("{", r"\{" if mdx else "{")
        insertions.append(_Insertion(line, column, f"{'#' * min(level, _DEEPEST)} {title}"))
    return _inserted(file, insertions)


def annotate_restructured(file: TextFile, contents: Contents) -> bytes:
    """Underline each generated title as the author does at its level, between top-level blocks."""
    lines = [line.rstrip() for line in file.lines]
    styles: dict[int, tuple[str, bool]] = {}  # The character, and whether it stands above too.
    after_titles = {0}
    for start, level, _ in contents.document.layout.headings:
        line = _line_of(contents, start)
        underline = "".join(lines[line + 1 : line + 2])
        if RULE.match(underline * 3):
            styles.setdefault(level, (underline[0], line > 0 and lines[line - 1] == underline))
            after_titles.add(line + 2)
    unused = [mark for mark in _UNDERLINES if mark not in dict(styles.values())] or ["!"]
    insertions = []
    for start, level, title in _generated_levels(contents):
        line = _line_of(contents, start)
        while line not in after_titles and (lines[line - 1] or not lines[line][:1].strip()):
            line -= 1
        mark, is_above = styles.get(level) or (unused[level % len(unused)], False)
        title = escape_restructured(title)
        rule = mark * max(4, sum(1 + (east_asian_width(letter) in "WF") for letter in title))
        insertions.append(_Insertion(line, 0, "\n".join([rule] * is_above + [title, rule])))
    return _inserted(file, insertions)


def _line_of(contents: Contents, offset: int) -> int:
    return int(contents.document.layout.locate(offset)["line"]) - 1


def _generated_levels(contents: Contents) -> Iterator[tuple[int, int, str]]:
    """A heading goes no higher than the author's next one, which it would otherwise adopt."""
    by_start = {heading.start: heading.depth for heading in contents.document.layout.headings}
    levels = [next(iter(by_start.values()), 1) - 1]
    for section in contents.sections:
        del levels[section.depth :]
        levels.append(levels[-1] + 1 if section.generated else by_start[section.start])
        if section.generated:
            yield section.start, levels[-1], section.title or ""


def _inserted(file: TextFile, insertions: list[_Insertion]) -> bytes:
    by_line: dict[int, list[tuple[int, str]]] = {}
    for line, column, heading in insertions:
        by_line.setdefault(line, []).append((column, file.writable(heading)))
    for line, headings in by_line.items():
        text, end = file.lines[line], file.line_end(line)
        parts, position = [], 0
        gap = end if line and file.lines[line - 1].strip() else ""
        for column, heading in headings:
            if (before := text[position:column]).strip():
                parts.append(before)
                position, gap = column, 2 * end
            parts.append(gap + heading.replace("\n", end) + 2 * end)
            gap = ""
        file.lines[line] = "".join(parts) + text[position:]
    return file.to_bytes()
