"""Summaries with numbered citations, for a terminal or as Markdown."""

from dataclasses import dataclass

from ..summary import Sentence, Summary


@dataclass
class Cited:
    """A sentence as a reader sees it."""

    sentence: Sentence
    text: str  # With its speaker, where that changes.
    citation: int  # From 1. Sentences from one place share a number.
    opens_paragraph: bool


def place_of(sentence: Sentence) -> str:
    """Return the sentence's source, and its line, page or time."""
    source = sentence.source if isinstance(sentence.source, str) else f"document {sentence.source}"
    if sentence.time is not None:
        minutes, seconds = divmod(int(sentence.time), 60)
        hours = f"{minutes // 60}:{minutes % 60:02}" if minutes >= 60 else minutes
        return f"{source}, {hours}:{seconds:02}"
    if sentence.page is not None:
        return f"{source}, page {sentence.page}"
    return source if sentence.line is None else f"{source}, line {sentence.line}"


def cite(summary: Summary) -> tuple[list[Cited], list[str]]:
    """Return the sentences, and the places that their citations number."""
    places: dict[str, int] = {}
    cited: list[Cited] = []
    for sentence in summary.sentences:
        before = cited[-1].sentence if cited else None
        opens = not before or (before.source, before.speaker) != (sentence.source, sentence.speaker)
        text = sentence.text
        if opens and sentence.speaker and not text.startswith(sentence.speaker):
            text = f"{sentence.speaker}: {text}"
        number = places.setdefault(place_of(sentence), len(places) + 1)
        cited.append(Cited(sentence, text, number, opens))
    return cited, list(places)


def explanation(summary: Summary) -> list[str]:
    """Return a line of expansion terms and one for each sentence, if they were asked for."""
    if summary.expansion is None or not summary.sentences:
        return []
    lines = [f"Expansion terms: {', '.join(summary.expansion) or 'none'}"]
    for number, sentence in enumerate(summary.sentences, 1):
        features = "; ".join(f"{k} {v:.2f}" for k, v in (sentence.features or {}).items())
        lines.append(f"Sentence {number}, score {sentence.score:.2f}: {features}".rstrip(": "))
    return lines


def render_text(summary: Summary, *, titled: bool) -> str:
    """Return the sentences one to a line, then their places."""
    cited, places = cite(summary)
    parts = [
        [summary.query] if titled else [],
        [f"{item.text} [{item.citation}]" for item in cited],
        [f"[{number}] {place}" for number, place in enumerate(places, 1)],
        explanation(summary),
    ]
    return "\n\n".join("\n".join(lines) for lines in parts if lines)


def render_markdown(summary: Summary, *, titled: bool) -> str:
    """Return a paragraph for each source or speaker, then the places as a numbered list."""
    from spacy_toc.render.markup import escape_markdown as escape

    cited, places = cite(summary)
    prose = "".join(
        ("\n\n" if item.opens_paragraph else " ") + f"{escape(item.text)} \\[{item.citation}\\]"
        for item in cited
    )
    parts = [
        f"## {escape(summary.query)}" if titled else "",
        prose.lstrip(),
        "\n".join(f"{number}. {escape(place)}" for number, place in enumerate(places, 1)),
        "\n".join(f"- {escape(line)}" for line in explanation(summary)),
    ]
    return "\n\n".join(filter(None, parts))
