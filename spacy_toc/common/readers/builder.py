"""Put together the text and layout of a format whose file is not its text."""

from collections.abc import Sequence
from typing import Literal

from ..layout import Block, BlockKind, Heading, Layout
from .furniture import set_contents_aside
from .headings import find_headings
from .signs import ends_sentence
from .speakers import find_turns

_SEPARATOR = "\n\n"
_SHORTEST_PROSE_CELL = 40


class TextBuilder:
    """Joins blocks with blank lines, and notes where each line of them lies in the file."""

    def __init__(self, unit: Literal["line", "page", "time"] | None) -> None:
        self.layout = Layout(unit=unit)
        self._texts: list[str] = []
        self._size = 0
        self._marked: dict[int, float] = {}

    def add(self, text: str, kind: BlockKind, places: Sequence[float] = (), body: int = 0) -> None:
        """Add a block, with the places of its first lines. Prose loses its runs of spaces."""
        lines = text.split("\n")
        if kind != "code":
            lines = [" ".join(line.split()) for line in lines]
        start = offset = self._size
        kept: list[str] = []
        for i, line in enumerate(lines):
            if line.strip() or (kept and kind == "code"):
                if i < len(places) and self.layout.places[-1:] != [places[i]]:
                    self.layout.offsets.append(offset)
                    self.layout.places.append(places[i])
                kept.append(line)
                offset += len(line) + 1
        if kept:
            self._texts.append("\n".join(kept).rstrip())
            end = start + len(self._texts[-1])
            self.layout.blocks.append(Block(start, end, kind, min(start + body, end)))
            self._size = end + len(_SEPARATOR)
            while self.layout.offsets and self.layout.offsets[-1] > end:  # Code's last blank lines.
                self.layout.offsets.pop()
                self.layout.places.pop()

    def add_heading(self, title: str, level: int, places: Sequence[float] = ()) -> None:
        """Add a heading that the file marks as one."""
        self.open_section(title, level)
        self.add(" ".join(title.split()), "heading", places)

    def open_section(self, title: str, level: int) -> None:
        """Start a section at the next block."""
        if title := " ".join(title.split()):
            self.layout.headings.append(Heading(self._size, level, title))

    def add_prominent(self, text: str, rank: float, places: Sequence[float] = ()) -> None:
        """Add a short block that is set larger or bolder than the text, and may be a heading."""
        if text.strip():
            self._marked[len(self.layout.blocks)] = rank
            self.add(text, "paragraph", places)

    def add_row(self, cells: Sequence[str], places: Sequence[float] = ()) -> None:
        """Add a table's row. Only the cells that hold sentences are prose."""
        labels: list[str] = []
        for cell in filter(None, (" ".join(cell.split()) for cell in cells)):
            if len(cell) >= _SHORTEST_PROSE_CELL and ends_sentence(cell):
                self.add(" | ".join(labels), "aside", places)
                self.add(cell, "paragraph", places)
                labels = []
            else:
                labels.append(cell)
        self.add(" | ".join(labels), "aside", places)

    def finish(self, *, guess_headings: bool = False) -> tuple[str, Layout]:
        """Return the result. Headings are guessed only where the file marks none."""
        text, layout = _SEPARATOR.join(self._texts), self.layout
        blocks = layout.blocks
        paragraphs = [i for i, block in enumerate(blocks) if block.kind == "paragraph"]
        turns = find_turns([self._texts[i] for i in paragraphs], len(paragraphs))
        for turn, body in turns.items():
            i = paragraphs[turn]
            blocks[i] = blocks[i]._replace(kind="turn", body=blocks[i].start + body)
        contents = set_contents_aside(text, blocks)
        layout.headings = [
            heading._replace(start=min(heading.start, len(text)))
            for heading in layout.headings
            if heading.start not in contents
        ]
        if guess_headings and not layout.headings:
            marked = {i: rank for i, rank in self._marked.items() if blocks[i].kind == "paragraph"}
            layout.headings = find_headings(text, blocks, marked)
        return text, layout
