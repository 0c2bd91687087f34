import io
import textwrap

import docx
import pytest

import spacy_qsum
import spacy_toc
from spacy_toc.common.readers import read_document

HEADINGS = {0: "1 Colony", 3: "2 Site", 4: "2.1 Neighbours", 6: "2.2 Clothing", 9: "3 The year"}
OUTLINE = [(1, "Colony"), (1, "Site"), (2, "Neighbours"), (2, "Clothing"), (1, "The year")]


@pytest.fixture(scope="module")
def parts(paragraphs):
    """(depth, number, text), where a paragraph has depth 0."""
    parts = []
    for i, paragraph in enumerate(paragraphs[:14]):
        if i in HEADINGS:
            number, title = HEADINGS[i].split(" ", 1)
            parts.append((number.count(".") + 1, number, title))
        parts.append((0, "", paragraph))
    return parts


def printed(parts, heading, height=25):
    lines = []
    for depth, number, text in parts:
        wrapped = textwrap.wrap(text, 80, break_on_hyphens=False)
        lines += [heading(depth, number, text), ""] if depth else [*wrapped, ""]
    return [
        [("Keeping bees", "plain", 9, 800), *lines[i : i + height], (f"{n}", "plain", 9, 40)]
        for n, i in enumerate(range(0, len(lines), height), 1)
    ]


def by_size(depth, number, text):
    return text, "bold", 20 - 4 * depth


def by_number(depth, number, text):
    return f"{number} {text}"


@pytest.mark.parametrize("heading", [by_size, by_number])
@pytest.mark.parametrize("height", [11, 25])
def test_pages_give_headings_and_whole_sentences(
    parse, make_pdf, parts, paragraphs, heading, height
):
    found = parse(make_pdf(printed(parts, heading, height)), "a.pdf")
    assert found.headings == OUTLINE
    assert found.sentences == parse("\n\n".join(paragraphs[:14]), "a.txt").sentences
    assert found.places == sorted(found.places)
    assert found.places[-1] == len(printed(parts, heading, height))


def test_bookmarks_start_at_their_printed_titles(parse, make_pdf):
    pages = [
        ["Contents", "1 Port . . . . . . . 2", "1.1 Quay . . . . . . . 2"],
        ["1 Port", "Boats come in.", "1.1 Quay", "Nets dry here.", ("net.dry()", "mono", 10)],
    ]
    found = parse(make_pdf(pages, [(1, "Contents", 1), (1, "Port", 2), (2, "Quay", 2)]), "a.pdf")
    assert found.headings == [(1, "Port"), (2, "Quay")]
    assert found.text[found.layout.headings[1].start :].startswith("1.1 Quay")
    assert found.sentences == ["Boats come in.", "Nets dry here.", "net.dry()"]
    assert found.places == [2, 2, 2] and found.blocks[-1][0] == "code"


def test_a_sentence_goes_on_past_a_footnote_and_a_hyphen(parse, make_pdf):
    opening = "Frost destroyed the blossom because the valley traps cold air, and the temper-"
    pages = [[opening, ("1 Measured at dawn.", "plain", 7, 80)], ["ature fell well below zero."]]
    found = parse(make_pdf(pages), "a.pdf")
    assert found.sentences == [f"{opening[:-1]}ature fell well below zero.", "Measured at dawn."]


def test_five_formats_give_one_outline_and_one_summary(tmp_path, nlp, make_pdf, parts):
    word = docx.Document()
    for depth, _, text in parts:
        word.add_paragraph(text, f"Heading {depth}" if depth else None)
    word.save(word_file := io.BytesIO())
    files = {
        "a.txt": "\n\n".join(f"{n} {t}" if d else textwrap.fill(t) for d, n, t in parts).encode(),
        "a.md": "\n\n".join(f"{'#' * d} {t}" for d, _, t in parts).encode(),
        "a.html": "".join(
            f"<h{d}>{t}</h{d}>" if d else f"<p>{t}</p>" for d, _, t in parts
        ).encode(),
        "a.docx": word_file.getvalue(),
        "a.pdf": make_pdf(printed(parts, by_size)),
    }
    summarizer, summaries = spacy_qsum.load(), set()
    for name, data in files.items():
        (path := tmp_path / name).write_bytes(data)
        sections = spacy_toc.contents(nlp(spacy_toc.read(path, nlp))).sections
        assert [(section.depth, section.title) for section in sections] == OUTLINE
        summary = summarizer.index([read_document(path)]).summarize("Why do bees swarm?", words=60)
        summaries.add(tuple(sentence.text for sentence in summary.sentences))
    assert len(summaries) == 1
    assert summaries != {()}
