"""More specific questions with known answers: in other words, on other texts, and off the topic."""

import re
from bisect import bisect_right
from collections import Counter
from collections.abc import Iterator, Sequence
from dataclasses import replace
from functools import cache
from itertools import pairwise
from random import Random

import numpy as np

from spacy_toc.common.document.layout import Document
from spacy_toc.common.lang.profile import get_profile
from spacy_toc.common.readers.structure.builder import TextBuilder

from ..sets import DocumentSet, Query

_WORD = re.compile(r"[A-Za-z]{3,}")
_SENTENCE = re.compile(r"[A-Z].{40,400}?[.!?](?= [A-Z]|$)")
_OPENINGS = "What is", "How do I", "Can I", "When does", "Why is", "What", "Is there", ""
_TOPIC_OPENINGS = "What is", "What are", "How do I", "I need to know about", "Where is", "Why"
_HIDDEN_TITLES = 0.25
_MOST_REPEATS = 12  # Of one wording in a file.
_SET_CHARACTERS = 200_000
_REWORDED, _DROPPED = 0.35, 0.1  # Shares of a question's words.
_CARELESS = 0.25  # Of questions, which have neither capitals nor a question mark.
_KEYWORDS_ONLY = 7  # One question in so many.
_NEAREST, _COMMON_STEMS = 8, 12_000
_BUDGET = 100


def without_stock_questions(sets: Sequence[DocumentSet]) -> list[DocumentSet]:
    """A question that is put to every document would be learned by heart."""
    uses: Counter[tuple[str, bool]] = Counter()

    def is_fresh(query: Query) -> bool:
        uses[key := (query.query, query.is_answered)] += 1
        return uses[key] <= _MOST_REPEATS or (query.is_answered and not query.is_specific)

    return [replace(own, queries=list(filter(is_fresh, own.queries))) for own in sets]


def reworded(query: Query, random: Random) -> Query:
    """Questions that were written beside their text share too many of its words."""

    def reword(word: re.Match[str]) -> str:
        draw = random.random()
        if word[0].lower() in get_profile("en").stop_words or draw > _REWORDED + _DROPPED:
            return word[0]
        return random.choice(_near_words(word[0].lower())) if draw < _REWORDED else ""

    text = _WORD.sub(reword, query.query)
    as_typed = text.lower().rstrip("?") if random.random() < _CARELESS else text
    return replace(query, query=as_typed, is_made=True)


def off_topic(question: str) -> Query:
    """Return a question about other documents or, now and then, its last words alone."""
    if not len(question) % _KEYWORDS_ONLY:
        words = [
            w for w in _WORD.findall(question) if w.lower() not in get_profile("en").stop_words
        ]
        question = " ".join(words[-1 - len(words) % 2 :]) or question
    return Query("", question, "", _BUDGET, (), (), is_off_topic=True, is_made=True)


def excerpt(own: DocumentSet, query: Query, others: Sequence[str], random: Random) -> DocumentSet:
    """Ask only the few lines or pages around an answer: small texts behave unlike long ones."""
    number, start, end = query.passages[0]
    text, reach = own.documents[number], random.choice([60, 200, 600, 2000, 6000])
    first = text.rfind(". ", 0, max(0, start - random.randint(0, reach))) + 1
    last = text.find(". ", end + random.randint(0, reach)) + 1 or len(text)
    asked = replace(
        query, relevant=((0, start - first, end - first),), references=(text[start:end],)
    )
    queries = [random.choice([asked, reworded(asked, random)]), off_topic(random.choice(others))]
    return DocumentSet(own.id, [text[first:last]], queries)


def in_paragraphs(own: DocumentSet) -> DocumentSet:
    """Make each paragraph a document, as in a folder of notes."""
    pieces = [
        (number, *paragraph.span())
        for number, text in enumerate(own.documents)
        for paragraph in re.finditer(r".+", text)
    ]
    starts, queries = [piece[:2] for piece in pieces], []
    for query in own.queries:
        places = [
            (bisect_right(starts, (n, start)) - 1, start, end) for n, start, end in query.passages
        ]
        moved = tuple((i, start - pieces[i][1], end - pieces[i][1]) for i, start, end in places)
        queries.append(replace(query, relevant=moved))
    return replace(own, documents=[own.documents[n][a:b] for n, a, b in pieces], queries=queries)


