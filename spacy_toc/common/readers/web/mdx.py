"""Read MDX: Markdown, less its imports and the tags of its components."""

import re

from ...document.layout import Document
from . import markdown

_BRACES = r"\{(?:[^{}]|\{(?:[^{}]|\{[^{}]*\})*\})*\}"
_SYNTAX = re.compile(
    r"(?P<code>^[ \t]*(?P<fence>`{3,}|~{3,}).*?^[ \t]*(?P=fence)|(?P<ticks>`+)[^\n]*?(?P=ticks))"
    r"|^(?:import\s[^\n]*[{,;'\"]$|export\s(?:const|default|function|let|async|\{))"
    r".*?(?=\n[ \t]*\n|\Z)"
    r"|\{/\*.*?\*/\}|\{['\"] ['\"]\}"
    rf"|</?(?:(?P<tag>[A-Za-z][\w.]*)(?:\s(?:\"[^\"]*\"|'[^']*'|{_BRACES}|[^<>\"'{{])*|/)?)?>",
    re.S | re.M,
)
_LABEL = re.compile(r"""\b(?:title|label|summary|question)=(["'])(.+?)\1""")
_EXPRESSION = re.compile(rf"={_BRACES}")
_HIDDEN = re.compile(r"""display:\s*["']none""")


def read(text: str) -> Document:
    """Read a file, with line numbers."""
    return markdown.read(as_markdown(text), mdx=True)


def as_markdown(text: str) -> str:
    """Return the text without its code for the page. Every line stays where it is."""
    return _SYNTAX.sub(_replace, text)


def _replace(found: re.Match[str]) -> str:
    written, lines = found[0], "\n" * found[0].count("\n")
    if found["code"]:
        return written
    if found["tag"] and found["tag"].islower():
        tag = _EXPRESSION.sub(lambda value: " hidden" * bool(_HIDDEN.search(value[0])), written)
        return " ".join(tag.replace("className=", "class=").split()) + lines
    before = found.string[found.string.rfind("\n", 0, found.start()) + 1 : found.start()]
    stands_alone = not before.strip() and found.string[found.end() : found.end() + 1] in "\n"
    label = _LABEL.search(written) if found["tag"] else None
    if label and stands_alone:
        return f"::: [{label[2]}]{lines}"
    return (
        f"{label[2]}: {lines}" if label and not before.strip() else " " * ("' '" in written) + lines
    )
