"""The question that was asked is answered first, whole, and cited."""

from itertools import pairwise

import pytest

from spacy_qsum.render.text import render_text

MANUAL = """# Server

## Connections

max_clients
: Sets how many clients may be connected at once. The default is 100.

spare_slots
: Sets the slots that are kept for administrators. The default is three.

## Backups

Backups run every night. To restore one, stop the server and run:

    restore --from /backups
    restart

Old backups are deleted after 30 days.

## Network

Guests may join the Wi-Fi in the lobby.

The colour of the light shows the load.
"""


@pytest.fixture(scope="module")
def manual(default, tmp_path_factory):
    (path := tmp_path_factory.mktemp("manual") / "server.md").write_text(MANUAL)
    return default.index(path)


def test_a_definition_comes_with_its_term_and_its_headings(manual):
    summary = manual.summarize("What is the default of spare_slots?", words=30)
    passage = [sentence for sentence in summary.sentences if sentence.passage == 1]
    assert passage[0].text == "spare_slots" and passage[0].headings == ["Server", "Connections"]
    assert "The default is three." in summary.text and not summary.missing


def test_an_introduction_brings_its_code(qsum, manual):
    printed = qsum("summarize", manual.sources.names[0], "-q", "How do I restore a backup?").stdout
    assert "and run:\n    restore --from /backups\n    restart\n" in printed
    assert "server.md, Server › Backups, line 13" in printed


@pytest.mark.parametrize(
    ("query", "first"),
    [("wifi", "Guests"), ("color", "The colour"), ("When are bakups deleted?", "Old backups")],
)
def test_words_match_however_they_are_written(manual, query, first):
    summary = manual.summarize(query)
    assert summary.text.startswith(first) and summary.missing == []


def test_an_unrelated_title_does_not_derail(default, bees):
    collection, query = default.index(bees), "How are varroa mites treated?"
    titled = collection.summarize(query, title="Mortgage rates in winter")
    assert titled.sentences[0].text == collection.summarize(query).sentences[0].text


@pytest.mark.parametrize("query", ["Why do bees swarm?", "What should a beekeeper wear?"])
def test_a_larger_budget_only_adds(default, bees, query):
    collection = default.index(bees)
    answers = [collection.summarize(query, words=words) for words in range(50, 300, 10)]
    starts = [{sentence.start for sentence in answer.sentences} for answer in answers]
    assert all(fewer <= more for fewer, more in pairwise(starts))


def test_no_answer_is_said_with_the_words_that_are_missing(qsum, default, reports):
    run = qsum("summarize", reports, "-q", "Who won the 2018 World Cup?")
    assert run.stdout == "" and "Nothing in the documents" in run.stderr and '"cup"' in run.stderr
    collection = default.index(reports)
    good, bad = map(collection.summarize, ["When was the dam built?", "Who won the World Cup?"])
    assert bad.confidence < 0.1 < 0.5 < good.confidence


def test_the_page_opens_at_the_answer_and_links_to_the_file(qsum, reports):
    page = qsum("summarize", reports, "-q", "Why did the dam fail?", "--format", "html").stdout
    assert page.count(" autofocus>") == 1 and f'href="{(reports / "inquiry.md").as_uri()}"' in page


RULES = """Welcome to the club. Members may use the pool from six in the morning.

Guests may not:

- Bring dogs.
- Park in the yard.
- Use the sauna after ten.

The bar opens at noon. Lockers cost two pounds.
"""


@pytest.mark.parametrize("words", [4, 9, 60])
def test_an_item_never_comes_without_the_words_that_forbid_it(default, tmp_path, words):
    (file := tmp_path / "rules.md").write_text(RULES)
    summary = default.index([file]).summarize("Can guests use the sauna?", words=words)
    assert summary.text.startswith("Guests may not:")
    assert ("sauna" in summary.text) == (words > 4)


def test_a_cut_keeps_the_negation_and_is_marked(summarizer):
    text = (
        "In no event will the owner, or any person who works for the owner, or any agent of such"
        " a person, be liable for damage to luggage."
    )
    summary = summarizer.index(text).summarize("Who is liable for damage to luggage?", words=14)
    assert summary.text.startswith("In no event")
    assert summary.sentences[0].cut == "end"
    assert "… [1]" in render_text(summary, titled=False)
