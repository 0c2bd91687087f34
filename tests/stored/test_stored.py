"""What users saved with a release still opens. Never remake these archives: add new ones.

Beside each archive are the results of the release that saved it, by `results.py`.
"""

import json
import runpy
import shutil
from pathlib import Path

import pytest
import spacy
from spacy.tokens import DocBin

import spacy_qsum
import spacy_toc
from spacy_toc.clusters.paths_file import read_paths

HERE = Path(__file__).parent
results = runpy.run_path(str(HERE / "results.py"))["results"]


def approximately(value):
    if isinstance(value, dict):
        return {key: approximately(inner) for key, inner in value.items()}
    if isinstance(value, list):
        return list(map(approximately, value))
    return pytest.approx(value, abs=0.003) if isinstance(value, float) else value


@pytest.mark.parametrize("archive", sorted(HERE.glob("format-*.zip")), ids=lambda path: path.stem)
def test_saved_pipelines_and_docbins_give_the_results_of_their_release(archive, tmp_path):
    shutil.unpack_archive(archive, tmp_path)
    expected = approximately(json.loads(archive.with_suffix(".json").read_text("utf-8")))
    assert results(tmp_path) == expected
    spacy.load(tmp_path / "pipeline").to_disk(tmp_path / "pipeline")
    assert results(tmp_path) == expected


def test_clusters_open(tmp_path):
    shutil.unpack_archive(HERE / "format-1.zip", tmp_path)
    expected = {"bees": "0", "honey": "10", "hive": "11"}
    assert read_paths(tmp_path / "words.paths") == expected
    assert spacy.load(tmp_path / "pipeline").get_pipe("brown_cluster_tagger").clusters == expected


def test_a_docbin_without_user_data_has_its_outline(tmp_path):
    shutil.unpack_archive(HERE / "format-1-papers.zip", tmp_path)
    vocab = spacy.blank("en").vocab
    bare, whole = (
        spacy_toc.contents(next(DocBin().from_disk(tmp_path / name).get_docs(vocab))).to_dict()
        for name in ("spans.spacy", "generated.spacy")
    )
    assert bare == whole and all(section["title"] for section in bare["sections"])


@pytest.mark.parametrize("archive", sorted(HERE.glob("index-*.zip")), ids=lambda path: path.stem)
def test_an_index_answers_as_its_files_do(archive, tmp_path, monkeypatch):
    shutil.unpack_archive(archive, tmp_path)
    monkeypatch.chdir(tmp_path)
    stored, direct = (
        spacy_qsum.load().index(Path(name)).summarize("What do tickets cost?")
        for name in ("notes.qsum", "notes.jsonl")
    )
    assert stored == direct and "twelve pounds" in stored.text
