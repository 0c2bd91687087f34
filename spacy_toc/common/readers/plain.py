"""Find the layout of plain text."""

import re

from ..layout import Block, Layout

_LINE = re.compile(r"\S(?:.*\S)?")
_SPEAKER = re.compile(r"[A-Z][\w.'-]*(?: [\w.'()-]+){0,4}: ")


def read(text: str) -> tuple[str, Layout]:
    return text, plain_layout(text)


def plain_layout(text: str, *, find_headings: bool = True) -> Layout:
    """Return the blocks and headings of `text`."""
    lines = list(_LINE.finditer(text))
    speakers = [_SPEAKER.match(text, line.start(), line.end()) for line in lines]
    spoken = 2 * sum(map(bool, speakers)) > len(lines)
    return Layout(
        [
            Block(*line.span(), "turn", speaker.end())
            if spoken and speaker
            else Block(*line.span(), "paragraph", line.start())
            for line, speaker in zip(lines, speakers)
        ]
    )
