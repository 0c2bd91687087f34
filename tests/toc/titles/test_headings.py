"""What a reader may expect of any title."""

import re

import pytest
import spacy
import Stemmer
from hypothesis import given, settings
from hypothesis import strategies as st

from spacy_toc.common.bridge.docs import prose_of
from spacy_toc.titles.tags import Tag

FUNCTION_WORDS = {"a", "an", "the", "of", "and", "in", "for", "to", "with", "on", "from", "by"}
SOUP = "hash hashing hashes table tables of the and a uses using fast is . , DNA 3 X".split()  # noqa: SIM905


def test_titles_name_their_topics(titles_of, gold_tree):
    leaves = [gold_tree["children"][0], *gold_tree["children"][1]["children"]]
    assert titles_of([leaf["text"] for leaf in leaves]) == [leaf["title"] for leaf in leaves]


@pytest.mark.parametrize("name", ["DNA", "iPhone", "HashMap", "New Zealand", "TCP/IP", "os.path"])
def test_names_and_acronyms_keep_their_case(titles_of, name):
    text = f"We now turn to {name}. Many books explain {name} badly, yet {name} is simple."
    assert name in titles_of([text])[0]


def test_capitals_throughout_are_not_kept(titles_of, gold_tree):
    assert titles_of([gold_tree["children"][0]["text"].upper()]) == ["Tide tables"]


def test_equal_sections_get_different_titles(titles_of):
    titles = titles_of([{"text": "", "children": [{"text": "Pumps."}] * 12}, "", "42"])
    assert len(titles) == 15 and all(titles)
    assert len(set(titles[:13])) == 13 and len({titles[0], *titles[13:]}) == 3


def test_an_authors_title_is_kept_and_not_repeated(titles_of, gold_tree):
    text = gold_tree["children"][0]["text"]
    parent, child = titles_of([{"title": "TIDE TABLE", "text": "", "children": [{"text": text}]}])
    assert parent == "TIDE TABLE"
    assert child != "Tide tables"


def test_speakers_and_fillers_are_no_titles(titles_of):
    turns = ["Chair: Um, yeah, okay, Treasurer?", "Treasurer: Uh, yeah, Chair, the roof leaks."]
    (title,) = titles_of(["\n\n".join(turns * 6)])
    assert "roof" in title.lower()
    assert not re.search(r"\b(um|uh|yeah|okay|chair|treasurer)\b", title.lower())


@pytest.mark.parametrize(
    ("lang", "text", "title"),
    [
        (
            "de",
            "Der Deich schützt das Dorf. Im Winter brach der Deich. Der Deich ist alt.",
            "Deich",
        ),
        ("de", "Das Wehr staut stark. Es staut lange, staut hoch und staut oft.", "Wehr"),
        ("zh", "水库位于山谷。雨季的水库很满。工人每年清理水库，村民依靠水库。", "水库"),
    ],
)
def test_other_languages_get_their_recurring_phrase(titles_of, lang, text, title):
    assert titles_of([text], spacy.load("spacy_toc", config={"nlp.lang": lang})) == [title]


@settings(max_examples=60, deadline=None, derandomize=True)
@given(st.lists(st.lists(st.sampled_from(SOUP), max_size=25).map(" ".join), min_size=1, max_size=4))
def test_no_title_repeats_a_stem_or_dangles(titles_of, texts):
    titles = titles_of(texts)
    assert len(set(titles)) == len(texts)
    for title in titles:
        words = title.lower().split()
        stems = Stemmer.Stemmer("en").stemWords([w for w in words if w not in FUNCTION_WORDS])
        assert len(set(stems)) == len(stems)
        assert words[-1] not in FUNCTION_WORDS


def test_the_tagger_uses_context(nlp, titler):
    prose = prose_of(nlp.make_doc("They will record the old record."))
    tags = [Tag(tag).name for tag in titler.tagger.tag(prose.lexicon, prose.types)]
    assert tags == ["PRON", "AUX", "VERB", "DET", "ADJ", "NOUN", "PUNCT"]


def test_terms_and_thanks_are_named_by_their_role(titles_of, gold_tree):
    terms = " ".join(
        f'"{term}" means the {term} of the boat.' for term in ["Bow", "Keel", "Mast", "Helm"]
    )
    thanks = "We would like to thank Ann Rook and the harbour office for their help."
    tides = gold_tree["children"][0]["text"]
    assert titles_of([terms, tides * 2, thanks]) == [
        "Definitions",
        "Tide tables",
        "Acknowledgements",
    ]
    assert titles_of([f'{tides} "Ebb" means the falling tide.']) == ["Tide tables"]


def test_the_parties_to_a_contract_do_not_title_its_clauses(titles_of):
    clause = (
        "Norvex shall notify Customer of the {0}. Customer may review the {0} with Norvex. "
        "Norvex and Customer shall bear the cost of the {0}, as Norvex tells Customer."
    )
    subjects = "insurance audit training shipment warranty inspection renewal escrow".split()  # noqa: SIM905
    for title, subject in zip(titles_of(list(map(clause.format, subjects))), subjects):
        assert subject in title.lower() and "Norvex" not in title


def test_a_lone_shouted_word_and_an_acronym_are_spelled_as_usual(titles_of):
    shouted = "See 14. CONFIDENTIALITY for this. Our confidentiality is strict, and lasts."
    files = "A csv file is plain. Each CSV file has rows. Open the CSV file, and save the CSV file."
    second, first = titles_of([files, shouted])
    assert first == "Confidentiality" and "CSV" in second
