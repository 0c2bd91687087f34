"""The `sentence_ranker` component."""

from collections import defaultdict
from collections.abc import Callable, Iterable, Sequence
from contextlib import nullcontext
from pathlib import Path
from typing import Any
from weakref import WeakKeyDictionary

from spacy.language import Language
from spacy.tokens import Doc
from spacy.training import Example
from spacy.vocab import Vocab
from thinc.api import Optimizer, noop

from spacy_toc.common.bridge.pipe import WeightedPipe
from spacy_toc.common.runtime.errors import InputError

from ..paper.ranker import PaperRanker
from ..ranking.cutting import cut_to_fit, whole_text
from ..ranking.networks import Network
from ..ranking.ranker import Ranker, rank_plainly
from ..ranking.training import Lesson, learn, new_ranker
from ..retrieval.inquiry import Inquiry
from ..sets import Query
from .stage import Stage, inquiry_of, sources_of, spans_of, stages_of

_SAMPLE = 300  # Lessons that the inputs' scaling is estimated on.
_lessons: WeakKeyDictionary[Doc, Lesson | None] = WeakKeyDictionary()


class SentenceRanker(Stage, WeightedPipe):
    """Scores, selects and orders sentences: by trained networks, or by `paper`'s fixed weights."""

    bundled = Path(__file__).parents[1] / "pipeline" / "sentence_ranker"

    def __init__(
        self,
        vocab: Vocab,
        name: str,
        *,
        paper: PaperRanker | None,
        features: Sequence[str],
        bigrams: bool,
        width: int,
        pretrained: bool,
    ) -> None:
        WeightedPipe.__init__(self, vocab, name, pretrained=pretrained)
        self.paper = paper
        self.has_weights = paper is not None
        self.features = list(features)
        self.bigrams = bigrams
        self.width = width
        self._ranker: Ranker | None = None
        self._earlier: list[Stage] = []  # The stages that training runs before this one.

    def process(self, inquiry: Inquiry) -> None:
        self.require_weights()
        if not inquiry.is_matched:
            return
        picks = None if inquiry.question.is_specific else whole_text(inquiry)
        if picks is None:
            ranker = self.paper or self._ranker
            ranked = ranker.rank(inquiry) if ranker else rank_plainly(inquiry)
            picks = [cut_to_fit(inquiry, pick) for pick in ranked]
        inquiry.picks = picks

    def write(self, inquiry: Inquiry, doc: Doc) -> None:
        doc.spans["qsum_summary"] = spans_of(doc, inquiry.picks)
        doc._.qsum_result = sources_of(doc).summary(inquiry).to_json()

    def initialize(
        self, get_examples: Callable[[], Iterable[Example]], *, nlp: Language | None = None
    ) -> None:
        """Make new networks, unless the component is pretrained or follows the paper."""
        stages = stages_of(nlp) if nlp else []
        self._earlier = stages[: stages.index(self)] if self in stages else []
        if self.paper or self.pretrained:
            return
        _lessons.clear()
        examples = [e for e in get_examples() if _has_gold(e.reference)]
        self._ranker, self.model, self.has_weights = None, True, True
        if examples:  # `spacy assemble` has none, and gets a ranker that scores plainly.
            lessons = self._lessons(examples[:: len(examples) // _SAMPLE + 1])
            if not lessons:
                raise InputError(f"{self.name}: no example's query matches its documents")
            self._use(new_ranker(lessons, self.features, self.width, pairs=self.bigrams))

    def update(
        self,
        examples: Iterable[Example],
        *,
        drop: float = 0.0,
        sgd: Optimizer | None = None,
        losses: dict[str, float] | None = None,
    ) -> dict[str, float]:
        """Learn from each reference `Doc`'s query, `qsum_references` and `qsum_relevant`."""
        losses = {} if losses is None else losses
        losses.setdefault(self.name, 0.0)
        self.require_weights()
        if self._ranker is not None:
            losses[self.name] += sum(learn(self._ranker, a, drop) for a in self._lessons(examples))
            if sgd:
                self.finish_update(sgd)
        return losses

    def score(self, examples: Iterable[Example], **kwargs: Any) -> dict[str, float]:
        """Summarise the reference `Doc`s. Every source of examples weighs the same."""
        from ..scores import average, score_summary

        by_source = defaultdict(list)
        for doc in (example.reference for example in examples):
            if _has_gold(doc):
                inquiry = self._prepared(doc)
                self.process(inquiry)
                scores = score_summary(_gold(doc), sources_of(doc).summary(inquiry))
                by_source[doc.user_data.get("source")].append(scores)
        means = average(map(average, by_source.values()))
        return {f"qsum_{name}": value / 100 for name, value in means.items()}

    def use_params(self, params: dict) -> Any:
        """Use the optimizer's averages for the time of a `with` block."""
        return self.model.use_params(params) if self._ranker else nullcontext()

    def dump_weights(self) -> dict[str, Any]:
        if self._ranker is None:
            return {}
        groups, sentences, pairs = self._ranker.groups, self._ranker.sentences, self._ranker.pairs
        return {"features": groups, "sentences": sentences.dump(), "pairs": pairs and pairs.dump()}

    def load_weights(self, weights: dict[str, Any]) -> None:
        self._ranker, self.model = None, True
        if self.paper or not weights:
            return
        pairs = weights["pairs"] and Network.load(weights["pairs"])
        self._use(Ranker(list(weights["features"]), Network.load(weights["sentences"]), pairs))

    def _use(self, ranker: Ranker) -> None:
        layers = [network.model for network in (ranker.sentences, ranker.pairs) if network]
        self.model = noop(*layers)
        self._ranker, self.features, self.has_weights = ranker, list(ranker.groups), True

    def _prepared(self, doc: Doc) -> Inquiry:
        inquiry = inquiry_of(doc)
        for stage in self._earlier:
            stage.process(inquiry)
        return inquiry

    def _lessons(self, examples: Iterable[Example]) -> list[Lesson]:
        lessons = []
        for doc in (example.reference for example in examples):
            if doc not in _lessons:
                inquiry = self._prepared(doc)
                teaches = _has_gold(doc) and inquiry.is_matched
                _lessons[doc] = Lesson.make(inquiry, _gold(doc), self.features) if teaches else None
            lessons.append(_lessons[doc])
        return [lesson for lesson in lessons if lesson]


def _has_gold(doc: Doc) -> bool:
    return bool(doc._.qsum_references or doc._.qsum_relevant)


def _gold(doc: Doc) -> Query:
    references, relevant = doc._.qsum_references or (), doc._.qsum_relevant or ()
    return Query("", doc._.qsum_query, references=references, relevant=relevant)
