"""How time and memory grow with the input, through both commands."""

import json
from collections.abc import Iterator

from .measuring import run, table
from .setting import Setting


def measure(setting: Setting) -> Iterator[str]:
    """Yield the blocks of the page's section."""
    rows, query = [], setting.queries()[0]
    for words in (4_000, 40_000, 400_000, 4_000_000)[: 2 if setting.quick else None]:
        documents = setting.documents(words)
        one = setting.save("one.txt", "\n\n".join(documents))
        many = setting.save("many.jsonl", json_lines(documents))
        usages = [run("spacy-toc", "generate", file) for file in (one, many)]
        usages += [run("spacy-qsum", "summarize", file, "--query", query) for file in (one, many)]
        rows.append([f"{words:,}", *(f"{u.cpu:.1f} s, {u.megabytes:,.0f} MB" for u in usages)])
    yield "## Growth"
    yield "Whole commands, with their peak memory. Each of the many documents has 4,000 words."
    kinds = "one document", "many"
    yield table(["Words", *(f"`{c}`, {k}" for c in ("generate", "summarize") for k in kinds)], rows)


def json_lines(documents: list[str]) -> str:
    """Return the texts as records."""
    return "".join(f"{json.dumps({'id': i, 'text': text})}\n" for i, text in enumerate(documents))
