import io

import docx
from docx.oxml import parse_xml
from docx.oxml.ns import nsdecls


def test_markdown_front_matter_and_code_are_no_headings(parse, cases):
    found = parse((cases / "fences.md").read_bytes(), "a.md")
    assert found.headings == [(1, "Field notes"), (2, "Install"), (2, "Use")]
    assert (found.sentences, found.places) == (
        ["# not a heading make install", "Run it once a day."],
        [13, 19],
    )


def test_markdown_loses_its_markup(parse):
    found = parse(
        "Port {#port}\n===\n\n[![build](b.svg)](ci)\n\n"
        "See **the** [map][m] &amp; `tide_table`."
        "[^1]\nIt is free.\n\n- [x] Bring rope.\n\n| a | b |\n|---|---|\n| 1 | 2 |\n\n"
        "<h2>Quay</h2>\n\n"
        "## Contents\n\n- [Port](#port)\n\n[m]: map.html\n",
        "a.md",
    )
    assert found.headings == [(1, "Port"), (2, "Quay")]
    assert found.sentences == [
        "See the map & tide_table.",
        "It is free.",
        "Bring rope.",
        "a: 1; b: 2",
    ]
    assert found.places == [6, 7, 9, 13]


def test_section_numbers_go_but_other_numbers_stay(parse):
    assert parse("# 1. Port\n## 1.1 Quay", "a.md").headings == [(1, "Port"), (2, "Quay")]
    assert parse("# 7 Knots\n# 3 Sails", "a.md").headings == [(1, "7 Knots"), (1, "3 Sails")]


def test_html_loses_the_site_around_it(parse):
    body = "The boats rise with the tide, which comes in twice a day. " * 4
    found = parse(
        f"""<html><head><style>p {{}}</style></head><body class="has-sidebar">
        <header><h1><a href="/">Site</a></h1></header><nav><h2>Menu</h2></nav>
        <div class="sidebar"><h3>Popular</h3><p>Read these next.</p></div>
        <h1>Port<a class="headerlink" href="#p">¶</a></h1><script>alert("No.")</script>
        <p>{body}<sup><a href="#n">[1]</a></sup></p><pre>x = 1. Y = 2.</pre>
        <ul><li><a href="a">Previous page</a></li></ul><p hidden>Hidden text.</p>
        <div class="section" id="comments"><h2>Comments</h2>Old<br>style.<br><br>Next</div>
        <footer>All rights reserved.</footer>""",
        "a.html",
    )
    assert found.headings == [(1, "Port"), (2, "Comments")]
    assert found.sentences[4:] == ["x = 1. Y = 2.", "Old style.", "Next"]
    assert found.places == [5, 5, 5, 5, 5, 7, 7]


def test_html_may_declare_its_encoding(parse):
    page = '<meta charset="euc-kr"><h1>항구</h1><p>배가 들어옵니다.</p>'
    assert parse(page.encode("euc-kr"), "a.html").headings == [(1, "항구")]


def test_html_reads_no_outside_entity(parse, tmp_path):
    (secret := tmp_path / "outside.txt").write_text("outside")
    page = f'<!DOCTYPE html [<!ENTITY x SYSTEM "{secret.as_uri()}">]><p>Inside &x;</p>'
    assert "outside" not in parse(page, "a.xhtml").text


def saved(document):
    document.save(output := io.BytesIO())
    return output.getvalue()


def test_word_styles_and_tracked_changes(parse):
    document = docx.Document()
    document.styles.add_style("toc 1", 1)
    document.styles.add_style("Local", 1).base_style = document.styles["Heading 2"]
    document.add_heading("Guide", 0)
    document.add_paragraph("Port\t1", "toc 1")
    document.add_heading("Port", 1)
    changes = (
        "<w:del %s><w:r><w:t>never </w:t></w:r></w:del>",
        "<w:ins %s><w:r><w:t>float.</w:t></w:r></w:ins>",
    )
    document.add_paragraph("Boats ")._p.extend(parse_xml(xml % nsdecls("w")) for xml in changes)
    document.add_paragraph("Quay", "Local")
    cells = document.add_table(1, 2).rows[0].cells
    cells[0].text, cells[1].text = "Depth", "The water is four metres deep at the lowest tide."
    found = parse(saved(document), "a.docx")
    assert found.headings == [(1, "Port"), (2, "Quay")]
    assert found.sentences == ["Boats float.", f"Depth | {cells[1].text}"]


def test_word_headings_that_are_only_bold(parse, paragraphs):
    document = docx.Document()
    for title, paragraph in zip(["Colony", "Queen"], paragraphs):
        document.add_paragraph().add_run(title).bold = True
        document.add_paragraph(paragraph)
    assert parse(saved(document), "a.docx").headings == [(1, "Colony"), (1, "Queen")]


def test_rolling_captions_are_read_once(parse, cases):
    found = parse((cases / "rolling.vtt").read_bytes(), "a.vtt")
    assert [line.split()[0] for line in found.sentences] == ["today", "first", "then", "and"]
    assert len(found.text.split()) == 28
    assert found.places == [0, 4, 8, 12]


def test_webvtt_names_notes_and_voices(parse):
    found = parse(
        "WEBVTT\n\nfirst\n00:01.000 --> 00:02.000\n<v Chair>Tea &amp; cake\n\nNOTE unsaid\n\n"
        "second\n00:02.000 --> 00:03.000\n<v Chair>are ready. [Music]\n\n"
        "01:00:03.500 --> 01:00:04.000\n<v Clerk>Good.\n",
        "a.vtt",
    )
    assert found.text == "Chair: Tea & cake\nare ready.\n\nClerk: Good."
    assert (found.sentences, found.places) == (["Tea & cake are ready.", "Good."], [1, 3603.5])


def test_srt_keeps_true_repeats_and_numbers(parse):
    lines = ["<i>No.</i>", "No.", "{\\an8}Count to", "42"]
    cues = [f"{i + 1}\n00:00:0{i},000 --> 00:00:0{i},900\n{line}\n" for i, line in enumerate(lines)]
    for gap in ("\n", ""):
        assert parse(gap.join(cues), "a.srt").sentences == ["No.", "No.", "Count to 42"]
