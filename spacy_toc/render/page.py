"""A web page with the contents in a pane beside the text."""

from __future__ import annotations

import re
from bisect import bisect_left, bisect_right
from collections.abc import Iterator, Sequence
from pathlib import PurePath
from typing import TYPE_CHECKING, Any

from ..common.document.layout import Block
from ..common.readers.formats import suffix_format
from ..common.readers.structure.signs import RULE, is_title
from .markup import blocks_html, describe_place, render_page

if TYPE_CHECKING:
    from .contents import Contents


def outline_page(outlines: Sequence[Contents]) -> str:
    """Return one self-contained page for the documents."""
    documents = [
        {"name": _title(contents), "parts": list(_parts(contents))} for contents in outlines
    ]
    title = documents[0]["name"] if len(outlines) == 1 else ""
    return render_page(
        __package__,
        "outline.html",
        title=title or "Contents",
        lang=outlines[0].lang,
        documents=documents,
    )


def _title(contents: Contents) -> str:
    """The document's own title, or else its file's name as words."""
    document, sections = contents.document, contents.sections
    if sections and not sections[0].generated and all(s.depth > 1 for s in sections[1:]):
        return sections[0].title or ""
    opened = {section.start for section in sections if not section.generated}
    for start, end, kind, _ in [b for b in document.layout.blocks if b.kind != "aside"][:1]:
        line = " ".join(document.text[start:end].split())
        if kind not in ("turn", "item", "code", "row") and start not in opened and is_title(line):
            return line
    path = PurePath(str(document.id))
    return re.sub(r"[_-]+", " ", path.stem if suffix_format(path.name) else path.name)


def _parts(contents: Contents) -> Iterator[dict[str, Any]]:
    """The text before the first section, then each section with the text before the next."""
    text, layout = contents.document.text, contents.document.layout
    blocks = [b for b in layout.blocks if not RULE.fullmatch(text, b.start, b.end)]
    starts, ends = [block.start for block in blocks], [block.end for block in blocks]
    bounds = [0, *(section.start for section in contents.sections), len(text)]
    for section, start, end in zip([None, *contents.sections], bounds, bounds[1:]):
        own = [
            Block(max(b.start, start), min(b.end, end), b.kind, max(b.body, start))
            for b in blocks[bisect_right(ends, start) : bisect_left(starts, end)]
            if start < end
        ]
        if section and not section.generated and own and own[0].kind == "heading":
            del own[0]  # The page prints the title itself.
        place = describe_place(layout.locate(start))
        yield {
            "section": section,
            "place": place,
            "html": blocks_html(text, own, mended=contents.mended),
        }
