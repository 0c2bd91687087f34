"""One self-contained page: the summaries, and beside them the sources that they quote."""

from collections import defaultdict
from collections.abc import Sequence
from typing import Any

import numpy as np

from spacy_toc.render.markup import Mark, blocks_html, render_page

from ..sources import Sources
from ..summary import Summary
from .text import cite, explanation, place_of

# A longer source is shown only around its quoted sentences.
_LONGEST_WHOLE, _CONTEXT = 200_000, 4000


def render_html(summaries: Sequence[Summary]) -> str:
    """Return a page for summaries of one collection."""
    quoted: dict[int, dict[tuple[int, int], str]] = defaultdict(dict)  # Anchors, by source.
    answers = []
    for summary in summaries:
        items = []
        for source, item in zip(summary.source_numbers, cite(summary)[0]):
            span = item.sentence.start, item.sentence.end
            anchor = quoted[source].setdefault(span, f"s{source}-{span[0]}-{span[1]}")
            items.append({"text": item.text, "anchor": anchor, "place": place_of(item.sentence)})
        answers.append({"summary": summary, "sentences": items, "notes": explanation(summary)})
    sources = summaries[0].sources
    assert sources is not None
    keywords = _keyword_ranges(sources, [term for summary in summaries for term in summary.terms])
    return render_page(
        "spacy_qsum",
        "summary.html",
        title=summaries[0].query or "Summary",
        lang=sources.index.language.code,
        answers=answers,
        documents=[_document(sources, number, quoted[number], keywords) for number in quoted],
    )


def _keyword_ranges(sources: Sources, terms: list[int]) -> np.ndarray:
    """Return the start and end of each token that has one of the terms."""
    index, prose = sources.index, sources.index.prose
    parts = np.append(0, np.isin(index.terms.of_part, terms).cumsum())
    tokens = (np.diff(parts[index.terms.bounds]) > 0)[prose.types]
    return np.column_stack([prose.starts[tokens], prose.ends[tokens]])


def _document(
    sources: Sources, number: int, anchors: dict[tuple[int, int], str], keywords: np.ndarray
) -> dict[str, Any]:
    document, name = sources.documents[number], sources.names[number]
    keywords = keywords - sources.index.source_starts[number]
    first, last = keywords[:, 0].searchsorted([0, len(document.text)])
    marks = [Mark(start, end, "<mark>", "</mark>") for start, end in keywords[first:last].tolist()]
    # Quotations come first, so that one which is a single keyword encloses its mark.
    marks[:0] = [
        Mark(start, end, f'<span class="quoted" id="{anchor}" tabindex="-1">', "</span>")
        for (start, end), anchor in anchors.items()
    ]
    mended = sources.index.prose.lexicon.mended
    reach = len(document.text) if len(document.text) <= _LONGEST_WHOLE else _CONTEXT
    excerpts: list[list] = [[]]
    for block in document.layout.blocks:
        if any(start - reach < block.end and block.start < end + reach for start, end in anchors):
            excerpts[-1].append(block)
        elif excerpts[-1]:
            excerpts.append([])
    return {
        "name": name if isinstance(name, str) else f"Document {name}",
        "excerpts": [
            blocks_html(document.text, blocks, marks, mended) for blocks in excerpts if blocks
        ],
    }
