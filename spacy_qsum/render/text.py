"""Answers as passages with numbered citations, for a terminal or as Markdown."""

import textwrap
from dataclasses import dataclass
from itertools import groupby

from spacy_toc.render.markup import describe_place, describe_source, escape_markdown

from ..storage.files import describe_stale
from ..summary import Sentence, Summary

_HEADINGS_SHOWN = 2
_INDENTS: dict[str | None, str] = {"code": "    ", "item": "  "}
_UNSURE = 0.25  # Confidence.


@dataclass
class Passage:
    """Sentences that stand together in their source."""

    sentences: list[Sentence]
    source_number: int
    lines: list[str]  # One for each sentence, with its speaker where that changes.
    citation: int  # From 1. Passages from one place share a number.


def place_of(sentence: Sentence) -> str:
    """Return the sentence's source, the headings nearest above it, and its line, page or time."""
    source = describe_source(sentence.source)
    units = {"line": sentence.line, "page": sentence.page, "time": sentence.time}
    place = describe_place({unit: at for unit, at in units.items() if at is not None})
    return ", ".join(
        filter(None, [source, " › ".join(sentence.headings[-_HEADINGS_SHOWN:]), place])
    )


def cite(summary: Summary) -> tuple[list[Passage], list[str]]:
    """Return the passages, and the places that their citations number."""
    places: dict[str, int] = {}
    passages = []
    pairs = zip(summary.sentences, summary.source_numbers)
    for (_, number), group in groupby(pairs, lambda pair: (pair[0].passage, pair[1])):
        sentences = [sentence for sentence, _ in group]
        lines = [_line(summary, number, *pair) for pair in zip([None, *sentences], sentences)]
        if sentences[0].cut in ("start", "both") and sentences[0].kind != "code":
            lines[0] = f"… {lines[0]}"
        if sentences[-1].cut in ("end", "both") and sentences[-1].kind != "code":
            lines[-1] += " …"
        citation = places.setdefault(place_of(sentences[0]), len(places) + 1)
        passages.append(Passage(sentences, number, lines, citation))
    return passages, list(places)


def _line(summary: Summary, source: int, before: Sentence | None, sentence: Sentence) -> str:
    """Code keeps its own lines."""
    text, speaker = sentence.text, sentence.speaker
    if sentence.kind == "code" and summary.sources:
        return summary.sources.documents[source].text[sentence.start : sentence.end]
    is_new = speaker and not (before and before.speaker == speaker) and not text.startswith(speaker)
    return f"{speaker}: {text}" if is_new else text


def doubts(summary: Summary) -> str:
    """Say that the documents do not answer, or may not, or have changed."""
    if summary.stale:
        return f"{describe_stale(summary.stale)}."
    missing = ", ".join(f'"{word}"' for word in summary.missing)
    lacking = f" No document has {missing}." if missing else ""
    if not summary.matched:
        asked = f'Nothing in the documents bears on "{summary.query}".'
        return (
            asked if summary.query else "Nothing in the documents is prose on the topic."
        ) + lacking
    return f'The documents may not answer "{summary.query}".{lacking}' * (
        summary.confidence < _UNSURE
    )


def explanation(summary: Summary) -> list[str]:
    """Return the confidence, any expansion and a line for each sentence, if they were asked for."""
    if summary.expansion is None or not summary.sentences:
        return []
    lines = [f"Confidence: {summary.confidence:.2f}"]
    lines += [f"Expansion terms: {', '.join(summary.expansion)}"] * bool(summary.expansion)
    for number, sentence in enumerate(summary.sentences, 1):
        features = "; ".join(f"{k} {v:.2f}" for k, v in (sentence.features or {}).items())
        lines.append(f"Sentence {number}, score {sentence.score:.2f}: {features}".rstrip(": "))
    return lines


def render_text(summary: Summary, *, titled: bool) -> str:
    """Return each passage as a paragraph with a sentence to a line, then their places."""
    passages, places = cite(summary)
    parts = [summary.query * titled]
    for passage in passages:
        pairs = zip(passage.sentences, passage.lines)
        lines = [textwrap.indent(line, _INDENTS.get(sentence.kind, "")) for sentence, line in pairs]
        gap = "\n" if passage.sentences[-1].kind == "code" else " "
        parts.append("\n".join(lines) + f"{gap}[{passage.citation}]")
    parts += (
        "\n".join(f"[{n}] {place}" for n, place in enumerate(places, 1)),
        "\n".join(explanation(summary)),
    )
    return "\n\n".join(filter(None, parts))


def render_markdown(summary: Summary, *, titled: bool) -> str:
    """Return a paragraph for each passage, then the places as a numbered list."""
    passages, places = cite(summary)
    parts = [f"## {escape_markdown(summary.query)}" * titled]
    for passage in passages:
        blocks: list[str] = []
        pairs = zip(passage.sentences, passage.lines)
        for (kind, _), group in groupby(pairs, lambda pair: (pair[0].kind, pair[0].speaker)):
            lines = [line for _, line in group]
            if kind == "code":
                blocks.append(textwrap.indent("\n".join(lines), "    "))
            else:
                blocks.append(("\\\n" if kind else " ").join(map(escape_markdown, lines)))
        gap = "\n\n" if passage.sentences[-1].kind == "code" else " "
        parts.append("\n\n".join(blocks) + f"{gap}\\[{passage.citation}\\]")
    parts.append("\n".join(f"{n}. {escape_markdown(place)}" for n, place in enumerate(places, 1)))
    parts.append("\n".join(f"- {escape_markdown(line)}" for line in explanation(summary)))
    return "\n\n".join(filter(None, parts))
