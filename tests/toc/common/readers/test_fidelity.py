"""One rule for every format: what a person sees is read with its meaning, and nothing else."""

import gzip
import io
import json
import zipfile
from concurrent.futures import ThreadPoolExecutor

import docx
import pptx
import pytest

SAID = "The dam is safe up to 10⁶ tonnes."
ROW = "Gate: North; Width: 4 m"
BODY = (
    "<h1>Dam</h1><p>The dam is <s>not </s>safe<span hidden> never</span> up to 10<sup>6</sup> "
    "tonnes.<sup><a href='#n1'>1</a></sup></p>"
    "<table><tr><th>Gate</th><th>Width</th></tr><tr><td>North</td><td>4 m</td></tr></table>"
)
MARKDOWN = (
    "# Dam\n\nThe dam is ~~not~~ safe<!-- never --> up to 10<sup>6</sup> tonnes.[^1]\n\n"
    "| Gate | Width |\n|---|---|\n| North | 4 m |\n"
)
RESTRUCTURED = """.. role:: strike

Dam
===

The dam is :strike:`not` safe up to 10\\ :sup:`6` tonnes.

.. never

===== =====
Gate  Width
===== =====
North 4 m
===== =====
"""
ODF = "urn:oasis:names:tc:opendocument:xmlns:"


def zipped(parts):
    with zipfile.ZipFile(output := io.BytesIO(), "w") as archive:
        for name, content in parts.items():
            archive.writestr(name, content)
    return output.getvalue()


def epub():
    return zipped(
        {
            "mimetype": "application/epub+zip",
            "META-INF/container.xml": '<container><rootfiles><rootfile full-path="a/b.opf"/>'
            "</rootfiles></container>",
            "a/b.opf": '<package><manifest><item id="c" href="c%201.xhtml" '
            'media-type="application/xhtml+xml"/></manifest><spine><itemref idref="c"/></spine>'
            "</package>",
            "a/c 1.xhtml": f"<html><body>{BODY}</body></html>",
        }
    )


def opendocument():
    def row(*cells):
        inner = "".join(f"<table:table-cell><text:p>{c}</text:p></table:table-cell>" for c in cells)
        return f"<table:table-row>{inner}</table:table-row>"

    def style(name, look):
        properties = f"<style:text-properties {look}/>"
        return f'<style:style style:name="{name}" style:family="text">{properties}</style:style>'

    spaces = " ".join(f'xmlns:{n}="{ODF}{n}:1.0"' for n in ("office", "text", "table", "style"))
    styles = style("s", 'style:text-line-through-style="solid"') + style("h", 'text:display="none"')
    styles += style("u", 'style:text-position="super 58%"')
    content = (
        f"<office:document-content {spaces}><office:automatic-styles>{styles}"
        '</office:automatic-styles><office:body><office:text><text:h text:outline-level="1">Dam'
        '</text:h><text:p>The dam is <text:span text:style-name="s">not </text:span>safe<text:span '
        'text:style-name="h"> never</text:span> up to 10<text:span text:style-name="u">6'
        "</text:span> tonnes.</text:p><table:table><table:table-header-rows>"
        f"{row('Gate', 'Width')}</table:table-header-rows>{row('North', '4 m')}</table:table>"
        "</office:text></office:body></office:document-content>"
    )
    return zipped({"mimetype": "application/vnd.oasis.opendocument.text", "content.xml": content})


def word():
    document = docx.Document()
    document.add_heading("Dam", 1)
    paragraph = document.add_paragraph("The dam is ")
    paragraph.add_run("not ").font.strike = True
    paragraph.add_run("safe")
    paragraph.add_run(" never").font.hidden = True
    paragraph.add_run(" up to 10")
    paragraph.add_run("6").font.superscript = True
    paragraph.add_run(" tonnes.")
    head, row = (row.cells for row in document.add_table(2, 2).rows)
    head[0].text, head[1].text, row[0].text, row[1].text = "Gate", "Width", "North", "4 m"
    for cell in head:
        cell.paragraphs[0].runs[0].bold = True
    document.save(output := io.BytesIO())
    return output.getvalue()


def slides():
    show = pptx.Presentation()
    slide, skipped = (show.slides.add_slide(show.slide_layouts[1]) for _ in range(2))
    slide.shapes.title.text, skipped.shapes.title.text = "Dam", "Never"
    skipped.element.set("show", "0")
    looks = {"not ": ("strike", "sngStrike"), "6": ("baseline", "30000")}
    for text in "The dam is ", "not ", "safe up to 10", "6", " tonnes.":
        run = slide.placeholders[1].text_frame.paragraphs[0].add_run()
        run.text = text
        if text in looks:
            run.font._element.set(*looks[text])
    table = slide.shapes.add_table(2, 2, 0, 6_000_000, 4_000_000, 800_000).table
    for cell, text in zip(table.iter_cells(), ["Gate", "Width", "North", "4 m"]):
        cell.text = text
    show.save(output := io.BytesIO())
    return output.getvalue()


