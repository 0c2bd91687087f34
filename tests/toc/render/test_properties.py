from itertools import pairwise

from hypothesis import given, settings
from hypothesis import strategies as st
from lxml import html
from markdown_it import MarkdownIt

import spacy_toc
from spacy_toc.common.bridge.docs import make_doc
from spacy_toc.common.readers.formats import parse_document
from spacy_toc.render.annotation import annotate_markdown, annotate_plain
from spacy_toc.render.editing import TextFile
from spacy_toc.render.insertion import with_contents
from spacy_toc.render.markup import escape_markdown

PIECES = [
    *"\n\n\n\n \t\f",
    *["\n\n"] * 6,
    *["# ", "## ", "1 ", "1.1 ", "2 ", "- ", "> ", "===", "---", "```", "....... 3"],
    *["Contents", "Chapter 1", "Chapter 2", "PORT", "Quay", "é港"],
    *["Chair: ", "<h2>", "</h2>", "<p>", "<pre>", "<li>", "<br>", "[a](b)", "|", "*", "\r\n"],
    "\n00:00:01,000 --> 00:00:02,000\n",
    "The tide comes in twice a day, and the boats rise with it. " * 4,
    "Bread needs flour, water, salt and yeast. A hot oven bakes the loaf. " * 9,
]
texts = st.lists(st.sampled_from(PIECES), max_size=40).map("".join)
names = st.sampled_from(["a.txt", "a.md", "a.html", "a.vtt"])
seeded = settings(derandomize=True, database=None, deadline=None, max_examples=150)


def read(text, name):
    return parse_document(
        (f"WEBVTT\n{text}" if name == "a.vtt" else text).encode(), name, times=False
    )


@seeded
@given(texts, names)
def test_blocks_and_places_index_their_text_in_order(text, name):
    document = read(text, name)
    blocks, offsets = document.layout.blocks, document.layout.offsets
    assert all(0 <= b.start <= b.body <= b.end <= len(document.text) for b in blocks)
    assert all(a.end <= b.start for a, b in pairwise(blocks))
    assert offsets == sorted(offsets)
    kept = "".join(document.text[block.start : block.end] for block in blocks)
    assert "".join(kept.split()) == "".join(document.text.split())


@seeded
@given(texts, names)
def test_sections_nest_and_cover_the_text(nlp, text, name):
    document = read(text, name)
    contents = spacy_toc.contents(nlp(make_doc(document, nlp)))
    ancestors = []
    for section in contents.sections:
        assert section.title and section.depth <= len(ancestors) + 1
        assert all(done.end == section.start for done in ancestors[section.depth - 1 :])
        ancestors[section.depth - 1 :] = [section]
        assert all(a.start <= section.start <= section.end <= a.end for a in ancestors)
    assert all(section.end == len(document.text) for section in ancestors)
    assert len(html.fromstring(contents.to_html()).xpath("//nav//li")) == len(contents.sections)
    if annotate := {"a.txt": annotate_plain, "a.md": annotate_markdown}.get(name):
        copy = iter(annotate(TextFile(text.encode()), contents))
        assert all(byte in copy for byte in text.encode())


@seeded
@given(texts, st.sampled_from(["", "# Title\n"]))
def test_insert_is_idempotent(text, before):
    head, tail = f"{before}<!-- toc -->\n".encode(), f"<!-- tocstop -->\n{text}".encode()
    once = with_contents(head + b"- [stale](#stale)\n" + tail)
    assert once.startswith(head) and once.endswith(tail) and b"stale" not in once
    assert with_contents(once) == once


@seeded
@given(st.text("a1 .)#*_`[]()<>&;!\\-+=~|", min_size=1).filter(str.strip))
def test_escaped_markdown_shows_its_text(text):
    for prefix in ("- ", "# "):
        page = html.fromstring(MarkdownIt("js-default").render(prefix + escape_markdown(text)))
        assert page.text_content().split() == text.split()
