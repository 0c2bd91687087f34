"""The `sentence_ranker` component."""

from collections.abc import Callable, Iterable, Sequence
from pathlib import Path
from typing import Any

import numpy as np
from spacy.language import Language
from spacy.tokens import Doc
from spacy.training import Example

from spacy_toc.common.bridge.docs import remembered
from spacy_toc.common.bridge.pipe import LearningPipe
from spacy_toc.common.runtime.errors import InputError

from ..paper.ranker import PaperRanker
from ..ranking import format_1, training
from ..ranking.cutting import cut_to_fit, whole_text
from ..ranking.networks import load_networks
from ..ranking.ranker import Ranker, Thresholds
from ..ranking.reranking import Reranker
from ..retrieval.focus import share_found
from ..retrieval.inquiry import Inquiry
from .corpus import gold_of
from .stage import CANDIDATES, PASSAGES, SUMMARY, Stage, inquiry_of, sources_of, stages_of

_SAMPLE = 400  # Queries that the inputs' scaling is estimated on.
_Targets = training.SummaryTargets | training.AnswerTargets


class SentenceRanker(Stage, LearningPipe):
    """Scores, selects and orders sentences: by trained networks, or by `paper`'s fixed weights."""

    bundled = Path(__file__).parents[1] / "pipeline" / "sentence_ranker"

    def __init__(
        self,
        *arguments: Any,
        paper: PaperRanker | None,
        features: Sequence[str],
        bigrams: bool,
        thresholds: Thresholds,
        reranker: Reranker | None,
        **shared: Any,
    ) -> None:
        LearningPipe.__init__(self, *arguments, **shared)
        self.paper, self.has_weights = paper, paper is not None
        self.bigrams, self.thresholds, self.reranker = bigrams, thresholds, reranker
        self.ranker = Ranker(list(features), {})
        self._earlier: list[Stage] = []  # The stages that training runs before this one.

    def process(self, inquiry: Inquiry) -> None:
        self._prepare(inquiry)
        if not self.paper and self.ranker.can_answer(inquiry):
            picks, inquiry.confidence = self.ranker.answer(inquiry, self.thresholds, self.reranker)
        elif not inquiry.is_matched:
            return
        else:
            inquiry.confidence = share_found(inquiry.question, inquiry.focus)
            whole = None if inquiry.question.is_specific else whole_text(inquiry)
            picks = whole or (self.paper.rank if self.paper else self.ranker.summarize)(inquiry)
        inquiry.picks = [cut_to_fit(inquiry, pick) for pick in picks]

    def _prepare(self, inquiry: Inquiry) -> None:
        """Weights that read the paper's features weigh the earlier stages' results. Others obey."""
        self.require_weights()
        inquiry.use(self.encoder)
        if self.paper or "paper" in self.ranker.groups or inquiry.is_empty:
            return
        inquiry.obeys_candidates = True
        if inquiry.expansion:
            inquiry.widen_by(tuple(inquiry.expansion))
        if inquiry.candidates is not None:
            inquiry.narrow_to(np.union1d(inquiry.focus.sentences, inquiry.candidates))

    def write(self, inquiry: Inquiry, doc: Doc) -> None:
        self.set_spans(doc, SUMMARY, inquiry, (pick[:3] for pick in inquiry.picks))
        doc._.qsum_result = sources_of(doc, self.upstream).summary(inquiry).to_json()

    def is_annotated(self, reference: Doc) -> bool:
        return bool(reference._.qsum_references) or reference._.qsum_relevant is not None

    def initialize(
        self, get_examples: Callable[[], Iterable[Example]], *, nlp: Language | None = None
    ) -> None:
        """Make the networks that the examples can teach, unless pretrained or the paper's."""
        stages = stages_of(nlp) if nlp else []
        self._earlier = stages[: stages.index(self)] if self in stages else []
        if self.paper or self.pretrained:
            return
        self.ranker, self.has_weights = Ranker(self.ranker.groups, {}), True
        if not (examples := self.annotated(get_examples())):
            return  # `spacy assemble` has none, and gets a ranker that scores plainly.
        sample = [t for e in examples[:: len(examples) // _SAMPLE + 1] for t in self._targets(e)]
        summaries = [t for t in sample if isinstance(t, training.SummaryTargets)]
        answers = [t for t in sample if isinstance(t, training.AnswerTargets)]
        if summaries:
            networks = training.start_summary_networks(self.model, summaries, pairs=self.bigrams)
            self.ranker.networks |= networks
        if any(targets.gold.is_specific for targets in answers):
            self.ranker.networks |= training.start_answer_networks(self.model, answers)
        if not self.ranker.networks:
            raise InputError(f"{self.name}: no example's query matches its documents")

    def learn(self, examples: list[Example], drop: float) -> float:
        networks = self.ranker.networks
        return sum(
            targets.learn(networks, drop)
            for example in examples
            for targets in self._targets(example)
            if ("answers" if isinstance(targets, training.AnswerTargets) else "sentences")
            in networks
        )

    def score(self, examples: Iterable[Example], **kwargs: Any) -> dict[str, Any]:
        """A query that stands only on the reference is answered there."""
        examples = self.annotated(examples)
        for example in examples:
            if not _has_the_query(example):
                self.process(inquiry := self._inquiry(example))
                summary = sources_of(example.reference, self.upstream).summary(inquiry)
                example.predicted._.qsum_result = summary.to_json()
        return LearningPipe.score(self, examples, **kwargs)

    def _inquiry(self, example: Example) -> Inquiry:
        """What annotating components found, or else what the earlier stages find now."""
        if _has_the_query(example) and {PASSAGES, CANDIDATES} & example.predicted.spans.keys():
            return inquiry_of(example.predicted, self.upstream)
        inquiry = inquiry_of(example.reference, self.upstream)
        for stage in self._earlier:
            stage.process(inquiry)
        return inquiry

    def _targets(self, example: Example) -> list[_Targets]:
        """Each example's features are computed once."""
        gold, groups = gold_of(example.reference), self.ranker.groups

        def make() -> list[_Targets]:
            self._prepare(inquiry := self._inquiry(example))
            targets: list[_Targets] = []
            if not gold.is_specific and gold.is_answered and inquiry.is_matched:
                targets.append(training.SummaryTargets.make(inquiry, gold, groups))
            if not inquiry.is_empty and inquiry.question.keywords:
                targets.append(training.AnswerTargets.make(inquiry, gold))
            return targets

        return remembered(example.reference, self.name, (gold, groups, self.encoder), make)

    def dump_weights(self) -> dict[str, Any]:
        networks = {name: network.dump() for name, network in self.ranker.networks.items()}
        return {"features": list(self.ranker.groups), "networks": networks}

    def load_weights(self, weights: dict[str, Any]) -> None:
        if not self.paper:
            self.ranker = Ranker(
                list(weights["features"]), load_networks(self.model, weights["networks"])
            )

    def from_format_1(self, weights: dict[str, Any]) -> dict[str, Any]:
        return format_1.upgrade(weights)


def _has_the_query(example: Example) -> bool:
    predicted, reference = example.predicted, example.reference
    return len(predicted) > 0 and predicted._.qsum_query == reference._.qsum_query
