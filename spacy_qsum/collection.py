"""Read documents once, and ask them many questions."""

import warnings
from collections.abc import Iterable, Sequence
from dataclasses import replace
from pathlib import PurePath

from spacy.language import Language
from spacy.tokens import Doc

from spacy_toc.common.bridge.docs import detects_language, memo, span_of
from spacy_toc.common.document.layout import Document
from spacy_toc.common.lang.detection import by_language
from spacy_toc.common.lang.profile import get_profile
from spacy_toc.common.ml.encoders import TableEncoder
from spacy_toc.common.readers.given import Documents, read_given
from spacy_toc.common.runtime.errors import InputError, check_type

from .components.ranker import SentenceRanker
from .components.stage import (
    CANDIDATES,
    PASSAGES,
    SUMMARY,
    Stage,
    make_inquiry,
    sentences_in,
    sources_of,
    stages_of,
)
from .retrieval.inquiry import Inquiry
from .sources import Sources, joined_text
from .storage.files import SUFFIX, describe_stale
from .storage.stored import StoredIndex
from .summary import Summary

_LARGE = 50_000  # Words.
_SAMPLE = 200  # Characters.


class StaleIndexWarning(UserWarning):
    """Files have changed since their index was written."""


class Collection:
    """Indexed documents. The pipeline's summary components answer each question, on arrays."""

    def __init__(self, parts: list[Sources], nlp: Language) -> None:
        """There is a part for each language, the largest first."""
        self.parts, self._nlp = parts, nlp
        self.sources = parts[0]
        self.stored: Sequence[StoredIndex] = ()  # Those that its documents came from.

    def prepare(self, *, for_any_query: bool = False) -> None:
        """Tables are built at first use: have that over, so that no question waits for them."""
        for part in self.parts:
            costs = part.index.sentences.costs
            words = part.index.quote(int(costs.argmax()))[:_SAMPLE] if len(costs) else ""
            for query in [words, *[f"Summarize {words} v1.0", ""] * for_any_query]:
                self._answer(part, make_inquiry(part, query, "", None, explain=False))

    def summarize(
        self, query: str = "", *, title: str = "", words: int | None = None, explain: bool = False
    ) -> Summary:
        """Answer `query` in at most `words` words, by default 250.

        With no query and no title, the summary is a general one.
        """
        found = [
            self._answer(part, make_inquiry(part, query, title, words, explain=explain))
            for part in (self.parts if query or title else self.parts[:1])
        ]
        # The language of a few words is hard to tell, so the documents that know them decide.
        best = max(found, key=lambda s: (s.matched, s.confidence / (1 + len(s.missing))))
        quoted = dict.fromkeys(sentence.source for sentence in best.sentences if self.stored)
        stale = [str(name) for name in quoted if any(own.is_stale(name) for own in self.stored)]
        if stale:
            warnings.warn(describe_stale(stale), StaleIndexWarning, stacklevel=2)
        return replace(best, stale=stale) if stale else best

    def _answer(self, sources: Sources, inquiry: Inquiry) -> Summary:
        for stage in stages_of(self._nlp):
            stage.process(inquiry)
        return sources.summary(inquiry)


