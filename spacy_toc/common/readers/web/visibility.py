"""Tell what a page hides or strikes out from what it only folds away until a click."""

import re
from collections.abc import Iterator

from selectolax.lexbor import LexborHTMLParser, LexborNode, SelectolaxError

from .nodes import Node, names

_UNSEEN = names(
    "title script style template noscript noembed noframes svg canvas iframe object video audio"
    " select datalist textarea dialog rt rp annotation annotation-xml mphantom del s strike"
)
# What the usual style sheets, which a saved page lacks, do with these classes.
_HIDING_CLASSES = names(
    "hidden hide d-none is-hidden invisible sr-only visually-hidden visuallyhidden line-through"
    " screen-reader-text screen-reader-only element-invisible katex-html"
)
_SHOWN_WHEN_WIDE = re.compile(r"\b(?:sm|md|lg|xl)[:-](?:block|flex|inline|grid|table)")
_FOLDED = re.compile(
    r"accordion|collaps|\btab(?:s|bed|panel?|content)?(?:\b|_)|\bpanel|faq|answer|spoiler|expand"
    r"|toggle|\bregion\b|\bslide\b|mathml",
    re.I,
)
_POPUP = re.compile(r"menu|modal|dialog|popup|popover|tooltip|dropdown|overlay|nav", re.I)
_CONTROLS = "aria-controls", "data-target", "data-bs-target"

_CSS_PART = re.compile(r"([^{}]*)([{}])")
_CSS_COMMENT = re.compile(r"/\*.*?(?:\*/|$)", re.S)
_DECLARATION = re.compile(
    r"(?:^|;)\s*(display|visibility|opacity|font-size|left|text-indent|text-decoration(?:-line)?)"
    r"\s*:\s*([^;!]*)(!)?"
)
_HIDING_VALUE = {
    "display": re.compile("none"),
    "visibility": re.compile("hidden|collapse"),
    "text-decoration": re.compile(".*line-through"),
    "text-decoration-line": re.compile(".*line-through"),
    **dict.fromkeys(("opacity", "font-size"), re.compile(r"0[a-z%]*\s*$")),
    **dict.fromkeys(("left", "text-indent"), re.compile(r"-\d{4}|-\d{3}em")),
}
_ON_A_WIDE_SCREEN = re.compile(r"@(?:layer|supports)|@media(?!.*(?:print|max-width|prefers))")
_ON_REQUEST = re.compile(r":(?:checked|target)|\[open\]|\.(?:active|open|show|expanded)\b")
_INLINE = (9, 0, 0)  # The specificity of a style attribute.

_Verdicts = dict[
    str, tuple[tuple, bool]
]  # For each property: the winning priority, and if it hides.


class Visibility:
    """The rules of a page's own style sheets, applied to its elements."""

    def __init__(self, page: LexborHTMLParser, stylesheet: str) -> None:
        sheets = [s.text() for s in page.css("style") if s.attributes.get("media") != "print"]
        rules = list(_rules("\n".join([stylesheet, *sheets])))
        hiding = {name for _, found in rules for name, _, hides in found if hides}
        self._verdicts: dict[int, _Verdicts] = {}
        self._folded: set[int] = set()
        for selector, declarations in rules:
            if not any(name in hiding for name, _, _ in declarations):
                continue
            if _ON_REQUEST.search(selector) and not any(hides for *_, hides in declarations):
                self._folded.update(_matches(page, _ON_REQUEST.sub("", selector)))
            for element in _matches(page, selector):
                verdicts = self._verdicts.setdefault(element, {})
                _apply(verdicts, declarations, _specificity(selector))
        self._controlled = {
            target.lstrip("#")
            for control in page.css(", ".join(f"[{name}]" for name in _CONTROLS))
            for name in _CONTROLS
            for target in (control.attributes.get(name) or "").split()
        }

    def hides(self, element: LexborNode, node: Node) -> bool:
        """Whether a reader cannot see the element, or sees it struck out."""
        if node.tag in _UNSEEN:
            return True
        if not (node.attributes or self._verdicts):
            return False
        verdicts = self._verdicts.get(element.mem_id, {})
        if style := node.get("style"):
            _apply(verdicts, list(_declarations(style)), _INLINE)
        causes = {name for name, (_, hides) in verdicts.items() if hides}
        if any(name.startswith("text-decoration") for name in causes):
            return True
        if causes & {"opacity", "font-size"} and (element.css_first("p") or _is_animated(node)):
            causes -= {"opacity", "font-size"} if node.tag != "p" else set()
        if not causes and ("display" in verdicts or not _is_marked_hidden(node)):
            return False
        return not self._opens(element, node)

    def _opens(self, element: LexborNode, node: Node) -> bool:
        """Whether a click would show it, or a script as soon as the page has loaded."""
        label = f"{node.roles} {node.get('id')}"
        if _POPUP.search(label):
            return False
        if node.get("id") in self._controlled or element.mem_id in self._folded:
            return True
        holds_page = element.css_first("main h1, article h1") is not None
        return holds_page or bool(_FOLDED.search(label))


def _is_marked_hidden(node: Node) -> bool:
    if "hidden" in node.attributes:
        return node.get("hidden") != "until-found"
    classes = node.get("class")
    return not _HIDING_CLASSES.isdisjoint(classes.split()) and not _SHOWN_WHEN_WIDE.search(classes)


def _is_animated(node: Node) -> bool:
    """Text that fades in starts out transparent."""
    return "transform" in node.get("style") or bool(re.search("fade|anim|reveal", node.roles))


def _rules(stylesheet: str) -> Iterator[tuple[str, list[tuple[str, bool, bool]]]]:
    """Yield each selector that holds on a wide screen, with what it says of visibility."""
    enclosing: list[str] = []
    for text, brace in _CSS_PART.findall(_CSS_COMMENT.sub("", stylesheet) + "}"):
        if brace == "{":
            enclosing.append(text.rpartition(";")[2].strip())
        elif enclosing:
            selectors = enclosing.pop()
            declarations = list(_declarations(text))
            if declarations and all(map(_ON_A_WIDE_SCREEN.match, enclosing)):
                yield from ((one, declarations) for one in re.split(r",(?![^(]*\))", selectors))


def _declarations(style: str) -> Iterator[tuple[str, bool, bool]]:
    """Yield a property, whether it is important, and whether its value hides."""
    for name, value, important in _DECLARATION.findall(style.lower()):
        yield name, bool(important), bool(_HIDING_VALUE[name].match(value))


def _apply(verdicts: _Verdicts, declarations: list[tuple[str, bool, bool]], weight: tuple) -> None:
    for name, important, hides in declarations:
        if name not in verdicts or (important, weight) >= verdicts[name][0]:
            verdicts[name] = (important, weight), hides


def _specificity(selector: str) -> tuple[int, int, int]:
    tags = len(re.findall(r"(?:^|[\s>+~])[a-z]", selector))
    return selector.count("#"), sum(map(selector.count, ".[:")), tags


def _matches(page: LexborHTMLParser, selector: str) -> list[int]:
    if "::" in selector or ":before" in selector or ":after" in selector:
        return []
    try:
        return [element.mem_id for element in page.css(selector)]
    except SelectolaxError:  # A browser skips a selector that it does not know, too.
        return []
