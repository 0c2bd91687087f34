import html
import json
import os
import re
import shutil
import subprocess
import sys

import pytest

QUERY = "Why did the dam fail?"
CHROMIUM = shutil.which("chromium") or shutil.which("chromium-browser")
PROBE = """<script>onload = () => {
  const page = frames[0].document, link = [...page.querySelectorAll("nav a")].at(-1);
  link.click();
  setTimeout(() => { document.body.textContent = JSON.stringify(
    [page.querySelector(":target").textContent, page.querySelector("mark").textContent]) }, 200);
}</script>"""


def write_records(path, *records):
    path.write_text("".join(f"{r if isinstance(r, str) else json.dumps(r)}\n" for r in records))
    return path


def test_json_has_a_line_for_each_query_and_places_that_are_true(qsum, reports):
    file = reports / "inspection.txt"
    run = qsum("summarize", file, "-q", "spillway", "-q", "saxophone", "--format", "json")
    found, missed = map(json.loads, run.stdout.splitlines())
    assert missed == {
        "id": "q2",
        "query": "saxophone",
        "matched": False,
        "summary": "",
        "confidence": pytest.approx(0, abs=0.05),
        "missing": ["saxophone"],
        "sentences": [],
    }
    assert run.exit_code == 0 and "saxophone" in run.stderr and found["sentences"]
    text = file.read_text("utf-8")
    for sentence in found["sentences"]:
        assert sentence["text"].split() == text[sentence["start"] : sentence["end"]].split()
        assert sentence["line"] == text.count("\n", 0, sentence["start"]) + 1
        assert sentence["source"] == str(file)


def test_text_has_citations_and_speakers(qsum, tmp_path):
    talk = (
        "Ann: Hello there.\nBob: Right. The pump needs a new seal by May.\nAnn: Good.\nBob: Bye.\n"
    )
    (file := tmp_path / "talk.txt").write_text(talk)
    run = qsum("summarize", file, "--query", "pump")
    assert run.stdout == f"Bob: The pump needs a new seal by May. [1]\n\n[1] {file}, line 2\n"


@pytest.mark.parametrize("model", [[], ["--model", "paper"]])
def test_explain(qsum, ask, reports, model):
    query = "Why did the reservoir wall collapse in the rain?"
    row = ask(reports, "--query", query, "--explain", *model)
    assert row["expansion"] and all(sentence["features"] for sentence in row["sentences"])
    assert row["summary"] == ask(reports, "--query", query, *model)["summary"]
    text = qsum("summarize", reports, "--query", query, "--explain", *model).stdout
    assert f"Expansion terms: {row['expansion'][0]}" in text and "Sentence 1, score" in text


@pytest.mark.parametrize("format", ["text", "markdown", "html"])
def test_text_stays_text(qsum, tmp_path, format):
    (file := tmp_path / "a.txt").write_text("The pump <script>x</script> has a *new* \x1b[2J seal.")
    out = qsum("summarize", file, "-q", "pump <script>", "-q", "seal", "--format", format).stdout
    assert "seal" in out and "\x1b" not in out
    assert ("<script>" in out) == (format == "text")
    assert ("*new*" in out) == (format != "markdown")


def test_each_link_of_the_page_leads_to_its_sentence(qsum, ask, reports):
    page = qsum("summarize", reports, "--query", QUERY, "--format", "html").stdout
    targets = [
        re.search(f'id="{anchor}"[^>]*>(.*?)</span>', page, re.S)[1]
        for anchor in re.findall(r'href="#(s\d[^"]*)', page)
    ]
    quoted = [html.unescape(re.sub("</?mark>", "", target)).split() for target in targets]
    assert quoted == [s["text"].split() for s in ask(reports, "--query", QUERY)["sentences"]]
    assert "<mark>dam</mark>" in page


