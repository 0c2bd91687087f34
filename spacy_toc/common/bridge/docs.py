"""The bridge between spaCy's `Doc` and our text, layout and arrays."""

import json
from collections.abc import Callable, Hashable, Set
from typing import Any, TypeVar

import numpy as np
from spacy.attrs import IDX, LENGTH, SENT_START
from spacy.language import Language
from spacy.tokens import Doc, Span
from spacy.util import DummyTokenizer
from spacy.vocab import Vocab

from ..document.layout import Document, Layout
from ..lang.detection import language_of
from ..lang.profile import Profile, get_profile
from ..readers.plain import plain_layout
from ..text.prose import Prose, analyse
from ..text.scanning import Marks, scan

Value = TypeVar("Value")

_LAYOUT_KEY, _LANGUAGE_KEY = "spacy_toc.layout", "spacy_toc.language"
UPSTREAM = "tokens", "sentences", "tags"  # What other components may have set.
DEFAULT_UPSTREAM = frozenset({"sentences", "tags"})


def memo(doc: Doc) -> dict[Any, Any]:
    """Return where components keep what they have worked out from a `Doc`, and can again.

    A `Doc` takes no attributes, and its user data is saved. Its span groups have neither fault.
    """
    return vars(doc.spans).setdefault("spacy_toc", {})


def remembered(doc: Doc, name: Hashable, key: Any, make: Callable[[], Value]) -> Value:
    """Return what `make` gave for this `Doc`, unless `key`, which it depends on, has changed."""
    kept = memo(doc)
    if name not in kept or kept[name][0] != key:
        kept[name] = key, make()
    return kept[name][1]


class FastTokenizer(DummyTokenizer):
    """Makes a `Doc` of the tokens that the components use, so that text is scanned once."""

    def __init__(self, vocab: Vocab, detect_language: bool = False) -> None:
        self.vocab = vocab
        self.detects_language = detect_language and vocab.lang == "en"  # Another was chosen.

    def __call__(self, text: str) -> Doc:
        tokens = scan(text)
        keys = np.fromiter(map(self.vocab.strings.add, tokens.words), object, len(tokens.words))
        doc = Doc(self.vocab, words=keys[tokens.types].tolist(), spaces=tokens.spaces.tolist())
        memo(doc).update(scan=tokens, text=text)
        if self.detects_language:
            doc.user_data[_LANGUAGE_KEY] = ""  # It is found once the layout is known.
        return doc


def make_doc(document: Document, nlp: Language) -> Doc:
    """Tokenise a reader's document, of any length, and keep its layout on the `Doc`."""
    doc = nlp.tokenizer(document.text)
    set_layout(doc, document.layout)
    return doc


def set_layout(doc: Doc, layout: Layout) -> None:
    """Store the layout as one string, which survives `DocBin` and costs nothing to copy."""
    doc.user_data[_LAYOUT_KEY] = json.dumps([_length(doc), vars(layout)])
    memo(doc)["layout"] = doc.user_data[_LAYOUT_KEY], layout


def text_of(doc: Doc) -> str:
    """Return `doc.text`, which spaCy joins anew each time."""
    if "text" not in memo(doc):
        memo(doc)["text"] = doc.text
    return memo(doc)["text"]


def layout_of(doc: Doc) -> Layout:
    """Return the layout that a reader left on the `Doc`, or else that of its plain text."""
    stored = doc.user_data.get(_LAYOUT_KEY)
    return remembered(
        doc, "layout", stored, lambda: _stored_layout(doc) or plain_layout(text_of(doc))
    )


def _stored_layout(doc: Doc) -> Layout | None:
    if _LAYOUT_KEY not in doc.user_data:
        return None
    length, fields = json.loads(doc.user_data[_LAYOUT_KEY])
    if length != _length(doc):  # `Span.as_doc` copies the layout of a longer text.
        return None
    return Layout.from_plain(fields)


def _length(doc: Doc) -> int:
    return doc[-1].idx + len(doc[-1].text_with_ws) if len(doc) else 0


def detects_language(nlp: Language) -> bool:
    """Whether a pipeline finds each text's language, in place of having one of its own."""
    return getattr(nlp.tokenizer, "detects_language", False)


def profile_of(doc: Doc) -> Profile:
    """Return the profile of the `Doc`'s language, or of its text's if that is to be detected."""
    if doc.user_data.get(_LANGUAGE_KEY) == "":
        doc.user_data[_LANGUAGE_KEY] = language_of(text_of(doc), layout_of(doc)).code
    return get_profile(doc.user_data.get(_LANGUAGE_KEY) or doc.lang_ or "en")


def marks_of(doc: Doc, upstream: Set[str]) -> Marks:
    """Return those of the `Doc`'s own tokens and sentences that are to be used, as offsets."""
    has_sentences = "sentences" in upstream and doc.to_array(SENT_START)[1:].any()
    if not has_sentences and "tokens" not in upstream:
        return Marks()
    starts, lengths, opens = doc.to_array([IDX, LENGTH, SENT_START]).astype(np.int64).T
    tokens = np.array([starts, starts + lengths]) if "tokens" in upstream else None
    openings = starts[opens == 1] if has_sentences else None
    # Where some tokens are undecided, as after `Doc.from_docs`, the marks only add to ours.
    return Marks(tokens, openings, None) if opens.all() else Marks(tokens, None, openings)


def prose_of(doc: Doc, upstream: Set[str] = DEFAULT_UPSTREAM) -> Prose:
    """Return the `Doc`'s prose."""
    layout, marks = layout_of(doc), marks_of(doc, upstream)

    def make() -> Prose:
        language = profile_of(doc)
        return analyse(memo(doc).pop("scan", None) or text_of(doc), layout, language, given=marks)

    return remembered(doc, ("prose", marks.tokens is None), (id(layout), marks.key), make)


def span_of(
    doc: Doc, start: int, end: int, label: str = "", kb_id: str = "", id_: Any = ""
) -> Span:
    """Return the tokens that cover a range of characters; an empty span if it has none."""
    span = doc.char_span(start, max(end, start + 1), alignment_mode="expand") if len(doc) else None
    first = len(doc) if span is None else span.start
    last = span.end if span is not None and end > start else first
    return Span(doc, first, last, label=label, kb_id=kb_id, span_id=str(id_))
