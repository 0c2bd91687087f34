"""Document sets with reference summaries as spaCy examples, one for each query."""

from collections import defaultdict
from collections.abc import Iterable, Iterator, Sequence
from dataclasses import dataclass, field, replace
from glob import glob
from itertools import chain, islice
from pathlib import Path
from random import Random
from typing import Any

from spacy.language import Language
from spacy.tokens import Doc
from spacy.training import Example

from spacy_toc.common.bridge.docs import memo
from spacy_toc.common.document.layout import Document
from spacy_toc.common.lang.profile import get_profile
from spacy_toc.common.readers.trees import record_document
from spacy_toc.common.runtime.errors import InputError
from spacy_toc.common.runtime.records import read_records

from ..ranking import made_questions
from ..ranking.synthetic import excerpts, mix, overviews, sets_from_trees, topics
from ..sets import DocumentSet, Query, parse_set
from ..sources import Sources

Paths = str | Sequence[str]
_MOST_REPEATS = 6
_SETS_PER_BOOK, _OVERVIEWS_PER_BOOK = 2, 10
_CHAPTERS = 30  # Read from each file of trees.
_OFF_TOPIC_DOCUMENTS = 4
_SMALL_SETS = 1, 1, 2, 4  # Their numbers of trees.
_MOST_TREES = 150  # Of a file.
_FOREIGN_EXCERPTS = 0.2


def find_files(paths: Paths) -> list[str]:
    """Return the files that some paths, folders or patterns name."""
    files = []
    for path in [paths] if isinstance(paths, str) else paths:
        pattern = str(Path(path, "*.jsonl*")) if Path(path).is_dir() else path
        files += sorted(glob(pattern)) or [path]  # noqa: PTH207 (`Path.glob` takes no root)
    return files


