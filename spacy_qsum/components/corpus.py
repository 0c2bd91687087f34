"""Document sets with reference summaries as spaCy examples, one for each query."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass, field
from glob import glob
from itertools import chain, islice
from pathlib import Path
from random import Random

from spacy.language import Language
from spacy.tokens import Doc
from spacy.training import Example

from spacy_toc.common.readers.trees import record_document
from spacy_toc.common.runtime.errors import InputError
from spacy_toc.common.runtime.records import read_records

from ..ranking.synthetic import excerpts, mix, overviews, sets_from_trees, topics
from ..sets import DocumentSet, parse_set
from ..sources import Sources
from .stage import attach_sources

Paths = str | Sequence[str]
_MOST_REPEATS = 6
_SETS_PER_BOOK, _OVERVIEWS_PER_BOOK = 2, 10
_CHAPTERS = 30  # Read from each file of trees.
_OFF_TOPIC_DOCUMENTS = 4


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
        sizes = [sum(len(documents.queries) for documents in sets) for sets in files]
        for sets, size in zip(files, sizes):
            repeats = round((max(sizes) / max(size, 1)) ** 0.5) if self.balance else 1
            yield from ((documents, min(repeats, _MOST_REPEATS)) for documents in sets)

        random = Random(0)
        chapters = []
        for file in find_files(self.trees or []):
            records = list(read_records(file))
            records = records[random.randrange(max(1, len(records) - _CHAPTERS)) :][:_CHAPTERS]
            trees = [record_document(record, where) for where, record in records]
            chapters += [tree.text[:15_000] for tree in trees[:10]]
            made = chain(
                sets_from_trees(
                    trees, file, random, sets=_SETS_PER_BOOK, queries=self.queries_per_set
                ),
                excerpts(trees, file, random, self.queries_per_set // 2),
                topics(trees, file, random, self.queries_per_set // 6),
                islice(overviews(trees, file, random), _OVERVIEWS_PER_BOOK),
            )
            yield from ((documents, 1) for documents in made)
        for sets in files if chapters else ():
            for own in random.sample(sets, min(self.mixed_sets, len(sets))):
                yield mix(own, random.choices(chapters, k=_OFF_TOPIC_DOCUMENTS)), 1


def make_examples(nlp: Language, documents: DocumentSet) -> Iterator[Example]:
    """Index a set, and yield an example for each of its queries."""
    sources = Sources.join(enumerate(documents.documents), nlp.lang or "en")
    for query in documents.queries:
        reference = Doc(nlp.vocab)
        attach_sources(reference, sources)
        reference._.qsum_query = query.query
        reference._.qsum_title = query.title
        reference._.qsum_words = query.max_words
        reference._.qsum_references = query.references
        reference._.qsum_relevant = query.relevant
        reference.user_data["source"] = query.source
        yield Example(Doc(nlp.vocab), reference)
