"""What the summary components share: reading an `Inquiry` from a `Doc`, and writing to it."""

from collections.abc import Iterable, Set
from numbers import Integral
from typing import Any

import numpy as np
from spacy.language import Language
from spacy.tokens import Doc, Span

from spacy_toc.common.bridge.docs import (
    DEFAULT_UPSTREAM,
    layout_of,
    marks_of,
    memo,
    profile_of,
    remembered,
    span_of,
    text_of,
)
from spacy_toc.common.document.layout import Document
from spacy_toc.common.runtime.errors import InputError, check_type
from spacy_toc.common.text.ragged import expand, runs_of

from ..paper.steps import QUESTION
from ..retrieval.inquiry import Inquiry, TopicSettings
from ..sources import Sources
from ..summary import DEFAULT_WORDS

PASSAGES, CANDIDATES, SUMMARY = "qsum_passages", "qsum_candidates", "qsum_summary"


class Stage:
    """A step towards a summary, on arrays. On a `Doc`, it starts from what others wrote there."""

    upstream: frozenset[str] = DEFAULT_UPSTREAM

    def process(self, inquiry: Inquiry) -> None:
        """Do this step's work."""
        raise NotImplementedError

    def write(self, inquiry: Inquiry, doc: Doc) -> None:
        """Put this step's results on the `Doc`."""
        raise NotImplementedError

    def predict(self, docs: Iterable[Doc]) -> list[Inquiry]:
        """Answer each `Doc`'s query as far as this step goes."""
        inquiries = [inquiry_of(doc, self.upstream) for doc in docs]
        for inquiry in inquiries:
            self.process(inquiry)
        return inquiries

    def set_annotations(self, docs: Iterable[Doc], inquiries: Iterable[Inquiry]) -> None:
        """Write what `predict` returned."""
        for doc, inquiry in zip(docs, inquiries):
            self.write(inquiry, doc)

    def __call__(self, doc: Doc) -> Doc:
        self.set_annotations([doc], self.predict([doc]))
        return doc

    def set_spans(self, doc: Doc, key: str, inquiry: Inquiry, ranges: Iterable[Any]) -> None:
        """Store (sentence, start, end) ranges of the index as spans, labelled as their sources."""
        sources, spans = sources_of(doc, self.upstream), []
        for sentence, start, end in ranges:
            source = inquiry.index.sources[sentence]
            shift = int(sources.places[source] - inquiry.index.source_starts[source])
            name = sources.names[source]
            spans.append(
                span_of(doc, start + shift, end + shift, name if isinstance(name, str) else "")
            )
        doc.spans[key] = spans
        doc.spans[key].attrs["asked"] = asked(inquiry)


def stages_of(nlp: Language) -> list[Stage]:
    """Return a pipeline's summary components, in order."""
    return [pipe for _, pipe in nlp.pipeline if isinstance(pipe, Stage)]


def asked(inquiry: Inquiry) -> str:
    """Return a mark by which results for an earlier query are known, and passed over."""
    return f"{inquiry.title}\n{inquiry.query}"


def make_inquiry(
    sources: Sources, query: str | None, title: str | None, words: int | None, *, explain: bool
) -> Inquiry:
    """Check a caller's question."""
    check_type("the query", query, str, type(None))
    check_type("the title", title, str, type(None))
    words = DEFAULT_WORDS if words is None else words
    if not isinstance(words, Integral) or isinstance(words, bool) or words < 1:
        raise InputError(f"the number of words must be a whole number above 0, not {words!r}")
    return Inquiry(sources.index, query or "", title or "", min(int(words), 1 << 40), explain)


def inquiry_of(doc: Doc, upstream: Set[str] = DEFAULT_UPSTREAM) -> Inquiry:
    """Return the question on the `Doc`, with whatever components or users wrote for it."""
    sources, given = sources_of(doc, upstream), doc._
    inquiry = make_inquiry(
        sources, given.qsum_query, given.qsum_title, given.qsum_words, explain=given.qsum_explain
    )
    inquiry.retrieved, inquiry.candidates = (
        sentences_in(doc.spans[key], sources)
        if key in doc.spans and doc.spans[key].attrs.get("asked", asked(inquiry)) == asked(inquiry)
        else None
        for key in (PASSAGES, CANDIDATES)
    )
    topic = given.qsum_topic or {}
    if given.qsum_expansion is not None and topic.get("asked", asked(inquiry)) == asked(inquiry):
        check_type("doc._.qsum_expansion", given.qsum_expansion, list, tuple)
        roles = topic.get("expands", {})
        inquiry.expansion = {word: roles.get(word, QUESTION) for word in given.qsum_expansion}
        inquiry.topic = TopicSettings(*topic["settings"]) if topic else None
    return inquiry


def sources_of(doc: Doc, upstream: Set[str] = DEFAULT_UPSTREAM) -> Sources:
    """Index the spans of `doc.spans["sources"]` as documents, or else the `Doc` as one."""
    if "indexed" in memo(doc):
        return memo(doc)["indexed"]
    ranges = [(s.start_char, s.end_char, s.label_) for s in doc.spans.get("sources", ())]
    marks = marks_of(doc, upstream)

    def make() -> Sources:
        text = text_of(doc)
        places = memo(doc).get("places") or [start for start, _, _ in ranges] or [0]
        named: Any = memo(doc).get("documents") or [
            (label or number, text[start:end]) for number, (start, end, label) in enumerate(ranges)
        ]
        named = named or [(0, Document("", text, layout_of(doc)))]
        return Sources.join(named, profile_of(doc), places, marks)

    return remembered(doc, ("sources", marks.tokens is None), (ranges, marks.key), make)


def sentence_ranges(inquiry: Inquiry, sentences: np.ndarray, *, joined: bool = False) -> Any:
    """Return ranges for `set_spans`: one for each sentence, or each run of them in a source."""
    index = inquiry.index
    runs = np.arange(len(sentences) + 1)
    if joined and len(sentences):
        runs = runs_of(sentences - runs[:-1], index.sources[sentences])
    firsts, lasts = sentences[runs[:-1]], sentences[runs[1:] - 1]
    return zip(
        firsts, index.sentences.starts[firsts].tolist(), index.sentences.ends[lasts].tolist()
    )


def sentences_in(spans: Iterable[Span], sources: Sources) -> np.ndarray:
    """Return the sentences that the spans touch."""
    index, found = sources.index, [np.zeros(0, np.int64)]
    edges = np.array([(span.start_char, span.end_char) for span in spans], np.int64).reshape(-1, 2)
    sizes = np.array([len(document.text) for document in sources.documents])
    for start, end in edges.tolist():
        touched = ((sources.places < end) & (start < sources.places + sizes)).nonzero()[0]
        own = np.clip(
            [start - sources.places[touched], end - sources.places[touched]], 0, sizes[touched]
        )
        low, high = own + index.source_starts[touched]
        firsts = index.sentences.ends.searchsorted(low, side="right")
        found.append(
            expand(firsts, np.maximum(firsts, index.sentences.starts.searchsorted(high)))[1]
        )
    return np.unique(np.concatenate(found))
