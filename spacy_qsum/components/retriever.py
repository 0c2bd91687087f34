"""The `passage_retriever` component."""

from collections.abc import Sequence

from spacy.tokens import Doc

from spacy_toc.common.ml.encoders import Encoder

from ..retrieval.inquiry import Inquiry
from ..retrieval.passages import retrieve
from .stage import PASSAGES, Stage, sentence_ranges


class PassageRetriever(Stage):
    """Keeps so many `words` of the passages that are nearest the query."""

    def __init__(self, encoder: Encoder, words: int, upstream: Sequence[str]) -> None:
        self.encoder, self.words, self.upstream = encoder, words, frozenset(upstream)

    def process(self, inquiry: Inquiry) -> None:
        inquiry.use(self.encoder)
        inquiry.narrow_to(retrieve(inquiry.index, inquiry.question, inquiry.words, self.words))

    def write(self, inquiry: Inquiry, doc: Doc) -> None:
        assert inquiry.retrieved is not None
        self.set_spans(
            doc, PASSAGES, inquiry, sentence_ranges(inquiry, inquiry.retrieved, joined=True)
        )
