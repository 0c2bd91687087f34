"""The `cem_term_expander` component."""

from spacy.tokens import Doc

from ..paper.steps import QUESTION, Clustering, expand
from ..retrieval.inquiry import Inquiry, TopicSettings
from .stage import Stage, asked


class TermExpander(Stage):
    """Clusters terms, and expands the query and the title with their clusters."""

    def __init__(self, topic: TopicSettings, clustering: Clustering) -> None:
        self.topic, self.clustering = topic, clustering

    def process(self, inquiry: Inquiry) -> None:
        inquiry.topic, inquiry.candidates = self.topic, None
        inquiry.expansion = expand(inquiry, self.clustering) if inquiry.is_matched else {}

    def write(self, inquiry: Inquiry, doc: Doc) -> None:
        expansion = inquiry.expansion or {}
        doc._.qsum_expansion = list(expansion)
        expands = {word: role for word, role in expansion.items() if role != QUESTION}
        doc._.qsum_topic = {"asked": asked(inquiry), "settings": [*self.topic], "expands": expands}
