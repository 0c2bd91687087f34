"""The subcommands. Each imports what it needs when it runs."""

from enum import Enum
from functools import partial
from typing import Annotated

from typer import Argument, Option

from spacy_toc.cli.options import Encoding, Exclude
from spacy_toc.common.runtime.console import (
    announce_compiling,
    json_line,
    note,
    progress,
    skip_errors,
    write,
)
from spacy_toc.common.runtime.errors import InputError

from .. import load
from ..summary import DEFAULT_WORDS, Summary


class Format(str, Enum):
    """How to print summaries."""

    text = "text"
    markdown = "markdown"
    json = "json"
    html = "html"


Model = Annotated[
    str | None, Option(metavar="NAME", help='"paper", "accurate", or a trained pipeline.')
]
Lang = Annotated[
    str | None, Option(metavar="CODE", help="The texts' language; found if not given.")
]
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
) -> None:
    """Answer questions with sentences from the documents."""
    from spacy_toc.common.readers import read_documents

    from ..render.text import doubts

    announce_compiling()
    summarizer = load(model, lang=lang)
    read = read_documents(paths, encoding, exclude or ())
    documents = list(skip_errors(progress(read, "Reading")))
    collection = summarizer.index(documents)
    for part in collection.parts:
        for caveat in part.index.language.caveats:
            note(f"{part.names[0]}: {caveat}")
    summaries = [
        collection.summarize(asked, title=title, words=words, explain=explain)
        for asked in query or [""]
    ]
    if documents:
        write(_render(summaries, format))
        for doubt in filter(None, map(doubts, summaries)):
            note(doubt)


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

    announce_compiling()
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

    announce_compiling()
    summarizer, rows = load(model, lang=lang), []
    for where, record in progress(read_records(gold), "Scoring"):
        answers = answer_set(summarizer, parse_set(record, where, gold=True))
        rows += [score_result(query, summary.to_json()) for query, summary in answers]
    if not rows:
        raise InputError(f"{gold}: no queries to score")
    scores = {name: round(value, 3) for name, value in average(rows).items()}
    write(json_line({**scores, "queries": len(rows)}))
