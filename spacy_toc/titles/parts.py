"""Divide the sections of a very long text into parts, so that titling them takes bounded memory."""

from collections.abc import Iterator

from .tree import Tree

MOST_TOKENS = 120_000


def parts_of(tree: Tree, parent: int | None = None) -> Iterator[tuple[range, slice]]:
    """Yield runs of whole subtrees in pre-order, each with its tokens.

    A section that is too long is a part by itself, with only its opening, before its children's.
    """
    run: list[int] = []
    for node in tree.children[tree.size if parent is None else parent]:
        if run and tree.ends[node] - tree.starts[run[0]] > MOST_TOKENS:
            yield _part(tree, run)
            run = []
        if tree.lengths[node] <= MOST_TOKENS:
            run.append(node)
        else:
            yield range(node, node + 1), slice(tree.starts[node], tree.starts[node] + MOST_TOKENS)
            yield from parts_of(tree, node)
    if run:
        yield _part(tree, run)


def _part(tree: Tree, run: list[int]) -> tuple[range, slice]:
    last = run[-1]
    while tree.children[last]:
        last = tree.children[last][-1]
    return range(run[0], last + 1), slice(tree.starts[run[0]], tree.ends[run[-1]])
