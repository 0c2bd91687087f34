"""Document sets with their queries, as `batch`, `evaluate` and training read them."""

from dataclasses import dataclass
from typing import Any

from spacy_toc.common.runtime.errors import InputError

_QUOTED_SHARE, _LONGEST_EVIDENCE = 1.2, 1000  # The second is in characters.


@dataclass
class Query:
    """A question, and what is known of its answer."""

    id: Any
    query: str
    title: str = ""
    max_words: int | None = None
    references: tuple[str, ...] = ()
    relevant: tuple[tuple[int, int, int], ...] | None = (
        None  # Document, start, end; () for no answer.
    )
    source: str = ""  # Scores are averaged within each source first.
    is_off_topic: bool = False
    is_broad: bool = False  # Whatever its passages and references suggest.
    is_made: bool = False  # By a program.

    @property
    def passages(self) -> tuple[tuple[int, int, int], ...]:
        """The relevant ones, if any are marked."""
        return self.relevant or ()

    @property
    def is_answered(self) -> bool:
        """Whether the documents have anything on it."""
        return bool(self.references or self.relevant)

    @property
    def is_specific(self) -> bool:
        """Whether the marked passages are themselves the answer, and no summary of them is."""
        size = sum(end - start for _, start, end in self.passages)
        quoted = sum(map(len, self.references))
        return not self.is_broad and 0 < size <= (
            _QUOTED_SHARE * quoted if quoted else _LONGEST_EVIDENCE
        )


@dataclass
class DocumentSet:
    """Texts that are indexed together, and the questions asked of them."""

    id: Any
    documents: list[Any]  # Texts, or in training a reader's documents.
    queries: list[Query]
    is_foreign: bool = False  # To be read as if nothing were known of its language but stems.


def parse_set(
    record: dict[str, Any], where: str, *, source: str = "", gold: bool = False
) -> DocumentSet:
    """Check a record, or raise `InputError`. With `gold`, each query must have an answer."""

    def require(condition: object, cause: str) -> None:
        if not condition:
            raise InputError(f"{where}: {cause}")

    require(_is_list_of(record.get("documents"), str), '"documents" must be a list of strings')
    require(_is_list_of(record.get("queries"), dict), '"queries" must be a list of objects')
    name, queries = record.get("id", where), []
    for number, given in enumerate(record["queries"], 1):
        query, title, words = given.get("query"), given.get("title"), given.get("max_words")
        references, relevant = given.get("references") or [], given.get("relevant") or []
        require("query" in given or title, f'query {number} has no "query"')
        require(_is_list_of([query or "", title or ""], str), '"query" and "title" must be strings')
        require(
            words is None or (type(words) in (int, float) and words >= 1 and words % 1 == 0),
            '"max_words" must be a whole number above 0',
        )
        require(
            references or "relevant" in given or not gold,
            f'query {number} has no "references" or "relevant"',
        )
        require(_is_list_of(references, str), '"references" must be a list of strings')
        require(
            _is_list_of(relevant, list)
            and all(_is_list_of(span, int) and len(span) == 3 for span in relevant)
            and all(0 <= span[0] < len(record["documents"]) for span in relevant),
            '"relevant" must be a list of [document, start, end]',
        )
        queries.append(
            Query(
                given.get("id", f"{name}-{number}"),
                query or "",
                title or "",
                words and int(words),
                tuple(references),
                None if references and not relevant else tuple(map(tuple, relevant)),
                source,
                bool(given.get("off_topic")),
            )
        )
    return DocumentSet(name, record["documents"], queries)


def _is_list_of(value: object, kind: type) -> bool:
    return isinstance(value, list) and all(isinstance(item, kind) for item in value)
