"""What the boundary model learns from: each tree as it is, and in the other forms text takes."""

import random
import re
from collections import Counter, defaultdict
from collections.abc import Iterable, Iterator, Sequence
from dataclasses import replace
from typing import NamedTuple

import numpy as np
from thinc.api import set_dropout_rate

from ..common.document.layout import Block, Layout
from ..common.ml.layers import Rows
from ..common.ml.vectors import sigmoid
from ..common.text.prose import Prose, analyse
from .decoding import pk_window
from .features import Encoders, forget_words
from .model import LEVELS, BoundaryModel
from .units import find_units

Boundaries = Sequence[tuple[int, int]]  # Each section's start and depth.

# The share of the trees that is also shown in each form.
_FOREIGN, _UNBROKEN, _UNPUNCTUATED, _SENTENCE_A_LINE, _JOINED = 0.25, 0.12, 0.08, 0.04, 0.55
_BOOK_TOKENS = 30_000, 90_000
_WINDOW_LOSS = 2
_PUNCTUATION = re.compile(r"[^\w\s']")


class TrainingPassage(NamedTuple):
    """One passage: the network's input, the right answers, and how much each unit counts."""

    rows: Rows
    targets: np.ndarray
    weights: np.ndarray


def choose_cues(texts: Iterable[tuple[str, Prose]], size: int) -> list[str]:
    """Return the words and marks that are common in the most sources."""
    counts: dict[str, Counter[str]] = defaultdict(Counter)
    for source, prose in texts:
        counts[source].update(dict.fromkeys(prose.lexicon.lowers, 1))
    scores: Counter[str] = Counter()
    for words in counts.values():
        most = max(words.values(), default=1)
        scores.update({word: (count / most) ** 0.5 for word, count in words.items()})
    return [word for word, _ in scores.most_common(size)]


class PassageMaker:
    """Makes training passages. `sizes` has each source's tokens, lest a large one dominate."""

    def __init__(self, model: BoundaryModel, encoders: Encoders, sizes: Counter[str]) -> None:
        self.model, self.encoders = model, encoders
        typical = sum(sizes.values()) / max(len(sizes), 1)
        self.weights = {source: (typical / max(size, 1)) ** 0.5 for source, size in sizes.items()}
        self.random = random.Random(0)
        self.chapters: dict[str, list[tuple[Prose, Boundaries]]] = defaultdict(list)

    def passages(self, source: str, prose: Prose, gold: Boundaries) -> list[TrainingPassage]:
        """Return the passages of one tree."""
        if not len(prose.types):
            return []
        weight, draw = self.weights.get(source, 1.0), self.random.random
        passages = list(self._describe(prose, gold, weight, foreign=False))
        if draw() < _FOREIGN and prose.lexicon.language.code == self.model.lang:
            passages += self._describe(prose, gold, weight, foreign=True)
        for form, boundaries in self._other_forms(source, prose, gold):
            passages += self._describe(form, boundaries, weight / 2, foreign=draw() < _FOREIGN)
        return passages

    def _other_forms(
        self, source: str, prose: Prose, gold: Boundaries
    ) -> Iterator[tuple[Prose, Boundaries]]:
        draw, lang = self.random.random, prose.lexicon.language.code
        if draw() < _UNBROKEN:
            kept = self.random.choice([0, 0, 0.1])
            yield _with_blocks(prose, [i for i in prose.block_bounds[1:-1] if draw() < kept]), gold
        if draw() < _SENTENCE_A_LINE:
            yield _with_blocks(prose, prose.sentence_bounds[1:-1].tolist()), gold
        if draw() < _UNPUNCTUATED:
            bare = analyse(_PUNCTUATION.sub(" ", prose.text).lower(), prose.layout, lang)
            if len(bare.types):
                yield (
                    _with_blocks(replace(bare, sentence_bounds=bare.block_bounds[[0, -1]]), []),
                    gold,
                )
        if draw() < _JOINED and not any(block.kind == "turn" for block in prose.blocks):
            chapters = self.chapters[book := f"{source} {lang}"]
            chapters.append((prose, gold))
            tokens = sum(len(chapter.types) for chapter, _ in chapters)
            if tokens > self.random.uniform(*_BOOK_TOKENS):
                yield _join(self.chapters.pop(book), lang)

    def _describe(
        self, prose: Prose, gold: Boundaries, weight: float, *, foreign: bool
    ) -> Iterator[TrainingPassage]:
        units = find_units(prose)
        targets = np.zeros((len(units), LEVELS), np.float32)
        midpoints = (units.starts[:-1] + units.starts[1:]) / 2
        for start, depth in gold:
            targets[midpoints.searchsorted(start), min(depth, LEVELS) - 1 :] = 1
        describer = self.model.describer(prose, self.encoders, foreign=foreign)
        for passage, own in units.passages():
            rows = self.model.network.rows(*describer.describe(units, passage))
            weights = np.zeros((len(rows.ids), 1), np.float32)
            # Where boundaries are very rare, as in meetings, each has to count for more.
            rarity = np.clip(len(weights) / (targets[passage, -1].sum() + 3) / 11, 1, 5)
            weights[max(own.start, 1) : own.stop] = weight * rarity
            yield TrainingPassage(
                Rows(rows.numbers.astype(np.float16), rows.ids), targets[passage], weights
            )


