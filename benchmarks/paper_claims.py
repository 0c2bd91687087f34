"""Test the title paper's claims: its features with and without clusters and the global model.

Usage: python benchmarks/paper_claims.py DATA/toc

Each title's length is given. Epochs are chosen on dev, and the table reports test.
"""

import random
import sys
from collections.abc import Sequence
from pathlib import Path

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


def train(nlp: Language, stage: str, examples: list[Example], dev: Trees) -> int:
    """Leave the stage's best weights in `nlp`, and return the epochs that they took."""
    pipe = nlp.get_pipe(NAME)
    trainer = pipe.new_trainer(stage)
    trainer.start(examples, network_epochs=0)
    snapshots = []
    for epoch in range(1, EPOCHS + 1):
        for example in random.Random(epoch).sample(examples, len(examples)):
            trainer.update(example)
        rouge = evaluate_trees(nlp, dev, given_length=True)["macro"]["rouge1"]
        print(f"{stage} epoch {epoch}: dev ROUGE-1 {rouge}", file=sys.stderr)
        snapshots.append((rouge, -epoch, pipe.to_bytes()))
    _, epoch, weights = max(snapshots)
    pipe.from_bytes(weights)
    return -epoch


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
        config = spacy.util.load_config(CONFIG)
        config["components"][NAME]["pretrained"] = True  # For its tagger and its clusters.
        nlp = spacy.util.load_model_from_config(config, auto_fill=True, exclude=["toc_segmenter"])
        pipe = nlp.get_pipe(NAME)
        pipe.require_weights()
        features = [group for group in pipe.settings.features if group != left_out]
        settings = pipe.settings._replace(features=features)
        examples = [make_example(nlp, *tree, give_tree=True) for tree in trees]
        for stage, global_beam in (("local", 0), ("global", settings.global_beam)):
            pipe.settings = settings._replace(global_beam=global_beam)
            report(f"{system}, {stage} model", str(train(nlp, stage, examples, dev)), nlp, test)
    report("The bundled model", "", spacy.load("spacy_toc", exclude=["toc_segmenter"]), test)


if __name__ == "__main__":
    main(Path(sys.argv[1]))
