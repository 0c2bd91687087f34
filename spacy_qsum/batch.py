"""From a record of documents and queries to its results: the unit of parallel work."""

from collections.abc import Callable, Iterator
from typing import TYPE_CHECKING, Any

from spacy_toc.common.runtime.records import Line

from . import load
from .sets import DocumentSet, Query, parse_set
from .summary import Summary

if TYPE_CHECKING:  # Only the workers need spaCy, and they would wait while the parent imports it.
    from .collection import Summarizer


def answer_set(
    summarizer: "Summarizer", documents: DocumentSet, *, explain: bool = False
) -> Iterator[tuple[Query, Summary]]:
    """Index a set once, and answer each of its queries."""
    collection = summarizer.index(documents.documents)
    for query in documents.queries:
        words = query.max_words
        yield (
            query,
            collection.summarize(query.query, title=query.title, words=words, explain=explain),
        )


def make_job(
    model: str | None = None, lang: str | None = None, explain: bool = False
) -> Callable[[Line], list[dict[str, Any]]]:
    """Load a pipeline, and return the function from a `batch` record to its output rows."""
    summarizer = load(model, lang=lang)

    def job(line: Line) -> list[dict[str, Any]]:
        answers = answer_set(summarizer, parse_set(line.parse(), line.where), explain=explain)
        return [{"id": query.id, **summary.to_json()} for query, summary in answers]

    return job
