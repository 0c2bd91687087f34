import json
import os
import subprocess
import sys
from itertools import pairwise

import pytest
from lxml import html
from markdown_it import MarkdownIt

import spacy_toc

HOSTILE = "<img src=x onerror=alert(1)> [a](b) *c* \x1b[2J"


def sections(result):
    assert result.status == 0
    return json.loads(result.out)["sections"]


def test_text_is_an_indented_tree(toc, cases):
    expected = "Plots (line 10)\n  Size (line 14)\n  Sheds (line 18)\nWater (line 26)\n"
    assert toc("generate", cases / "numbered.txt").out == expected


@pytest.mark.parametrize("name", ["empty.txt", "stop-words.txt", "one-sentence.txt", "rolling.vtt"])
@pytest.mark.parametrize("output_format", ["text", "json", "html"])
def test_tiny_input_is_no_error(toc, cases, name, output_format):
    assert toc("generate", cases / name, "--format", output_format).status == 0


def test_options_steer_the_sections(toc, examples):
    call = "generate", examples / "beekeeping.txt", "--format", "json"
    found = sections(toc(*call, "--sections", 4, "--max-depth", 1, "--candidates", 3))
    assert [(s["depth"], s["generated"]) for s in found] == [(1, True)] * 4
    assert all(1 < len(s["candidates"]) <= 3 for s in found)


def test_a_long_stretch_gets_sections_under_its_heading(toc, paragraphs):
    text = "\n\n".join(["# Bees", *paragraphs * 2]).encode()
    kept, *below = sections(toc("generate", "-", "--format", "json", stdin=text))
    assert (kept["title"], kept["generated"]) == ("Bees", False)
    assert below and all(s["generated"] and s["depth"] > 1 for s in below)
    ignored = sections(toc("generate", "-", "--format", "json", "--ignore-headings", stdin=text))
    assert ignored and all(s["generated"] for s in ignored)


def test_a_tree_record_keeps_its_nodes(toc, paragraphs):
    children = [{"title": "Kept", "text": paragraphs[0], "children": [{"text": paragraphs[1]}]}]
    record = json.dumps({"id": "t", "text": "", "children": children}).encode()
    for flags, generated in ([], [False, True]), (["--ignore-headings"], [True, True]):
        found = sections(toc("generate", "-", "--format", "json", *flags, stdin=record))
        assert [(s["depth"], s["generated"]) for s in found] == list(zip([1, 2], generated))


@pytest.mark.parametrize("stdin", [b"<!DOCTYPE html><h1>Port</h1>", b"---\na: b\n---\nPort\n=\n"])
def test_standard_input_is_told_by_its_first_lines(toc, stdin):
    assert toc("generate", "-", stdin=stdin).out.startswith("Port (line")


def test_another_language(toc):
    text = "\n\n".join(["港口的渔船每天清晨出海，傍晚带着鱼回到码头。" * 12] * 3).encode()
    found = sections(toc("generate", "-", "--format", "json", "--lang", "zh", stdin=text))
    assert found and all(section["title"] for section in found)


def test_titles_stay_text(toc):
    record = json.dumps({"id": HOSTILE, "children": [{"title": HOSTILE, "text": HOSTILE}]}).encode()
    out = {
        f: toc("generate", "-", "--format", f, stdin=record).out
        for f in ("text", "markdown", "html", "json")
    }
    assert all("\x1b" not in text for text in out.values())
    assert json.loads(out["json"])["sections"][0]["title"] == HOSTILE
    for page in map(html.fromstring, [out["html"], MarkdownIt().render(out["markdown"])]):
        assert not page.xpath("//img | //em | //script | //a[@href='b']")
        assert HOSTILE[:-5] in page.text_content()