@dataclass
class QueryCorpus:
    """Reads its files once, so that the ranker can compute each example's features once.

    spaCy copies an example's `Doc` at every step, so ours are empty, and share their set's index.
    """

    paths: Paths | None
    balance: bool = False
    trees: Paths | None = None
    queries_per_set: int = 25
    mixed_sets: int = 0
    question_trees: Paths | None = None
    variations: float = 0
    _examples: list[Example] = field(default_factory=list)

    def __call__(self, nlp: Language) -> list[Example]:
        if not self._examples:
            for documents, repeats in self._sets():
                self._examples += list(make_examples(nlp, documents)) * repeats
        return self._examples

    def _sets(self) -> Iterator[tuple[DocumentSet, int]]:
        if not self.paths:
            raise InputError("no queries to read: set --paths.train and --paths.dev")
        files = [
            [
                parse_set(record, where, source=file, gold=True)
                for where, record in read_records(file)
            ]
            for file in find_files(self.paths)
        ]
        if self.variations:
            files = list(map(made_questions.without_stock_questions, files))
        sizes = [sum(len(documents.queries) for documents in sets) for sets in files]
        for sets, size in zip(files, sizes):
            repeats = round((max(sizes) / max(size, 1)) ** 0.5) if self.balance else 1
            yield from ((documents, min(repeats, _MOST_REPEATS)) for documents in sets)
        random = Random(0)
        made = list(self._summaries_of_trees(files, random))
        asked = [
            [
                made_questions.from_trees(trees, file, random, self.queries_per_set),
                *(  # A few pages behave unlike a whole manual.
                    made_questions.from_trees(
                        random.sample(trees, min(n, len(trees))), file, random, 3
                    )
                    for n in _SMALL_SETS
                ),
            ]
            for file, trees in _read_trees(self.question_trees)
        ]
        made += chain.from_iterable(asked)
        made += self._variations(files + asked, random) if self.variations else ()
        yield from ((documents, 1) for documents in made)

    def _summaries_of_trees(
        self, files: list[list[DocumentSet]], random: Random
    ) -> Iterator[DocumentSet]:
        chapters, count = [], self.queries_per_set
        for file, trees in _read_trees(self.trees):
            trees = trees[random.randrange(max(1, len(trees) - _CHAPTERS)) :][:_CHAPTERS]
            chapters += [tree.text[:15_000] for tree in trees[:10]]
            yield from sets_from_trees(trees, file, random, sets=_SETS_PER_BOOK, queries=count)
            yield from excerpts(trees, file, random, count // 2)
            yield from topics(trees, file, random, count // 6)
            yield from islice(overviews(trees, file, random), _OVERVIEWS_PER_BOOK)
        for sets in files if chapters else ():
            broad = [own for own in sets if not any(query.is_specific for query in own.queries)]
            for own in random.sample(broad, min(self.mixed_sets, len(broad))):
                yield mix(own, random.choices(chapters, k=_OFF_TOPIC_DOCUMENTS))

    def _variations(self, files: list[list[DocumentSet]], random: Random) -> Iterator[DocumentSet]:
        """Each set again, with its questions reworded, with other files', and in excerpts."""
        questions = [
            [q.query for own in sets for q in own.queries if q.is_specific and not q.is_made]
            for sets in files
        ]
        for number, sets in enumerate(files):
            pools = [pool for other, pool in enumerate(questions) if other != number and pool]
            weights = [len(pool) ** 0.5 for pool in pools]
            others = (
                [random.choice(pool) for pool in random.choices(pools, weights, k=500)]
                if pools
                else []
            )
            for own in sets if others else ():
                specific = [query for query in own.queries if query.is_specific]
                some = random.sample(specific, round(self.variations * len(specific)))
                strays = random.choices(others, k=round(self.variations * len(own.queries) ** 0.85))
                unrelated = list(map(made_questions.off_topic, strays))
                yield replace(
                    own,
                    queries=[made_questions.reworded(q, random) for q in some if not q.is_made]
                    + unrelated,
                )
                yield replace(own, queries=some[::2] + unrelated[::2], is_foreign=True)
                if isinstance(own.documents[0], str):
                    yield made_questions.in_paragraphs(
                        replace(own, queries=some[1::2] + unrelated[1::2])
                    )
                for query in some[::2] if isinstance(own.documents[0], str) else ():
                    small = made_questions.excerpt(own, query, others, random)
                    yield replace(small, is_foreign=random.random() < _FOREIGN_EXCERPTS)


def _read_trees(paths: Paths | None) -> Iterator[tuple[str, list[Document]]]:
    for file in find_files(paths or []):
        records = islice(read_records(file), _MOST_TREES)
        yield file, [record_document(record, where) for where, record in records]


def make_examples(nlp: Language, documents: DocumentSet) -> Iterator[Example]:
    """Index a set, and yield an example for each of its queries."""
    if not documents.queries:
        return
    language = get_profile(nlp.lang or "en")
    if documents.is_foreign:
        language = replace(language, has_table=False, framing=frozenset(), spellings=())
    sources = Sources.join(enumerate(documents.documents), language)
    for query in documents.queries:
        reference = Doc(nlp.vocab)
        memo(reference).update(indexed=sources, gold=query)
        reference._.qsum_query = query.query
        reference._.qsum_title = query.title
        reference._.qsum_words = query.max_words
        reference._.qsum_references = query.references
        reference._.qsum_relevant = query.relevant
        yield Example(Doc(nlp.vocab), reference)


def gold_of(doc: Doc) -> Query:
    """Return what a reference `Doc` knows of its query's answer."""
    references, relevant = tuple(doc._.qsum_references or ()), doc._.qsum_relevant
    relevant = None if references and not relevant else tuple(map(tuple, relevant or ()))
    known = memo(doc).get("gold") or Query("", "", source=doc.user_data.get("source", ""))
    return replace(known, query=doc._.qsum_query, references=references, relevant=relevant)


def summary_scores(examples: Iterable[Example], **_: Any) -> dict[str, float]:
    """Score the results on the predicted `Doc`s. Every source of examples weighs the same."""
    from ..scores import average, score_result

    by_source = defaultdict(list)
    for example in examples:
        gold, result = gold_of(example.reference), example.predicted._.qsum_result
        names = [span.label_ for span in example.reference.spans.get("sources", ())]
        numbers = {name: number for number, name in enumerate(names)}
        sentences = [
            s | {"source": numbers.get(s["source"], s["source"])} for s in result["sentences"]
        ]
        by_source[gold.source].append(score_result(gold, result | {"sentences": sentences}))
    means = average(map(average, by_source.values()))
    return {f"qsum_{name}": value / 100 for name, value in means.items()}
