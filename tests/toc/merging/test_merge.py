"""One outline of many documents."""

import json
import re

import pytest
import spacy
from hypothesis import given, settings
from hypothesis import strategies as st
from spacy.tokens import Doc, DocBin, Span

import spacy_toc
from spacy_toc.merging import grouping

TOPICS = {"site": range(3, 6), "swarm": range(9, 12), "mite": range(12, 15)}


@pytest.fixture(scope="module")
def articles(paragraphs):
    """Three articles that each have one paragraph on each topic."""
    return ["\n\n".join(paragraphs[own[n]] for own in TOPICS.values()) for n in range(3)]


def leaves(overview):
    return [section for section in overview.to_dict()["sections"] if section["passages"]]


def placed(overview):
    passages = [passage for section in leaves(overview) for passage in section["passages"]]
    return passages + [reprint for passage in passages for reprint in passage.get("reprints", ())]


def test_passages_on_a_subtopic_come_together_in_reading_order(nlp, articles):
    found = leaves(spacy_toc.merge(articles, nlp, sections=3, max_depth=1))
    for word, section in zip(TOPICS, found, strict=True):
        assert word in section["title"].lower()
        assert len({passage["source"] for passage in section["passages"]}) > 1


def test_reprints_fold_and_an_unrelated_document_stands_apart(nlp, articles, examples):
    other = (examples / "reports/inspection.txt").read_text("utf-8")
    overview = spacy_toc.merge([*articles, articles[0].replace("Most", "Many"), other], nlp)
    for section in leaves(overview):
        sources = {passage["source"] for passage in section["passages"]}
        assert 3 not in sources and (4 not in sources or sources == {4})
    assert {passage["source"] for passage in placed(overview)} == {0, 1, 2, 3, 4}
    assert leaves(overview)[-1]["passages"][0]["source"] == 4


def test_authors_headings_give_titles_and_files_give_places(nlp, examples):
    found = {s["title"]: s for s in leaves(spacy_toc.merge(examples / "reports", nlp))}
    passages = found["Recommendations"]["passages"]
    assert not found["Recommendations"]["generated"] and len(passages) > 1
    assert all(passage["line"] > 1 for passage in passages)


def test_many_passages_are_bundled_first(nlp, articles, monkeypatch):
    monkeypatch.setattr(grouping, "_MOST_ITEMS", 6)
    overview = spacy_toc.merge(articles, nlp, sections=3, max_depth=1)
    assert len(leaves(overview)) == 3 and len(placed(overview)) >= 6


@settings(max_examples=25, deadline=None, derandomize=True)
@given(
    st.lists(st.lists(st.integers(-3, 20), max_size=6), max_size=4), st.sampled_from([None, 1, 4])
)
def test_every_word_is_placed_once(nlp, paragraphs, choices, sections):
    pieces = [*paragraphs[:21], "Wax", "", "Yes."]
    texts = ["\n\n".join(pieces[n] for n in chosen) for chosen in choices]
    overview = spacy_toc.merge(texts, nlp, sections=sections)
    words = [w for p in placed(overview) for w in texts[p["source"]][p["start"] : p["end"]].split()]
    assert sorted(word for word in words if word != "Wax") == sorted(
        word for text in texts for word in text.split() if word != "Wax"
    )
    assert all(section.title for section in overview.sections)


def test_the_component_reads_source_spans(articles):
    nlp = spacy.blank("en")
    nlp.add_pipe("toc_merger", config={"sections": 3})
    docs = list(map(nlp.make_doc, articles))
    for name, doc in zip("abc", docs):
        doc.spans["sources"] = [Span(doc, 0, len(doc), name)]
    stored = DocBin(docs=[nlp(Doc.from_docs(docs))], store_user_data=True)
    (doc,) = stored.get_docs(nlp.vocab)
    assert sum(section["depth"] == 1 for section in doc._.toc_merged) == 3
    section = next(section for section in doc._.toc_merged if section["passages"])
    passage, span = section["passages"][0], doc.spans["toc_merged"][0]
    text = articles["abc".index(passage["source"])][passage["start"] : passage["end"]]
    assert (span.label_, span.text) == (section["title"], text)


def test_the_command_takes_records_and_keeps_text_as_text(toc, articles, tmp_path):
    records = [{"id": "bees", "documents": articles}, {"documents": [""]}, {"documents": 3}]
    (file := tmp_path / "sets.jsonl").write_text("\n".join(map(json.dumps, records)))
    run = toc("merge", file, "--format", "json")
    bees, empty = map(json.loads, run.out.splitlines())
    assert bees["id"] == "bees" and bees["sections"] and empty["sections"] == []
    assert run.status == 2 and "sets.jsonl:3" in run.err
    (odd := tmp_path / "<b>[x].txt").write_text(f"<script>alert(1)</script> {articles[0]}")
    page = toc("merge", odd, "--format", "html").out
    assert not re.search("<(script|b)>", page) and "<details>" in page
    assert r"\<b\>\[x\]" in toc("merge", odd, "--format", "markdown").out


def test_sibling_sections_never_share_an_authors_heading(nlp, paragraphs, tmp_path):
    for number in range(4):
        own = paragraphs[number::4]
        (tmp_path / f"{number}.md").write_text("".join(f"## NOTICES\n\n{p}\n\n" for p in own))
    trail, trails = [], []
    for section in spacy_toc.merge(sorted(tmp_path.iterdir()), nlp).to_dict()["sections"]:
        trail = [*trail[: section["depth"] - 1], section["title"]]
        trails.append(tuple(trail))
    assert len(set(trails)) == len(trails) > 1
    assert "Notices" in {trail[-1] for trail in trails}


def test_workers_cut_documents_as_one_process_does(toc, examples):
    arguments = "merge", examples / "reports", "--format", "json"
    assert toc(*arguments, "--jobs", 2) == (alone := toc(*arguments)) and alone.status == 0
