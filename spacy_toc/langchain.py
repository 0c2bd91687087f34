"""A LangChain text splitter. It needs the `langchain` extra."""

from collections.abc import Callable
from copy import deepcopy
from typing import Any

from langchain_core.documents import Document
from langchain_text_splitters import TextSplitter
from spacy.language import Language

from . import DEFAULT_CHUNK_WORDS, chunks, load
from .chunking import Chunk


class TopicSplitter(TextSplitter):
    """Splits at topic boundaries. Sizes are in words, unless there is a `length_function`."""

    def __init__(
        self,
        chunk_size: int = DEFAULT_CHUNK_WORDS,
        length_function: Callable[[str], int] | None = None,
        *,
        nlp: Language | None = None,
        chunk_overlap: int = 0,
        **options: Any,
    ) -> None:
        if chunk_overlap:
            raise ValueError("chunks end where topics do, so chunk_overlap must be 0")
        super().__init__(chunk_size, 0, length_function or len, **options)
        self._nlp, self._length = nlp or load(), length_function

    def split_text(self, text: str) -> list[str]:
        return [chunk.text for chunk in self._chunks(text)]

    def create_documents(
        self, texts: list[str], metadatas: list[dict[Any, Any]] | None = None
    ) -> list[Document]:
        """Add "headings", "start_index" and "end_index" to each chunk's metadata."""
        return [
            Document(
                chunk.text,
                metadata=deepcopy(metadata)
                | {"headings": " > ".join(chunk.headings)}  # Vector stores take no lists.
                | {"start_index": chunk.start, "end_index": chunk.end},
            )
            for text, metadata in zip(texts, metadatas or [{}] * len(texts))
            for chunk in self._chunks(text)
        ]

    def _chunks(self, text: str) -> list[Chunk]:
        return chunks(text, self._nlp, max_words=self._chunk_size, length=self._length)
