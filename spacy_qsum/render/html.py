"""One self-contained page: the summaries, and beside them the sources that they quote."""

import os
from collections import defaultdict
from collections.abc import Sequence
from pathlib import Path
from typing import Any
from urllib.parse import quote

import numpy as np

from spacy_toc.render.markup import Mark, blocks_html, render_page

from ..sources import Sources
from ..summary import Sentence, Summary
from .text import cite, doubts, explanation, place_of

# A longer source is shown only around its quoted sentences.
_LONGEST_WHOLE, _CONTEXT = 200_000, 4000


def render_html(summaries: Sequence[Summary]) -> str:
    """Return a page for summaries of one collection."""
    quoted: dict[int, dict[tuple[int, int], str]] = defaultdict(dict)  # Anchors, by source.
    answers = []
    for summary in summaries:
        passages = []
        for passage in cite(summary)[0]:
            source, first, lines = passage.source_number, passage.sentences[0], []
            for sentence, line in zip(passage.sentences, passage.lines):
                span = sentence.start, sentence.end
                anchor = quoted[source].setdefault(span, f"s{source}-{span[0]}-{span[1]}")
                lines.append({"text": line, "anchor": anchor, "kind": sentence.kind or ""})
            passages.append({"lines": lines, "place": place_of(first), "address": _address(first)})
        notes = filter(None, [doubts(summary), *explanation(summary)])
        answers.append({"summary": summary, "passages": passages, "notes": list(notes)})
    sources = summaries[0].sources
    assert sources is not None
    # With the focus on it, a browser opens the source at the best passage.
    lead = next((anchor for anchors in quoted.values() for anchor in anchors.values()), "")
    keywords = _keyword_ranges(sources, [term for summary in summaries for term in summary.terms])
    return render_page(
        "spacy_qsum",
        "summary.html",
        title=summaries[0].query or "Summary",
        lang=sources.index.language.code,
        answers=answers,
        documents=[_document(sources, number, quoted[number], keywords, lead) for number in quoted],
    )


def _address(sentence: Sentence) -> str:
    """A link to the file as it was named, so that a page which is passed on shows no more."""
    if not isinstance(sentence.source, str) or not os.path.isfile(sentence.source):  # noqa: PTH113
        return ""
    path = Path(sentence.source)
    address = path.as_uri() if path.is_absolute() else f"./{quote(os.fsencode(path.as_posix()))}"
    return address + (f"#page={sentence.page}" if sentence.page else "")


def _keyword_ranges(sources: Sources, terms: list[int]) -> np.ndarray:
    """Return the start and end of each token that has one of the terms."""
    index, prose = sources.index, sources.index.prose
    parts = np.append(0, np.isin(index.terms.of_part, terms).cumsum())
    tokens = (np.diff(parts[index.terms.bounds]) > 0)[prose.types]
    return np.column_stack([prose.starts[tokens], prose.ends[tokens]])


def _document(
    sources: Sources,
    number: int,
    anchors: dict[tuple[int, int], str],
    keywords: np.ndarray,
    lead: str,
) -> dict[str, Any]:
    document, name = sources.documents[number], sources.names[number]
    keywords = keywords - sources.index.source_starts[number]
    first, last = keywords[:, 0].searchsorted([0, len(document.text)])
    marks = [Mark(start, end, "<mark>", "</mark>") for start, end in keywords[first:last].tolist()]
    # Quotations come first, so that one which is a single keyword encloses its mark.
    marks[:0] = [
        Mark(
            start,
            end,
            f'<span class="quoted" id="{anchor}" tabindex="-1"{" autofocus" * (anchor == lead)}>',
            "</span>",
        )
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
