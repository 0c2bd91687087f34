"""Test the title paper's claims: its features with and without clusters and the global model.

Usage: python benchmarks/paper_claims.py DATA/toc

Each title's length is given. Epochs are chosen on dev, and the table reports test.
"""

import random
import sys
from collections.abc import Sequence
from pathlib import Path
from tempfile import TemporaryDirectory

import spacy
from spacy.language import Language
from spacy.training import Example

from spacy_toc.common.document.layout import Document
from spacy_toc.components.corpus import make_example, read_trees
from spacy_toc.components.evaluation import evaluate_trees

CONFIG = Path(__file__).parent.parent / "configs" / "titles_paper.cfg"
NAME = "toc_title_generator"
TRAINING_TREES, DEV_TREES = 120, 24  # About 2,100 training titles; the paper had 432.
EPOCHS = 6
METRICS = ("rouge1", "rougeL", "rougeW")

Trees = Sequence[tuple[str, Document]]


def train(nlp: Language, examples: list[Example], dev: Trees) -> int:
    """Leave the stage's best weights in `nlp`, and return the epochs that they took."""
    pipe, optimizer, snapshots = nlp.get_pipe(NAME), nlp.create_optimizer(), []
    for epoch in range(1, EPOCHS + 1):
        for example in random.Random(epoch).sample(examples, len(examples)):
            pipe.update([example], sgd=optimizer)
        rouge = evaluate_trees(nlp, dev, given_length=True)["macro"]["rouge1"]
        print(f"Epoch {epoch}: dev ROUGE-1 {rouge}", file=sys.stderr)
        snapshots.append((rouge, -epoch, pipe.to_bytes()))
    _, epoch, weights = max(snapshots)
    pipe.from_bytes(weights)
    return -epoch


def start(
    trees: Trees, left_out: str | None, local_model: Path | None
) -> tuple[Language, list[Example]]:
    """Return a pipeline that is ready to train the local stage or, given that, the global one."""
    config = spacy.util.load_config(CONFIG)
    settings = config["components"][NAME]
    settings["features"] = [group for group in settings["features"] if group != left_out]
    settings["global_beam"] *= local_model is not None
    nlp = spacy.util.load_model_from_config(config, auto_fill=True, exclude=["toc_segmenter"])
    examples = [make_example(nlp, *tree, give_tree=True) for tree in trees]
    for example in examples:
        nlp.get_pipe("brown_cluster_tagger")(example.predicted)
    stage = {"stage": "global", "start_from": str(local_model)} if local_model else {}
    nlp.get_pipe(NAME).initialize(lambda: examples, nlp=nlp, **stage)
    return nlp, examples


def report(system: str, epochs: str, nlp: Language, test: Trees) -> None:
    scores = evaluate_trees(nlp, test, given_length=True)
    cells = [
        " / ".join(f"{row[metric]:.3f}".lstrip("0") for metric in METRICS)
        for row in (scores["sources"]["ods"], scores["macro"])
    ]
    duplicates = f"{scores['macro']['duplicate']:.3f}".lstrip("0")
    print(f"| {system} | {epochs} | {cells[0]} | {cells[1]} | {duplicates} |", flush=True)


def main(data: Path) -> None:
    trees = random.Random(0).sample(list(read_trees(data / "train")), TRAINING_TREES)
    dev = random.Random(0).sample(list(read_trees(data / "dev")), DEV_TREES)
    test = list(read_trees(data / "test"))
    print("| System | Epochs | `ods`: ROUGE-1 / -L / -W | All: ROUGE-1 / -L / -W | Duplicates |")
    print("|---|--:|--:|--:|--:|")
    for system, left_out in (("No clusters", "clusters"), ("Brown clusters", None)):
        with TemporaryDirectory() as saved:
            for stage, local_model in ("local", None), ("global", Path(saved)):
                nlp, examples = start(trees, left_out, local_model)
                report(f"{system}, {stage} model", str(train(nlp, examples, dev)), nlp, test)
                nlp.to_disk(saved)
    report("The bundled model", "", spacy.load("spacy_toc", exclude=["toc_segmenter"]), test)


if __name__ == "__main__":
    main(Path(sys.argv[1]))
