"""The speed targets, each beside the peer that it is stated against."""

import gzip
import shutil
from collections import Counter
from collections.abc import Iterator
from itertools import pairwise
from math import log2
from pathlib import Path

from spacy_toc.clusters.paths_file import read_paths

from .measuring import WARM_UP, fresh, run, table, timed
from .setting import Setting, count_words, flat_text, nodes
from .systems import INDEXERS, yake_phrase

# CPU seconds and bits on DATA/brown, from an earlier run on a shared machine.
_WCLUSTER = {100: (14.0, 1.625), 1000: (1331.0, 2.525)}


def measure(setting: Setting) -> Iterator[str]:
    """Yield the blocks of the page's section."""
    yield "## Speed beside the peers"
    yield "Outlines and clusters take the best of two runs, and start-up the best of three."
    rows = [*_outlines(setting), *_questions(setting), *_clusters(setting), *_start_up(setting)]
    yield table(["Work", "Peer", "Ours", "The peer's", "Ratio", "Target"], rows, labels=2)


def _outlines(setting: Setting) -> Iterator[list[str]]:
    chapters, short = list(map(flat_text, setting.trees(2))), setting.documents(20_000, each=200)
    for work, texts, model, target in (
        (f"Raw text to titled outline, {len(chapters)} chapters", chapters, None, "16×"),
        (f"The same, {len(short)} texts of 200 words", short, None, "5×"),
        ("`--model accurate`, 4 chapters", chapters[::4], "accurate", "2×"),
    ):
        ours, sections = min(fresh(_outline, texts, model) for _ in range(2))
        theirs = min(fresh(_extract, sections) for _ in range(2))
        speeds = [f"{count_words(texts) / seconds:,.0f} words/s" for seconds in (ours, theirs)]
        yield [work, "YAKE, on the same sections", *speeds, f"{theirs / ours:.1f}× as fast", target]


def _outline(texts: list[str], model: str | None) -> tuple[float, list[str]]:
    import spacy_toc

    nlp = spacy_toc.load(model)
    nlp(WARM_UP)
    seconds, docs = timed(lambda: [nlp(text) for text in texts])
    leaves = []
    for text, doc in zip(texts, docs):
        starts = sorted({0, len(text), *(section["start"] for section in doc._.toc_sections)})
        leaves += [text[start:end] for start, end in pairwise(starts)]
    return seconds, leaves


def _extract(sections: list[str]) -> float:
    best_phrase = yake_phrase()
    best_phrase(WARM_UP)
    return timed(lambda: list(map(best_phrase, sections)))[0]


def _questions(setting: Setting) -> Iterator[list[str]]:
    words = 50_000 if setting.quick else 500_000
    documents = setting.documents(words)
    titles = [node["title"] for tree in setting.trees(2) for node in nodes(tree)]
    queries = [
        f"What does the text say about {title}?" for title in titles[:: len(titles) // 40 + 1]
    ]
    our_index, ours = fresh(ask_many, "spacy-qsum", documents, queries)
    for peer, targets in ("rank-bm25", ("3×", "≤ 0.5×")), ("bm25s", ("", "")):
        their_index, theirs = fresh(ask_many, peer, documents, queries)
        times = [f"{1000 * seconds:.1f} ms" for seconds in (ours, theirs)]
        work = f"One more question on {words:,} words"
        yield [work, peer, *times, f"{theirs / ours:.2g}× as fast", targets[0]]
        times = [f"{seconds:.2f} s" for seconds in (our_index, their_index)]
        ratio = f"{our_index / their_index:.2f}× its time"
        yield ["Indexing those words, and a first question", peer, *times, ratio, targets[1]]


def ask_many(system: str, documents: list[str], queries: list[str]) -> tuple[float, float]:
    """Return the seconds until the first answer, lazy work included, and for each later one."""
    index = INDEXERS[system]()
    index([WARM_UP])("When does the ferry leave?", 250)
    indexing, ask = timed(index, documents)
    indexing += timed(ask, queries[0], 250)[0]
    return indexing, timed(lambda: [ask(q, 250) for q in queries[1:]])[0] / (len(queries) - 1)


def _clusters(setting: Setting) -> Iterator[list[str]]:
    size = 100 if setting.quick else 1000
    corpus, paths = setting.scratch / "corpus.txt", setting.scratch / "ours.paths"
    with gzip.open(next((setting.data / "brown").glob("*.gz"))) as packed, corpus.open("wb") as out:
        shutil.copyfileobj(packed, out)
    ours = run(
        "spacy-toc", "clusters", corpus, "--clusters", size, "--output", paths, "--force", repeats=2
    ).cpu
    peer, (theirs, their_bits) = "wcluster (recorded, not run)", _WCLUSTER[size]
    if setting.wcluster:
        folder = setting.scratch / "wcluster"
        theirs = run(
            setting.wcluster.resolve(), "--text", corpus, "--c", size, "--output_dir", folder
        ).cpu
        peer, their_bits = "wcluster", _mutual_information(corpus, folder / "paths")
    work = f"`spacy-toc clusters`, {size:,} clusters, whole command"
    yield [work, peer, f"{ours:.1f} s", f"{theirs:,.0f} s", f"{theirs / ours:.0f}× as fast", "150×"]
    bits = _mutual_information(corpus, paths)
    figures = [f"{bits:.3f} bits", f"{their_bits:.3f} bits", f"{bits / their_bits:.3f}×"]
    yield ["Their mutual information", peer, *figures, "≥ 1×"]


def _mutual_information(corpus: Path, paths: Path) -> float:
    classes = list(map(read_paths(paths).get, corpus.read_text(encoding="utf-8").split()))
    sizes, total = Counter(classes), len(classes)
    pairs = Counter(pairwise(classes)).items()
    return sum(n * log2(n * total / (sizes[a] * sizes[b])) for (a, b), n in pairs) / total


def _start_up(setting: Setting) -> Iterator[list[str]]:
    ours = run("spacy-toc", "generate", setting.save("page.txt", setting.text(3000)), repeats=3).cpu
    theirs = run("python", "-c", "import spacy; spacy.blank('en')", repeats=3).cpu
    figures = [f"{ours:.2f} s", f"{theirs:.2f} s", f"{ours / theirs:.2f}× its time"]
    work = "`spacy-toc generate` on 3,000 words, whole command"
    yield [work, "`import spacy; spacy.blank('en')`", *figures, "≤ 1.5×"]
