"""The base of the trainable components."""

from collections.abc import Callable, Iterable, Sequence
from typing import Any

from spacy.pipeline import TrainablePipe
from spacy.tokens import Doc
from spacy.training import Example, validate_examples
from spacy.vocab import Vocab
from thinc.api import Model, Optimizer

from ..ml.encoders import Encoder
from ..runtime.errors import InputError, check_type
from .docs import UPSTREAM
from .weights import StoredWeights


class LearningPipe(StoredWeights, TrainablePipe):
    """Subclasses have `predict` and `set_annotations`, and `learn` from annotated examples."""

    def __init__(
        self,
        vocab: Vocab,
        model: Model,
        name: str,
        *,
        encoder: Encoder,
        upstream: Sequence[str],
        pretrained: bool,
        scorer: Callable | None,
        context: Encoder | None = None,
    ) -> None:
        check_type(f"{name}: model", model, Model)
        check_type(f"{name}: encoder", encoder, Encoder)
        if unknown := set(upstream) - set(UPSTREAM):
            raise InputError(f"{name}: unknown upstream {sorted(unknown)}; choose from {UPSTREAM}")
        TrainablePipe.__init__(self, vocab, model, name)
        encoder.bind(vocab)
        if context is not None:
            check_type(f"{name}: context", context, Encoder)
            context.bind(vocab)
        self.encoder, self.context = encoder, context
        self.upstream = frozenset(upstream)
        self.pretrained = pretrained
        self.scorer = scorer
        self._has_gradient = False

    def is_annotated(self, reference: Doc) -> bool:
        """Whether a reference has what this component learns from."""
        raise NotImplementedError

    def learn(self, examples: list[Example], drop: float) -> float:
        """Add the gradient of some annotated examples to the model, and return their loss."""
        raise NotImplementedError

    def annotated(self, examples: Iterable[Example]) -> list[Example]:
        """Return the examples that are meant for this component."""
        return [example for example in examples if self.is_annotated(example.reference)]

    def update(
        self,
        examples: Iterable[Example],
        *,
        drop: float = 0.0,
        sgd: Optimizer | None = None,
        losses: dict[str, float] | None = None,
    ) -> dict[str, float]:
        """Learn from the examples that have our annotation. Others change nothing."""
        losses = {} if losses is None else losses
        losses.setdefault(self.name, 0.0)
        validate_examples(examples := list(examples), f"{self.name}.update")
        if annotated := self.annotated(examples):
            self.require_weights()
            losses[self.name] += self.learn(annotated, drop)
            self._has_gradient = True
        if sgd:
            self.finish_update(sgd)
        return losses

    def finish_update(self, sgd: Optimizer) -> None:
        """Without a gradient, momentum and weight decay must not move the weights either."""
        if self._has_gradient:
            self.model.finish_update(sgd)
        self._has_gradient = False

    def score(self, examples: Iterable[Example], **kwargs: Any) -> dict[str, Any]:
        return self.scorer(self.annotated(examples), **kwargs) if self.scorer else {}