def learn(model: BoundaryModel, passages: Sequence[TrainingPassage], dropout: float) -> float:
    """Add the loss's gradient to the network, and return the squared error."""
    set_dropout_rate(model.network.model, dropout)
    rows = [forget_words(passage.rows, dropout) for passage in passages]
    logits, backprop = model.network.model.begin_update(rows)
    targets = [passage.targets for passage in passages]
    errors = sigmoid(logits) - np.vstack(targets)
    windows = map(_window_gradient, np.split(logits, np.cumsum(list(map(len, targets)))), targets)
    weights = np.vstack([passage.weights for passage in passages])
    backprop((errors + _WINDOW_LOSS * np.vstack(list(windows))) * weights / 1000)
    return float((errors**2 * weights).sum())


def _window_gradient(logits: np.ndarray, targets: np.ndarray) -> np.ndarray:
    """The cross-entropy of Pk's own question, which forgives a boundary that is slightly off."""
    gradient = np.zeros_like(logits)
    for level in 0, -1:
        window = pk_window(targets[:, level])
        if window < len(logits):
            totals = np.cumsum([np.logaddexp(0, logits[:, level]), targets[:, level]], 1, float)
            hazards, boundaries = totals[:, window:] - totals[:, :-window]
            slopes = np.where(boundaries > 0, -1 / np.expm1(np.clip(hazards, 1e-6, 30)), 1)
            gradient[1:, level] = np.convolve(slopes, np.full(window, 1 / window))
    return gradient * sigmoid(logits)


def _with_blocks(prose: Prose, breaks: list[int]) -> Prose:
    """Return the same tokens in paragraphs that start at these ones."""
    bounds = np.array([0, *breaks, len(prose.types)])
    spans = zip(prose.starts[bounds[:-1]].tolist(), prose.ends[bounds[1:] - 1].tolist())
    blocks = [Block(start, end, "paragraph", start) for start, end in spans]
    return replace(prose, blocks=blocks, block_bounds=bounds)


def _join(chapters: Sequence[tuple[Prose, Boundaries]], lang: str) -> tuple[Prose, Boundaries]:
    """Make a book, in which each tree is a chapter."""
    blocks, gold, offset = [], [], 0
    for prose, sections in chapters:
        gold += [(offset, 1), *((offset + start, depth + 1) for start, depth in sections)]
        blocks += [
            Block(start + offset, end + offset, kind, body + offset)
            for start, end, kind, body in prose.blocks
        ]
        offset += len(prose.text) + 1
    return analyse("\n".join(prose.text for prose, _ in chapters), Layout(blocks), lang), gold
