"""Read reStructuredText, with Sphinx's roles and directives, by way of the page that it makes."""

import re
import textwrap
from typing import Any

from docutils import nodes
from docutils.frontend import get_default_settings
from docutils.parsers.rst import Parser
from docutils.utils import new_document

from ...document.layout import Document
from ...runtime.errors import InputError
from ...runtime.limits import MAX_CHARACTERS
from ..structure.builder import TextBuilder
from .blocks import add_blocks
from .nodes import Node, names

_TAGS = {
    **dict.fromkeys(names("literal_block doctest_block math_block"), "pre"),
    **dict.fromkeys(names("term field_name option_group"), "dt"),
    **dict.fromkeys(names("title subtitle caption rubric attribution"), "figcaption"),
    **{name: name for name in names("table thead tbody strong")},
    **{"row": "tr", "entry": "td", "list_item": "li", "superscript": "sup", "subscript": "sub"},
}
_UNSHOWN = names("comment substitution_definition target raw image label colspec meta pending")
_UNSHOWN |= names("footnote_reference decoration")
_STRUCK = names("strike strikethrough del deleted hidden")
_ROLE = re.compile(r":([\w:.+-]+):`([~!]?)(.*?)(?:\s*<[^<>]*>)?`", re.S)
_DIRECTIVE = re.compile(r"\.\. +([\w:.+-]+?) ?::(?:[ \t]+|(?=\n)|$)(.*)((?:\n[ \t]+:[\w-]+:.*)*)")
_CODE_DIRECTIVES = re.compile(
    r"code.*|sourcecode|console|doctest|test(?:code|output)|productionlist|ipython|math|graphviz"
    r"|.*-example|plot|prompt"
)
_SILENT_DIRECTIVES = re.compile(
    r"toctree|index|highlight|(?:\w+:)?(?:current)?module|\w*author|tabularcolumns|program|raw|todo"
    r"|test(?:setup|cleanup)|default-domain|image|contents|audit-event|meta"
)
_INCLUDING_DIRECTIVES = re.compile(r".*include|auto\w+|csv-table|kernel-doc")
_OPENINGS = {
    "versionadded": "Added in version {}.",
    "versionchanged": "Changed in version {}:",
    "deprecated": "Deprecated since version {}:",
    "seealso": "See also: {}",
    "availability": "Availability: {}",
    "impl-detail": "{}",
}
_NUMBERED_ROLES = {"pep": "PEP", "rfc": "RFC"}


def read(text: str) -> Document:
    """Read a file, with line numbers."""
    builder = TextBuilder("line")
    add_blocks(builder, _Converter(builder).parse(text, 1))
    return builder.finish()


class _Converter:
    """Docutils reports what only Sphinx defines as an error, with its source: we read that."""

    def __init__(self, builder: TextBuilder) -> None:
        self.builder = builder
        self.substitutions: dict[str, Any] = {}
        self.settings = get_default_settings(Parser)
        self.settings.report_level = self.settings.halt_level = 5
        self.settings.file_insertion_enabled = self.settings.raw_enabled = False
        self.settings.syntax_highlight, self.settings.line_length_limit = "none", MAX_CHARACTERS

    def parse(self, text: str, line: int) -> Node:
        document = new_document("", self.settings)
        try:
            Parser().parse(text, document)
        except (AssertionError, LookupError, AttributeError, TypeError, ValueError):
            raise InputError("not valid reStructuredText") from None
        self.substitutions |= document.substitution_defs
        return Node("div", children=self._children(document, line - 1, 0))

    def _children(self, parent: Any, shift: int, depth: int) -> list[Node | str]:
        return [part for child in parent.children for part in self._convert(child, shift, depth)]

    def _convert(self, element: Any, shift: int, depth: int) -> list[Node | str]:
        if isinstance(element, nodes.Text):
            return [element.astext()]
        name, line = element.tagname, element.line + shift if element.line else 0
        if name in _UNSHOWN or not _STRUCK.isdisjoint(element["classes"]):
            return []
        if name == "system_message":
            return self._unknown(element, element.get("line", 0) + shift)
        if name == "problematic":
            return [_ROLE.sub(_role_text, element.astext())]
        if name == "substitution_reference":
            defined = self.substitutions.get(element["refname"])
            return [
                defined.astext()
                if defined and "image" not in defined.rawsource
                else element.astext()
            ]
        children = self._children(element, shift, depth + (name == "section"))
        if name == "tgroup":
            return children
        if name == "title" and element.parent.tagname == "section":
            return [Node(f"h{min(depth, 6)}", {}, children, max(line - 1, 1))]
        if isinstance(element, nodes.Admonition) and name != "admonition":
            children.insert(0, Node("figcaption", {}, [name.capitalize()], line))
        attributes = {"class": "footnote"} if name in ("footnote", "citation") else {}
        if name == "entry":
            spans = {"colspan": "morecols", "rowspan": "morerows"}
            attributes = {ours: str(element.get(key, 0) + 1) for ours, key in spans.items()}
        if name == "row":  # Docutils gives a row no line, but its text has one.
            line = next((n.line + shift for n in element.findall(nodes.paragraph) if n.line), 0)
        is_inline = isinstance(element, nodes.Inline) and not isinstance(element, nodes.General)
        is_inline |= name in ("reference", "classifier") or name.startswith("option_")
        if name in ("classifier", "option_argument", "option"):
            children.insert(0, " ")
        tag = _TAGS.get(name, "span" if is_inline or name == "option" else "div")
        return [Node(tag, attributes, children, line)]

    def _unknown(self, message: Any, line: int) -> list[Node | str]:
        """The text of a directive, or of a table, that docutils could not read."""
        source = "".join(n.astext() for n in message.children if n.tagname == "literal_block")
        if not (directive := _DIRECTIVE.match(source)):
            is_lost = message["level"] > 2  # Below that, the source is only quoted as context.
            return [Node("pre", {}, [source], line)] if is_lost else []
        name, argument, rest = directive[1], directive[2], source[directive.end() :]
        if _INCLUDING_DIRECTIVES.fullmatch(name):
            self.builder.note("the files and docstrings that it includes are not read")
        body, first = textwrap.dedent(rest), line + directive[0].count("\n")
        if _SILENT_DIRECTIVES.fullmatch(name):
            return []
        if _CODE_DIRECTIVES.fullmatch(name):
            return [Node("pre", {}, [body if name != "math" else argument + body], first)]
        if name in _OPENINGS:
            version, _, said = (
                argument.partition(" ") if "version" in _OPENINGS[name] else (argument, "", "")
            )
            return [
                self.parse(f"{_OPENINGS[name].format(version)} {said}{body}".lstrip(" "), first)
            ]
        label = "" if name in ("only", "ifconfig", "rst-class", "figure") else argument
        return [Node("dt", {}, [label.replace("\\", "")], line), self.parse(body, first)]


def _role_text(role: re.Match[str]) -> str:
    name, mark, text = role.groups()
    if name in _STRUCK:
        return ""
    text = text.rpartition(".")[2] if mark == "~" else text
    return f"{_NUMBERED_ROLES[name]} {text}" if name in _NUMBERED_ROLES else text
