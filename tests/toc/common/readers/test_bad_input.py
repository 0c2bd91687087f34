import gzip
import io
import json
import zipfile

import pytest

from spacy_toc.common.readers import read_document, read_documents
from spacy_toc.common.runtime import files, records
from spacy_toc.common.runtime.errors import InputError


def zipped(name, size):
    with zipfile.ZipFile(output := io.BytesIO(), "w", zipfile.ZIP_DEFLATED) as archive:
        archive.writestr(name, bytes(size))
    return output.getvalue()


@pytest.mark.parametrize(
    ("name", "make", "cause"),
    [
        ("scan.pdf", lambda pdf: pdf([[], []]), "no text layer"),
        ("locked.pdf", lambda pdf: pdf([["Text."]], password="x"), "encrypted"),
        ("cut.pdf", lambda pdf: pdf([["Text."]])[:200], "damaged"),
        ("empty.pdf", lambda _: b"", "damaged"),
        ("a.png", lambda _: b"\x89PNG\r\n\x1a\n\0\0\0\rIHDR", "image/png"),
        ("a.rtf", lambda _: rb"{\rtf1\ansi Words.}", "not read (RTF)"),
        ("paper", lambda _: rb"\documentclass{article} Words.", "not read (LaTeX)"),
        ("a.xlsx", lambda _: zipped("xl/workbook.xml", 9), "not read (Excel)"),
        ("a.docx", lambda _: zipped("a.xml", 9), "not a Word file"),
        ("bomb.docx", lambda _: zipped("word/document.xml", 100_000_001), "over the limit"),
        ("old.doc", lambda _: b"\xd0\xcf\x11\xe0\xa1\xb1", "old .doc"),
        ("a.srt", lambda _: b"Just words.", "no subtitles"),
        ("deep.html", lambda _: b"<div>" * 5000 + b"Text.", "nesting"),
        ("deep.md", lambda _: b">" * 500 + b" Text.", "nesting"),
        ("deep.jsonl", lambda _: b'{"children":[' * 150 + b"{}" + b"]}" * 150, "nesting"),
        ("deeper.jsonl", lambda _: b"[" * 100_000, "nested"),
        ("cut.jsonl.gz", lambda _: gzip.compress(b'{"text": "Words."}')[:-12], "damaged"),
    ],
)
def test_one_line_names_the_file_and_the_cause(toc, tmp_path, cases, make_pdf, name, make, cause):
    (path := tmp_path / name).write_bytes(make(make_pdf))
    result = toc("generate", path, cases / "numbered.txt")
    assert result.status == 2
    [line] = result.err.splitlines()
    assert str(path) in line and cause in line.split(name)[1]
    assert "Sheds" in result.out


def test_bad_records_name_their_lines_and_the_rest_are_read(tmp_path):
    lines = ['{"id": 1, "text": "A."}', "", "{oops", "[]", '{"id": 2}', '{"children": [3]}']
    (path := tmp_path / "a.jsonl").write_text("\n".join([*lines, '{"text": "\\ud83d"}']))
    first, *errors, last = read_documents([path])
    assert (first.id, last.id, last.text) == (1, f"{path}:7", "\ufffd")
    assert [str(error).split(": ")[0] for error in errors] == [f"{path}:{n}" for n in (3, 4, 5, 6)]


def test_size_limits(tmp_path, monkeypatch):
    monkeypatch.setattr(files, "MAX_FILE_BYTES", 20)
    monkeypatch.setattr(records, "MAX_TEXT_BYTES", 20)
    for name in ("a.txt", "a.jsonl"):
        (path := tmp_path / name).write_text(json.dumps({"text": "word " * 9}))
        with pytest.raises(InputError, match="over the limit of 20 bytes"):
            read_document(path)


@pytest.mark.parametrize(
    ("arguments", "cause"),
    [
        (["missing.txt"], "missing.txt: no such file"),
        (["-", "--lang", "qq"], "unknown language 'qq'"),
        (["-", "--model", "nowhere"], "nowhere: not a pipeline"),
        (["-", "--format", "yaml"], "--format"),
        (["-", "--min-words", "9", "--max-words", "3"], "--min-words"),
    ],
)
def test_mistakes_in_the_call(toc, arguments, cause):
    result = toc("generate", *arguments)
    assert (result.status, result.out, result.err.count("\n")) == (2, "", 1)
    assert cause in result.err


def test_a_folder_gives_known_formats_in_order(tmp_path):
    for name in (
        "b.md",
        "a.TXT",
        "photo.jpg",
        ".hidden.txt",
        "~$lock.docx",
        "sub/c.txt",
        ".git/d.txt",
    ):
        (tmp_path / name).parent.mkdir(exist_ok=True)
        (tmp_path / name).write_text("Words.")
    names = [document.id for document in read_documents([tmp_path])]
    assert names == [str(tmp_path / name) for name in ("a.TXT", "b.md", "sub/c.txt")]
