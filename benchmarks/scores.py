"""Print the figures of docs/results.md: python -m benchmarks.scores DATA TOOLS [JOB...]"""

import argparse
import json
import logging
import sys
from collections.abc import Iterator
from itertools import chain, cycle, islice
from pathlib import Path
from random import Random
from statistics import fmean
from typing import Any

import srsly

import spacy_qsum
import spacy_toc
from spacy_qsum.batch import answer_set
from spacy_qsum.scores import average
from spacy_qsum.sets import parse_set
from spacy_toc.components.corpus import read_trees
from spacy_toc.components.evaluation import evaluate_trees

from .chunks import compare
from .retrievers import SentenceRetriever

Rows = Iterator[tuple[str, dict[str, float]]]
_CROSS_ENCODER = "cross-encoder/ms-marco-MiniLM-L6-v2"
_ENGLISH_ANSWERS = "clapnq", "covidqa", "cuad", "doc2dial", "squad2"


class Jobs:
    """Each public method yields the scores of one job, for each set."""

    def __init__(self, data: Path, split: str, model: str | None, every: int) -> None:
        self._data, self._split, self._model, self._every = data, split, model, every

    def outlines(self) -> Rows:
        return self._trees([self._data / name for name in ("toc", "genres", "meetings")])

    def kept(self) -> Rows:
        """Count the model-labelled ratings of generated titles. New weights need new ratings."""
        rated: list[Any] = list(srsly.read_jsonl(Path(__file__).with_name("rated_titles.jsonl")))
        yield (
            "titles",
            {"kept": 100 * fmean(row[self._model or "default"]["kept"] for row in rated)},
        )

    def languages(self) -> Rows:
        return self._trees(sorted(self._data.glob("languages/*")))

    def answers(self) -> Rows:
        return self._answers([self._data / "answers" / name for name in _ENGLISH_ANSWERS])

    def bm25s(self) -> Rows:
        return self._peer_answers(None)

    def cross_encoder(self) -> Rows:
        from spacy_toc.common.ml.transformer import CrossEncoder

        return self._peer_answers(CrossEncoder(_CROSS_ENCODER, None, 192, 1))

    def xquad(self) -> Rows:
        return self._answers(sorted(self._data.glob("answers/xquad_*")))

    def summaries(self) -> Rows:
        from score_summaries import score

        for file in sorted(self._data.glob(f"qsum/*/{self._split}.jsonl.gz")):
            topics, found = self._ask(file.parent)
            yield file.parent.name, score([q for t in topics for q in t["queries"]], found)

    def off_topic(self) -> Rows:
        """Each set's documents get 200 questions of the others. Two on Wikipedia are not paired."""
        summarizer, chance = spacy_qsum.load(self._model), Random(0)
        sets = {name: self._topics(self._data / "answers" / name) for name in _ENGLISH_ANSWERS}
        for name, topics in sets.items():
            pools = [
                [query["query"] for topic in others for query in topic["queries"]]
                for other, others in sets.items()
                if other != name and {name, other} != {"clapnq", "squad2"}
            ]
            collections = [summarizer.index(topic["documents"]) for topic in topics[:20]]
            declined = [
                not collection.summarize(chance.choice(chance.choice(pools)), words=100).sentences
                for collection in islice(cycle(collections), 200 // self._every)
            ]
            yield name, {"declined": 100 * fmean(declined), "queries": len(declined)}

    def merges(self) -> Rows:
        from rouge_score.rouge_scorer import RougeScorer
        from score_merged import collections, means, score

        nlp, rouge = spacy_toc.load(self._model), RougeScorer(["rouge1"], use_stemmer=True)
        scores: dict[str, list[dict[str, float]]] = {}
        for tree, articles in collections(self._data / "toc" / self._split):
            texts = ["\n\n".join(paragraph.text for paragraph in article) for article in articles]
            sections = spacy_toc.merge(texts, nlp).to_dict()["sections"]
            scores.setdefault(tree["source"], []).append(score(articles, sections, rouge))
        yield "toc", means(list(map(means, scores.values())))

    def chunks(self) -> Rows:
        nlp = spacy_toc.load(self._model)
        for name in _ENGLISH_ANSWERS:
            yield name, compare(self._topics(self._data / "answers" / name), nlp)

    def _trees(self, folders: list[Path]) -> Rows:
        nlp = spacy_toc.load(self._model)
        for folder in folders:
            trees = list(read_trees(folder / self._split))[:: self._every]
            yield folder.name, evaluate_trees(nlp, trees)["macro"]

    def _topics(self, folder: Path) -> list[dict[str, Any]]:
        return list(srsly.read_gzip_jsonl(folder / f"{self._split}.jsonl.gz"))  # type: ignore[arg-type]

    def _answers(self, folders: list[Path]) -> Rows:
        from score_answers import score

        for folder in folders:
            scores = score(*self._ask(folder))
            yield folder.name, {key: value for key, value in scores.items() if value is not None}

    def _peer_answers(self, rescore: Any) -> Rows:
        from score_answers import score

        for name in _ENGLISH_ANSWERS:
            topics, found = self._sample(self._data / "answers" / name), {}
            for topic in topics:
                ask = SentenceRetriever(topic["documents"], rescore).answer
                for query in topic["queries"]:
                    found[query["id"]] = {"sentences": ask(query["query"], query["max_words"])}
            scores = score(topics, found)
            yield name, {key: scores[key] for key in ("found", "first", "words", "answerable")}

    def _sample(self, folder: Path) -> list[dict[str, Any]]:
        topics, seen = self._topics(folder), 0
        for topic in topics:
            queries = topic["queries"]
            topic["queries"] = queries[-seen % self._every :: self._every]
            seen += len(queries)
        return [topic for topic in topics if topic["queries"]]

    def _ask(self, folder: Path) -> tuple[list[dict[str, Any]], dict[str, Any]]:
        """Return the topics with the queries that were asked, and the result of each query."""
        summarizer, asked = spacy_qsum.load(self._model), self._sample(folder)
        found = (answer_set(summarizer, parse_set(topic, folder.name)) for topic in asked)
        return asked, {query.id: summary.to_json() for query, summary in chain.from_iterable(found)}


def main() -> None:
    names = [name for name in vars(Jobs) if not name.startswith("_")]
    parser = argparse.ArgumentParser(prog="python -m benchmarks.scores", description=__doc__)
    parser.add_argument("data", type=Path)
    parser.add_argument("tools", type=Path, help="folder with the scorers")
    parser.add_argument("jobs", nargs="*", default=names, help=", ".join(names))
    parser.add_argument("--model")
    parser.add_argument("--split", default="test")
    parser.add_argument("--every", type=int, default=1, help="take every Nth tree or query")
    options = parser.parse_args()
    sys.path.append(str(options.tools))
    logging.disable(logging.DEBUG)  # bm25s sets its own level.
    jobs = Jobs(options.data, options.split, options.model, options.every)
    for job in options.jobs:
        rows = []
        for name, scores in getattr(jobs, job)():
            rows.append(scores)
            _show(job, name, scores)
        _show(job, "mean", average(rows))


def _show(job: str, name: str, scores: dict[str, float]) -> None:
    print(job, name, json.dumps({key: round(v, 3) for key, v in scores.items()}), flush=True)


if __name__ == "__main__":
    main()
