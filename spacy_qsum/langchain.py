"""A LangChain document compressor. It needs the `langchain` extra."""

from collections.abc import Sequence
from functools import cached_property
from itertools import groupby
from typing import Any

from langchain_core.documents import BaseDocumentCompressor, Document

from . import load
from .collection import Summarizer
from .summary import DEFAULT_WORDS


class AnswerCompressor(BaseDocumentCompressor):
    """Keeps, of retrieved documents, the sentences that answer: at most `words` words in all."""

    words: int = DEFAULT_WORDS
    model: str | None = None
    lang: str | None = None

    @cached_property
    def _summarizer(self) -> Summarizer:
        return load(self.model, lang=self.lang)

    def compress_documents(
        self, documents: Sequence[Document], query: str, callbacks: Any = None
    ) -> Sequence[Document]:
        """Return a document for each that has an answer, the best first, with its metadata."""
        collection = self._summarizer.index([document.page_content for document in documents])
        summary, kept = collection.summarize(query, words=self.words), []
        for source in dict.fromkeys(sentence.source for sentence in summary.sentences):
            own = sorted(
                (s for s in summary.sentences if s.source == source), key=lambda s: s.start
            )
            passages = (
                " ".join(s.text for s in run) for _, run in groupby(own, lambda s: s.passage)
            )
            original = documents[int(source)]
            found = {"relevance_score": summary.confidence * max(s.score for s in own)}
            kept.append(
                Document("\n\n".join(passages), id=original.id, metadata=original.metadata | found)
            )
        return kept
