"""`spacy-toc trees`."""

from __future__ import annotations

import random
from bisect import bisect_left
from pathlib import Path
from typing import TYPE_CHECKING, Annotated, Any

from typer import Option

from ..common.runtime.console import json_line, note, progress, skip_errors
from ..common.runtime.errors import InputError
from . import options

if TYPE_CHECKING:
    from ..common.document.layout import Document

Tree = dict[str, Any]


def trees(
    files: options.Files,
    output: Annotated[Path, Option(metavar="DIR", help="Gets train.jsonl and dev.jsonl.")],
    dev_share: Annotated[float, Option(min=0, max=0.9, help="Share of the trees for dev.")] = 0.1,
    encoding: options.Encoding = None,
    exclude: options.Exclude = None,
    force: options.Force = False,
) -> None:
    """Turn documents that have headings into trees to train on."""
    from ..common.readers import read_documents
    from ..common.readers.folders import find_all_files
    from ..common.runtime.files import naming
    from ..common.runtime.outputs import check_output, write_file

    outputs = output / "train.jsonl", output / "dev.jsonl"
    names = list(skip_errors(find_all_files(files, exclude or (), note)))
    for path in outputs if output.exists() else ():
        check_output(path, names, force=force)
    documents = skip_errors(progress(read_documents(names, encoding), "Documents"))
    found = [tree for tree in map(_tree, documents) if tree["children"]]
    if len(found) == 1:  # One book: its chapters are the trees.
        chapters = [child for child in found[0]["children"] if child["children"]]
        found = [{"id": f"{found[0]['id']}#{i}", **tree} for i, tree in enumerate(chapters, 1)]
    if len(found) < 2:
        raise InputError(f"{', '.join(files)}: training needs two or more documents with headings")
    random.Random(0).shuffle(found)
    held_out = min(len(found) - 1, max(1, round(dev_share * len(found))))
    output.mkdir(parents=True, exist_ok=True)
    for path, part in zip(outputs, (found[held_out:], found[:held_out])):
        lines = (json_line({"source": "documents", **tree}) + "\n" for tree in part)
        with naming(path):
            write_file(path, "".join(lines).encode())
        note(f"{path}: {len(part)} of {len(found)} trees")


def _tree(document: Document) -> Tree:
    """The prose under each heading. Headings, code and asides are left out of the texts."""
    from ..common.document.layout import PROSE_KINDS
    from ..common.readers.structure.numbering import without_number

    text, headings = document.text, document.layout.headings
    blocks = [block for block in document.layout.blocks if block.kind in PROSE_KINDS]
    starts = [block.start for block in blocks]
    bounds = [0, *(bisect_left(starts, heading.start) for heading in headings), len(blocks)]
    path: list[tuple[int, Tree]] = []
    for (_, level, title), first, last in zip([(0, 0, ""), *headings], bounds, bounds[1:]):
        own = [text[b.body if b.kind == "item" else b.start : b.end] for b in blocks[first:last]]
        prose = "\n\n".join(" ".join(paragraph.split()) for paragraph in own)
        node = {"title": without_number(title or ""), "text": prose, "children": []}
        path = [(above, parent) for above, parent in path if above < level]
        if path:
            path[-1][1]["children"].append(node)
        path.append((level, node))
    root = _pruned(path[0][1])
    if len(root["children"]) == 1 and root["children"][0]["children"]:  # The document's title.
        root = root["children"][0]
    return {"id": document.id, **root}


def _pruned(node: Tree) -> Tree:
    children = map(_pruned, node["children"])
    return node | {"children": [c for c in children if c["title"] and (c["text"] or c["children"])]}
