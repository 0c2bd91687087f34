"""More queries with known answers, made from titled trees and by mixing document sets."""

import re
from collections.abc import Iterable, Iterator, Sequence
from dataclasses import replace
from itertools import pairwise
from random import Random

from spacy.lang.en.stop_words import STOP_WORDS

from spacy_toc.common.document.layout import Document

from ..sets import DocumentSet, Query

_SET_CHARACTERS = 150_000
_SHORTEST_SECTION, _LONGEST_SECTION = 200, 12_000  # In characters.
_EXCERPT_CHARACTERS = 1500, 12_000
_SHORTEST_TOPIC = 2500
_REFERENCE_WORDS = 110
_BUDGET = 100


def sets_from_trees(
    trees: Iterable[Document], source: str, random: Random, *, sets: int, queries: int
) -> Iterator[DocumentSet]:
    """Ask runs of chapters, without their headings, for sections by title and for single facts."""
    runs: list[list[Document]] = [[]]
    for tree in trees:
        if sum(len(chapter.text) for chapter in runs[-1]) > _SET_CHARACTERS:
            runs.append([])
        runs[-1].append(tree)
    runs = runs[:-1] or runs  # The last is short.
    for run in random.sample(runs, min(sets, len(runs))):
        sections = [query for n, tree in enumerate(run) for query in _sections(n, tree, source)]
        asked = random.sample(sections, min(queries, len(sections)))
        asked[::4] = [_fact(query, run, random) for query in asked[::4]]
        documents = DocumentSet(source, [tree.text for tree in run], _thin_references(asked))
        shape = random.random()
        if shape < 0.5:
            yield _as_one_document(documents)
        else:
            yield _in_pieces(documents, random) if shape < 0.8 else documents


def excerpts(
    trees: Sequence[Document], source: str, random: Random, count: int
) -> Iterator[DocumentSet]:
    """Ask texts of a page or two for their sections: small texts behave unlike long ones."""
    for tree in random.choices(trees, k=count) if trees else ():
        start = random.choice([0, *(heading.start for heading in tree.layout.headings)])
        end = tree.text.find("\n", start + random.randint(*_EXCERPT_CHARACTERS))
        end = len(tree.text) if end < 0 else end
        queries = [
            replace(query, relevant=((0, first - start, last - start),))
            for query in _sections(0, tree, source)
            for _, first, last in query.passages
            if start <= first and last <= end and last - first < (end - start) / 2
        ]
        if queries:
            asked = random.sample(queries, min(3, len(queries)))
            yield DocumentSet(source, [tree.text[start:end]], _thin_references(asked))


def topics(
    trees: Sequence[Document], source: str, random: Random, count: int
) -> Iterator[DocumentSet]:
    """Make a few documents of one section, all on its title."""
    sections = [(tree, query) for tree in trees for query in _sections(0, tree, source)]
    texts = [(tree.text[slice(*query.passages[0][1:])], query) for tree, query in sections]
    texts = [(text, query) for text, query in texts if len(text) > _SHORTEST_TOPIC]
    for text, query in random.sample(texts, min(count, len(texts))):
        whole = DocumentSet(source, [text], [replace(query, relevant=((0, 0, len(text)),))])
        yield _in_pieces(whole, random)


def overviews(trees: Sequence[Document], source: str, random: Random) -> Iterator[DocumentSet]:
    """Ask for a general summary of each chapter whose own opening can stand in for one."""
    for tree in trees:
        end = tree.layout.headings[0].start if tree.layout.headings else 0
        if 300 <= end <= min(2000, len(tree.text) / 5):
            text = tree.text[end if random.random() < 0.7 else 0 :]
            yield DocumentSet(
                source, [text], [Query("", "", "", 150, (tree.text[:end],), None, source)]
            )


def mix(own: DocumentSet, others: Sequence[str]) -> DocumentSet:
    """Put off-topic documents after a set's own."""
    whole = tuple((number, 0, len(text)) for number, text in enumerate(own.documents))
    queries = [replace(query, relevant=query.relevant or whole) for query in own.queries]
    return DocumentSet(own.id, [*own.documents, *others], queries)


def _thin_references(queries: list[Query]) -> list[Query]:
    """Made-up references are weak: half the queries teach only where their answers lie."""
    return [replace(query, references=()) if n % 2 else query for n, query in enumerate(queries)]


def _sections(number: int, tree: Document, source: str) -> Iterator[Query]:
    """A section's opening stands in for its summary."""
    headings = tree.layout.headings
    for place, heading in enumerate(headings):
        later = (other.start for other in headings[place + 1 :] if other.depth <= heading.depth)
        end = next(later, len(tree.text))
        if heading.title and _SHORTEST_SECTION <= end - heading.start <= _LONGEST_SECTION:
            opening = " ".join(tree.text[heading.start : end].split()[:_REFERENCE_WORDS])
            span = number, heading.start, end
            yield Query(
                "",
                heading.title,
                "",
                _BUDGET,
                (opening,),
                (span,),
                source,
                is_broad=True,
                is_made=True,
            )


def _fact(section: Query, run: Sequence[Document], random: Random) -> Query:
    """Ask for one sentence of the section by a few of its words."""
    number, start, end = section.passages[0]
    paragraph = random.choice([line for line in run[number].text[start:end].split("\n") if line])
    sentence = random.choice(paragraph.split(". "))
    words = [word for word in sentence.split() if word.isalpha() and word.lower() not in STOP_WORDS]
    if len(words) < 5:
        return section
    places = sorted(random.sample(range(len(words)), random.randint(2, 5)))
    start = run[number].text.index(paragraph, start)
    return replace(
        section,
        query=" ".join(words[place] for place in places),
        references=(sentence,),
        relevant=((number, start, start + len(paragraph)),),
    )


def _in_pieces(whole: DocumentSet, random: Random) -> DocumentSet:
    """Cut the documents into shuffled ones of a few paragraphs, so that several hold an answer.

    The references go: they would teach that only a document's opening counts.
    """
    pieces = []
    for number, text in enumerate(whole.documents):
        cuts = {0, len(text), *(m.end() for m in re.finditer("\n+", text) if random.random() < 0.4)}
        cuts |= {
            end for q in whole.queries for own, *ends in q.passages if own == number for end in ends
        }
        pieces += [(number, start, end) for start, end in pairwise(sorted(cuts))]
    random.shuffle(pieces)
    queries = [
        replace(
            query,
            references=(),
            relevant=tuple(
                (place, max(first, start) - start, min(last, end) - start)
                for own, first, last in query.passages
                for place, (number, start, end) in enumerate(pieces)
                if own == number and first < end and start < last
            ),
        )
        for query in whole.queries
    ]
    return DocumentSet(
        whole.id, [whole.documents[n][start:end] for n, start, end in pieces], queries
    )


def _as_one_document(parts: DocumentSet) -> DocumentSet:
    shifts = [0]
    for text in parts.documents:
        shifts.append(shifts[-1] + len(text) + 2)
    queries = [
        replace(q, relevant=tuple((0, shifts[n] + a, shifts[n] + b) for n, a, b in q.passages))
        for q in parts.queries
    ]
    return DocumentSet(parts.id, ["\n\n".join(parts.documents)], queries)
