"""The `cem_term_expander` component."""

from spacy.tokens import Doc

from ..paper.topic import Clustering
from ..retrieval.inquiry import Inquiry
from .stage import Stage


class TermExpander(Stage):
    """Clusters terms, and expands the query and the title with their clusters."""

    def __init__(self, settings: Clustering, *, narrow: bool) -> None:
        self.settings = settings
        self.narrow = narrow

    def process(self, inquiry: Inquiry) -> None:
        if inquiry.is_matched:
            inquiry.expand(self.settings, narrowed=self.narrow)

    def write(self, inquiry: Inquiry, doc: Doc) -> None:
        doc._.qsum_expansion = inquiry.expansion.added_terms() if inquiry.is_matched else []
