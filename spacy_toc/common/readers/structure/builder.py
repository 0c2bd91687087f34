"""Put together the text and layout of a format whose file is not its text."""

from collections.abc import Sequence
from itertools import groupby
from typing import Literal

from ...document.layout import Block, BlockKind, Document, Heading, Layout
from .furniture import set_contents_aside
from .gutenberg import set_licence_aside
from .headings import find_headings
from .speakers import find_turns

_SEPARATOR = "\n\n"


class TextBuilder:
    """Joins blocks with blank lines, and notes where each line of them lies in the file."""

    def __init__(self, unit: Literal["line", "page", "time"] | None) -> None:
        self.layout = Layout(unit=unit)
        self._texts: list[str] = []
        self._size = 0
        self._notes: dict[str, None] = {}
        # Both by the start of a block: how much it stands out, and where its bold opening ends.
        self._ranks: dict[int, float] = {}
        self._leads: dict[int, int] = {}

    def add(
        self,
        text: str,
        kind: BlockKind,
        places: Sequence[float] = (),
        body: int = 0,
        lead: str = "",
    ) -> None:
        """Add a block, with the places of its first lines. Prose loses its runs of spaces.

        `lead` is the opening of the text, if that is bold and so may be a run-in heading.
        """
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
            if lead:
                self._leads[start] = start + len(" ".join(lead.split()))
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
        """Add a short block that stands out from the text, and so may be a heading."""
        if text.strip():
            self._ranks[self._size] = rank
            self.add(text, "paragraph", places)

    def note(self, unread: str) -> None:
        """Tell the user, once, of something that cannot be read."""
        self._notes[unread] = None

    def note_pages(self, pages: Sequence[int], unit: str = "page") -> None:
        """Tell the user which pages, in rising order, have no text."""
        runs = [
            [page for _, page in run] for _, run in groupby(enumerate(pages), lambda p: p[1] - p[0])
        ]
        listed = ", ".join(f"{run[0]}-{run[-1]}" if run[1:] else str(run[0]) for run in runs)
        if pages:
            subject = f"{unit}s {listed} have" if pages[1:] else f"{unit} {listed} has"
            self.note(f"{subject} no text; a scan or a picture needs OCR first")

    def finish(self, *, guess_headings: bool = False, bare_lines: bool = True) -> Document:
        """Return the result. Headings are guessed only where the file marks none but its title.

        `bare_lines` lets lines count that have neither a number nor a look of their own.
        """
        text, layout = _SEPARATOR.join(self._texts), self.layout
        blocks = layout.blocks
        paragraphs = [i for i, block in enumerate(blocks) if block.kind == "paragraph"]
        turns = find_turns([self._texts[i] for i in paragraphs], len(paragraphs))
        for turn, body in turns.items():
            i = paragraphs[turn]
            blocks[i] = blocks[i]._replace(kind="turn", body=blocks[i].start + body)
        unlisted = set_licence_aside(text, blocks) | set_contents_aside(text, blocks)
        layout.headings = given = [
            heading._replace(start=min(heading.start, len(text)))
            for heading in layout.headings
            if heading.start not in unlisted
        ]
        if guess_headings and len(given) <= 1:
            plain = {block.start for block in blocks if block.kind == "paragraph"}
            ranks = {start: rank for start, rank in self._ranks.items() if start in plain}
            guessed = find_headings(text, blocks, ranks, self._leads, bare_lines and not given)
            layout.headings = _beneath(given[0], guessed) if given else guessed
        return Document("", text, layout, list(self._notes))


def _beneath(title: Heading, guessed: list[Heading]) -> list[Heading]:
    later = [heading for heading in guessed if heading.start > title.start]
    depths = sorted({heading.depth for heading in later})
    return [title, *(h._replace(depth=title.depth + 1 + depths.index(h.depth)) for h in later)]
