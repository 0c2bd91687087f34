"""Let a model that reads the question beside each passage correct the answer network."""

from collections.abc import Callable, Sequence
from dataclasses import dataclass

import numpy as np

from ..index.index import Index
from ..retrieval.inquiry import Inquiry
from .answering import go_together

_WINDOW_WORDS = 60
_HEADING_CHARACTERS = 100
_EVEN_LOGIT = -4.0  # A best window with this logit says nothing for or against a question.
_LEAST_ON_TOPIC = -2.0  # So that the model can overrule the network, where no word is shared.
_UNREAD = -100.0
_Model = Callable[[str, Sequence[str]], np.ndarray]


@dataclass
class Reranker:
    """`model` gives a logit for a question and each of some passages.

    A sentence's new logit weighs its old one, its window's, and its own against the window's best.
    """

    model: _Model
    windows: int
    weights: Sequence[float]
    verdict_weight: float  # Of the best window's logit, in those of being on the topic and found.
    other_languages: _Model | None = None  # In place of `model`, outside English.

    def __call__(
        self, inquiry: Inquiry, logits: np.ndarray, verdict: np.ndarray
    ) -> tuple[np.ndarray, np.ndarray]:
        """Return new logits for the sentences of the focus, and for the verdict."""
        rows, evidence = self.read(inquiry, logits)
        rescored = logits + _UNREAD
        rescored[rows] = evidence @ np.array(self.weights)
        shift = self.verdict_weight * (evidence[:, 1].max() - _EVEN_LOGIT)
        floors = np.array([_LEAST_ON_TOPIC, -np.inf, -np.inf])
        return rescored, np.maximum(verdict, floors) + np.array([shift, shift / 2, 0])

    def read(self, inquiry: Inquiry, logits: np.ndarray) -> tuple[np.ndarray, np.ndarray]:
        """Return the rows of the focus that were read, and three logits for each."""
        index, sentences, question = inquiry.index, inquiry.focus.sentences, inquiry.question.text
        model = self.model if index.language.code == "en" else self.other_languages or self.model
        windows = _windows(index, sentences, logits, self.windows)
        of_windows = model(question, [_text(index, sentences[rows]) for rows in windows])
        own = [logits[rows] - logits[rows].max() for rows in windows]
        rows = np.concatenate(windows)
        of_windows = of_windows.repeat(list(map(len, windows)))
        return rows, np.column_stack([logits[rows], of_windows, np.concatenate(own)])


def _windows(index: Index, sentences: np.ndarray, logits: np.ndarray, most: int) -> list[list[int]]:
    """Grow the likeliest sentences into runs of a few, which do not overlap."""
    is_free, costs = np.isfinite(logits), index.sentences.costs[sentences]
    windows: list[list[int]] = []
    for row in (-logits).argsort(kind="stable").tolist():
        if is_free[row] and len(windows) < most:
            window = [row]
            for near in row + 1, row - 1, row + 2, row - 2:
                touches = near in (window[0] - 1, window[-1] + 1) and 0 <= near < len(sentences)
                if touches and is_free[near] and costs[[*window, near]].sum() <= _WINDOW_WORDS:
                    earlier, later = sentences[[near, near + 1] if near < row else [near - 1, near]]
                    if later == earlier + 1 and go_together(index, later):
                        window = sorted([*window, near])
            is_free[window] = False
            windows.append(window)
    return windows


def _text(index: Index, sentences: np.ndarray) -> str:
    """The sentences, after the two headings nearest above them."""
    headings = index.headings
    own = headings.own[sentences[0]]
    above = [
        headings.titles[h][:_HEADING_CHARACTERS] for h in (headings.parents[own], own) if h >= 0
    ]
    return ": ".join([*above, " ".join(map(index.quote, sentences.tolist()))])