def test_the_page_nests_its_links_and_needs_nothing_else(toc, cases, examples):
    result = toc("generate", cases / "numbered.txt", examples / "bread.vtt", "--format", "html")
    page = html.fromstring(result.out)
    assert page.xpath("//nav/ol[1]/li/ol/li/a/span[1]/text()") == ["Size", "Sheds"]
    assert {link[1:] for link in page.xpath("//@href")} <= set(page.xpath("//@id"))
    assert not page.xpath("//@src | //link")


def test_the_page_mends_broken_words(toc, cases):
    assert (
        "the temperature fell"
        in toc("generate", cases / "hard-wrapped.txt", "--format", "html").out
    )


def test_a_notebook_shows_the_page(nlp, cases):
    contents = spacy_toc.contents(nlp(spacy_toc.read(cases / "numbered.txt", nlp)))
    page = html.fromstring(html.fromstring(contents._repr_html_()).get("srcdoc"))
    assert page.xpath("//main//h2/text()") == ["Plots", "Water"]


@pytest.mark.parametrize(("cues", "start"), [(8, 0), (12, 7), (400, 0)])
def test_chapters_meet_youtube_rules(toc, paragraphs, cues, start):
    words = " ".join(paragraphs * 2).split()
    times = [f"{t // 60:02}:{t % 60:02}.000" for t in range(start, start + 5 * cues + 1, 5)]
    said = (
        f"{a} --> {b}\n{' '.join(words[7 * i : 7 * i + 7])}"
        for i, (a, b) in enumerate(pairwise(times))
    )
    result = toc(
        "generate", "-", "--format", "chapters", stdin="\n\n".join(["WEBVTT", *said]).encode()
    )
    clocks = [line.split()[0].split(":") for line in result.out.splitlines()]
    seconds = [60 * int(minute) + int(second) for minute, second in clocks]
    assert seconds[0] == 0 and len(seconds) >= 3
    assert all(b - a >= 10 for a, b in pairwise([*seconds, start + 5 * cues]))


@pytest.mark.parametrize(
    ("name", "cause"), [("rolling.vtt", "too short"), ("numbered.txt", "times")]
)
def test_chapters_are_refused_with_a_reason(toc, cases, name, cause):
    result = toc("generate", cases / name, "--format", "chapters")
    assert (result.status, result.out) == (2, "")
    assert name in result.err and cause in result.err


def test_jobs_keep_the_order_and_the_errors(toc, tmp_path, paragraphs):
    lines = [json.dumps({"id": i, "text": "\n\n".join(paragraphs[i % 20 :])}) for i in range(40)]
    (path := tmp_path / "a.jsonl").write_text("\n".join([*lines[:9], "{", *lines[9:]]))
    alone = toc("generate", path, "--format", "json")
    assert (alone.status, alone.out.count("\n")) == (2, 40)
    assert toc("generate", path, "--format", "json", "--jobs", 2) == alone


def test_under_spacy_with_an_ascii_locale(cases):
    command = [sys.executable, "-m", "spacy", "toc", "generate", cases / "anchors.md"]
    environment = os.environ | {"LC_ALL": "C", "PYTHONIOENCODING": "ascii"}
    result = subprocess.run(command, capture_output=True, env=environment, check=True)
    assert "安装说明" in result.stdout.decode()


def test_trees_have_no_headings_in_their_texts(toc, tmp_path, paragraphs):
    for i in range(5):
        parts = ["# Guide", "## 1. First", paragraphs[i], "### Inner", "Some *text*.", "## Empty"]
        (tmp_path / f"{i}.md").write_text("\n\n".join([*parts, "## Last", "More."]))
    assert toc("trees", tmp_path, "--output", tmp_path / "out").status == 0
    train, dev = (
        [json.loads(line) for line in (tmp_path / f"out/{name}.jsonl").read_text().splitlines()]
        for name in ("train", "dev")
    )
    assert (len(train), len(dev), dev[0]["title"]) == (4, 1, "Guide")
    first, last = dev[0]["children"]
    assert (first["title"], last["title"]) == ("First", "Last") and first["text"] in paragraphs
    assert first["children"] == [{"title": "Inner", "text": "Some text.", "children": []}]
