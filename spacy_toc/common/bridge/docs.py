"""The bridge between spaCy's `Doc` and our text, layout and arrays."""

import json
from weakref import WeakKeyDictionary

import numpy as np
from spacy.language import Language
from spacy.tokens import Doc, Span
from spacy.util import DummyTokenizer
from spacy.vocab import Vocab

from ..document.layout import Block, Document, Heading, Layout
from ..readers.plain import plain_layout
from ..text.prose import Prose, analyse
from ..text.scanning import Scan, scan

_LAYOUT_KEY = "spacy_toc.layout"
# Beside the Doc, not on it: components share this work, and it is never serialised.
_scans: WeakKeyDictionary[Doc, Scan] = WeakKeyDictionary()
_proses: WeakKeyDictionary[Doc, Prose] = WeakKeyDictionary()


class FastTokenizer(DummyTokenizer):
    """Makes a `Doc` of the tokens that the components use, so that text is scanned once."""

    def __init__(self, vocab: Vocab) -> None:
        self.vocab = vocab

    def __call__(self, text: str) -> Doc:
        tokens = scan(text)
        keys = np.fromiter(map(self.vocab.strings.add, tokens.words), object, len(tokens.words))
        doc = Doc(self.vocab, words=keys[tokens.types].tolist(), spaces=tokens.spaces.tolist())
        _scans[doc] = tokens
        return doc


def make_doc(document: Document, nlp: Language) -> Doc:
    """Tokenise a reader's document, of any length, and keep its layout on the `Doc`."""
    doc = nlp.tokenizer(document.text)
    set_layout(doc, document.layout)
    return doc


def set_layout(doc: Doc, layout: Layout) -> None:
    """Store the layout as one string, which survives `DocBin` and costs nothing to copy."""
    doc.user_data[_LAYOUT_KEY] = json.dumps([_length(doc), vars(layout)])
    _proses.pop(doc, None)


def stored_layout(doc: Doc) -> Layout | None:
    """Return the layout that a reader left on the `Doc`."""
    if _LAYOUT_KEY not in doc.user_data:
        return None
    length, fields = json.loads(doc.user_data[_LAYOUT_KEY])
    if length != _length(doc):  # `Span.as_doc` copies the layout of a longer text.
        return None
    layout = Layout(**fields)
    layout.blocks = list(map(Block._make, layout.blocks))
    layout.headings = list(map(Heading._make, layout.headings))
    return layout


def _length(doc: Doc) -> int:
    return doc[-1].idx + len(doc[-1].text_with_ws) if len(doc) else 0


def prose_of(doc: Doc) -> Prose:
    """Return the `Doc`'s prose. One that no reader made is read as plain text."""
    if doc not in _proses:
        tokens = _scans.pop(doc, None) or scan(doc.text)
        layout = stored_layout(doc) or plain_layout(tokens.text)
        _proses[doc] = analyse(tokens, layout, doc.lang_ or "en")
    return _proses[doc]


def span_of(doc: Doc, start: int, end: int, label: str = "") -> Span:
    """Return the tokens that cover a range of characters; an empty span if it has none."""
    span = doc.char_span(start, end, label=label, alignment_mode="expand") if end > start else None
    if span is not None:
        return span
    following = doc.char_span(start, start + 1, alignment_mode="expand") if len(doc) else None
    index = len(doc) if following is None else following.start
    return Span(doc, index, index, label=label)
