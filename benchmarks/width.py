"""Every reader, format, command and way of calling, on a small input and a large one."""

import json
from collections.abc import Callable, Iterator
from pathlib import Path
from typing import Any

from .files import save_formats
from .growth import json_lines
from .measuring import WARM_UP, fresh, run, table, timed
from .setting import Setting
from .targets import ask_many

Times = dict[str, float]


def measure(setting: Setting) -> Iterator[str]:
    """Yield the blocks of the page's section."""
    sizes = (2_000, 10_000) if setting.quick else (2_000, 100_000)
    files = [save_formats(setting, words) for words in sizes]
    heads = [f"{words:,} words" for words in sizes]
    yield "## Readers, components and formats"
    yield "Milliseconds from Python, with the pipeline loaded."
    small, large = (_calls(setting, words, paths) for words, paths in zip(sizes, files))
    rows = ([call, *(f"{1000 * t[call]:,.1f}" for t in (small, large))] for call in small)
    yield table(["Call", *heads], rows)

    yield "## Commands"
    yield "Seconds for the whole command."
    small, large = (_commands(setting, paths) for paths in files)
    rows = ([f"`{command}`", *(f"{t[command]:.2f}" for t in (small, large))] for command in small)
    yield table(["Command", *heads], rows)

    yield "## Two processes"
    yield table(["Command", "`--jobs 1`, wall", "`--jobs 2`, wall", "Ratio"], _jobs(setting))

    yield "## Training"
    yield table(["Command", "Steps", "Seconds"], _training(setting))


def _calls(setting: Setting, words: int, files: dict[str, Path]) -> Times:
    text, queries = setting.text(words), setting.queries()
    times = fresh(_readers, files) | fresh(_outline_and_formats, text)
    times |= fresh(_short_texts, setting.documents(words, each=200))
    for factory in "brown_cluster_tagger", "toc_segmenter":
        times |= fresh(_added, [factory], text, queries[0])
    times |= fresh(_added, ["toc_segmenter", "toc_title_generator"], text, queries[0])
    times |= fresh(_added, ["passage_retriever", "sentence_ranker"], text, queries[0])
    for system in "spacy-qsum", "spacy-qsum, paper":
        first, later = fresh(ask_many, system, setting.documents(words), queries)
        times |= {f"{system}: index and ask": first, f"{system}: ask again": later}
    return times


def _second_run(function: Callable[..., Any], *arguments: Any) -> float:
    function(*arguments)  # The first imports the format's library.
    return timed(function, *arguments)[0]


def _readers(files: dict[str, Path]) -> Times:
    from spacy_toc.common.readers import read_documents

    return {
        f"Read {name}": _second_run(lambda file: list(read_documents([str(file)])), path)
        for name, path in files.items()
    }


def _outline_and_formats(text: str) -> Times:
    import spacy

    import spacy_toc

    nlp = spacy.load("spacy_toc")
    nlp(WARM_UP)
    seconds, doc = timed(nlp, text)
    contents = spacy_toc.contents(doc)
    formats: dict[str, Callable[[], object]] = {
        "text": contents.__str__,
        "Markdown": contents.to_markdown,
        "JSON": lambda: json.dumps(contents.to_dict()),
        "HTML": contents.to_html,
    }
    times = {f"Write the outline as {name}": _second_run(write) for name, write in formats.items()}
    return {'`spacy.load("spacy_toc")(text)`': seconds, **times}


def _short_texts(texts: list[str]) -> Times:
    import spacy

    nlp = spacy.load("spacy_toc")
    nlp(WARM_UP)
    return {"`nlp.pipe` on texts of 200 words": timed(list, nlp.pipe(texts))[0]}


def _added(factories: list[str], text: str, query: str) -> Times:
    import spacy

    nlp = spacy.blank("en")
    for factory in factories:
        nlp.add_pipe(factory)

    def tokenise(text: str) -> Any:
        doc = nlp.make_doc(text)
        doc._.qsum_query = query
        return doc

    nlp(tokenise(WARM_UP))
    names = ", ".join(f"`{factory}`" for factory in factories)
    return {f"`add_pipe`: {names}, after spaCy's tokenizer": timed(nlp, tokenise(text))[0]}


def _commands(setting: Setting, files: dict[str, Path]) -> Times:
    text, pdf, query = files["plain text"], files["PDF"], setting.queries()[0]
    commands: dict[str, list[object]] = {
        "spacy-toc generate TEXT": [text],
        "spacy-toc generate --format html PDF": [pdf],
        "spacy-toc generate --format chapters SRT": [files["SRT"]],
        "spacy-toc insert MARKDOWN": [files["Markdown"]],
        "spacy-toc annotate TEXT": [text, "--output", text.with_stem(f"new-{text.stem}")],
        "spacy-toc annotate PDF": [pdf, "--output", pdf.with_stem(f"new-{pdf.stem}")],
        "spacy-toc chunks TEXT": [text],
        "spacy-qsum summarize TEXT": [text, "--query", query],
        "spacy-qsum summarize --format html PDF": [pdf, "--query", query],
        "spacy-qsum summarize --model paper TEXT": [text, "--query", query],
    }
    return {name: run(*name.split()[:-1], *rest).cpu for name, rest in commands.items()}


def _jobs(setting: Setting) -> Iterator[list[str]]:
    words = 40_000 if setting.quick else 2_000_000
    documents = setting.documents(words)
    queries = [{"id": i, "query": text[:80]} for i, text in enumerate(documents)]
    topics = (
        json.dumps({"id": i, "documents": [text], "queries": [queries[i]]})
        for i, text in enumerate(documents)
    )
    inputs = {
        "spacy-toc generate --format json": setting.save("records.jsonl", json_lines(documents)),
        "spacy-qsum batch": setting.save("topics.jsonl", "\n".join(topics)),
    }
    for command, file in inputs.items():
        one, two = (run(*command.split(), file, "--jobs", jobs).wall for jobs in (1, 2))
        yield [f"`{command}`, {words:,} words", f"{one:.1f} s", f"{two:.1f} s", f"{one / two:.2f}×"]


def _training(setting: Setting) -> Iterator[list[str]]:
    trees = setting.save("trees.jsonl", "\n".join(map(json.dumps, setting.trees(2))))
    steps = 10 if setting.quick else 50
    for name in "segmenter", "titles_local":
        config = Path(__file__).parent.parent / "configs" / f"{name}.cfg"
        options = ["--paths.train", trees, "--paths.dev", trees, "--training.max_steps", steps]
        usage = run("python", "-m", "spacy", "train", config, *options, "--training.max_epochs", 0)
        label = f"`spacy train configs/{name}.cfg`, {len(setting.trees(2))} trees"
        yield [label, str(steps), f"{usage.cpu:.1f}"]
