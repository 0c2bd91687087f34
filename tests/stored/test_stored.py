"""What users saved with a release still opens. Never remake these archives: add new ones."""

import shutil
from pathlib import Path

import pytest
import spacy
from spacy.tokens import DocBin

import spacy_toc
from spacy_toc.common.weighted_pipe import WEIGHTS_FILE
from spacy_toc.paths_file import read_paths

HERE = Path(__file__).parent
EXAMPLE = HERE.parents[1] / "examples" / "beekeeping.txt"


@pytest.fixture(scope="module", params=sorted(HERE.glob("format-*.zip")), ids=lambda p: p.stem)
def stored(request, tmp_path_factory):
    folder = tmp_path_factory.mktemp("stored")
    shutil.unpack_archive(request.param, folder)
    return folder


def test_a_saved_pipeline_runs(stored):
    nlp = spacy.load(stored / "pipeline")
    doc = nlp.make_doc(EXAMPLE.read_text("utf-8"))
    doc._.qsum_query, doc._.qsum_words = "honey", 40
    doc = nlp(doc)
    assert {token._.brown_cluster for token in doc} == {None, "0", "10", "11"}
    assert len(doc.spans["toc"]) > 1
    assert all(span.label_.split()[0].lower() in span.text.lower() for span in doc.spans["toc"])
    assert "honey" in doc._.qsum_result["summary"].lower()


def test_its_weights_are_kept_whole(stored):
    nlp = spacy.load(stored / "pipeline")
    files = sorted(stored.glob(f"pipeline/*/{WEIGHTS_FILE}"))
    assert len(files) == 4
    for file in files:
        assert nlp.get_pipe(file.parent.name).to_bytes() == file.read_bytes()


def test_a_docbin_keeps_its_outline_and_its_lines(stored):
    (doc,) = DocBin().from_disk(stored / "docs.spacy").get_docs(spacy.blank("en").vocab)
    assert "  Cause of the failure (line 9)" in str(spacy_toc.contents(doc)).splitlines()


def test_a_cluster_file_opens(stored):
    assert read_paths(stored / "words.paths") == {"bees": "0", "honey": "10", "hive": "11"}
