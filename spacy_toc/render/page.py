"""A web page with the contents in a pane beside the text."""

from __future__ import annotations

from bisect import bisect_left, bisect_right
from collections.abc import Iterator, Sequence
from typing import TYPE_CHECKING, Any

from ..common.document.layout import Block
from ..common.readers.structure.signs import RULE
from .markup import blocks_html, describe_place, render_page

if TYPE_CHECKING:
    from .contents import Contents


def outline_page(outlines: Sequence[Contents]) -> str:
    """Return one self-contained page for the documents."""
    documents = [
        {"name": contents.document.id, "parts": list(_parts(contents))} for contents in outlines
    ]
    title = outlines[0].document.id if len(outlines) == 1 else ""
    return render_page(
        __package__,
        "outline.html",
        title=title or "Contents",
        lang=outlines[0].lang,
        documents=documents,
    )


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
