"""Quality against speed, for the product and its peers on the same inputs and scorers."""

from collections.abc import Iterator
from itertools import islice
from pathlib import Path
from typing import Any, NamedTuple

import srsly

from .measuring import WARM_UP, fresh, table, timed
from .setting import Setting, Tree, count_words, flat_text
from .systems import INDEXERS, SPLITTERS, TITLERS

_TOPICS = {"qmsum": 2, "squality": 4, "mediqa": 20}  # The slow peers set these sizes.


class Panel(NamedTuple):
    job: str
    metric: str
    points: dict[str, tuple[float, float]]  # Each system's words per second and score.


def measure(setting: Setting) -> Iterator[str]:
    """Yield the blocks of the page's section, and draw the plot."""
    titled, split = setting.trees(2), setting.trees(1)
    topics = {
        name: list(
            islice(
                srsly.read_gzip_jsonl(setting.data / "qsum" / name / f"{setting.split}.jsonl.gz"),
                1 if setting.quick else size,
            )
        )
        for name, size in _TOPICS.items()
    }
    panels = [
        Panel("Titles", "ROUGE-1", {name: fresh(_titles, name, titled) for name in TITLERS}),
        Panel("Sections", "1 − Pk", {name: fresh(_sections, name, split) for name in SPLITTERS}),
        Panel("Summaries", "ROUGE-2", {name: fresh(_summaries, name, topics) for name in INDEXERS}),
    ]
    picture = setting.output.with_suffix(".svg")
    _draw(panels, picture)
    sets = ", ".join(f"{len(chosen)} of {name}" for name, chosen in topics.items())
    yield "## Quality against speed"
    yield f"![Quality against speed: the table below, plotted]({picture.name})"
    yield (
        f"On samples of the {setting.split} splits that the slow peers can finish: "
        f"{len(titled)} trees for titles, {len(split)} for sections, and the first topics "
        f"({sets}) for summaries, whose time covers indexing and every query."
    )
    rows = (
        [panel.job, name, panel.metric, f"{score:.3g}", f"{speed:,.0f}"]
        for panel in panels
        for name, (speed, score) in panel.points.items()
    )
    yield table(["Job", "System", "Metric", "Score", "Words/s"], rows, labels=3)


def _titles(system: str, trees: list[Tree]) -> tuple[float, float]:
    from score_titles import score

    titles = TITLERS[system]()
    titles({"text": "", "children": [{"text": WARM_UP, "children": []}]})
    seconds, found = timed(lambda: {tree["id"]: titles(tree) for tree in trees})
    words = count_words(list(map(flat_text, trees)))
    return words / seconds, score(trees, found)["macro"]["rouge1"]


def _sections(system: str, trees: list[Tree]) -> tuple[float, float]:
    from score_segments import score

    sections = SPLITTERS[system]()
    sections(WARM_UP)
    texts = {tree["id"]: flat_text(tree) for tree in trees}
    seconds, found = timed(lambda: {name: sections(text) for name, text in texts.items()})
    return count_words(list(texts.values())) / seconds, 1 - score(trees, found)["macro"]["pk"]


def _summaries(system: str, sets: dict[str, list[dict[str, Any]]]) -> tuple[float, float]:
    from score_summaries import score

    index = INDEXERS[system]()
    index([WARM_UP])("When does the ferry leave?", 50)
    topics = [topic for chosen in sets.values() for topic in chosen]

    def answer_all() -> Iterator[tuple[str, dict[str, str]]]:
        for topic in topics:
            ask = index(topic["documents"])
            for query in topic["queries"]:
                yield query["id"], {"summary": ask(query["query"], query["max_words"])}

    seconds, found = timed(dict, answer_all())
    scores = [
        score([query for topic in chosen for query in topic["queries"]], found)["rouge2_f1"]
        for chosen in sets.values()
    ]
    words = sum(count_words(topic["documents"]) for topic in topics)
    return words / seconds, sum(scores) / len(scores)


def _draw(panels: list[Panel], path: Path) -> None:
    from matplotlib import rc_context
    from matplotlib.figure import Figure

    figure = Figure(figsize=(11, 3.4), layout="constrained")
    for axes, panel in zip(figure.subplots(1, len(panels)), panels):
        for name, point in panel.points.items():
            colour = "tab:blue" if name.startswith("spacy") else "dimgray"
            axes.scatter(*point, color=colour)
            axes.annotate(
                name, point, (0, 6), textcoords="offset points", ha="center", color=colour
            )
        axes.set(title=panel.job, xlabel="Words per CPU second", ylabel=panel.metric, xscale="log")
        axes.margins(0.25)
        axes.spines[["top", "right"]].set_visible(False)
    with rc_context({"svg.fonttype": "none", "svg.hashsalt": "benchmarks"}):
        figure.savefig(path, metadata={"Date": None})
