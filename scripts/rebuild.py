"""Rebuild the bundled weights from a data folder, with fixed seeds.

Usage: python scripts/rebuild.py DATA [--only PART...] [--retag]

docs/training.md says what DATA holds.
"""

import argparse
import json
import os
import shutil
import subprocess
import sys
import tempfile
from dataclasses import dataclass
from pathlib import Path
from typing import Any

import srsly

from spacy_toc.common.runtime.console import ONE_THREAD

ROOT = Path(__file__).resolve().parent.parent
# Each may build on those before it.
PARTS = "clusters paper_titles titles multilingual_titles sections accurate summaries".split()  # noqa: SIM905
_DETECTING = {"nlp.tokenizer.detect_language": True}
_STAGE = "initialize.components.toc_title_generator.stage"


@dataclass
class Builder:
    data: Path
    scratch: Path
    retag: bool

    def clusters(self) -> None:
        train = str(self.data / "toc" / "train")
        model = self._train("clusters", {"paths.train": train, "paths.dev": train})
        _install(model, "spacy_toc", "brown_cluster_tagger")

    def titles(self) -> None:
        trees = self._trees("toc_title_generator", self._folders("train"))
        afresh = self._schedule(8001, 700_000) | {"paths.start_from": None}
        if self.retag:
            afresh["paths.tagger"] = tagger = str(self.scratch / "tagger.msgpack")
            texts = (str(self.data / kind / "train") for kind in ("toc", "meetings"))
            _python(str(ROOT / "scripts" / "train_tagger.py"), tagger, *texts)
        model = self._train("titles_local", trees | afresh)
        ratings = {
            "paths.ratings": str(ROOT / "scripts" / "title_ratings.jsonl"),
            "paths.train": [*self._folders("train"), self._untitled_texts()],
        }
        model = self._train("titles_ratings", trees | ratings | {"paths.start_from": str(model)})
        sample = {"corpora.train.words_per_source": 100_000, "training.max_steps": 1201}
        model = self._train("titles_global", trees | sample | {"paths.start_from": str(model)})
        _install(model, "spacy_toc", "toc_title_generator")

    def multilingual_titles(self) -> None:
        settings = self._trees("toc_title_generator", self._languages()) | _DETECTING
        settings |= {"paths.start_from": None, "corpora.train.introductions": False}
        model = self._train("titles_local", settings | self._schedule(2001, 400_000))
        _install(model, "spacy_toc", "toc_title_generator", "multilingual_titles")

    def paper_titles(self) -> None:
        paths = {f"paths.{split}": str(self.data / "toc" / split) for split in ("train", "dev")}
        settings = paths | {"corpora.train.words_per_source": 40_000, "training.max_steps": 801}
        local = self._train("titles_paper", settings)
        settings |= {"paths.start_from": str(local), _STAGE: "global"}
        _install(
            self._train("titles_paper", settings),
            "spacy_toc",
            "toc_title_generator",
            "paper_titles",
        )

    def sections(self) -> None:
        trees = self._trees("toc_segmenter", self._folders("train") + self._languages())
        schedule = self._schedule(8001, 1_400_000) | {"training.dropout": 0.15}
        model = self._train("segmenter", trees | _DETECTING | schedule)
        _install(model, "spacy_toc", "toc_segmenter")

    def accurate(self) -> None:
        paths = {
            "paths.train": self._folders("train"),
            "paths.dev": str(self.data / "meetings" / "dev"),
        }
        model = self._train("accurate", paths | self._schedule(1201, 130_000, 0.001))
        _install(model, "spacy_toc", "toc_segmenter", "accurate_sections")
        _install(model, "spacy_toc", "toc_title_generator", "accurate_titles")

    def summaries(self) -> None:
        def paths(*patterns: str) -> list[str]:
            return [str(self.data / pattern) for pattern in patterns]

        genres = (f"genres/train/{kind}*" for kind in ("essays", "manuals", "legal", "papers"))
        settings = {
            "paths.train": paths("qsum/*/train.jsonl.gz", "answers/*/train.jsonl.gz"),
            "paths.dev": paths("answers/doc2dial/dev.jsonl.gz"),
            "paths.trees": paths("toc/train/os-*", "toc/train/[1akp]*"),
            "paths.question_trees": paths(*genres, "toc/train/[wo1]*"),
        }
        _install(self._train("qsum", settings), "spacy_qsum", "sentence_ranker")

    def _folders(self, split: str) -> list[str]:
        return [str(self.data / kind / split) for kind in ("toc", "genres", "meetings")]

    def _untitled_texts(self) -> str:
        """Contracts and stories have no trees, so their ratings are of generated sections."""
        files = self.data / "answers" / "cuad", self.data / "qsum" / "squality"
        sets = (own for file in files for own in srsly.read_gzip_jsonl(file / "train.jsonl.gz"))
        texts = ({"id": own["id"], "text": own["documents"][0]} for own in sets)
        srsly.write_jsonl(path := self.scratch / "texts.jsonl", texts)
        return str(path)

    def _languages(self) -> list[str]:
        return sorted(map(str, self.data.glob("languages/*/train")))

    def _trees(self, component: str, train: list[str]) -> dict[str, Any]:
        paths = {"paths.train": train, "paths.dev": str(self.data / "genres" / "dev")}
        # Alone, since the other component's bundled weights may not fit changed code yet.
        return {**paths, "nlp.pipeline": [component], "training.frozen_components": []}

    def _schedule(self, steps: int, words: int, rate: float = 0.003) -> dict[str, Any]:
        return {
            "training.optimizer.learn_rate.total_steps": steps,
            "training.optimizer.learn_rate.initial_rate": rate,
            "training.eval_frequency": steps - 1,
            "corpora.train.words_per_source": words,
        }

    def _train(self, config: str, overrides: dict[str, Any]) -> Path:
        options = [part for key, v in overrides.items() for part in (f"--{key}", json.dumps(v))]
        path, output = ROOT / "configs" / f"{config}.cfg", self.scratch / config
        _python("-m", "spacy", "train", str(path), "--output", str(output), *options)
        return output / "model-last"


def _python(*arguments: str) -> None:
    # From the root, so that each step runs on this checkout and the weights installed before it.
    environment = os.environ | ONE_THREAD | {"PYTHONPATH": str(ROOT)}
    subprocess.run([sys.executable, *arguments], check=True, env=environment)


def _install(model: Path, package: str, component: str, name: str | None = None) -> None:
    folder = ROOT / package / "pipeline" / (name or component)
    shutil.copytree(model / component, folder, dirs_exist_ok=True)


def main() -> None:
    parser = argparse.ArgumentParser(description="Rebuild the bundled weights.")
    parser.add_argument("data", type=Path)
    parser.add_argument("--only", nargs="+", choices=PARTS, default=PARTS)
    parser.add_argument("--retag", action="store_true", help="also distil en_core_web_sm's tagger")
    args = parser.parse_args()
    with tempfile.TemporaryDirectory() as scratch:
        builder = Builder(args.data.resolve(), Path(scratch), args.retag)
        for part in PARTS:  # One at a time, since the largest take over 10 GB each.
            if part in args.only:
                getattr(builder, part)()


if __name__ == "__main__":
    main()
