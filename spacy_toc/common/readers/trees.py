"""Read a tree of sections, `{"text", "title", "children"}`, as one text."""

from collections.abc import Mapping
from typing import Any

from ..layout import Document, Heading
from .plain import plain_layout

_SEPARATOR = "\n\n"


def tree_document(tree: Mapping[str, Any], name: str) -> Document:
    """Join the nodes' texts in pre-order; each node below the root becomes a heading."""
    texts: list[str] = []
    nodes: list[Heading] = []
    offset = 0
    pending = [(tree, 0)]
    while pending:
        node, depth = pending.pop()
        if depth:
            nodes.append(Heading(offset, depth, node.get("title") or None))
        if node.get("text"):
            texts.append(node["text"])
            offset += len(node["text"]) + len(_SEPARATOR)
        pending += [(child, depth + 1) for child in reversed(node.get("children", ()))]
    text = _SEPARATOR.join(texts)
    layout = plain_layout(text)
    layout.headings = [node._replace(start=min(node.start, len(text))) for node in nodes]
    layout.whole_tree = True
    return Document(name, text, layout)
