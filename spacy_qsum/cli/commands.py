"""The subcommands. Each imports what it needs when it runs."""

from __future__ import annotations

import sys
import warnings
from collections.abc import Iterator, Sequence
from functools import partial
from itertools import chain
from typing import TYPE_CHECKING, Annotated

from typer import Argument, Option

from spacy_toc.cli.options import Encoding, Exclude, Format, Lang, Model
from spacy_toc.common.runtime.console import (
    json_line,
    note,
    progress,
    skip_errors,
    write,
)
from spacy_toc.common.runtime.cores import on_cores
from spacy_toc.common.runtime.errors import InputError
from spacy_toc.common.runtime.files import STDIN

from .. import load
from ..summary import DEFAULT_WORDS, Summary

if TYPE_CHECKING:
    from ..collection import Collection


Explain = Annotated[
    bool, Option("--explain", help="Show expansion terms, scores and strongest features.")
]


def summarize(
    paths: Annotated[list[str], Argument(metavar="FILE_OR_FOLDER...", help="- is standard input.")],
    query: Annotated[
        list[str] | None,
        Option("--query", "-q", help="A question; may be repeated. None gives a general summary."),
    ] = None,
    title: Annotated[str, Option(help="The topic that the questions belong to.")] = "",
    words: Annotated[int, Option(min=1, help="The most words in a summary.")] = DEFAULT_WORDS,
    format: Annotated[Format, Option(help="How to print the summaries.")] = Format.text,
    model: Model = None,
    lang: Lang = None,
    explain: Explain = False,
    encoding: Encoding = None,
    exclude: Exclude = None,
    interactive: Annotated[
        bool, Option("--interactive", help="Ask for questions until an empty line.")
    ] = False,
    jobs: Annotated[int, Option(min=1, metavar="N", help="Cores for --model accurate.")] = 1,
) -> None:
    """Answer questions with sentences from the documents, or from a stored index."""
    from ..render.text import doubts

    if interactive and (STDIN in paths or format is Format.html):
        raise InputError("--interactive needs files to read, and a format other than html")
    with on_cores(jobs):
        collection = open_collection(paths, model, lang, encoding, exclude or ())
        if collection is None:
            return
        rounds = [query or [""]] if query or not interactive else []
        for asked in chain(rounds, _typed_questions() if interactive else ()):
            summaries = [
                collection.summarize(q, title=title, words=words, explain=explain) for q in asked
            ]
            write(_render(summaries, format))
            for doubt in filter(None, map(doubts, summaries)):
                note(doubt)


def open_collection(
    paths: list[str],
    model: str | None,
    lang: str | None,
    encoding: str | None,
    exclude: Sequence[str],
) -> Collection | None:
    """Read files and open indexes, saying what is wrong with any. None if nothing can be read."""
    from spacy_toc.common.readers import read_documents

    from ..collection import StaleIndexWarning
    from ..storage.files import SUFFIX
    from ..storage.stored import StoredIndex

    warnings.simplefilter("ignore", StaleIndexWarning)  # We say it in our own words.
    summarizer = load(model, lang=lang)
    stored = [StoredIndex(path) for path in paths if path.endswith(SUFFIX)]
    read = read_documents([p for p in paths if not p.endswith(SUFFIX)], encoding, exclude)
    named = [(document.id, document) for document in skip_errors(progress(read, "Reading"))]
    if not (named or stored):
        return None
    collection = summarizer.join(named, stored)  # type: ignore[arg-type]
    caveats = (f"{p.names[0]}: {c}" for p in collection.parts for c in p.index.language.caveats)
    for remark in filter(None, [*(index.complaint() for index in stored), *caveats]):
        note(remark)
    return collection


def _typed_questions() -> Iterator[list[str]]:
    while True:
        if sys.stdin.isatty():
            print("\nQuestion: ", end="", file=sys.stderr, flush=True)
        if not (line := sys.stdin.readline().strip()):
            return
        yield [line]


def _render(summaries: list[Summary], format: Format) -> str:
    from ..render.text import render_markdown, render_text

    if format is Format.html:
        from ..render.html import render_html

        return render_html(summaries)
    if format is Format.json:
        rows = ({"id": f"q{n}", **summary.to_json()} for n, summary in enumerate(summaries, 1))
        return "\n".join(map(json_line, rows))
    render = render_text if format is Format.text else render_markdown
    return "\n\n".join(render(summary, titled=len(summaries) > 1) for summary in summaries)


def batch(
    topics: Annotated[
        str, Argument(help="JSON Lines of documents and queries; - is standard input.")
    ],
    model: Model = None,
    lang: Lang = None,
    jobs: Annotated[int, Option(min=1, help="Processes to use.")] = 1,
    explain: Explain = False,
    encoding: Encoding = None,
) -> None:
    """Answer the queries of each record, and print a line of JSON for each."""
    from spacy_toc.common.readers.decoding import check_encoding
    from spacy_toc.common.runtime.processes import ordered_map
    from spacy_toc.common.runtime.records import read_lines

    from ..batch import make_job

    lines = read_lines(topics, encoding=check_encoding(encoding))
    results = ordered_map(partial(make_job, model, lang, explain), lines, jobs)
    for rows in skip_errors(progress(results, "Summarising")):
        write("\n".join(map(json_line, rows)))
        for row in rows:
            if not row["matched"]:
                note(f"{row['id']}: nothing in the documents bears on the query.")


def evaluate(
    gold: Annotated[str, Argument(help='As for batch, with "references" or "relevant".')],
    model: Model = None,
    lang: Lang = None,
) -> None:
    """Print ROUGE against references, and how often marked evidence is quoted, in per cent."""
    from spacy_toc.common.runtime.records import read_records

    from ..batch import answer_set
    from ..scores import average, score_result
    from ..sets import parse_set

    summarizer, rows = load(model, lang=lang), []
    for where, record in progress(read_records(gold), "Scoring"):
        answers = answer_set(summarizer, parse_set(record, where, gold=True))
        rows += [score_result(query, summary.to_json()) for query, summary in answers]
    if not rows:
        raise InputError(f"{gold}: no queries to score")
    scores = {name: round(value, 3) for name, value in average(rows).items()}
    write(json_line({**scores, "queries": len(rows)}))
