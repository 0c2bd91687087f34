import gzip
import importlib
import itertools
import json
from pathlib import Path

import pytest
import spacy
from spacy.cli.train import train
from spacy.tokens import DocBin
from typer.testing import CliRunner

from spacy_toc.cli import app
from spacy_toc.clusters.paths_file import read_paths
from spacy_toc.common.runtime.errors import InputError

CONFIG = Path(__file__).parents[3] / "configs" / "clusters.cfg"
GROUPS = [["the", "a"], ["cat", "dog", "fox"], ["ran", "slept", "ate"], ["."]]
CORPUS = "\n".join(map(" ".join, itertools.product(*GROUPS)))


def cluster(corpus, output, *options):
    arguments = ["clusters", str(corpus), "--clusters", "4", "--output", str(output), *options]
    return CliRunner().invoke(app, arguments)


def test_command_reads_every_form_of_corpus_alike(tmp_path, monkeypatch):
    monkeypatch.setattr(importlib.import_module("spacy_toc.cli.clusters"), "_BLOCK", 7)
    forms = {
        "plain.txt": CORPUS.encode(),
        "windows.txt": CORPUS.replace("\n", "\r\n").encode("utf-8-sig"),
        "packed.txt.gz": gzip.compress(CORPUS.encode()),
    }
    results = set()
    for name, data in forms.items():
        (tmp_path / name).write_bytes(data)
        assert cluster(tmp_path / name, tmp_path / "paths", "--force").exit_code == 0
        results.add((tmp_path / "paths").read_text())
    (result,) = results
    paths = read_paths(tmp_path / "paths")
    assert set(paths) == set(CORPUS.split())
    assert f"{paths['dog']}\tcat\t6\n" in result


def test_rare_words_can_be_left_out(tmp_path):
    (tmp_path / "corpus").write_text(CORPUS)
    cluster(tmp_path / "corpus", tmp_path / "paths", "--min-count", "9")
    assert set(read_paths(tmp_path / "paths")) == {"the", "a", "."}


@pytest.mark.parametrize(
    ("name", "data", "cause"),
    [
        ("empty.txt", b" \n", "no tokens"),
        ("wide.txt", "a b".encode("utf-16"), "not UTF-8"),
        ("cut.gz", gzip.compress(CORPUS.encode())[:-12], "the file is damaged"),
        ("missing.txt", None, "no such file"),
    ],
)
def test_a_bad_corpus_gets_one_line(tmp_path, name, data, cause):
    if data is not None:
        (tmp_path / name).write_bytes(data)
    result = cluster(tmp_path / name, tmp_path / "paths")
    (line,) = result.output.splitlines()
    assert result.exit_code == 2
    assert f"{name}: {cause}" in line
    assert not (tmp_path / "paths").exists()


def test_the_corpus_is_never_overwritten(tmp_path):
    (tmp_path / "corpus").write_text(CORPUS)
    assert cluster(tmp_path / "corpus", tmp_path / "corpus", "--force").exit_code == 2
    assert (tmp_path / "corpus").read_text() == CORPUS


def test_a_bad_paths_line_is_named(tmp_path):
    (tmp_path / "paths").write_bytes(b"01\ttree\t4\r\n\r\ntree\t01\t4\r\n")
    with pytest.raises(InputError, match="paths:3: expected bits"):
        read_paths(tmp_path / "paths")


def test_bundled_clusters_survive_initialize_and_docbin():
    nlp = spacy.blank("en")
    clusters = nlp.add_pipe("brown_cluster_tagger").clusters
    nlp.initialize()
    stored = DocBin(docs=[nlp("The tree qxzzy"), nlp("")], store_user_data=True).to_bytes()
    doc, _ = DocBin().from_bytes(stored).get_docs(spacy.blank("en").vocab)
    assert [token._.brown_cluster for token in doc] == [clusters["the"], clusters["tree"], None]
    assert clusters["europe"] == clusters["asia"] != clusters["tree"]


def test_a_paths_file_is_saved_with_the_pipeline(tmp_path):
    (tmp_path / "paths").write_text("0\tapple\t2\n10\tApple\t1\n")
    nlp = spacy.blank("en")
    nlp.add_pipe("brown_cluster_tagger").initialize(list, paths=tmp_path / "paths")
    nlp.to_disk(tmp_path / "saved")
    doc = spacy.load(tmp_path / "saved")("Apple APPLE tree")
    assert [token._.brown_cluster for token in doc] == ["10", "0", None]


def test_spacy_train_clusters_the_trees(tmp_path):
    trees = tmp_path / "trees.jsonl"
    trees.write_text(json.dumps({"id": "t", "text": CORPUS.title(), "children": []}))
    overrides = {"paths.train": str(trees), "paths.dev": str(trees)}
    overrides["initialize.components.brown_cluster_tagger.clusters"] = 4
    train(CONFIG, tmp_path, overrides=overrides)
    clusters = spacy.load(tmp_path / "model-last").get_pipe("brown_cluster_tagger").clusters
    assert clusters["cat"] == clusters["fox"] != clusters["ran"] == clusters["ate"]
