"""One question to one collection, and what each stage has worked out about it."""

from dataclasses import dataclass, field
from functools import cached_property
from typing import NamedTuple

import numpy as np

from spacy_toc.common.text.ragged import gather, owners_of

from ..index.index import Index
from ..paper.marcu import align
from ..paper.topic import Clustering, Expansion, expand_collection, expand_focus
from .focus import Focus, bears_on, narrow
from .question import Question, read_question


class Pick(NamedTuple):
    """A sentence of the summary, or the part of one that fits. Offsets index the whole prose."""

    sentence: int
    start: int
    end: int
    score: float
    reasons: tuple[tuple[str, float], ...] = ()


@dataclass
class Inquiry:
    """A stage that the pipeline lacks runs with its defaults when a later one needs it."""

    index: Index
    query: str
    title: str
    words: int
    explain: bool = False
    picks: list[Pick] = field(default_factory=list)
    _expansion: Expansion | None = None
    _aligned: np.ndarray | None = None

    @cached_property
    def question(self) -> Question:
        """The keywords of the title and the query."""
        return read_question(self.index, f"{self.title} {self.query}")

    @cached_property
    def focus(self) -> Focus:
        """The passages that bear on the question."""
        return narrow(self.index, self.question, self.words)

    @cached_property
    def positions(self) -> tuple[np.ndarray, np.ndarray]:
        """Every position of the focus, and the row of its sentence."""
        positions, bounds = gather(self.index.bounds, self.focus.sentences)
        return positions, owners_of(bounds)

    @cached_property
    def trust(self) -> np.ndarray:
        """How far each sentence of the focus speaks for the topic."""
        return self.focus.scores**4 * self.focus.weights

    @property
    def vectors(self) -> np.ndarray:
        """The meaning of each sentence of the focus."""
        return self.index.vectors[self.focus.sentences]

    @cached_property
    def is_matched(self) -> bool:
        """Whether anything in the collection bears on the question."""
        return len(self.index.stream) > 0 and bears_on(self.index, self.question, self.focus)

    def expand(self, settings: Clustering, *, narrowed: bool) -> Expansion:
        """Cluster the terms of the focus or of the whole collection, and expand the question."""
        if narrowed:
            expansion = expand_focus(self.index, self.focus, self.question, self.title, settings)
        else:
            expansion = expand_collection(
                self.index, self.question, self.query, self.title, settings
            )
        self._expansion = expansion
        self._aligned = None
        return expansion

    @property
    def expansion(self) -> Expansion:
        """The expanded question."""
        return self._expansion or self.expand(Clustering(), narrowed=True)

    def align(self) -> np.ndarray:
        """Align each of the topic's documents with the question."""
        topic, expansion = self.expansion.topic, self.expansion
        self._aligned = align(topic.bags, topic.documents, expansion.weights, expansion.keywords)
        return self._aligned

    @property
    def aligned(self) -> np.ndarray:
        """A mask of the topic's sentences that the alignment keeps."""
        return self.align() if self._aligned is None else self._aligned

    def pick(self, sentence: int, score: float, reasons: dict[str, float] | None = None) -> Pick:
        """Return a whole sentence as part of the summary."""
        sentences = self.index.sentences
        start, end = int(sentences.starts[sentence]), int(sentences.ends[sentence])
        return Pick(int(sentence), start, end, float(score), tuple((reasons or {}).items()))
