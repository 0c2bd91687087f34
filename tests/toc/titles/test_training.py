import json
from pathlib import Path

import pytest
import spacy
import srsly
from spacy.cli.train import train
from typer.testing import CliRunner

from spacy_toc.cli import app
from spacy_toc.common.bridge.outline import get_sections
from spacy_toc.common.document.sections import Section
from spacy_toc.components.corpus import TreeCorpus
from spacy_toc.titles.scores import rouge_w, score_titles

CONFIGS = Path(__file__).parents[3] / "configs"
STAGE = "initialize.components.toc_title_generator.stage"


@pytest.fixture
def odd_trees(gold_tree, tmp_path):
    """A tree whose titles the bundled model would not choose."""
    tree = json.loads(json.dumps(gold_tree))
    first, parent = tree["children"]
    for node, title in zip([first, *parent["children"]], ["Low water", "Winter", "Coastguard"]):
        node["title"] = title
    srsly.write_jsonl(tmp_path / "trees.jsonl", [tree])
    return tmp_path / "trees.jsonl"


def run(config, trees, output, **overrides):
    common = {"paths.train": str(trees), "paths.dev": str(trees), "training.max_steps": 60}
    train(CONFIGS / config, output, overrides=common | overrides)
    return output / "model-last"


def evaluate(trees, *options):
    result = CliRunner().invoke(app, ["evaluate", str(trees), *map(str, options)])
    assert result.exit_code == 0, result.output
    return json.loads(result.stdout)["macro"]


@pytest.mark.parametrize(
    ("local", "global_"), [("titles_local.cfg", "titles_global.cfg"), ("titles_paper.cfg",) * 2]
)
def test_spacy_train_overfits_a_tiny_corpus(odd_trees, tmp_path, local, global_):
    assert evaluate(odd_trees)["exact"] < 0.5
    first = run(local, odd_trees, tmp_path / "local", **{"paths.start_from": None})
    overrides = {"paths.start_from": str(first), STAGE: "global"}
    second = run(global_, odd_trees, tmp_path / "global", **overrides)
    assert evaluate(odd_trees, "--model", second)["exact"] == 1
    assert evaluate(odd_trees, "--model", second, "--given-length")["rougeW"] == pytest.approx(1)


def test_fine_tuning_keeps_what_the_bundled_model_knows(odd_trees, tmp_path, titles_of):
    tuned = spacy.load(run("titles_local.cfg", odd_trees, tmp_path / "tuned"))
    text = (
        "Compost heaps turn waste into soil. Good compost heaps are warm. Turn compost heaps often."
    )
    assert titles_of([text], tuned)[0].lower().endswith("compost heaps")


def test_the_corpus_keeps_gold_titles_off_the_prediction(nlp, odd_trees):
    (example,) = TreeCorpus(odd_trees, give_tree=True)(nlp)
    assert [section.title for section in get_sections(example.predicted)] == [None] * 4
    assert get_sections(example.reference)[0].title == "Low water"


def test_a_malformed_tree_is_named_by_file_and_line(odd_trees):
    odd_trees.write_text(odd_trees.read_text() + "{oops\n")
    result = CliRunner().invoke(app, ["evaluate", str(odd_trees)])
    assert result.exit_code == 2
    assert f"{odd_trees}:2" in result.stderr and len(result.stderr.splitlines()) == 1


def test_rouge_w_favours_unbroken_runs():
    gold = list("abcdefg")
    assert rouge_w(gold, list("abcdhik")) == pytest.approx(4 / 7)
    assert rouge_w(gold, list("ahbkcid")) == pytest.approx(4 ** (1 / 1.2) / 7)
    assert rouge_w(gold, []) == 0


def test_title_scores_by_hand():
    def tree(*titles):
        return [Section(0, 0, depth, title) for depth, title in zip((1, 2, 2), titles)]

    gold = tree("Hash Tables", "Linear probing", "Double hashing")
    rows = list(score_titles(gold, tree("hash tables!", "Probing linear lists", "Hash tables")))
    assert [row["rouge1"] for row in rows] == pytest.approx([1, 0.8, 0.5])
    assert [row["rougeL"] for row in rows] == pytest.approx([1, 0.4, 0.5])
    assert [(row["exact"], row["duplicate"]) for row in rows] == [(1, 0), (0, 0), (0, 1)]


def test_ratings_teach_the_perceptron_a_taste(gold_tree, tmp_path, titles_of):
    srsly.write_jsonl(trees := tmp_path / "trees.jsonl", [gold_tree | {"id": "harbour"}])
    rating = {"id": "harbour", "section": 0, "ratings": {"Tide tables": 0, "Tables": 1}}
    srsly.write_jsonl(ratings := tmp_path / "ratings.jsonl", [rating])
    settings = {"paths.ratings": str(ratings), "training.max_steps": 400}
    taught = spacy.load(run("titles_ratings.cfg", trees, tmp_path / "rated", **settings))
    texts = [gold_tree["children"][0]["text"], gold_tree["children"][1]["children"][0]["text"]]
    assert titles_of(texts)[0] == "Tide tables" and " " not in titles_of(texts, taught)[0]


def test_ratings_may_bring_their_own_sections(gold_tree, tmp_path):
    first, second = gold_tree["children"][0]["text"], gold_tree["children"][1]["text"]
    srsly.write_jsonl(texts := tmp_path / "texts.jsonl", [{"id": "a", "text": f"{first} {second}"}])
    outline = {"id": "a", "outline": [[0, 1], [len(first) + 1, 1]]}
    rating = {"id": "a", "section": 1, "ratings": {"Safe boats": 1, "Care": 0}}
    srsly.write_jsonl(ratings := tmp_path / "ratings.jsonl", [outline, rating])
    nlp = spacy.load("spacy_toc")
    (example,) = TreeCorpus(texts, give_tree=True, ratings=ratings)(nlp)
    assert [span.text for span in example.reference.spans["toc"]] == [first, second]
    assert nlp.get_pipe("toc_title_generator").is_annotated(example.reference)
