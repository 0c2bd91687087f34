"""Results, as callers and renderers see them."""

from __future__ import annotations

from dataclasses import dataclass, field
from typing import TYPE_CHECKING, Any

if TYPE_CHECKING:
    from .sources import Sources


DEFAULT_WORDS = 250


@dataclass(frozen=True)
class Sentence:
    """A quotation: `start:end` of its source's text, on one line."""

    text: str
    source: str | int
    start: int
    end: int
    score: float
    speaker: str | None = None
    line: int | None = None
    page: int | None = None
    time: float | None = None
    features: dict[str, float] | None = None  # The strongest, where an explanation was asked for.
    headings: list[str] = field(default_factory=list, hash=False)  # Outermost first.
    passage: int = 1  # Shared by sentences that stand together, here and in their source.
    kind: str | None = None  # Of its block, unless that is a paragraph or a turn.
    cut: str | None = None  # Where it is part of a sentence: "start", "end" or "both".

    def to_json(self) -> dict[str, Any]:
        """Return the fields that have a value."""
        return {name: value for name, value in vars(self).items() if value is not None}


@dataclass(frozen=True)
class Summary:
    """The answer to one query. `matched` is false where nothing in the sources bears on it."""

    query: str
    matched: bool
    sentences: list[Sentence]
    expansion: list[str] | None = None  # Where an explanation was asked for.
    confidence: float = 0  # The chance that the answer is there.
    missing: list[str] = field(default_factory=list)  # The query's words that no document has.
    # For the HTML page: the sources, each sentence's number among them, and the query's terms.
    sources: Sources | None = field(default=None, repr=False, compare=False)
    source_numbers: list[int] = field(default_factory=list, repr=False, compare=False)
    terms: list[int] = field(default_factory=list, repr=False, compare=False)
    stale: list[str] = field(default_factory=list)  # Quoted files that changed after indexing.

    @property
    def text(self) -> str:
        """The sentences, joined by spaces. A change of speaker starts a new line."""
        parts: list[str] = []
        for before, sentence in zip([None, *self.sentences], self.sentences):
            parts += " " if before and before.speaker == sentence.speaker else "\n", sentence.text
        return "".join(parts[1:])

    def __str__(self) -> str:
        return self.text

    def to_json(self) -> dict[str, Any]:
        """Return what `--format json` prints, less the id."""
        row = {"query": self.query, "matched": self.matched, "summary": self.text}
        row |= {"confidence": self.confidence, "missing": self.missing}
        row["sentences"] = [sentence.to_json() for sentence in self.sentences]
        row |= {"stale": self.stale} if self.stale else {}
        return row if self.expansion is None else row | {"expansion": self.expansion}

    def _repr_html_(self) -> str:
        from spacy_toc.render.markup import notebook_frame

        from .render.html import render_html

        return notebook_frame(render_html([self]), self.query or "Summary")
