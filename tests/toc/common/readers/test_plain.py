import textwrap

import pytest

from spacy_toc.common.readers.plain import plain_layout

PROSE = "The tide comes in twice a day, and the boats rise with it. " * 3


def document(*headings):
    return "".join(f"{heading}\n\n{PROSE}\n\n" for heading in headings)


def test_numbered_headings_count_but_not_contents_or_items(parse, cases):
    found = parse((cases / "numbered.txt").read_bytes(), "a.txt")
    assert found.headings == [(1, "Plots"), (2, "Size"), (2, "Sheds"), (1, "Water")]
    assert [found.layout.locate(h.start)["line"] for h in found.layout.headings] == [10, 14, 18, 26]
    assert found.sentences[0] == "Each member rents one plot for a year at a time."
    assert "Lock the door at night." in found.sentences


@pytest.mark.parametrize(
    ("written", "expected"),
    [
        (["Port\n====", "Quay\n----", "Town\n===="], [(1, "Port"), (2, "Quay"), (1, "Town")]),
        (["# Port", "## Quay"], [(1, "Port"), (2, "Quay")]),
        (["THE PORT", "THE TOWN"], [(1, "THE PORT"), (1, "THE TOWN")]),
        (["The port", "The quay", "The town"], [(1, "The port"), (1, "The quay"), (1, "The town")]),
        (["1. Port", "1.1. Quay", "2. Town"], [(1, "Port"), (2, "Quay"), (1, "Town")]),
        (["Abstract", "1 Port", "2 Town"], [(1, "Abstract"), (1, "Port"), (1, "Town")]),
        (["CHAPTER I\n\nPort", "CHAPTER II"], [(1, "CHAPTER I Port"), (1, "CHAPTER II")]),
        (["第一章 港口", "第二章 城镇"], [(1, "第一章 港口"), (1, "第二章 城镇")]),
    ],
)
def test_plainly_marked_headings(parse, written, expected):
    assert parse(document(*written), "a.txt").headings == expected


@pytest.mark.parametrize(
    "text",
    [
        document(PROSE, "1. Rope\n2. Tar\n3. Canvas", PROSE),
        document(PROSE, PROSE, "1. Coil the rope", "2. Boil the tar", PROSE, PROSE),
        document("Figure 1 The port", "Figure 2 The quay", "Figure 3 The town"),
        document(PROSE, "A short paragraph", PROSE, PROSE),
        document("12 boats were lost", "13 were saved"),
        document(PROSE, "```\n# one\n\n# two\n```"),
    ],
)
def test_lists_captions_and_code_are_no_headings(text):
    assert plain_layout(text).headings == []


def test_contents_without_page_numbers(parse):
    found = parse("Contents\n\n1 Port\n2 Town\n\n" + document("1 Port", "2 Town"), "a.txt")
    assert [found.layout.locate(h.start)["line"] for h in found.layout.headings] == [6, 10]
    assert all(sentence.startswith("The tide") for sentence in found.sentences)


@pytest.mark.parametrize("gap", ["\n", "\n\n"])
@pytest.mark.parametrize("width", [40, 72, 110])
def test_hard_wraps_do_not_cut_sentences(parse, paragraphs, gap, width):
    wrapped = gap.join(textwrap.fill(p, width, break_on_hyphens=False) for p in paragraphs)
    assert parse(wrapped, "a.txt").sentences == parse("\n".join(paragraphs), "a.txt").sentences


def test_a_hyphen_at_a_line_end_is_mended(parse, cases):
    sentence = parse((cases / "hard-wrapped.txt").read_bytes(), "a.txt").sentences[1]
    assert sentence.endswith("and the temperature fell well below zero.")


def test_single_newlines_part_long_paragraphs(paragraphs):
    assert len(plain_layout("\n".join(paragraphs)).blocks) == len(paragraphs)


def test_turns_leave_out_their_speakers(parse):
    found = parse(
        "Chair: We begin.\nClerk: Yes.\n[00:12] Chair: Read it.\nClerk: I will.\n", "a.txt"
    )
    assert {block.kind for block in found.layout.blocks} == {"turn"}
    assert found.sentences == ["We begin.", "Yes.", "Read it.", "I will."]


def test_a_glossary_is_no_transcript():
    blocks = plain_layout("Bow: the front.\nStern: the back.\nKeel: the spine.\n").blocks
    assert {block.kind for block in blocks} == {"paragraph"}


def test_double_spacing_and_form_feeds_do_not_cut_sentences(parse, paragraphs):
    lines, whole = textwrap.wrap(paragraphs[0], 50), parse(paragraphs[0], "a.txt").sentences
    assert parse("\n\n".join(lines), "a.txt").sentences == whole
    assert parse("\n".join([lines[0], "\f", *lines[1:]]), "a.txt").sentences == whole


@pytest.mark.parametrize("page_break", ["\f", "\n"])
def test_running_heads_and_page_numbers(parse, page_break):
    pages = [f"Harbour guide\n\nBoat {word} is out.\n\n{n}\n" for n, word in enumerate("xyz", 1)]
    assert parse(page_break.join(pages), "a.txt").sentences == [f"Boat {w} is out." for w in "xyz"]


@pytest.mark.parametrize("encoding", ["utf-8-sig", "utf-16", "utf-16-le", "cp1252"])
@pytest.mark.parametrize("line_end", ["\n", "\r\n", "\r"])
def test_encodings_and_line_ends_give_one_result(parse, encoding, line_end):
    text = document("1 Café “Größe”", "2 Œuvre – €5")
    saved, clean = (
        parse(text.replace("\n", line_end).encode(encoding), "a.txt"),
        parse(text, "a.txt"),
    )
    assert (saved.text, saved.layout) == (clean.text, clean.layout)
