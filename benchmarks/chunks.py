"""How often retrieved chunks bring a question's evidence: ours beside LangChain's."""

from collections.abc import Iterator
from statistics import fmean
from typing import Any, NamedTuple

from spacy.language import Language

import spacy_toc

_CHUNK_WORDS, _RETRIEVED_WORDS = 200, 400


class Piece(NamedTuple):
    source: int
    start: int
    end: int
    searched: str


def compare(topics: list[dict[str, Any]], nlp: Language) -> dict[str, float]:
    """Return the percentage of answerable questions found, for each way of cutting."""
    found: dict[str, list[bool]] = {}
    for topic in topics:
        ours = spacy_toc.chunks(topic["documents"], nlp, max_words=_CHUNK_WORDS)
        ways = {
            "recursive": list(_recursive(topic["documents"])),
            "ours": [Piece(int(c.source), c.start, c.end, c.text) for c in ours],
            "ours with headings": [
                Piece(int(c.source), c.start, c.end, " ".join([*c.headings, c.text])) for c in ours
            ],
        }
        for name, pieces in ways.items():
            found.setdefault(name, []).extend(_hits(topic, pieces))
    return {name: 100 * fmean(hits) for name, hits in found.items()}


def _recursive(texts: list[str]) -> Iterator[Piece]:
    from langchain_text_splitters import RecursiveCharacterTextSplitter

    splitter = RecursiveCharacterTextSplitter(
        chunk_size=_CHUNK_WORDS, chunk_overlap=0, length_function=lambda text: len(text.split())
    )
    for source, text in enumerate(texts):
        end = 0
        for piece in splitter.split_text(text):
            start = text.index(piece, end)
            end = start + len(piece)
            yield Piece(source, start, end, piece)


def _hits(topic: dict[str, Any], pieces: list[Piece]) -> Iterator[bool]:
    import bm25s
    from score_answers import hits
    from Stemmer import Stemmer

    options = {"stopwords": "en", "stemmer": Stemmer("english"), "show_progress": False}
    retriever = bm25s.BM25()
    retriever.index(bm25s.tokenize([p.searched for p in pieces], **options), show_progress=False)
    for query in topic["queries"]:
        if query["relevant"]:
            terms = bm25s.tokenize(query["query"], return_ids=False, **options)
            order = retriever.retrieve(terms, k=len(pieces), show_progress=False).documents[0]
            ranked = map(pieces.__getitem__, order)
            yield hits(list(_within_budget(ranked, topic["documents"])), query["relevant"])


def _within_budget(pieces: Iterator[Piece], texts: list[str]) -> Iterator[tuple[int, int, int]]:
    """The last piece is cut short, so that every way retrieves the same number of words."""
    left = _RETRIEVED_WORDS
    for source, start, end, _ in pieces:
        words = texts[source][start:end].split(maxsplit=left)
        if len(words) > left:
            yield source, start, end - len(words[-1])
            return
        yield source, start, end
        left -= len(words)
