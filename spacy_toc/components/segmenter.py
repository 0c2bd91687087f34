"""The `toc_segmenter` component."""

from collections import Counter
from collections.abc import Callable, Iterable, Sequence
from pathlib import Path
from typing import Any

import numpy as np
from spacy.language import Language
from spacy.tokens import Doc
from spacy.training import Example

from .. import PIPELINE
from ..common.bridge.docs import prose_of, remembered
from ..common.bridge.outline import get_sections, has_outline, set_segments
from ..common.bridge.pipe import LearningPipe
from ..common.document.layout import Heading
from ..common.document.sections import Section, nest
from ..common.runtime.errors import InputError
from ..common.text.prose import Prose
from ..sections import format_1
from ..sections.features import Encoders
from ..sections.growing import Limits
from ..sections.model import BoundaryModel
from ..sections.stretches import Sectioner
from ..sections.training import PassageMaker, TrainingPassage, choose_cues, learn
from ..sections.units import Units
from .corpus import source_of


class Segmenter(LearningPipe):
    """Keeps the author's headings, and generates sections where there are none."""

    def __init__(self, *arguments: Any, limits: Limits, **settings: Any) -> None:
        super().__init__(*arguments, **settings)
        self.limits, self.encoders = limits, Encoders(self.encoder, self.context)
        self.bundled = PIPELINE / ("accurate_sections" if self.context else "toc_segmenter")
        self.boundaries: BoundaryModel
        self._source_sizes: Counter[str] = Counter()
        self._passage_maker: PassageMaker | None = None

    def predict(self, docs: Iterable[Doc]) -> list[list[Section]]:
        """Return each `Doc`'s tree of sections."""
        self.require_weights()
        return list(map(self._sections, docs))

    def set_annotations(self, docs: Iterable[Doc], trees: Iterable[list[Section]]) -> None:
        """Set `doc.spans["toc_segments"]`."""
        for doc, sections in zip(docs, trees):
            set_segments(doc, sections)

    def _sections(self, doc: Doc) -> list[Section]:
        prose = prose_of(doc, self.upstream)
        given = nest(prose.layout.headings, len(prose.text))
        headings = [Heading(section.start, section.depth, section.title) for section in given]
        if not prose.layout.whole_tree:
            headings = Sectioner(prose, self.boundaries, self.encoders, self.limits).headings(
                headings
            )
        deepest = self.limits.max_depth
        kept = [heading for heading in headings if deepest is None or heading.depth <= deepest]
        return nest(kept, len(prose.text))

    def chances(self, prose: Prose, units: Units) -> np.ndarray:
        """Return the chance that a section of any depth starts at each unit."""
        self.require_weights()
        describer = self.boundaries.describer(prose, self.encoders)
        return self.boundaries.chances(describer, units, self.limits.list_penalty)[:, -1]

    def is_annotated(self, reference: Doc) -> bool:
        return has_outline(reference)

    def initialize(
        self,
        get_examples: Callable[[], Iterable[Example]],
        *,
        nlp: Language | None = None,
        start_from: str | None = None,
        cues: int = 1500,
        width: int | None = None,
        reaches: Sequence[int] | None = None,
    ) -> None:
        """Make a new network that knows `cues` words. A pretrained one is kept, to train on.

        start_from: a saved pipeline's folder, or "spacy_toc"; its network is fine-tuned.
        """
        if self.pretrained:
            return
        texts = [
            (source_of(example), prose)
            for example in self.annotated(get_examples())
            if len((prose := prose_of(example.predicted, self.upstream)).types)
        ]
        if not texts:
            raise InputError(f"{self.name}: no trees to train on")
        self._source_sizes = Counter()
        for source, prose in texts:
            self._source_sizes[source] += len(prose.types)
        if start_from:
            self.from_disk(Path(PIPELINE if start_from == "spacy_toc" else start_from, self.name))
            self.boundaries.also_read(texts[0][1], self.encoders)
            return
        sizes = {"width": width, "reaches": reaches and list(reaches)}
        self.model.attrs.update({name: size for name, size in sizes.items() if size})
        main = Counter(prose.lexicon.language.code for _, prose in texts).most_common(1)[0][0]
        texts = [text for text in texts if text[1].lexicon.language.code == main]
        words = choose_cues(texts, cues)
        self.boundaries = BoundaryModel.start(self.model, words, texts[0][1], self.encoders)
        self.has_weights, self._passage_maker = True, None

    def learn(self, examples: list[Example], drop: float) -> float:
        passages = [passage for example in examples for passage in self._passages(example)]
        return learn(self.boundaries, passages, drop) if passages else 0

    def _passages(self, example: Example) -> list[TrainingPassage]:
        """Each example's features are computed once."""
        maker = self._passage_maker = self._passage_maker or PassageMaker(
            self.boundaries, self.encoders, self._source_sizes
        )
        gold = [(section.start, section.depth) for section in get_sections(example.reference)]

        def make() -> list[TrainingPassage]:
            prose = prose_of(example.predicted, self.upstream)
            return maker.passages(source_of(example), prose, gold)

        return remembered(example.reference, self.name, (maker, gold), make)

    def dump_weights(self) -> dict[str, Any]:
        return self.boundaries.dump()

    def load_weights(self, weights: dict[str, Any]) -> None:
        self.boundaries, self._passage_maker = BoundaryModel.load(self.model, weights), None

    def from_format_1(self, weights: dict[str, Any]) -> dict[str, Any]:
        return format_1.upgrade(weights)
