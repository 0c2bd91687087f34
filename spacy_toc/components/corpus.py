"""Trees of titled sections as spaCy examples."""

from collections import Counter, defaultdict
from collections.abc import Iterator, Sequence
from dataclasses import replace
from itertools import islice
from pathlib import Path
from random import Random

from spacy.language import Language
from spacy.training import Example

from ..common.bridge.docs import set_layout
from ..common.bridge.outline import set_sections
from ..common.document.layout import Document, Heading
from ..common.document.sections import nest
from ..common.readers.trees import record_document
from ..common.runtime.errors import InputError
from ..common.runtime.records import read_records

_INTRODUCTION = 500  # Characters that an opening needs to count as one.
Paths = str | Path | Sequence[str | Path]


def read_trees(paths: Paths) -> Iterator[tuple[str, Document]]:
    """Yield each tree of the JSON Lines files and folders, after the name of its source."""
    for path in map(Path, [paths] if isinstance(paths, str | Path) else paths):
        for file in (
            sorted([*path.glob("*.jsonl"), *path.glob("*.jsonl.gz")]) if path.is_dir() else [path]
        ):
            for where, tree in read_records(file):
                yield str(tree.get("source", file.name)), record_document(tree, where)


def make_example(nlp: Language, source: str, document: Document, *, give_tree: bool) -> Example:
    """Put the gold sections and the source on the reference, and no title on the prediction."""
    gold = document.layout.headings
    untitled = [heading._replace(title=None) for heading in gold] if give_tree else []
    layout = replace(document.layout, headings=untitled, whole_tree=give_tree)
    predicted = nlp.tokenizer(document.text)
    reference = predicted.copy()
    set_layout(predicted, layout)
    set_sections(reference, nest(gold, len(document.text)))
    reference.user_data["source"] = source
    return Example(predicted, reference)


def source_of(example: Example) -> str:
    """Return the name of the book or site that an example comes from."""
    return example.reference.user_data.get("source", "")


class TreeCorpus:
    """Reads its files once, so that components can compute each example's features once."""

    def __init__(
        self,
        paths: Paths | None,
        *,
        give_tree: bool,
        limit: int = 0,
        words_per_source: int = 0,
        introductions: bool = False,
        ratings: str | Path | None = None,
    ) -> None:
        self.paths = paths
        self.give_tree = give_tree
        self.limit = limit
        self.introductions = introductions
        self.ratings = ratings
        self.words_per_source = words_per_source
        self._examples: list[Example] = []

    def __call__(self, nlp: Language) -> list[Example]:
        if self.paths is None:
            raise InputError("no trees to read: set --paths.train and --paths.dev")
        if not self._examples and self.ratings:
            self._examples = list(_rated_examples(nlp, self.paths, self.ratings))
        if not self._examples:
            trees = list(islice(read_trees(self.paths), self.limit or None))
            trees = _sample(trees, self.words_per_source) if self.words_per_source else trees
            if self.introductions:
                trees = [(source, _with_introduction(document)) for source, document in trees]
            self._examples = [make_example(nlp, *t, give_tree=self.give_tree) for t in trees]
        return self._examples


def _rated_examples(nlp: Language, paths: Paths, file: str | Path) -> Iterator[Example]:
    """Each line is `{"id": a tree's, "section": its number, "ratings": {title: 0 to 1}}`.

    A line `{"id", "outline": [[start, depth], …]}` gives the text other sections than its own.
    """
    outlines: dict[str, list[Heading]] = {}
    ratings: defaultdict[str, dict[int, dict[str, float]]] = defaultdict(dict)
    for where, record in read_records(file):
        if {"id", "outline"} <= record.keys():
            outlines[record["id"]] = [Heading(at, depth, None) for at, depth in record["outline"]]
        elif {"id", "section", "ratings"} <= record.keys():
            ratings[record["id"]].setdefault(record["section"], {}).update(record["ratings"])
        else:
            raise InputError(f'{where}: a rating needs "id", "section" and "ratings"')
    trees = [tree for tree in read_trees(paths) if tree[1].id in ratings]
    if not trees:
        raise InputError(f"{file}: no tree has the id of any rating")
    for source, document in trees:
        document.layout.headings = outlines.get(document.id, document.layout.headings)
        example = make_example(nlp, source, document, give_tree=True)
        example.reference.user_data["ratings"] = ratings[document.id]
        yield example


def _sample(trees: list[tuple[str, Document]], words: int) -> list[tuple[str, Document]]:
    """Draw trees from each source until it has given so many words."""
    taken: Counter[str] = Counter()
    kept = []
    for source, document in Random(0).sample(trees, len(trees)):
        if taken[source] < words:
            taken[source] += document.text.count(" ")
            kept.append((source, document))
    return kept


def _with_introduction(document: Document) -> Document:
    """Authors leave a text's opening untitled, but an outline of the whole text has to name it."""
    headings = document.layout.headings
    if not headings or headings[0].start < _INTRODUCTION:
        return document
    layout = replace(document.layout, headings=[Heading(0, 1, "Introduction"), *headings])
    return replace(document, layout=layout)
