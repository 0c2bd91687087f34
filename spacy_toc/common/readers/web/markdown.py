"""Read Markdown as a reader sees it, by way of the page that it makes."""

import re
from collections import Counter
from collections.abc import Iterator
from html import escape

from markdown_it.token import Token

from ...document.layout import Document
from ..structure.builder import TextBuilder
from . import markdown_syntax, parsing
from .blocks import add_blocks
from .markdown_syntax import Source
from .nodes import BLOCKS, names

_INLINE_MARKUP = re.compile(r"[\\`*\[<&~{]|(?<![^\W_])_")
_UNSHOWN = re.compile(
    r"\[\^[\w-]{1,30}\]|^\[[ xX]\] |\s*\{:?\s?[#.][\w-][^{}]{0,100}\}$|\{[a-z:-]{2,20}\}$"
)
_CRITIC_MARKUP = re.compile(r"\{--.*?--\}|\{>>.*?<<\}|\{~~.*?~>(.*?)~~\}|\{\+\+(.*?)\+\+\}", re.S)
_TEMPLATE_COMMENT = re.compile(r"^\{%-? *comment *-?%\}.*?\{%-? *endcomment *-?%\}", re.S | re.M)
_INCLUDE = re.compile(r"include|--8<--")
_TAG_NAME = re.compile(r"<(/?)([\w-]+)")
_LONE_TAGS = BLOCKS | names("br img wbr input a source")
# As on GitHub, since one of these would take the rest of the file for its text.
_RAW_TEXT_TAG = re.compile(r"<(?=/?(?:title|textarea|xmp|noembed|noframes|plaintext)\b)", re.I)
_CODE_DIRECTIVE = re.compile(r"code|math|mermaid|raw|toctree|eval|include|image|graphviz|ipython")
_DIRECTIVE_OPTION = re.compile(r"^:[\w-]+:.*", re.M)


def read(text: str, *, mdx: bool = False) -> Document:
    """Read a file, with line numbers."""
    builder = TextBuilder("line")
    text = _TEMPLATE_COMMENT.sub(lambda comment: "\n" * comment[0].count("\n"), text)
    source = markdown_syntax.parse(text, mdx=mdx)
    add_blocks(builder, parsing.parse("".join(_html(source, 1, builder))))
    return builder.finish(guess_headings=True, bare_lines=False)


def _html(source: Source, first_line: int, builder: TextBuilder) -> Iterator[str]:
    line = first_line
    for token in source.tokens:
        line = first_line + token.map[0] if token.map else line
        kind, place = token.type, f"{parsing.LINE}={line}"
        if kind == "inline":
            yield inline_html(source, token.content)
        elif kind == "html_block":
            yield parsing.with_lines(_RAW_TEXT_TAG.sub("&lt;", token.content), line)
        elif kind == "label":
            if _INCLUDE.search(token.info):
                builder.note("the files that it includes are not read")
            yield f"<p class=caption {place}>{inline_html(source, token.content)}</p>"
        elif kind == "fence" and token.info.startswith("{") and _holds_prose(token.info):
            yield f"<p class=caption {place}>{escape(token.info.partition('}')[2])}</p>"
            inner = markdown_syntax.parse(_DIRECTIVE_OPTION.sub("", token.content))
            yield from _html(inner, line + 1, builder)
        elif kind in ("fence", "code_block", "math_block", "math_block_label"):
            first = line + (kind == "fence")
            yield f"<pre {parsing.LINE}={first}><code>{escape(token.content)}</code></pre>"
        elif kind.startswith("footnote_reference"):
            yield "<div class=footnote>" if token.nesting > 0 else "</div>"
        elif token.tag:
            yield f"</{token.tag}>" if token.nesting < 0 else f"<{token.tag} {place}>"


def _holds_prose(info: str) -> bool:
    """MyST writes a note as a fence, ```{note}. Quarto writes code so, ```{r}."""
    name = re.match(r"\{([\w-]+)\}", info)
    languages = "r", "python", "julia", "bash", "sh", "sql", "ojs", "dot"
    return name is not None and name[1] not in languages and not _CODE_DIRECTIVE.search(name[1])


def inline_html(source: Source, markup: str) -> str:
    """Return the HTML of one block's text."""
    if not _INLINE_MARKUP.search(markup):
        return markup
    if "{" in markup and "`" not in markup:
        markup = _CRITIC_MARKUP.sub(lambda edit: edit[1] or edit[2] or "", markup)
    tokens = source.inline(markup)
    tags = Counter(_tag(token) for token in tokens if token.type == "html_inline")
    parts, stars = [], []
    for i, token in enumerate(tokens):
        if token.type == "text":
            parts.append(escape(_UNSHOWN.sub("", token.content)))
        elif token.type == "code_inline":
            parts.append(escape(token.content))
        elif token.type == "math_inline":
            parts.append(escape(f"${token.content}$"))
        elif token.type in ("softbreak", "hardbreak"):
            parts.append("\n")
        elif token.type == "html_inline":
            name = _tag(token)[1]
            is_markup = not name or name in _LONE_TAGS or tags["", name] == tags["/", name]
            is_markup |= token.content.endswith("/>")
            # An author who writes "<file>" means those characters.
            parts.append(token.content if is_markup else escape(token.content))
        elif token.tag in ("em", "strong"):
            if token.nesting > 0:
                stars.append(i > 0 and tokens[i - 1].content[-1:].isdigit())  # "2*3*4", "2**8".
            is_typed = stars[-1] if token.nesting > 0 else stars.pop()
            parts.append(token.markup if is_typed else _element(token))
        elif token.nesting:
            parts.append(_element(token))
    return _RAW_TEXT_TAG.sub("&lt;", "".join(parts))


def _tag(token: Token) -> tuple[str, str]:
    """The slash, if any, and the name."""
    tag = _TAG_NAME.match(token.content)
    return (tag[1], tag[2].lower()) if tag else ("", "")


def _element(token: Token) -> str:
    if token.nesting < 0:
        return f"</{token.tag}>"
    return (
        f'<a href="{escape(str(token.attrs["href"]))}">' if token.tag == "a" else f"<{token.tag}>"
    )
