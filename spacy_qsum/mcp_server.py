"""Tools for an agent over one collection. None takes a path: they know only what was read."""

import threading
from functools import cache, lru_cache
from typing import Annotated, Any

from mcp.server import MCPServer
from mcp.server.mcpserver.exceptions import ToolError
from mcp.types import ToolAnnotations
from pydantic import Field

import spacy_toc
from spacy_toc.common.bridge.docs import make_doc
from spacy_toc.common.document.layout import Document
from spacy_toc.render.contents import Contents

from .collection import Collection
from .render.text import doubts

# No reply is much longer than this many characters. A longer result comes in parts.
MOST_CHARACTERS = 20_000
_MOST_WORDS, _LONGEST_QUESTION, _LONGEST_NAME = 1000, 2000, 300
_OUTLINES_KEPT = 32
_READ_ONLY = ToolAnnotations(read_only_hint=True, open_world_hint=False)
Name = Annotated[str, Field(description="A name from list_documents.", max_length=4096)]
Offset = Annotated[int, Field(ge=0, description="The `next_offset` of the last reply, to go on.")]


class Library:
    """The tools, as methods. Their docstrings are what an agent reads."""

    def __init__(self, collection: Collection, model: str | None, lang: str | None) -> None:
        self._collection = collection
        self._places = {
            str(name): (part, number)
            for part in collection.parts
            for number, name in enumerate(part.names)
        }
        self._nlp = cache(lambda: spacy_toc.load(model, lang=lang))
        self._contents = lru_cache(_OUTLINES_KEPT)(self._outlined)
        self._lock = (
            threading.Lock()
        )  # The SDK runs tools on threads, and tables fill at first use.

    def list_documents(self, offset: Offset = 0) -> dict[str, Any]:
        """List the documents, with their numbers of words."""
        rows = [
            {"name": name, "words": int(part.index.source_words[number])}
            for name, (part, number) in self._places.items()
        ]
        return _page("documents", rows, offset)

    def get_outline(self, document: Name, offset: Offset = 0) -> dict[str, Any]:
        """Return a document's numbered sections. One without headings gets generated ones."""
        with self._lock:
            sections = self._contents(document).to_dict()["sections"]
        rows = [
            {"section": number} | own | {"title": (own["title"] or "")[:_LONGEST_NAME]}
            for number, own in enumerate(sections, 1)
        ]
        return _page("sections", rows, offset) | self._staleness(document)

    def read_section(
        self,
        document: Name,
        section: Annotated[int, Field(ge=0, description="From get_outline; 0 is the whole.")] = 0,
        offset: Offset = 0,
    ) -> dict[str, Any]:
        """Return a section's text, with that of its subsections."""
        with self._lock:
            text = self._document(document).text
            sections = self._contents(document).sections if section else []
        if section > len(sections):
            raise ToolError(f"the document has {len(sections)} sections")
        start, end = (
            (sections[section - 1].start, sections[section - 1].end) if section else (0, len(text))
        )
        stop = min(end, start + offset + MOST_CHARACTERS)
        reply = {
            "text": text[start + offset : stop],
            "next_offset": stop - start if stop < end else None,
        }
        return reply | self._staleness(document)

    def ask(
        self,
        question: Annotated[str, Field(max_length=_LONGEST_QUESTION)],
        words: Annotated[int, Field(ge=1, le=_MOST_WORDS, description="The most to quote.")] = 150,
    ) -> dict[str, Any]:
        """Answer a question with the documents' own sentences, cited, the best first."""
        with self._lock:
            summary = self._collection.summarize(question, words=words)
        rows = [
            sentence.to_json()
            | {"text": sentence.text[: MOST_CHARACTERS // 2]}
            | {"headings": [heading[:_LONGEST_NAME] for heading in sentence.headings[-3:]]}
            for sentence in summary.sentences
        ]
        sentences = _page("sentences", rows, 0)["sentences"]
        return {"sentences": sentences, "confidence": summary.confidence, "note": doubts(summary)}

    def _document(self, name: str) -> Document:
        if name not in self._places:
            raise ToolError("no document has that name: call list_documents")
        part, number = self._places[name]
        return part.documents[number]

    def _outlined(self, name: str) -> Contents:
        document, nlp = self._document(name), self._nlp()
        return spacy_toc.contents(nlp(make_doc(document, nlp)), name)

    def _staleness(self, name: str) -> dict[str, str]:
        is_stale = any(index.is_stale(name) for index in self._collection.stored)
        return {"note": "The file has changed since it was indexed."} if is_stale else {}


def make_server(
    collection: Collection, model: str | None = None, lang: str | None = None
) -> MCPServer:
    """`model` and `lang` are for outlines."""
    server, library = MCPServer("spacy-qsum"), Library(collection, model, lang)
    for tool in library.list_documents, library.get_outline, library.read_section, library.ask:
        server.tool(annotations=_READ_ONLY)(tool)
    return server


def _page(key: str, rows: list[dict[str, Any]], offset: int) -> dict[str, Any]:
    size, stop = 0, offset
    while stop < len(rows) and (size := size + len(str(rows[stop]))) <= MOST_CHARACTERS:
        stop += 1
    stop = max(stop, offset + 1)
    return {key: rows[offset:stop], "next_offset": stop if stop < len(rows) else None}
