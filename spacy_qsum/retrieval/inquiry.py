"""One question to one collection, and what each stage has found."""

from collections.abc import Callable, Hashable
from dataclasses import dataclass, field
from typing import Any, NamedTuple, TypeVar

import numpy as np

from spacy_toc.common.ml.encoders import Encoder
from spacy_toc.common.text.ragged import gather, owners_of

from ..index.index import Index
from .focus import Focus, bears_on, focus_on
from .passages import retrieve
from .question import Question, read_question

Value = TypeVar("Value")


class Pick(NamedTuple):
    """A sentence of the summary, or the part of one that fits. Offsets index the whole prose."""

    sentence: int
    start: int
    end: int
    score: float
    reasons: tuple[tuple[str, float], ...] = ()


class TopicSettings(NamedTuple):
    """Whether the paper's topic is the retrieved passages, and what a term of it must occur in."""

    narrow: bool
    min_documents: int = 3


@dataclass
class Inquiry:
    """What stands on a `Doc`, as arrays. None is a stage that has not run."""

    index: Index
    query: str
    title: str
    words: int
    explain: bool = False
    retrieved: np.ndarray | None = None  # Sentences, in rising order.
    topic: TopicSettings | None = None
    expansion: dict[str, str] | None = None
    candidates: np.ndarray | None = None
    obeys_candidates: bool = False  # Or else being one is only a feature.
    picks: list[Pick] = field(default_factory=list)
    confidence: float = 0
    related_words: tuple[str, ...] = ()  # They count as weak keywords.
    _kept: dict[Hashable, Any] = field(default_factory=dict)

    def keep(self, key: Hashable, make: Callable[[], Value]) -> Value:
        """Return what `make` works out, until something that it may rest on changes."""
        if key not in self._kept:
            self._kept[key] = make()
        return self._kept[key]

    def use(self, encoder: Encoder) -> None:
        """Take meanings from a stage's own encoder."""
        if (index := self.index.with_encoder(encoder)) is not self.index:
            self.index, self._kept = index, {}

    def narrow_to(self, sentences: np.ndarray) -> None:
        """Set the retrieved sentences."""
        self.retrieved, self._kept = sentences, {"question": self.question}

    def widen_by(self, words: tuple[str, ...]) -> None:
        """Let more words count for the question."""
        self.related_words, self._kept = words, {}

    @property
    def topic_settings(self) -> TopicSettings:
        """Those of the expander, or else the retrieved passages if there are any."""
        return self.topic or TopicSettings(self.retrieved is not None)

    @property
    def question(self) -> Question:
        """The keywords of the query and the title."""
        arguments = self.index, self.query, self.title, self.related_words
        return self.keep("question", lambda: read_question(*arguments))

    @property
    def focus(self) -> Focus:
        """The retrieved sentences. Where no retriever ran, they are found now."""

        def make() -> Focus:
            found = self.retrieved
            found = retrieve(self.index, self.question, self.words) if found is None else found
            return focus_on(self.index, self.question, found)

        return self.keep("focus", make)

    @property
    def is_empty(self) -> bool:
        """Whether there is no sentence to choose from."""
        given = self.retrieved, self.candidates
        return not len(self.index.stream) or any(s is not None and not len(s) for s in given)

    @property
    def is_matched(self) -> bool:
        """Whether, by a fixed rule, anything in the collection bears on the question."""
        return not self.is_empty and bears_on(self.index, self.question, self.focus)

    @property
    def positions(self) -> tuple[np.ndarray, np.ndarray]:
        """Every position of the focus, and the row of its sentence."""

        def make() -> tuple[np.ndarray, np.ndarray]:
            positions, bounds = gather(self.index.bounds, self.focus.sentences)
            return positions, owners_of(bounds)

        return self.keep("positions", make)

    @property
    def vectors(self) -> np.ndarray:
        """The meaning of each sentence of the focus."""
        return self.keep("vectors", lambda: self.index.sentence_vectors(self.focus.sentences))

    def pick(self, sentence: int, score: float, reasons: dict[str, float] | None = None) -> Pick:
        """Return a whole sentence as part of the summary."""
        sentences = self.index.sentences
        start, end = int(sentences.starts[sentence]), int(sentences.ends[sentence])
        return Pick(int(sentence), start, end, float(score), tuple((reasons or {}).items()))
