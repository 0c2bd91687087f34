"""What the three components share: a `Doc`'s index, and the question that is being put to it."""

from collections.abc import Sequence
from numbers import Integral
from weakref import WeakKeyDictionary

from spacy.language import Language
from spacy.tokens import Doc, Span

from spacy_toc.common.bridge.docs import prose_of, span_of
from spacy_toc.common.runtime.errors import InputError

from ..retrieval.inquiry import Inquiry, Pick
from ..sources import Sources
from ..summary import DEFAULT_WORDS

Ranges = list[tuple[int, int, str]]
# Beside the Doc, not on it: never serialised. An index lasts while the Doc's sources stay the same.
_sources: WeakKeyDictionary[Doc, tuple[Ranges, Sources]] = WeakKeyDictionary()
_inquiries: WeakKeyDictionary[Doc, tuple[tuple, Inquiry]] = WeakKeyDictionary()


class Stage:
    """A step towards a summary. A `Collection` calls `process`; a pipeline calls `__call__`."""

    def process(self, inquiry: Inquiry) -> None:
        """Do this step's work."""
        raise NotImplementedError

    def write(self, inquiry: Inquiry, doc: Doc) -> None:
        """Put this step's results on the `Doc`."""
        raise NotImplementedError

    def annotate(self, doc: Doc) -> None:
        """Answer the `Doc`'s query as far as this step goes."""
        inquiry = inquiry_of(doc)
        self.process(inquiry)
        self.write(inquiry, doc)

    def __call__(self, doc: Doc) -> Doc:
        self.annotate(doc)
        return doc


def stages_of(nlp: Language) -> list[Stage]:
    """Return a pipeline's summary components, in order."""
    return [pipe for _, pipe in nlp.pipeline if isinstance(pipe, Stage)]


def make_inquiry(
    sources: Sources, query: str | None, title: str | None, words: int | None, *, explain: bool
) -> Inquiry:
    """Check a caller's question."""
    words = DEFAULT_WORDS if words is None else words
    if not isinstance(words, Integral) or words < 1:
        raise InputError(f"the number of words must be a whole number above 0, not {words!r}")
    return Inquiry(sources.index, query or "", title or "", min(int(words), 1 << 40), explain)


def inquiry_of(doc: Doc) -> Inquiry:
    """Return the question on the `Doc`, with whatever earlier components did for it."""
    sources = sources_of(doc)
    asked = doc._.qsum_query, doc._.qsum_title, doc._.qsum_words
    key = id(sources), *asked, doc._.qsum_explain
    if doc not in _inquiries or _inquiries[doc][0] != key:
        _inquiries[doc] = key, make_inquiry(sources, *asked, explain=doc._.qsum_explain)
    return _inquiries[doc][1]


def sources_of(doc: Doc) -> Sources:
    """Index the spans of `doc.spans["sources"]` as documents, or else the `Doc` as one."""
    ranges = [(s.start_char, s.end_char, s.label_) for s in doc.spans.get("sources", ())]
    if doc not in _sources or _sources[doc][0] != ranges:
        if ranges:
            text = doc.text
            named = ((label or n, text[start:end]) for n, (start, end, label) in enumerate(ranges))
            _sources[doc] = ranges, Sources.join(named, doc.lang_ or "en")
        else:
            _sources[doc] = ranges, Sources.single(prose_of(doc))
    return _sources[doc][1]


def attach_sources(doc: Doc, sources: Sources) -> None:
    """Let a `Doc` stand for documents that are already indexed."""
    _sources[doc] = [], sources


def spans_of(doc: Doc, picks: Sequence[Pick]) -> list[Span]:
    """Return sentences as spans, each labelled as its source is."""
    ranges, sources = _sources[doc]
    spans = []
    for pick in picks:
        source = sources.index.sources[pick.sentence]
        start, _, label = ranges[source] if ranges else (0, 0, "")
        shift = start - int(sources.index.source_starts[source])
        spans.append(span_of(doc, pick.start + shift, pick.end + shift, label))
    return spans
