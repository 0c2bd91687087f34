import json
import re
import textwrap
from pathlib import Path

import pytest

from spacy_toc.render.insertion import github_anchors, with_contents

MARKERS = "<!-- toc -->\n<!-- tocstop -->\n"


def test_anchors_are_githubs(cases):
    anchors = re.findall(r"\(#(.*)\)", with_contents((cases / "anchors.md").read_bytes()).decode())
    assert anchors == ["options", "größe--gewicht", "安装说明", "the-run-command", "options-1"]
    titles = ["a", "a-1", "a", "🎉 C++ (x_y)", "हिन्दी"]
    assert list(github_anchors(titles)) == ["a", "a-1", "a-2", "-c-x_y", "हिन्दी"]


@pytest.mark.parametrize("encoding", ["utf-8", "utf-8-sig", "utf-16", "utf-16-be", "cp1252"])
@pytest.mark.parametrize("line_end", ["\n", "\r\n", "\r"])
def test_insert_changes_no_other_byte(cases, encoding, line_end):
    text = (cases / "fences.md").read_text() + "Café  \t"
    listed = text.replace("toc -->\n", "toc -->\n\n- [Install](#install)\n- [Use](#use)\n\n")
    old, new = (t.replace("\n", line_end).encode(encoding) for t in (text, listed))
    assert with_contents(old) == new == with_contents(new)


def test_check_then_insert_through_a_link(toc, tmp_path):
    (path := tmp_path / "a.md").write_text(f"{MARKERS}# A\n")
    path.chmod(0o640)
    (link := tmp_path / "link.md").symlink_to(path)
    assert toc("insert", link, "--check").status == 1
    assert "[A]" not in path.read_text()
    assert toc("insert", link).status == 0
    written = path.stat()
    assert (
        link.is_symlink() and "- [A](#a)" in path.read_text() and written.st_mode & 0o777 == 0o640
    )
    assert (toc("insert", link).status, toc("insert", link, "--check").status) == (0, 0)
    assert path.stat().st_ino == written.st_ino


def test_a_failed_write_loses_nothing(toc, tmp_path, monkeypatch):
    def full(*_):
        raise OSError(28, "No space left on device")

    (path := tmp_path / "a.md").write_text(f"{MARKERS}# A\n")
    monkeypatch.setattr(Path, "replace", full)
    assert toc("insert", path).status == 2
    assert path.read_text() == f"{MARKERS}# A\n" and list(tmp_path.iterdir()) == [path]


@pytest.mark.parametrize(
    ("text", "status_in_hook"), [(f"```\n{MARKERS}```\n# A\n", 0), ("<!-- toc -->\n# A\n", 2)]
)
def test_missing_markers(toc, tmp_path, examples, text, status_in_hook):
    (path := tmp_path / "a.md").write_text(text)
    hook = (examples.parent / ".pre-commit-hooks.yaml").read_text()
    assert toc("insert", path).status == 2
    assert toc(*re.search("entry: spacy-toc (.*)", hook)[1].split(), path).status == status_in_hook
    assert path.read_text() == text


def outline(toc, path):
    found = json.loads(toc("generate", path, "--format", "json").out)["sections"]
    return [(s["depth"], s["title"], s.get("page")) for s in found], [s["generated"] for s in found]


@pytest.mark.parametrize("name", ["a.txt", "a.md"])
@pytest.mark.parametrize("gap", ["\r\n\r\n", " "])
def test_annotate_adds_only_headings(toc, tmp_path, paragraphs, name, gap):
    path, copy = tmp_path / name, tmp_path / f"new-{name}"
    path.write_text(gap.join(paragraphs), "utf-16", newline="")
    assert toc("annotate", path, "--output", copy).status == 0
    (expected, _), (found, generated) = outline(toc, path), outline(toc, copy)
    assert len(expected) > 1 and found == expected and not any(generated)
    assert re.sub("(?m)^#.*", "", copy.read_text("utf-16")).split() == " ".join(paragraphs).split()


def test_annotate_keeps_the_authors_levels(toc, tmp_path, paragraphs):
    (path := tmp_path / "a.md").write_text("\n\n".join(["### Bees", *paragraphs * 2, "### End"]))
    marks = re.findall("(?m)^#+", toc("annotate", path, "--output", "-").out)
    assert marks[0] == marks[-1] == "###" and min(marks[1:-1]) == "####"


def test_annotate_bookmarks_a_pdf(toc, parse, tmp_path, paragraphs, make_pdf):
    lines = [line for paragraph in paragraphs for line in [*textwrap.wrap(paragraph, 90), ""]]
    path, copy = tmp_path / "a.pdf", tmp_path / "b.pdf"
    path.write_bytes(make_pdf([lines[i : i + 50] for i in range(0, len(lines), 50)]))
    assert toc("annotate", path, "--output", copy).status == 0
    (expected, _), (found, generated) = outline(toc, path), outline(toc, copy)
    assert len(expected) > 1 and found == expected and not any(generated)
    assert (
        parse(copy.read_bytes(), "b.pdf").sentences == parse(path.read_bytes(), "a.pdf").sentences
    )


def test_annotate_never_overwrites_its_input(toc, tmp_path):
    (path := tmp_path / "a.txt").write_text("Words.")
    (link := tmp_path / "b.txt").hardlink_to(path)
    assert [toc("annotate", path, "--output", same).status for same in (path, link)] == [2, 2]
