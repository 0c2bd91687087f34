"""The `marcu_aligner` component."""

import numpy as np
from spacy.tokens import Doc

from ..paper.steps import aligned_sentences
from ..retrieval.inquiry import Inquiry
from .stage import CANDIDATES, Stage, sentence_ranges


class Aligner(Stage):
    """Keeps the sentences of each document that together lie nearest the query."""

    def process(self, inquiry: Inquiry) -> None:
        inquiry.candidates = None
        if not inquiry.is_matched:
            inquiry.candidates = np.zeros(0, np.int64)
        elif not len(kept := aligned_sentences(inquiry)):  # The query matches only by its meaning.
            inquiry.candidates = inquiry.focus.sentences[[inquiry.focus.scores.argmax()]]
        elif inquiry.retrieved is None:
            inquiry.candidates = kept
        else:
            inquiry.candidates = np.intersect1d(kept, inquiry.retrieved)

    def write(self, inquiry: Inquiry, doc: Doc) -> None:
        assert inquiry.candidates is not None
        self.set_spans(doc, CANDIDATES, inquiry, sentence_ranges(inquiry, inquiry.candidates))
