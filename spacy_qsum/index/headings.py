"""The headings and defined terms of a collection, and the sentences that each stands over."""

import re
from collections.abc import Callable, Iterable
from itertools import pairwise

import numpy as np

from spacy_toc.common.document.layout import Block, Heading, Layout
from spacy_toc.common.readers.structure.signs import is_title
from spacy_toc.common.text.ragged import owners_of

from .bags import Bags

_IMPLIED_LEVEL, _TERM_LEVEL = 1 << 29, 1 << 30  # Below every heading.
_LONGEST_LABEL, _LONGEST_QUESTION = 80, 240  # Characters.
_DEFINITION_BLOCKS = 8  # A reader does not say where a definition ends.


class Headings:
    """Arrays with an entry for each heading, and a last one that stands for "none"."""

    def __init__(
        self,
        text: str,
        layout: Layout,
        source_starts: np.ndarray,
        sentence_starts: np.ndarray,
        passages: np.ndarray,
        bags_of: Callable[[list[str]], Bags],
    ) -> None:
        titles = _titles(text, layout, source_starts)
        taken = {heading.start for heading, _ in titles}
        labels = [pair for pair in _labels(text, layout) if pair[0].start not in taken]
        listed = sorted([*titles, *_titled(layout), *labels], key=lambda pair: pair[0].start)
        source_ends = np.append(source_starts[1:], len(text))
        starts = np.array([heading.start for heading, _ in listed], np.int64)
        ends = source_ends[source_starts.searchsorted(starts, side="right") - 1].tolist()
        parents, above = [], []  # type: ignore[var-annotated]
        for number, (heading, limit) in enumerate(listed):
            ends[number] = min(ends[number], limit or ends[number])
            while above and (
                listed[above[-1]][0].depth >= heading.depth or ends[above[-1]] <= heading.start
            ):
                closed = above.pop()
                ends[closed] = min(ends[closed], heading.start)
            parents.append(above[-1] if above else -1)
            above.append(number)
        self.titles = [heading.title or "" for heading, _ in listed]
        self.is_term = np.array([heading.depth == _TERM_LEVEL for heading, _ in listed] + [False])
        self._is_shown = [0 < heading.depth < _TERM_LEVEL for heading, _ in listed]
        self.parents = np.array([*parents, -1], np.int32)
        self.sentences = sentence_starts.searchsorted([[*starts, 0], [*ends, 0]])  # First, and end.
        self.own = np.full(len(sentence_starts), -1, np.int32)  # Each sentence's innermost.
        for number, (first, end) in enumerate(self.sentences.T.tolist()):
            self.own[first:end] = number
        # Titles, terms and implied headings are sentences too, and the first of their own.
        firsts, lasts = self.sentences[:, :-1]
        is_quotable = (lasts > firsts + 1) & (np.append(sentence_starts, -1)[firsts] == starts)
        self.is_label = np.zeros(len(sentence_starts), bool)
        self.is_label[firsts[is_quotable & ~self.is_term[:-1]]] = True
        beyond = np.append(passages, passages[-1:] + 1) if len(passages) else np.zeros(1, int)
        firsts, lasts = self.sentences
        self.passages = np.array(
            [beyond[firsts], np.where(lasts > firsts, beyond[lasts - 1] + 1, beyond[firsts])]
        )
        self.bags = bags_of([*self.titles, ""])
        order = self.bags.terms.argsort(kind="stable")
        self._terms, self._owners = self.bags.terms[order], owners_of(self.bags.bounds)[order]

    def having(self, terms: Iterable[int]) -> np.ndarray:
        """Return the headings that have any of the terms."""
        ranges = (self._terms.searchsorted((term, term + 1)) for term in terms)
        return np.concatenate([self._owners[:0], *(self._owners[low:high] for low, high in ranges)])

    def names(self, heading: int, token: str) -> bool:
        """Whether a heading has an identifier, a version or an acronym, whole."""
        title = self.titles[heading] if heading < len(self.titles) else ""
        return token in title and bool(
            not token.isascii() or re.search(rf"(?<![\w.]){re.escape(token)}\b", title)
        )

    def trail(self, sentence: int) -> list[str]:
        """Return the titles above a sentence, outermost first."""
        titles, heading = [], int(self.own[sentence])
        while heading >= 0:
            titles += [self.titles[heading]] * self._is_shown[heading]
            heading = int(self.parents[heading])
        return titles[::-1]


def _titles(text: str, layout: Layout, starts: np.ndarray) -> list[tuple[Heading, int | None]]:
    """A short first line is its document's title, though it opens no section."""
    firsts = np.searchsorted([block.start for block in layout.blocks], starts)
    blocks = [layout.blocks[i] for i in np.unique(firsts) if i < len(layout.blocks)]
    taken = {heading.start for heading in layout.headings}
    return [
        (Heading(start, 0, text[start:end]), None)
        for start, end, kind, _ in blocks
        if kind != "turn" and start not in taken
        if is_title(text[start:end])
    ]


def _titled(layout: Layout) -> list[tuple[Heading, int | None]]:
    return [(heading, None) for heading in layout.headings if heading.title]


def _labels(text: str, layout: Layout) -> list[tuple[Heading, int | None]]:
    """Each term or implied heading, and the furthest that its text is taken to reach."""
    blocks = layout.blocks
    found: list[tuple[Heading, int | None]] = []
    for number, (block, following) in enumerate(pairwise(blocks)):
        if block.kind == "term" or _is_implied_heading(text, block, following):
            level = _TERM_LEVEL if block.kind == "term" else _IMPLIED_LEVEL
            reach = blocks[number : number + _DEFINITION_BLOCKS + 1][-1].end
            found.append((Heading(block.start, level, text[block.start : block.end]), reach))
    return found


def _is_implied_heading(text: str, block: Block, following: Block) -> bool:
    """A question or a few words, alone above a paragraph that neither asks nor is as short."""
    size = block.end - block.start
    if size > _LONGEST_QUESTION or block.kind != "paragraph" or following.kind != "paragraph":
        return False
    line = text[block.start : block.end]
    if line.endswith(("?", "？")):
        return ". " not in line and not text.endswith(("?", "？"), 0, following.end)
    is_short = size < min(_LONGEST_LABEL, following.end - following.start)
    return is_short and is_title(line) and (line[0].isupper() or not line.isascii())
