"""An index that is written once and asked for months."""

import json
import os
import shutil
import sys
from pathlib import Path

import pytest
from typer.testing import CliRunner

import spacy_qsum
from spacy_qsum.cli import app
from spacy_qsum.collection import StaleIndexWarning
from spacy_qsum.storage import container, stored
from spacy_toc.common.runtime.errors import InputError

QUERY = "Why did the dam fail?"
INDEX = Path("docs.qsum")
GERMAN = "Die Bußgeldvorschriften gelten für alle Betriebe, und wer sie verletzt, zahlt 500 Euro."


@pytest.fixture
def folder(reports, bees, tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    shutil.copytree(reports, "docs")
    Path("docs/bees.txt").write_text(f"{bees}\n\nUse maxRetryCount in v2.1 of the US kit.", "utf-8")
    Path("docs/recht.txt").write_text(GERMAN, "utf-8")
    assert spacy_qsum.write_index("docs", INDEX) == (5, 0, 0)
    return Path("docs")


@pytest.mark.parametrize("model", [[], ["--model", "paper"], ["--lang", "fr"]])
def test_it_gives_the_answers_that_the_files_give(qsum, folder, model):
    queries = QUERY, "", "Summarize the harvest", "retry count 2.1 US", "Bußgeld", "saxophone"
    options = [*(part for query in queries for part in ("-q", query)), "--explain", *model]
    for form in "json", "html":
        direct, indexed = (
            qsum("summarize", p, *options, "--format", form) for p in (folder, INDEX)
        )
        assert indexed.exit_code == 0 and (indexed.stdout, indexed.stderr) == (
            direct.stdout,
            direct.stderr,
        )


def test_only_changes_are_read_and_stale_text_is_named(default, ask, qsum, folder):
    os.utime(folder / "news.html", (0, 0))
    assert spacy_qsum.write_index(folder, INDEX) == (0, 5, 0)
    opened = default.index(INDEX)
    inquiry = folder / "inquiry.md"
    inquiry.write_text(inquiry.read_text("utf-8").replace("clay", "sand"), "utf-8")
    (folder / "bees.txt").rename(folder / "hives.txt")
    with pytest.warns(StaleIndexWarning, match="inquiry.md"):
        assert opened.summarize(QUERY).stale == [str(inquiry)]
    assert "3 files have changed" in qsum("summarize", INDEX, "-q", "honey").stderr
    assert spacy_qsum.write_index(folder, INDEX, jobs=2) == (2, 3, 1)
    assert ask(INDEX, "-q", QUERY) == ask(folder, "-q", QUERY)
    with pytest.warns(StaleIndexWarning):  # It still reads the file that it opened.
        assert "clay" in opened.summarize(QUERY).text


def test_it_can_move_with_its_files_or_join_others(qsum, ask, folder, case):
    Path("new").mkdir()
    for path in folder, INDEX:
        path.rename("new" / path)
    assert qsum("summarize", "new" / INDEX, "-q", QUERY).stderr == ""
    assert "nine" in ask("new" / INDEX, case("one-sentence.txt"), "-q", "ferry")["summary"]


@pytest.mark.skipif(sys.platform == "win32", reason="no such permissions")
def test_only_its_owner_can_read_it(folder):
    assert INDEX.stat().st_mode & 0o777 == 0o600


def test_a_failed_update_leaves_the_last_index(folder, monkeypatch):
    def fill_the_disk(_, draft, __):
        draft.write_bytes(b"half")
        raise OSError(28, "No space left on device")

    before = INDEX.read_bytes()
    with pytest.raises(InputError, match="left as it is"):
        spacy_qsum.write_index("dcos", INDEX)
    (folder / "more.txt").write_text("More.")
    monkeypatch.setattr("safetensors.numpy.save_file", fill_the_disk)
    with pytest.raises(InputError, match="no space"):
        spacy_qsum.write_index(folder, INDEX)
    assert INDEX.read_bytes() == before and sorted(Path().iterdir()) == [folder, INDEX]


@pytest.mark.parametrize("place", [0, 0.001, 0.3, 0.9, None])
def test_damage_is_named_and_replaced_only_by_force(qsum, folder, place):
    data = bytearray(INDEX.read_bytes())
    if place is None:
        del data[-9:]
    else:
        data[int(place * len(data))] ^= 0x80
    INDEX.write_bytes(data)
    for run in qsum("summarize", INDEX), qsum("index", folder, "-o", INDEX):
        assert run.exit_code == 2 and "damaged" in run.stderr and run.stderr.count("\n") == 1
    assert qsum("index", folder, "-o", INDEX, "--force").exit_code == 0


def test_other_releases(default, folder, monkeypatch):
    expected = default.index(INDEX).summarize(QUERY)
    monkeypatch.setattr(stored, "TABLES_VERSION", 2)
    assert default.index(INDEX).summarize(QUERY) == expected
    monkeypatch.setattr(container, "FORMAT_VERSION", 0)
    with pytest.raises(InputError, match="upgrade spacy-toc"):
        default.index(INDEX)


def test_questions_can_be_typed_one_by_one(folder):
    arguments = ["summarize", str(INDEX), "--interactive", "--format", "json"]
    run = CliRunner().invoke(app, arguments, input=f"{QUERY}\nhoney\n\nnever asked\n")
    assert [json.loads(line)["query"] for line in run.stdout.splitlines()] == [QUERY, "honey"]
