"""Read a JSON record: a text, or a tree of sections, `{"text", "title", "children"}`."""

from collections.abc import Mapping
from dataclasses import replace
from typing import Any

from ..document.layout import Document, Heading, Layout
from ..runtime.errors import InputError
from ..runtime.files import naming
from ..runtime.limits import MAX_NESTING, check_limit
from ..runtime.records import parse_json
from .plain import read_unchanged
from .plain.paragraphs import find_blocks, split_lines
from .transcripts.whisper import read_segments, segments_of

_SEPARATOR = "\n\n"


def read(source: str) -> Document:
    """Read a file that is one JSON value: a record, or a transcript."""
    value = parse_json(source)
    if segments := segments_of(value):
        return read_segments(segments)
    if not isinstance(value, Mapping) or not value.keys() & {"text", "children"}:
        raise InputError('JSON that is neither a transcript nor a record with a "text"')
    return _document(value, "")


def record_document(record: Mapping[str, Any], where: str) -> Document:
    """Read a line's record. One without an `id` is named by its place."""
    with naming(where):
        if "id" not in record and (segments := segments_of(record)):  # Whisper writes one line.
            return replace(read_segments(segments), id=where.removesuffix(":1"))
        return _document(record, where if record.get("id") is None else record["id"])


def _document(record: Mapping[str, Any], name: str) -> Document:
    if record.get("children") is not None:
        return tree_document(record, name)
    if not isinstance(record.get("text"), str):
        raise InputError('a record needs a "text" that is a string')
    return replace(read_unchanged(record["text"]), id=name)


def tree_document(tree: Mapping[str, Any], name: str) -> Document:
    """Join the nodes' texts in pre-order; each node below the root becomes a heading."""
    texts: list[str] = []
    nodes: list[Heading] = []
    offset = 0
    pending = [(tree, 0)]
    while pending:
        node, depth = pending.pop()
        check_limit(depth, MAX_NESTING, "levels of nesting")
        if not isinstance(node, Mapping):
            raise InputError('each of "children" must be an object')
        title, own_text = _field(node, "title", str), _field(node, "text", str)
        if depth:
            nodes.append(Heading(offset, depth, " ".join(title.split()) or None))
        if own_text:
            texts.append(own_text)
            offset += len(own_text) + len(_SEPARATOR)
        pending += [(child, depth + 1) for child in reversed(_field(node, "children", list))]
    text = _SEPARATOR.join(texts)
    nodes = [node._replace(start=min(node.start, len(text))) for node in nodes]
    layout = Layout(find_blocks(text, split_lines(text)), nodes, whole_tree=True)
    return Document(name, text, layout)


def without_headings(document: Document) -> Document:
    """Forget the author's headings. A given tree keeps its nodes, and loses their titles."""
    layout = document.layout
    nodes = [node._replace(title=None) for node in layout.headings] if layout.whole_tree else []
    return replace(document, layout=replace(layout, headings=nodes))


def _field(node: Mapping[str, Any], key: str, kind: type) -> Any:
    value = node.get(key)
    if value is not None and not isinstance(value, kind):
        raise InputError(f'"{key}" must be a {"list" if kind is list else "string"}')
    return value or kind()
