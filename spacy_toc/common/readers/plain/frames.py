"""Take away the frames of stars that licences and notices draw around a paragraph."""

import re

_FRAME = re.compile(r"^ *([*#])\1{9,} *\n(?: *\1.*\1 *\n)+? *\1{10,} *$", re.M)
_EDGES = re.compile(r"^ *(?:[*#]{10,}|[*#])|[*#](?= *$)", re.M)


def without_frames(text: str) -> str:
    """Return the text with spaces for its frames, so that no offset moves."""
    if "*" * 10 not in text and "#" * 10 not in text:
        return text
    return _FRAME.sub(lambda frame: _EDGES.sub(lambda edge: " " * len(edge[0]), frame[0]), text)
