"""How time and memory grow with the input, through both commands."""

import json
from collections.abc import Iterator

from .measuring import Usage, run, table
from .setting import Setting


def measure(setting: Setting) -> Iterator[str]:
    """Yield the blocks of the page's section."""
    rows, others, query = [], [], setting.queries()[0]
    for words in (4_000, 40_000, 200_000, 2_000_000)[: 2 if setting.quick else None]:
        documents = setting.documents(words)
        one = setting.save("one.txt", "\n\n".join(documents))
        many = setting.save("many.jsonl", json_lines(documents))
        usages = [run("spacy-toc", "generate", file) for file in (one, many)]
        usages += [run("spacy-qsum", "summarize", file, "--query", query) for file in (one, many)]
        rows.append([f"{words:,}", *map(_cell, usages)])
        index = setting.scratch / f"{words}.qsum"
        usages = [
            run("spacy-toc", "merge", many),
            run("spacy-qsum", "index", many, "--output", index),
            run("spacy-qsum", "summarize", index, "--query", query),
        ]
        others.append([f"{words:,}", *map(_cell, usages)])
    yield "## Growth"
    yield "Whole commands, with their peak memory. Each of the many documents has 4,000 words."
    kinds = "one document", "many"
    yield table(["Words", *(f"`{c}`, {k}" for c in ("generate", "summarize") for k in kinds)], rows)
    yield table(["Words", "`merge`, many", "`index`, many", "`summarize`, that index"], others)


def _cell(usage: Usage) -> str:
    return f"{usage.cpu:.1f} s, {usage.megabytes:,.0f} MB"


def json_lines(documents: list[str]) -> str:
    """Return the texts as records."""
    return "".join(f"{json.dumps({'id': i, 'text': text})}\n" for i, text in enumerate(documents))
