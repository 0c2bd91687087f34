"""Read documents once, and ask them many questions."""

from collections.abc import Iterable, Mapping

from spacy.language import Language

from spacy_toc.common.document.layout import Document
from spacy_toc.common.runtime.errors import InputError

from .components.ranker import SentenceRanker
from .components.stage import Stage, make_inquiry, stages_of
from .sources import Sources
from .summary import Summary

_LARGE = 50_000  # Words.


class Collection:
    """Indexed documents. The pipeline's summary components answer each question."""

    def __init__(self, sources: Sources, stages: list[Stage]) -> None:
        self.sources = sources
        self._stages = stages
        if len(sources.index.stream) > _LARGE:  # Tables are built at first use: have that over.
            self.summarize(sources.index.quote(int(sources.index.sentences.costs.argmax())))

    def summarize(
        self, query: str = "", *, title: str = "", words: int | None = None, explain: bool = False
    ) -> Summary:
        """Answer `query` in at most `words` words, by default 250.

        With no query and no title, the summary is a general one.
        """
        inquiry = make_inquiry(self.sources, query, title, words, explain=explain)
        for stage in self._stages:
            stage.process(inquiry)
        return self.sources.summary(inquiry)


class Summarizer:
    """A spaCy pipeline with a `sentence_ranker`, ready to index collections."""

    def __init__(self, nlp: Language) -> None:
        self.nlp = nlp
        if not any(isinstance(stage, SentenceRanker) for stage in stages_of(nlp)):
            raise InputError("the pipeline has no sentence_ranker")

    def index(
        self, documents: Mapping[str, str | Document] | Iterable[str | Document] | str | Document
    ) -> Collection:
        """Index texts by name, or a list of them, in which a text is named by its position.

        A `Document` from `spacy_toc.common.readers` keeps its own name and its pages or times.
        """
        named: Iterable[tuple[str | int, str | Document]]
        if isinstance(documents, Mapping):
            named = documents.items()
        else:
            listed = [documents] if isinstance(documents, str | Document) else documents
            named = ((d.id if isinstance(d, Document) else i, d) for i, d in enumerate(listed))
        return Collection(Sources.join(named, self.nlp.lang or "en"), stages_of(self.nlp))
