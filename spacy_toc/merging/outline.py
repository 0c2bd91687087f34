"""Put groups of passages in reading order, and lay them out as one text for the title model."""

from bisect import bisect_left, bisect_right
from collections import Counter, defaultdict
from collections.abc import Iterator, Sequence
from dataclasses import dataclass, field, replace

import numpy as np

from ..common.document.layout import PROSE_KINDS, Block, Document, Heading, Layout
from ..common.document.sections import Section
from ..common.readers.structure.signs import fold
from .grouping import Group
from .passages import Passage

_SAMPLE = 9000  # Characters of a section that the title model reads.
_ACRONYM = 6  # A longer heading in capitals is only shouted.
_AGREEMENT = 0.4  # The share of a section that must stand under one heading, to take its title.


@dataclass
class MergedSection:
    """Passages on one subtopic, the most representative first. A parent has none of its own."""

    depth: int
    passages: list[Passage] = field(default_factory=list)
    title: str | None = None
    generated: bool = True


def lay_out(
    groups: Sequence[Group], passages: Sequence[Passage], vectors: np.ndarray, depth: int = 1
) -> Iterator[MergedSection]:
    """Yield the sections in pre-order. Each comes where its passages stand in their documents."""

    def mean_place(group: Group) -> tuple[bool, float]:
        own = [passages[member] for member in group.members]
        is_stray = depth == 1 and len({p.source for p in own}) == 1 and _is_whole(own, passages)
        return is_stray, float(
            np.average([p.place for p in own], weights=[_size(p) ** 0.5 for p in own])
        )

    used = set()
    for group in sorted(groups, key=mean_place):
        if len(children := _one_to_a_heading(group.children, passages)) > 1:
            yield MergedSection(depth)
            yield from lay_out(children, passages, vectors, depth + 1)
            continue
        members = np.sort(group.members)
        own = [passages[member] for member in members]
        heading = _agreed_heading(own)
        heading = None if fold(heading or "") in used else heading
        used.add(fold(heading or ""))
        typical = vectors[members] @ vectors[members].mean(axis=0)
        yield MergedSection(depth, _joined(own, typical), heading, heading is None)


def _one_to_a_heading(leaves: Sequence[Group], passages: Sequence[Passage]) -> list[Group]:
    """Join the leaves that their authors give one name."""
    named: defaultdict[str | int, list[np.ndarray]] = defaultdict(list)
    for number, leaf in enumerate(leaves):
        heading = _agreed_heading([passages[member] for member in leaf.members])
        named[fold(heading) if heading else number].append(leaf.members)
    return [Group(np.concatenate(members)) for members in named.values()]


def as_one_text(
    sections: Sequence[MergedSection], documents: Sequence[Document], turn: int
) -> Document:
    """Return a tree whose sections have the prose of their best passages.

    The title model trusts an opening most, so each `turn` opens with another passage.
    """
    parts: list[str] = []
    layout, size = Layout(whole_tree=True), 0
    for section in sections:
        layout.headings.append(Heading(size, section.depth, section.title))
        reached = np.cumsum([0, *map(_size, section.passages)])
        read = section.passages[: int(np.searchsorted(reached, _SAMPLE))]
        ranked = sorted(enumerate(read), key=lambda pair: 0.1 * pair[0] - pair[1].opening)
        first = turn % max(len(ranked), 1)
        for _, passage in ranked[first:] + ranked[:first]:
            for text in _paragraphs(passage, documents[passage.source]):
                layout.blocks.append(Block(size, size + len(text), "paragraph", size))
                parts.append(f"{text}\n\n")
                size += len(parts[-1])
    return Document("", "".join(parts), layout)


def vote(readings: Sequence[Section]) -> list[str]:
    """Return the titles proposed for one section in several readings, the best overall first."""
    totals: defaultdict[str, float] = defaultdict(float)
    for reading in readings:
        for title, score in reading.candidates:
            totals[title] += score - reading.candidates[-1][1]
    totals.pop("Introduction", None)  # The section is first only because we put it there.
    return sorted(totals, key=lambda title: -totals[title])


def blocks_in(passage: Passage, document: Document) -> list[Block]:
    """Return the passage's blocks, cut to it."""
    blocks, start, end = document.layout.blocks, passage.start, passage.end
    first = bisect_right(blocks, start, key=lambda block: block.end)
    own = blocks[first : bisect_left(blocks, end, key=lambda block: block.start)]
    return [Block(max(b.start, start), min(b.end, end), b.kind, max(b.body, start)) for b in own]


def _paragraphs(passage: Passage, document: Document) -> Iterator[str]:
    if passage.heading:
        yield f"{passage.heading}."
    for block in blocks_in(passage, document):
        if block.kind in PROSE_KINDS:
            yield document.text[block.body : min(block.end, block.body + _SAMPLE)]


def _agreed_heading(passages: Sequence[Passage]) -> str | None:
    """The heading that much of a section stands under, in one document or in several."""
    shares: Counter[str] = Counter()
    for passage in passages:
        shares[fold(passage.heading)] += round(_size(passage) ** 0.5)
    best, share = shares.most_common(1)[0]
    if not best or share < _AGREEMENT * shares.total():
        return None
    spellings = (p.heading for p in passages if fold(p.heading) == best)
    heading = min(spellings, key=lambda own: sum(map(str.isupper, own))).rstrip(".:")
    return heading.capitalize() if heading.isupper() and len(heading) > _ACRONYM else heading


def _joined(passages: Sequence[Passage], typical: np.ndarray) -> list[Passage]:
    """Join the passages that follow one another under a heading, and put the most typical first."""
    runs: list[tuple[float, Passage]] = []
    for passage, score in zip(passages, typical.tolist()):
        best, last = runs[-1] if runs else (0, None)
        if last and _follows(last, passage) and len(last.reprints) == len(passage.reprints):
            pairs = list(zip(last.reprints, passage.reprints))
            if all(_follows(*pair) for pair in pairs):
                reprints = [replace(first, end=second.end) for first, second in pairs]
                runs[-1] = max(best, score), replace(last, end=passage.end, reprints=reprints)
                continue
        runs.append((score, passage))
    return [passage for _, passage in sorted(runs, key=lambda run: -run[0])]


def _follows(first: Passage, second: Passage) -> bool:
    is_next = first.source == second.source and 0 <= second.start - first.end < 20
    return is_next and first.heading == second.heading


def _is_whole(own: Sequence[Passage], passages: Sequence[Passage]) -> bool:
    return len(own) == sum(passage.source == own[0].source for passage in passages)


def _size(passage: Passage) -> int:
    return passage.end - passage.start
