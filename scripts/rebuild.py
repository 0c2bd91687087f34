"""Rebuild the bundled weights from a data folder, with fixed seeds, on two cores.

Usage: python scripts/rebuild.py DATA [--only PART...] [--retag]

DATA has toc/{train,dev}/, meetings/{train,dev}/ and qsum/<set>/{train,dev}.jsonl.gz.
"""

import argparse
import json
import os
import shutil
import subprocess
import sys
import tempfile
from collections.abc import Callable
from concurrent.futures import ThreadPoolExecutor
from dataclasses import dataclass
from pathlib import Path

from spacy_toc.common.runtime.console import ONE_THREAD

ROOT = Path(__file__).resolve().parent.parent
QUERY_TREES = ("os-*", "[1akp]*")  # The sources that are not CC BY-SA.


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
        common = {**self._trees("toc_title_generator"), "training.eval_frequency": 2000}
        afresh: dict[str, object] = {"paths.start_from": None}
        if self.retag:
            afresh["paths.tagger"] = tagger = str(self.scratch / "tagger.msgpack")
            _python(str(ROOT / "scripts" / "train_tagger.py"), tagger, *self._folders("train"))
        local = self._train("titles_local", common | afresh)
        both = self._train("titles_global", common | {"paths.start_from": str(local)})
        _install(both, "spacy_toc", "toc_title_generator")

    def sections(self) -> None:
        model = self._train("segmenter", self._trees("toc_segmenter"))
        _install(model, "spacy_toc", "toc_segmenter")

    def summaries(self) -> None:
        paths: dict[str, object] = {
            f"paths.{split}": str(self.data / "qsum" / "*" / f"{split}.jsonl.gz")
            for split in ("train", "dev")
        }
        paths["paths.trees"] = [str(self.data / "toc" / "train" / name) for name in QUERY_TREES]
        _install(self._train("qsum", paths), "spacy_qsum", "sentence_ranker")

    def _folders(self, split: str) -> list[str]:
        return [str(self.data / kind / split) for kind in ("toc", "meetings")]

    def _trees(self, component: str) -> dict[str, object]:
        paths = {f"paths.{split}": self._folders(split) for split in ("train", "dev")}
        # Alone, since the other component's bundled weights may not fit changed code yet.
        return {**paths, "nlp.pipeline": [component], "training.frozen_components": []}

    def _train(self, config: str, overrides: dict[str, object]) -> Path:
        options = [part for key, v in overrides.items() for part in (f"--{key}", json.dumps(v))]
        path, output = ROOT / "configs" / f"{config}.cfg", self.scratch / config
        _python("-m", "spacy", "train", str(path), "--output", str(output), *options)
        return output / "model-last"


def _python(*arguments: str) -> None:
    # From the root, so that each step runs on this checkout and the weights installed before it.
    environment = os.environ | ONE_THREAD | {"PYTHONPATH": str(ROOT)}
    subprocess.run([sys.executable, *arguments], check=True, env=environment)


def _install(model: Path, package: str, component: str) -> None:
    shutil.copytree(model / component, ROOT / package / "pipeline" / component, dirs_exist_ok=True)


def main() -> None:
    lanes = [["clusters", "titles"], ["sections", "summaries"]]  # Titles use the clusters.
    parts = [part for lane in lanes for part in lane]
    parser = argparse.ArgumentParser(description="Rebuild the bundled weights.")
    parser.add_argument("data", type=Path)
    parser.add_argument("--only", nargs="+", choices=parts, default=parts)
    parser.add_argument("--retag", action="store_true", help="also distil en_core_web_sm's tagger")
    args = parser.parse_args()
    with tempfile.TemporaryDirectory() as scratch, ThreadPoolExecutor(len(lanes)) as pool:
        builder = Builder(args.data.resolve(), Path(scratch), args.retag)

        def build(lane: list[str]) -> None:
            steps: list[Callable[[], None]] = [getattr(builder, p) for p in lane if p in args.only]
            for step in steps:
                step()

        list(pool.map(build, lanes))


if __name__ == "__main__":
    main()