FILES = {
    "a.html": lambda: BODY,
    "a.md": lambda: MARKDOWN,
    "a.md.gz": lambda: gzip.compress(MARKDOWN.encode()),
    "a.mdx": lambda: f"import X from './x';\n\n<X wide={{true}}>\n\n{MARKDOWN}\n</X>\n",
    "a.rst": lambda: RESTRUCTURED,
    "a.epub": epub,
    "a.odt": opendocument,
    "a.docx": word,
    "a.docm": word,
    "a.pptx": slides,
}


@pytest.mark.parametrize("name", FILES)
def test_every_format_reads_alike(parse, name):
    found = parse(FILES[name](), name)
    assert (found.headings, found.sentences, found.notes) == ([(1, "Dam")], [SAID, ROW], [])
    assert found.blocks[-1] == ("row", ROW)


@pytest.mark.parametrize(
    ("text", "sentences"),
    [
        ("It fell.[4][5] It rose.⁶ It is 10⁶.", ["It fell.", "It rose.", "It is 10⁶."]),
        ("Use block C. Vans wait. J. Ash came.", ["Use block C.", "Vans wait.", "J. Ash came."]),
        ("Do this: 1. Open it. 2. Shut it.", ["Do this: 1. Open it.", "2. Shut it."]),
        ("See Figure 1. Then Figure 2. Stop.", ["See Figure 1.", "Then Figure 2.", "Stop."]),
    ],
)  # fmt: skip
def test_marks_letters_and_numbers_at_the_ends_of_sentences(parse, text, sentences):
    assert parse(text, "a.txt").sentences == sentences


TALK = [
    ("Chair", 0, "The tide is high."),
    ("Clerk", 44, "We wait."),
    ("Chair", 65, "Then we sail."),
]


def lines(form):
    return "".join(form.format(n=n, m=t // 60, s=t % 60, e=t % 60 + 3, x=x) for n, t, x in TALK)


@pytest.mark.parametrize(
    ("name", "content"),
    [
        ("a.sbv", lines("0:{m:02}:{s:02}.000,0:{m:02}:{e:02}.000\n{n}: {x}\n\n")),
        ("a.txt", lines("{n}  {m}:{s:02}\n{x}\n\n")),
        ("a.txt", lines("[00:{m:02}:{s:02}] {n}: {x}\n")),
        ("a.txt", lines("[{m:02}:{s:02}.000 --> {m:02}:{e:02}.000]  {n}: {x}\n")),
        (
            "a.json",
            json.dumps(
                {
                    "segments": [
                        {"start": t, "end": t + 3, "text": x, "speaker": n} for n, t, x in TALK
                    ]
                }
            ),
        ),
    ],
)
def test_transcripts_give_speakers_and_times(parse, name, content):
    found = parse(content, name)
    assert found.layout.unit == "time" and found.places == [0, 44, 65]
    assert found.blocks == [("turn", f"{speaker}: {said}") for speaker, _, said in TALK]


def test_a_gutenberg_book_loses_its_licence(parse, paragraphs):
    chapters = [f"CHAPTER {n}\n\n{text}" for n, text in zip(["I", "II", "III"], paragraphs)]
    parts = ["This eBook is for anyone.", "*** START OF THE PROJECT GUTENBERG EBOOK BEES ***"]
    parts += [*chapters, "*** END OF THE PROJECT GUTENBERG EBOOK BEES ***", "Section 1. Terms"]
    found = parse("\n\n".join([*parts, "Keep this licence with the work."]), "a.txt")
    assert [title for _, title in found.headings] == ["CHAPTER I", "CHAPTER II", "CHAPTER III"]
    assert not [line for line in found.sentences if "eBook" in line or "licence" in line]


def test_run_in_clauses_are_headings(parse, paragraphs):
    titles = ["Grant of Licence", "Fees", "Limits of Liability"]
    text = "\n\n".join(f"{i}. {t}. {p}" for i, (t, p) in enumerate(zip(titles, paragraphs), 1))
    assert parse(text, "a.txt").headings == [(1, title) for title in titles]


def test_a_section_stays_whatever_its_id(parse, paragraphs):
    names = ["Comments", "Related work", "Sidebar"]
    page = "".join(
        f"<section id='{name.lower().replace(' ', '-')}'><h2>{name}</h2><p>{text}</section>"
        for name, text in zip(names, paragraphs)
    )
    assert parse(page, "a.html").headings == [(1, name) for name in names]


def test_what_cannot_be_read_is_named(parse, make_pdf):
    scan = parse(make_pdf([["Boats come in."], [], [], ["Nets dry."], []]), "a.pdf")
    assert scan.notes[0].startswith("pages 2-3, 5 have no text")
    assert parse("<html><script>draw()</script>", "a.html").notes[0].startswith("no prose found")


def test_pdfs_can_be_read_from_several_threads(parse, make_pdf):
    files = [make_pdf([[f"Boat {n} comes in."] * 30] * 2) for n in range(24)]
    with ThreadPoolExecutor(8) as pool:
        texts = list(pool.map(lambda data: parse(data, "a.pdf").text, files))
    assert all(f"Boat {n} comes" in text for n, text in enumerate(texts))