@pytest.mark.skipif(CHROMIUM is None, reason="needs Chromium")
def test_the_notebook_view_works_in_a_browser(default, bees, tmp_path):
    summary = default.index(bees).summarize("honey", words=60)
    (page := tmp_path / "page.html").write_text(summary._repr_html_() + PROBE, "utf-8")
    flags = "--headless --disable-background-networking --disable-component-update --dump-dom"
    command = [CHROMIUM, *flags.split(), "--host-resolver-rules=MAP * ~NOTFOUND"]
    command += ["--no-sandbox"] * (hasattr(os, "geteuid") and os.geteuid() == 0)
    command += [f"--user-data-dir={tmp_path}", "--virtual-time-budget=3000", page.as_uri()]
    dom = subprocess.run(command, capture_output=True, text=True, check=True, timeout=120).stdout
    target, marked = json.loads(html.unescape(re.search("<body>(.*)</body>", dom, re.S)[1]))
    assert (target, marked.lower()) == (summary.sentences[-1].text, "honey")


def test_other_files_are_still_read_after_a_missing_one(qsum, reports):
    run = qsum("summarize", "gone.txt", reports, "--query", QUERY)
    assert run.exit_code == 2 and "dam" in run.stdout
    assert run.stderr.count("\n") == 1 and "gone.txt" in run.stderr


@pytest.mark.parametrize(("option", "value"), [("--lang", "klingon"), ("--model", "nowhere")])
def test_a_bad_option_gets_one_line(qsum, reports, option, value):
    run = qsum("summarize", reports, option, value)
    assert run.exit_code == 2 and run.stderr.count("\n") == 1 and value in run.stderr


@pytest.mark.parametrize(
    "bad",
    [
        "{not json",
        {"documents": "text", "queries": []},
        {"documents": ["text"]},
        {"documents": ["text"], "queries": [{"id": "x"}]},
        {"documents": ["text"], "queries": [{"query": 3}]},
        {"documents": ["text"], "queries": [{"query": "text", "max_words": 0}]},
    ],
)
def test_batch_names_a_bad_record_and_goes_on(qsum, tmp_path, bad):
    documents = ["Lunch is at noon in the hall.", "The pump needs a new seal."]
    good = {"id": "t", "documents": documents, "queries": [{"id": "a", "query": "pump"}]}
    run = qsum("batch", write_records(tmp_path / "topics.jsonl", bad, good))
    assert run.exit_code == 2 and run.stderr.count("\n") == 1 and "topics.jsonl:1" in run.stderr
    row = json.loads(run.stdout)
    assert (row["id"], row["summary"], row["sentences"][0]["source"]) == ("a", documents[1], 1)


def test_jobs_and_hash_seeds_change_nothing(qsum, bees, tmp_path, monkeypatch):
    tied = [f"The {thing} beside the hive is painted." for thing in ("gate", "shed", "bench")]
    queries = [{"query": "hive", "max_words": 8}, {"query": "", "title": "honey", "max_words": 50}]
    records = [
        {"id": n, "documents": [*tied, bees[: 2500 * n]], "queries": queries} for n in range(4)
    ]
    topics = write_records(tmp_path / "topics.jsonl", *records)
    monkeypatch.setenv("PYTHONHASHSEED", "7")
    command = [sys.executable, "-m", "spacy", "qsum", "batch", topics, "--jobs", "2"]
    run = subprocess.run(command, capture_output=True, text=True, check=True)
    assert run.stdout == qsum("batch", topics).stdout and run.stdout.count("\n") == 8


def test_evaluate_on_a_worked_example(qsum, tmp_path):
    query = {"query": "pump", "references": ["the pumps failed"], "relevant": [[0, 0, 5]]}
    record = {"documents": ["The pump has failed."], "queries": [query]}
    scores = json.loads(qsum("evaluate", write_records(tmp_path / "gold.jsonl", record)).stdout)
    assert scores == pytest.approx(
        {
            **{"rouge1_f1": 600 / 7, "rouge1_recall": 100, "rouge2_f1": 40, "rouge2_recall": 50},
            **{"rougeSU4_f1": 75, "rougeSU4_recall": 100, "on_target": 100, "queries": 1},
            **{"found": 100, "first": 100, "wrongly_declined": 0, "confidence_error": 0},
        },
        abs=0.1,
    )