def from_trees(trees: Sequence[Document], source: str, random: Random, count: int) -> DocumentSet:
    """Ask headed documents the questions that head sections, and for sentences under headings."""
    documents: list[Document] = []
    headed, titled, others = [], [], []
    for tree in sorted(trees, key=lambda tree: -sum(map(_is_question, tree.layout.headings))):
        if sum(len(document.text) for document in documents) > _SET_CHARACTERS:
            break
        builder = TextBuilder(None)
        for title, is_hidden, paragraphs in _write(tree, builder, random):
            spans = [(len(documents), *span) for span in paragraphs]
            if is_hidden and _is_question((0, 0, title)):
                headed += [(title, spans[0])]
            elif is_hidden or random.random() < _HIDDEN_TITLES:
                titled += [(title, spans[0])]
            if not is_hidden:
                others += [(title, span) for span in spans]
        documents.append(builder.finish())
    queries = [
        _opening(documents, *pair) for pair in random.sample(headed, min(len(headed), 2 * count))
    ]
    titled = [(title, span) for title, span in titled if len(_some_words(title, 2, random)) == 2]
    for title, span in random.sample(titled, min(len(titled), count)):
        question = f"{random.choice(_TOPIC_OPENINGS)} {title.lower().rstrip('?')}?"
        queries.append(reworded(_opening(documents, question, span), random))
    for title, span in random.sample(others, min(len(others), count)):
        queries += _under_heading(documents, title, span, random)
    return DocumentSet(source, documents, [replace(query, source=source) for query in queries])


def _is_question(heading: tuple[int, int, str | None]) -> bool:
    return (heading[2] or "").endswith("?") and (heading[2] or "").count(" ") >= 4


def _write(
    tree: Document, builder: TextBuilder, random: Random
) -> Iterator[tuple[str, bool, list[tuple[int, int]]]]:
    """Yield each section's title, whether it is hidden to be a question, and its paragraphs."""
    for heading, following in pairwise([*tree.layout.headings, (len(tree.text), 0, None)]):
        start, depth, title = heading
        is_hidden = random.random() < (0.8 if _is_question(heading) else _HIDDEN_TITLES)
        if not is_hidden:
            builder.add_heading(title or "", depth)
        first = len(builder.layout.blocks)
        for paragraph in tree.text[start : following[0]].split("\n\n"):
            builder.add(" ".join(paragraph.split()), "paragraph")
        if paragraphs := [block[:2] for block in builder.layout.blocks[first:]]:
            yield title or "", is_hidden, paragraphs


def _opening(documents: list[Document], question: str, span: tuple[int, int, int]) -> Query:
    number, start, end = span
    end = documents[number].text.find(". ", start + 150, end) + 1 or end
    return Query("", question, "", _BUDGET, (), ((number, start, min(end, start + 900)),))


def _under_heading(
    documents: list[Document], title: str, span: tuple[int, int, int], random: Random
) -> Iterator[Query]:
    """People name a section's subject, which the sentence that they want may not repeat."""
    number, start, end = span
    if sentences := list(_SENTENCE.finditer(documents[number].text[start:end])):
        sentence = random.choice(sentences[:1] + sentences)
        words = _some_words(sentence[0], random.randint(1, 4), random)
        words += _some_words(title, random.randint(1, 3), random)
        if len(words) > 2:
            question = (
                f"{random.choice(_OPENINGS)} {' '.join(words)}{random.choice(['?', '?', ''])}"
            )
            evidence = number, start + sentence.start(), start + sentence.end()
            yield reworded(Query("", question, "", _BUDGET, (), (evidence,)), random)


def _some_words(text: str, most: int, random: Random) -> list[str]:
    words = [w for w in _WORD.findall(text) if w.lower() not in get_profile("en").stop_words]
    return [words[i] for i in sorted(random.sample(range(len(words)), min(most, len(words))))]


@cache
def _near_words(word: str) -> list[str]:
    """Stems of like meaning, or the word itself if it is rare, as a name is."""
    profile = get_profile("en")
    row = profile.table.rows(profile.stem([word]))[0]
    if not 0 < row < _COMMON_STEMS:
        return [word]
    stems, vectors = _common_stems()
    return [stems[near] for near in (-vectors @ vectors[row - 1]).argsort()[1 : _NEAREST + 1]]


@cache
def _common_stems() -> tuple[list[str], np.ndarray]:
    table = get_profile("en").table
    return list(table.index)[:_COMMON_STEMS], table.vectors(np.arange(1, _COMMON_STEMS + 1))
