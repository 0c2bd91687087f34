"""The `toc_segmenter` component."""

from collections import Counter
from collections.abc import Callable, Iterable, Sequence
from typing import Any
from weakref import WeakKeyDictionary

from spacy.language import Language
from spacy.tokens import Doc
from spacy.training import Example
from spacy.vocab import Vocab
from thinc.api import Optimizer

from .. import PIPELINE
from ..common.bridge.docs import prose_of
from ..common.bridge.outline import get_sections, set_sections
from ..common.bridge.pipe import WeightedPipe
from ..common.document.layout import Heading
from ..common.document.sections import nest
from ..common.runtime.errors import InputError
from ..sections.model import BoundaryModel
from ..sections.scores import average_scores, score_sections
from ..sections.stretches import generate_headings
from ..sections.training import Lesson, Teacher, choose_cues, learn
from ..sections.tree import Limits

# Beside the component, which must pickle. A reference's lessons last as long as it does.
_lessons: WeakKeyDictionary[Doc, dict[Teacher, list[Lesson]]] = WeakKeyDictionary()


class Segmenter(WeightedPipe):
    """Keeps the author's headings, and generates sections where there are none."""

    bundled = PIPELINE / "toc_segmenter"

    def __init__(self, vocab: Vocab, name: str, *, pretrained: bool, limits: Limits) -> None:
        super().__init__(vocab, name, pretrained=pretrained)
        self.limits = limits
        self._source_sizes: Counter[str] = Counter()
        self._teacher: Teacher | None = None

    def annotate(self, doc: Doc) -> None:
        prose = prose_of(doc)
        given = nest(prose.layout.headings, len(prose.text))
        headings = [Heading(section.start, section.depth, section.title) for section in given]
        if not prose.layout.whole_tree:
            headings = generate_headings(prose, headings, self.boundaries, self.limits)
        deepest = self.limits.max_depth
        kept = [heading for heading in headings if deepest is None or heading.depth <= deepest]
        set_sections(doc, nest(kept, len(prose.text)))

    def initialize(
        self,
        get_examples: Callable[[], Iterable[Example]],
        *,
        nlp: Language | None = None,
        cues: int = 1000,
        width: int = 48,
        reaches: Sequence[int] = (1, 2, 1, 6, 24, 512),
    ) -> None:
        """Make a new network that knows `cues` words. A pretrained one is kept, to train on."""
        if self.pretrained:
            self.require_weights()
            return
        texts = [(_source(example), prose_of(example.predicted)) for example in get_examples()]
        if not texts:
            raise InputError(f"{self.name}: no trees to train on")
        self._source_sizes = Counter()
        for source, prose in texts:
            self._source_sizes[source] += len(prose.types)
        lang = texts[0][1].lexicon.language.code
        self._use(BoundaryModel(lang, choose_cues(texts, cues), width, reaches))
        self.has_weights = True

    def update(
        self,
        examples: Iterable[Example],
        *,
        drop: float = 0.0,
        sgd: Optimizer | None = None,
        losses: dict[str, float] | None = None,
    ) -> dict[str, float]:
        """Learn from the references' sections. Each example's features are computed once."""
        self.require_weights()
        self._teacher = self._teacher or Teacher(self.boundaries, self._source_sizes)
        lessons = []
        for example in examples:
            known = _lessons.setdefault(example.reference, {})
            if self._teacher not in known:
                gold = [(s.start, s.depth) for s in get_sections(example.reference)]
                known[self._teacher] = self._teacher.lessons(
                    _source(example), prose_of(example.predicted), gold
                )
            lessons += known[self._teacher]
        losses = {} if losses is None else losses
        losses.setdefault(self.name, 0.0)
        if lessons:
            losses[self.name] += learn(self.boundaries, lessons, drop)
            if sgd:
                self.finish_update(sgd)
        return losses

    def score(self, examples: Iterable[Example], **_: Any) -> dict[str, float | None]:
        """Return F1 and one less each Pk, since spaCy keeps the model with the highest scores."""
        means = average_scores(
            (
                _source(example),
                score_sections(
                    get_sections(example.reference),
                    get_sections(example.predicted),
                    prose_of(example.predicted).text,
                ),
            )
            for example in examples
        )
        return {
            "toc_pk_accuracy": 1 - means.get("pk", 1),
            "toc_top_pk_accuracy": 1 - means.get("pk_top", 1),
            "toc_boundary_f": means.get("f1", 0),
        }

    def dump_weights(self) -> dict[str, Any]:
        return self.boundaries.dump()

    def load_weights(self, weights: dict[str, Any]) -> None:
        self._use(BoundaryModel.load(weights))

    def _use(self, boundaries: BoundaryModel) -> None:
        self.boundaries = boundaries
        self.model = boundaries.network
        self._teacher = None


def _source(example: Example) -> str:
    return example.reference.user_data.get("source", "")
