"""Read Markdown as a reader sees it: the text without its markup."""

import re
from collections.abc import Iterator
from dataclasses import dataclass
from functools import cache
from typing import Any

from markdown_it import MarkdownIt
from markdown_it.token import Token
from mdit_py_plugins.front_matter import front_matter_plugin

from ..layout import BlockKind, Layout
from ..limits import MAX_NESTING, check_limit
from .builder import TextBuilder
from .html import add_fragment
from .signs import ends_sentence
from .site import is_navigation

_INLINE_MARKUP = re.compile(r"[\\`*\[<&~]|(?<![^\W_])_")
_TOML_FRONT_MATTER = re.compile(r"\+\+\+\n.*?\n\+\+\+$", re.S | re.M)
# Syntax of GitHub and the site generators that CommonMark would take for text.
_EXTENSIONS = re.compile(r"\[\^[\w-]{1,30}\]:?|^\[![A-Z]{3,9}\]$|^\[[ xX]\] ", re.M)
_DIRECTIVE = re.compile(r"\$\$|:::|!!! |\{[{%]|import .* from ['\"]|\[\[?_?TOC_?\]\]?$")
_HEADING_ID = re.compile(r" \{:? ?#[^{}]{1,100}\}$")
_WRAPPED = frozenset({"inline", "paragraph_open"})
_INLINE_NESTING = 10  # Brackets cost time in proportion to this.


@dataclass
class Source:
    """A parsed file. Inline markup is parsed on demand, since most blocks have none."""

    tokens: list[Token]
    references: dict[str, Any]

    def render(self, markup: str) -> tuple[str, int]:
        """Return the text of inline markup, and how many of its characters are in links."""
        if not _INLINE_MARKUP.search(markup):
            return markup, 0
        parts, linked, in_link = [], 0, False
        for token in (
            _parser(_INLINE_NESTING).parseInline(markup, self.references)[0].children or ()
        ):
            if token.type in ("text", "code_inline"):
                parts.append(token.content)
                linked += in_link * len(token.content)
            elif token.type in ("softbreak", "hardbreak"):
                parts.append("\n")
            elif token.type in ("link_open", "link_close"):
                in_link = token.type == "link_open"
            elif token.type == "html_inline" and token.content.lower().startswith("<br"):
                parts.append(" ")
        return "".join(parts), linked


def parse(text: str) -> Source:
    """Find the blocks of CommonMark, with GitHub's tables, and front matter."""
    if front := _TOML_FRONT_MATTER.match(text):
        text = "\n" * front[0].count("\n") + text[front.end() :]
    source = Source([], {})
    parser = _parser(MAX_NESTING + 4)
    parser.block.parse(text, parser, source.references, source.tokens)
    depth = max((token.level for token in source.tokens), default=0)
    check_limit(depth, MAX_NESTING, "levels of nesting")
    return source


def read(text: str) -> tuple[str, Layout]:
    """Return the text and its layout, with line numbers."""
    source = parse(text)
    builder = TextBuilder("line")
    cells: list[str] = []
    for token, opener, lines in _located(source.tokens):
        if token.type in ("fence", "code_block"):
            builder.add(token.content, "code", lines)
        elif token.type == "html_block":
            add_fragment(builder, token.content, lines.start)
        elif token.type == "tr_close":
            builder.add_row(cells, lines)
            cells = []
        elif token.type == "inline":
            content, linked = source.render(_EXTENSIONS.sub("", token.content))
            if opener.type == "heading_open":
                builder.add_heading(_HEADING_ID.sub("", content), int(opener.tag[1]), lines)
            elif opener.type in ("th_open", "td_open"):
                cells.append(content)
            else:
                builder.add(content, _kind(token, opener, content, linked), lines)
    return builder.finish()


def _kind(token: Token, opener: Token, content: str, linked: int) -> BlockKind:
    if is_navigation(content, linked):
        return "aside"
    if _DIRECTIVE.match(token.content) and not ends_sentence(content):
        return "aside"
    return "item" if opener.type == "list_item_open" else "paragraph"


def _located(tokens: list[Token]) -> Iterator[tuple[Token, Token, range]]:
    """Each token, with the element that it opens the text of, and its lines counted from 1."""
    lines = range(1, 1)
    opener = Token("", "", 0)
    for token in tokens:
        opener = opener if token.type in _WRAPPED else token
        if token.map:
            lines = range(token.map[0] + 1 + (token.type == "fence"), token.map[1] + 1)
        yield token, opener, lines


@cache
def _parser(nesting: int) -> MarkdownIt:
    parser = MarkdownIt("commonmark", {"maxNesting": nesting})
    # Addresses are never used, so checking and normalising them is wasted time.
    parser.normalizeLink = parser.normalizeLinkText = str  # type: ignore[method-assign, assignment]
    return parser.enable(["table", "strikethrough"]).use(front_matter_plugin)
