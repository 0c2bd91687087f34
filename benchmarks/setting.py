"""Where a run reads and writes, and the texts that it measures on."""

from collections import Counter
from collections.abc import Iterator
from dataclasses import dataclass
from itertools import chain, cycle
from pathlib import Path
from typing import Any

import srsly

Tree = dict[str, Any]


@dataclass(frozen=True)
class Setting:
    """The options of a run."""

    data: Path
    scratch: Path
    output: Path
    wcluster: Path | None
    quick: bool

    @property
    def split(self) -> str:
        return "dev" if self.quick else "test"

    def trees(self, per_source: int) -> list[Tree]:
        """Return the first trees of each source."""
        seen: Counter[str] = Counter()
        chosen = []
        for tree in self._read(self.split):
            seen[tree["source"]] += 1
            if seen[tree["source"]] <= per_source:
                chosen.append(tree)
        return chosen[:2] if self.quick else chosen

    def paragraphs(self, words: int) -> list[str]:
        """Return so many words of running text, none of it repeated while the data lasts."""
        trees = chain.from_iterable(map(self._read, dict.fromkeys([self.split, "dev", "train"])))
        texts = (node["text"] for tree in trees for node in nodes(tree) if node["text"])
        chosen = []
        for paragraph in cycle(paragraph for text in texts for paragraph in text.split("\n\n")):
            if words <= 0:
                break
            chosen.append(paragraph)
            words -= len(paragraph.split())
        return chosen

    def text(self, words: int) -> str:
        """Return `paragraphs` as one text."""
        return "\n\n".join(self.paragraphs(words))

    def documents(self, words: int, each: int = 4000) -> list[str]:
        """Return `paragraphs` as texts of about `each` words."""
        groups: dict[int, list[str]] = {}
        position = 0
        for paragraph in self.paragraphs(words):
            groups.setdefault(position // each, []).append(paragraph)
            position += len(paragraph.split())
        return ["\n\n".join(group) for group in groups.values()]

    def queries(self) -> list[str]:
        """Return questions that even the shortest of the texts bears on."""
        openings = (paragraph.split()[:8] for paragraph in self.paragraphs(1000)[:5])
        return [f"What is said about {' '.join(words)}?" for words in openings]

    def save(self, name: str, text: str) -> Path:
        """Write a scratch file."""
        path = self.scratch / name
        path.parent.mkdir(exist_ok=True)
        path.write_text(text, encoding="utf-8")
        return path

    def _read(self, split: str) -> Iterator[Tree]:
        for file in sorted((self.data / "toc" / split).glob("*.jsonl.gz")):
            yield from srsly.read_gzip_jsonl(file)


def nodes(tree: Tree) -> Iterator[Tree]:
    """Yield a tree's nodes in pre-order, the root first."""
    yield tree
    for child in tree["children"]:
        yield from nodes(child)


def flat_text(tree: Tree) -> str:
    """Return a node's text with that of all below it."""
    return "\n\n".join(node["text"] for node in nodes(tree) if node["text"])


def count_words(texts: list[str]) -> int:
    """Count words between white space."""
    return sum(len(text.split()) for text in texts)
