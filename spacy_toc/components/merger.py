"""The `toc_merger` component."""

from collections.abc import Callable, Iterable, Sequence
from functools import partial
from typing import Any, TypeVar

import numpy as np
from spacy.language import Language
from spacy.tokens import Doc

from ..common.bridge.docs import detects_language, layout_of, make_doc, prose_of, span_of, text_of
from ..common.document.layout import Document
from ..common.lang.detection import language_of
from ..common.readers.given import as_documents
from ..common.runtime.errors import InputError
from ..common.text.prose import analyse
from ..merging.grouping import Items, group_passages
from ..merging.outline import MergedSection, as_one_text, lay_out, vote
from ..merging.passages import Passage, cut_passages
from ..merging.vectors import Described, PassageWords, describe_passages
from ..render.overview import Overview
from ..sections.units import find_units
from ..titles.spelling import distinct_titles
from ..titles.tree import Tree
from .segmenter import Segmenter
from .title_generator import TitleGenerator

Component = TypeVar("Component")
Cut = tuple[list[Passage], Described]
MERGED = "toc_merged"
_CHARACTERS_A_WORD = 6
_READINGS = 4


class Merger:
    """Makes one outline of `doc.spans["sources"]`, with the pipeline's own two outline models."""

    def __init__(
        self, nlp: Language, name: str, sections: int | None, max_depth: int | None
    ) -> None:
        if min(1 if value is None else value for value in (sections, max_depth)) < 1:
            raise InputError(f"{name}: sections and max_depth must be at least 1")
        self.nlp, self.name, self.sections, self.max_depth = nlp, name, sections, max_depth
        self._bundled: dict[str, Any] = {}

    def __call__(self, doc: Doc) -> Doc:
        self.set_annotations([doc], self.predict([doc]))
        return doc

    def predict(self, docs: Iterable[Doc]) -> list[Overview]:
        """Return the outline of each `Doc`'s sources."""
        return [self.merge(_sources(doc)) for doc in docs]

    def set_annotations(self, docs: Iterable[Doc], overviews: Iterable[Overview]) -> None:
        """Set `doc._.toc_merged`, and a span for each passage with its section's title."""
        for doc, overview in zip(docs, overviews):
            shifts = [span.start_char for span in doc.spans.get("sources", ())] or [0]
            doc._.toc_merged = overview.to_dict()["sections"]
            doc.spans[MERGED] = [
                span_of(
                    doc, shifts[p.source] + p.start, shifts[p.source] + p.end, s.title or "", id_=n
                )
                for n, s in enumerate(overview.sections)
                for p in s.passages
            ]

    def merge(
        self, named: Sequence[tuple[str | int, Document]], cut_all: Callable | None = None
    ) -> Overview:
        """Cut, group, order and title. `cut_all` stands in for mapping `cut` over its argument."""
        documents = [document for _, document in named]
        passages, vectors = _first_printings(
            (cut_all or partial(map, self.cut))(enumerate(documents))
        )
        sections: list[MergedSection] = []
        lang = self.nlp.lang or "en"
        if passages:
            items = Items(
                vectors,
                np.array([passage.source for passage in passages]),
                np.array([passage.end - passage.start for passage in passages])
                / _CHARACTERS_A_WORD,
                1 - np.array([passage.opening for passage in passages]),
            )
            groups = group_passages(items, self.sections, self.max_depth)
            sections = list(lay_out(groups, passages, vectors))
            lang = self._title(sections, documents)
        return Overview("", [own for own, _ in named], documents, sections, lang)

    def _title(self, sections: list[MergedSection], documents: Sequence[Document]) -> str:
        """Title the sections in place, and return their language."""
        generator, readings = self._find(TitleGenerator, "toc_title_generator"), []
        for turn in range(_READINGS):
            doc = make_doc(as_one_text(sections, documents, turn), self.nlp)
            readings.append(generator.titled(doc))
        prose, given = prose_of(doc), [section.title for section in sections]
        options = [vote(own) or [own[0].title or ""] for own in zip(*readings)]
        tree, language = Tree.over(prose, readings[0]), prose.lexicon.language
        for section, title in zip(
            sections, distinct_titles(tree, options, given, language, tree.size)
        ):
            section.title = title
        return language.code

    def cut(self, numbered: tuple[int, Document]) -> Cut | None:
        """Return one document's passages, if it has prose. Any process can do this."""
        source, document = numbered
        text, layout = document.text, document.layout
        segmenter = self._find(Segmenter, "toc_segmenter")
        context = segmenter.context or self._find(TitleGenerator, "toc_title_generator").context
        lang = language_of(text, layout) if detects_language(self.nlp) else self.nlp.lang or "en"
        if not len((prose := analyse(text, layout, lang)).types):
            return None
        units = find_units(prose)
        passages = cut_passages(source, prose, units, segmenter.chances(prose, units))
        return passages, describe_passages(prose, passages, segmenter.encoder, context)

    def _find(self, kind: type[Component], factory: str) -> Component:
        """The pipeline's own component, even a disabled one, or else the bundled one."""
        own = next((pipe for _, pipe in self.nlp.components if isinstance(pipe, kind)), None)
        if own is None and factory not in self._bundled:
            self._bundled[factory] = self.nlp.create_pipe(factory, f"{self.name}_{factory}")
        return self._bundled[factory] if own is None else own


def _first_printings(cuts: Iterable[Cut | None]) -> tuple[list[Passage], np.ndarray]:
    """Return the first printing of each passage, and their vectors."""
    words, passages = PassageWords(), []
    for own, described in filter(None, cuts):
        passages += own
        words.add(own[0].source, described)
    if not passages:
        return [], np.zeros((0, 0))
    vectors, firsts = words.vectors()
    is_first = firsts == np.arange(len(firsts))
    for row in np.flatnonzero(~is_first).tolist():
        passages[firsts[row]].reprints.append(passages[row])
    return [p for p, kept in zip(passages, is_first) if kept], vectors[is_first]


def _sources(doc: Doc) -> list[tuple[str | int, Document]]:
    text, spans = text_of(doc), doc.spans.get("sources", ())
    texts = [
        (s.label_ or number, text[s.start_char : s.end_char]) for number, s in enumerate(spans)
    ]
    return as_documents(texts) or [(0, Document("", text, layout_of(doc)))]
