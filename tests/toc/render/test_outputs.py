"""A copy keeps all that the original had, and nothing is replaced unasked."""

import io
import os

import pytest
from pypdf import PdfReader, PdfWriter

from spacy_toc.render.insertion import with_contents

MARKED = "<!-- toc -->\n<!-- tocstop -->\n# A\n"


def bookmarks(path):
    """Each one's ancestors and title, and its entries other than the links of the tree."""

    def walk(item, above):
        while item is not None:
            item = item.get_object()
            titles = (*above, item["/Title"])
            action = item.get("/A") and item["/A"]
            page = (item.get("/Dest") or (action or {}).get("/D") or [None])[0]
            kept = action and (action["/S"], action.get("/URI"), action.get("/F"))
            yield titles, getattr(page, "idnum", page), kept
            yield from walk(item.get("/First"), titles)
            item = item.get("/Next")

    root = PdfReader(path).root_object
    return list(walk(root["/Outlines"].get("/First"), ())) if "/Outlines" in root else []


@pytest.mark.parametrize("name", ["actions", "years", "merged", "figures", "plates"])
@pytest.mark.parametrize(
    "options", [["--max-words", "30", "--min-words", "5"], ["--ignore-headings"]]
)
def test_a_pdf_keeps_its_bookmarks(toc, cases, tmp_path, name, options):
    path, copy = cases / "pdf-copies" / f"{name}.pdf", tmp_path / "a.pdf"
    assert toc("annotate", path, "--output", copy, *options).status == 0
    old, new = bookmarks(path), bookmarks(copy)
    assert len(new) > len(old) and [item for item in new if item in old] == old


@pytest.mark.parametrize("name", ["rc4", "aes", "signed", "rot90"])
def test_a_pdf_is_only_added_to(toc, cases, tmp_path, name):
    path, copy = cases / "pdf-copies" / f"{name}.pdf", tmp_path / "a.pdf"
    assert toc("annotate", path, "--output", copy).status == 0
    assert copy.read_bytes().startswith(path.read_bytes())
    old, new = PdfReader(path), PdfReader(copy)
    assert (new.is_encrypted, new.user_access_permissions) == (
        old.is_encrypted,
        old.user_access_permissions,
    )
    first, box = new.outline[0], new.pages[0].mediabox
    assert first.title.isalpha() and 0 <= first.left <= box.right and 0 <= first.top <= box.top


def test_a_pdf_with_a_stream_for_its_index_gets_another(toc, cases, tmp_path):
    writer = PdfWriter(cases / "pdf-copies" / "rot90.pdf", incremental=True)
    writer.add_metadata({"/Title": "Bees"})
    writer.write(data := io.BytesIO())
    assert b"/XRef" in data.getvalue()
    assert toc("annotate", "-", "--output", tmp_path / "a.pdf", stdin=data.getvalue()).status == 0
    copy = PdfReader(tmp_path / "a.pdf", strict=True)
    assert copy.outline and copy.metadata.title == "Bees"


@pytest.mark.parametrize("command", ["annotate", "clusters"])
def test_an_output_is_replaced_only_by_force_and_an_input_never(toc, tmp_path, command):
    (path := tmp_path / "a.txt").write_text("Some words.")
    (link := tmp_path / "link.txt").symlink_to(path)
    (output := tmp_path / "b.txt").write_text("Mine.")
    assert "--force" in toc(command, path, "--output", output).err
    assert "an input" in toc(command, path, "--output", link, "--force").err
    assert (output.read_text(), path.read_text()) == ("Mine.", "Some words.")
    assert toc(command, path, "--output", output, "--force").status == 0
    assert "Some" in output.read_text()


def test_trees_are_replaced_only_by_force(toc, tmp_path):
    for name in "a.md", "b.md":
        (tmp_path / name).write_text("# Port\n\nBoats come in.\n\n# Quay\n\nNets dry.\n")
    call = "trees", tmp_path / "a.md", tmp_path / "b.md", "--output", tmp_path / "corpus"
    assert [toc(*call, *more).status for more in ([], [], ["--force"])] == [0, 2, 0]


@pytest.mark.skipif(os.name != "posix", reason="needs modes")
def test_a_copy_of_a_private_file_is_private(toc, tmp_path):
    (path := tmp_path / "a.txt").write_text("Some words.")
    path.chmod(0o600)
    toc("annotate", path, "--output", tmp_path / "b.txt")
    assert (tmp_path / "b.txt").stat().st_mode & 0o777 == 0o600


def test_restructured_text_gets_underlined_titles(toc, parse, tmp_path, paragraphs):
    (path := tmp_path / "a.rst").write_text("\n\n".join(["Bees\n====", *paragraphs]), "utf-8")
    copy = toc("annotate", path, "--output", "-", "--max-words", "400").out
    (first, *others), before = parse(copy, "a.rst").headings, parse(path.read_bytes(), "a.rst")
    assert first == (1, "Bees") and min(others)[0] == 2
    assert parse(copy, "a.rst").sentences == before.sentences


def test_insert_keeps_hard_links_and_respects_a_read_only_file(toc, tmp_path):
    (path := tmp_path / "a.md").write_text(MARKED)
    (other := tmp_path / "b.md").hardlink_to(path)
    path.chmod(0o444)
    assert "read-only" in toc("insert", path).err and path.read_text() == MARKED
    path.chmod(0o644)
    assert toc("insert", path).status == 0 and "[A](#a)" in other.read_text()


@pytest.mark.skipif(getattr(os, "geteuid", lambda: 1)() != 0, reason="needs to change an owner")
def test_insert_keeps_the_owner(toc, tmp_path):
    (path := tmp_path / "a.md").write_text(MARKED)
    os.chown(path, 1234, 1234)
    assert toc("insert", path).status == 0 and path.stat().st_uid == 1234


@pytest.mark.parametrize("mine", ["Keep this.", "- Call the clerk", "## Plans", "- [Map](map.md)"])
def test_insert_deletes_no_prose(mine):
    with pytest.raises(ValueError, match="line 2: text between the markers"):
        with_contents(MARKED.replace("\n", f"\n{mine}\n", 1).encode())


def test_insert_takes_the_markers_of_editors():
    old = "<!-- TOC depthFrom:2 -->\n1. [Old](#old)\n<!-- /TOC -->\n# A ~~b~~ c\n"
    assert "\n- [A c](#a-b-c)\n\n<!-- /TOC -->" in with_contents(old.encode()).decode()
