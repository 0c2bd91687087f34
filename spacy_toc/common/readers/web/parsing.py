"""Parse HTML as a browser does, and keep what it would show."""

import re

from selectolax.lexbor import LexborHTMLParser

from ...runtime.limits import MAX_HTML_NESTING, check_limit
from .nodes import BLOCKS, Node, names
from .visibility import Visibility

LINE = "data-source-line"  # The parser keeps no lines, so each block's tag is given its own.
_TAG = re.compile(rf"<(/?)({'|'.join(sorted(BLOCKS | {'br'}))})(?=[\s>/])", re.I)
_MARK = re.compile(rf" {LINE}=\d+ ")
_MUST_CLOSE = names("div section article blockquote ul ol dl table details center figure aside")
_IS_XHTML = re.compile(r"<html\b[^>]*xmlns=", re.I)
_SELF_CLOSED = re.compile(r"<(?!br\b)([a-z][\w:]*)((?:\s[^<>]*)?)/>")
# Old pages never close these. Past this depth they are passed through, so that recursion is safe.
_WRAPPERS = names("div span font b i u center blockquote ul dl section big small em strong")
_WRAPPER_DEPTH, _DEEPEST = 100, 200


def parse_page(source: str, stylesheet: str = "") -> Node:
    """Return the body of a file, with its lines."""
    if _IS_XHTML.search(source, 0, 2000):
        source = _SELF_CLOSED.sub(r"<\1\2></\1>", source)
    return parse(with_lines(source), stylesheet)


def with_lines(source: str, line: int = 1) -> str:
    """Write into each block's tag the line that it stands on."""
    position = depth = 0

    def mark(tag: re.Match[str]) -> str:
        nonlocal line, position, depth
        if tag[2].lower() in _MUST_CLOSE:
            depth = max(0, depth - 1) if tag[1] else depth + 1
            # Checked here, since the parser's time grows with the square of the depth.
            check_limit(depth, MAX_HTML_NESTING, "levels of nesting")
        if tag[1]:
            return tag[0]
        line += source.count("\n", position, tag.start())
        position = tag.start()
        return f"{tag[0]} {LINE}={line} "

    return _TAG.sub(mark, source)


def parse(source: str, stylesheet: str = "") -> Node:
    """Return the visible elements of the body."""
    page = LexborHTMLParser(source)
    visibility = Visibility(page, stylesheet)
    body = Node("body")
    pending = [(page.body.first_child if page.body else None, body, 1)]
    while pending:
        found, parent, depth = pending.pop()
        if found is None:
            continue
        pending.append((found.next, parent, depth))
        if found.is_text_node:
            text = found.text_content or ""
            parent.children.append(_MARK.sub("", text) if LINE in text else text)
        elif found.is_element_node:
            node = Node(found.tag or "", found.attributes)  # type: ignore[arg-type]
            if visibility.hides(found, node):
                continue
            line = node.attributes.pop(LINE, None)
            node.line = int(line) if line and line.isdecimal() else 0
            parent.children.append(node)
            if depth > _WRAPPER_DEPTH and node.tag in _WRAPPERS:
                pending.append((found.first_child, parent, depth))
            else:
                check_limit(depth, _DEEPEST, "levels of nesting")
                pending.append((found.first_child, node, depth + 1))
    return body