class DocCollection(Collection):
    """For a pipeline with components of the user's own: they need all the documents as a `Doc`.

    Those at its start that annotate tokens, such as a parser, run once; the rest, for each query.
    """

    def __init__(self, named: list[tuple[str | int, Document]], nlp: Language) -> None:
        text, starts = joined_text([document for _, document in named])
        doc = nlp.tokenizer(text)
        doc.spans["sources"] = [
            span_of(doc, start, start + len(document.text), name if isinstance(name, str) else "")
            for start, (name, document) in zip(starts, named)
        ]
        self._pipes = list(nlp.pipeline)
        while _annotates_tokens(nlp, self._pipes[0][0]):
            doc = self._pipes.pop(0)[1](doc)
        memo(doc).update(documents=named, places=starts)
        self._doc: Doc = doc
        self._ranker = next(pipe for _, pipe in self._pipes if isinstance(pipe, SentenceRanker))
        super().__init__([sources_of(doc, self._ranker.upstream)], nlp)

    def _answer(self, sources: Sources, inquiry: Inquiry) -> Summary:
        doc, upstream = self._doc, self._ranker.upstream
        for key in PASSAGES, CANDIDATES, SUMMARY:
            doc.spans.pop(key, None)
        doc._.qsum_query, doc._.qsum_title = inquiry.query, inquiry.title
        doc._.qsum_words, doc._.qsum_explain = inquiry.words, inquiry.explain
        doc._.qsum_expansion = doc._.qsum_topic = None
        for _, pipe in self._pipes:
            if pipe is self._ranker:
                pipe.set_annotations([doc], ranked := pipe.predict([doc]))
                inquiry = ranked[0]
                written = {
                    (s.start, s.end): pick for s, pick in zip(doc.spans[SUMMARY], inquiry.picks)
                }
            else:
                doc = pipe(doc)
        sources, spans = sources_of(doc, upstream), doc.spans[SUMMARY]  # A later one may edit them.
        inquiry.picks = [
            pick
            for span in spans
            for pick in (
                [written[span.start, span.end]]
                if (span.start, span.end) in written
                else [inquiry.pick(sentence, 0) for sentence in sentences_in([span], sources)]
            )
        ]
        return sources.summary(inquiry)


class Summarizer:
    """A spaCy pipeline with a `sentence_ranker`, ready to index collections."""

    def __init__(self, nlp: Language) -> None:
        check_type("nlp", nlp, Language)
        self.nlp = nlp
        if not any(isinstance(stage, SentenceRanker) for stage in stages_of(nlp)):
            raise InputError("the pipeline has no sentence_ranker")

    def index(self, documents: Documents) -> Collection:
        """Index texts by name, or a list of them, in which a text is named by its position.

        A `Path` of a file, a folder or a stored index, or a `Document`, keeps its own names and
        its pages or times.
        """
        given = list(documents) if isinstance(documents, list | tuple) else [documents]
        paths = [path for path in given if isinstance(path, PurePath) and path.suffix == SUFFIX]
        if not paths:
            return self.join(read_given(documents))
        others = [document for document in given if not any(document is path for path in paths)]
        stored = [StoredIndex(str(path)) for path in paths]
        for complaint in filter(None, (index.complaint() for index in stored)):
            warnings.warn(complaint, StaleIndexWarning, stacklevel=2)
        return self.join(read_given(others), stored)  # type: ignore[arg-type]

    def join(
        self, named: list[tuple[str | int, Document]], stored: Sequence[StoredIndex] = ()
    ) -> Collection:
        """Index documents with those of stored indexes. One such index alone opens at once."""
        stages = [pipe for _, pipe in self.nlp.pipeline]
        is_plain = all(isinstance(s, Stage) and "tokens" not in s.upstream for s in stages)
        if is_plain and not named and len(stored) == 1 and self._can_use_tables(stored[0], stages):
            collection = Collection(stored[0].parts(), self.nlp)
        else:
            named = [(d.id, d) for index in stored for d in index.documents] + named
            if is_plain:
                collection = Collection(join_by_language(named, self.nlp), self.nlp)
            else:
                collection = DocCollection(named, self.nlp)
            if len(collection.sources.index.stream) > _LARGE:
                collection.prepare()
        collection.stored = stored
        return collection

    def _can_use_tables(self, index: StoredIndex, stages: Iterable[object]) -> bool:
        encoders = (getattr(stage, "encoder", TableEncoder()) for stage in stages)
        is_understood = detects_language(self.nlp) or index.languages == [self.nlp.lang]
        return index.has_tables and is_understood and all(type(e) is TableEncoder for e in encoders)


def join_by_language(named: list[tuple[str | int, Document]], nlp: Language) -> list[Sources]:
    """Index the documents of each language, unless the pipeline has a language of its own."""
    if not named or not detects_language(nlp):
        return [Sources.join(named, get_profile(nlp.lang or "en"))]
    groups = by_language([document for _, document in named])
    return [Sources.join(map(named.__getitem__, own), get_profile(c)) for c, own in groups.items()]


def _annotates_tokens(nlp: Language, name: str) -> bool:
    assigns = nlp.get_pipe_meta(name).assigns
    return any(kind.startswith(("token.", "doc.tensor", "doc.sents")) for kind in assigns)
