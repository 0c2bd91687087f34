"""Parse the blocks of CommonMark, and of the dialects of GitHub and the site generators."""

import re
from dataclasses import dataclass, field
from functools import cache
from typing import Any

from markdown_it import MarkdownIt
from markdown_it.rules_block import StateBlock
from markdown_it.token import Token
from mdit_py_plugins.deflist import deflist_plugin
from mdit_py_plugins.dollarmath import dollarmath_plugin
from mdit_py_plugins.footnote import footnote_plugin
from mdit_py_plugins.front_matter import front_matter_plugin

from ...runtime.limits import MAX_NESTING, check_limit

_TOML_FRONT_MATTER = re.compile(r"\+\+\+\n.*?\n\+\+\+$", re.S | re.M)
# MkDocs: an admonition, a folded one or a tab, above its indented text.
_BOX = re.compile(r'(?:!!!|\?\?\?\+?) +([\w-]+)[\w -]*(?:"(.*)")?\s*$|===[+!]? +"(.*)"\s*$')
# Lines that open or close a box, or call a template, and the title that they show.
_DIRECTIVE = re.compile(
    r"(?::{3,}|/{3,})\s*(?:\{?\.?([\w-]+)[^{}\[|]*?\}|([\w-]+))?[\s|]*(?:\[(.*)\]|\{.*\}|(.*))\s*$"
    r"|\[!([A-Za-z]{3,9})\][+-]?\s*(.*)$"
    r"|(?:\{%.*%\}|\{\{[<%].*[>%]\}\}|\{:.*\}|\[\[?_?TOC_?\]\]?|\([\w-]+\)=|--8<--.*)\s*$"
)
_UNBROKEN_MARKER = re.compile("^(#{1,6}|[-*+>]|\\d+\\.)\xa0", re.M)  # Typed by mistake on a Mac.
_INLINE_NESTING = 10  # Brackets cost time in proportion to this.


@dataclass
class Source:
    """A parsed file. Inline markup is parsed on demand, since most blocks have none."""

    tokens: list[Token] = field(default_factory=list)
    references: dict[str, Any] = field(default_factory=dict)

    def inline(self, markup: str) -> list[Token]:
        """Parse the text of one block."""
        parsed = _parser(_INLINE_NESTING, True).parseInline(markup, self.references)
        return parsed[0].children or []


def parse(text: str, *, mdx: bool = False) -> Source:
    """Find the blocks. MDX has no indented code."""
    if front := _TOML_FRONT_MATTER.match(text):
        text = "\n" * front[0].count("\n") + text[front.end() :]
    text = _UNBROKEN_MARKER.sub(r"\1 ", text)
    source, parser = Source(), _parser(MAX_NESTING + 4, not mdx)
    parser.block.parse(text, parser, source.references, source.tokens)
    depth = max((token.level for token in source.tokens), default=0)
    check_limit(depth, MAX_NESTING, "levels of nesting")
    return source


def _line(state: StateBlock, number: int, initials: str) -> str:
    start, end = state.bMarks[number] + state.tShift[number], state.eMarks[number]
    fits = start < end and state.src[start] in initials and not state.is_code_block(number)
    return state.src[start:end] if fits else ""


def _add_label(state: StateBlock, line: int, label: str) -> None:
    token = state.push("label", "p", 0)
    token.content, token.map = label, [line, line + 1]
    state.line = line + 1


def _box(state: StateBlock, first: int, last: int, silent: bool) -> bool:
    if not (box := _BOX.match(_line(state, first, "!?="))) or silent:
        return bool(box)
    indent, end = state.sCount[first] + 4, first + 1
    while end < last and (state.isEmpty(end) or state.sCount[end] >= indent):
        end += 1
    state.push("box_open", "div", 1).map = [first, end]
    _add_label(state, first, box[box.lastindex or 1] if box.lastindex != 1 else box[1].capitalize())
    outer = state.blkIndent, state.lineMax
    state.blkIndent, state.lineMax = indent, end
    state.md.block.tokenize(state, first + 1, end)
    (state.blkIndent, state.lineMax), state.line = outer, end
    state.push("box_close", "div", -1)
    return True


def _directive(state: StateBlock, first: int, last: int, silent: bool) -> bool:
    line = _line(state, first, ":/[{(-")
    if not (directive := _DIRECTIVE.match(line)) or silent:
        return bool(directive)
    kind = directive[1] or directive[2] or directive[5] or ""
    _add_label(state, first, directive[3] or directive[4] or directive[6] or kind.capitalize())
    state.tokens[-1].info = line
    return True


@cache
def _parser(nesting: int, indented_code: bool) -> MarkdownIt:
    parser = MarkdownIt("commonmark", {"maxNesting": nesting}).enable(["table", "strikethrough"])
    if not indented_code:
        parser.disable("code")
    # Addresses are never used, so checking and normalising them is wasted time.
    parser.normalizeLink = parser.normalizeLinkText = str  # type: ignore[method-assign, assignment]
    parser.use(front_matter_plugin).use(deflist_plugin)
    parser.use(footnote_plugin, inline=False, move_to_end=False)
    parser.use(dollarmath_plugin, allow_space=False, allow_digits=False, allow_blank_lines=False)
    for rule in _box, _directive:
        parser.block.ruler.before("fence", rule.__name__, rule, {"alt": ["paragraph"]})
    return parser
