"""The `marcu_aligner` component."""

from spacy.tokens import Doc

from ..retrieval.inquiry import Inquiry
from .stage import Stage, spans_of


class Aligner(Stage):
    """Keeps the sentences of each document that together lie nearest the query."""

    def process(self, inquiry: Inquiry) -> None:
        if inquiry.is_matched:
            inquiry.align()

    def write(self, inquiry: Inquiry, doc: Doc) -> None:
        kept = inquiry.expansion.topic.sentences[inquiry.aligned] if inquiry.is_matched else ()
        doc.spans["qsum_candidates"] = spans_of(doc, [inquiry.pick(number, 0) for number in kept])
