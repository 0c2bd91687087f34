"""Folders, wildcards, pipes and encodings."""

import gzip
import json

import pytest

import spacy_toc
from spacy_toc.common.readers import read_documents


def names(paths, **options):
    return [str(document.id).rpartition("/")[2] for document in read_documents(paths, **options)]


def test_a_folder_says_in_one_line_what_it_skipped(tmp_path):
    folder = tmp_path / "docs"
    for name in "docs/a.txt", "docs/b.png", "docs/node_modules/c.md", "docs/old/d.md", "far/e.md":
        (tmp_path / name).parent.mkdir(exist_ok=True)
        (tmp_path / name).write_text("Words.")
    (folder / "settings.json").write_text('{"menu": {"text": "Open"}}')
    (folder / "loop").symlink_to(folder)
    (folder / "outside").symlink_to(tmp_path / "far")
    said = []
    assert names([folder], exclude=["old"], tell=said.append) == ["a.txt", "e.md"]
    [line] = said
    assert all(word in line for word in (".png", ".json", "node_modules", "loop"))


def test_wildcards_need_no_shell(tmp_path):
    for name in "a.txt", "b.txt", "c.md":
        (tmp_path / name).write_text("Words.")
    assert names([f"{tmp_path}/*.txt"]) == ["a.txt", "b.txt"]


@pytest.mark.parametrize("pack", [bytes, gzip.compress])
def test_records_are_known_under_any_name_and_through_a_pipe(toc, tmp_path, pack):
    data = pack(b'{"id": "a", "text": "Words."}\n{"id": "b", "text": "More words."}\n')
    (path := tmp_path / "export.dat").write_bytes(data)
    for result in (
        toc("generate", path, "--format=json"),
        toc("generate", "-", "--format=json", stdin=data),
    ):
        assert [json.loads(line)["id"] for line in result.out.splitlines()] == ["a", "b"]


def test_a_named_encoding_holds_and_a_bad_byte_is_one_character(toc, nlp, tmp_path):
    (path := tmp_path / "a.txt").write_bytes("It’s a café".encode() + b"\xff.")
    with pytest.warns(UserWarning, match="1 of its characters cannot be read"):
        assert spacy_toc.read(path, nlp, encoding="utf-8").text == "It’s a café\ufffd."
    assert "unknown encoding" in toc("generate", path, "--encoding", "utf-9").err
