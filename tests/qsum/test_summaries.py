"""What a reader gets."""

import random

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

import spacy_qsum
from spacy_toc.common.runtime.errors import InputError

TIDE = (
    "Dr. Amsel of the U.S. Geological Survey measured a tide of 4.7 m at St. Brede, i.e. twice the "
    "usual height (see Fig. 3)."
)
FROST = (
    "Frost destroyed the blossom because the valley traps cold air on clear nights, and the "
    "temperature fell well below zero."
)
FERRY = "The night ferry to the island was cancelled because a storm had damaged the pier."
MEETING = """Ann Lee: Okay, so, um, good morning.
Bob Roy: Yeah.
Ann Lee: Let us turn to the budget.
Bob Roy: Right. The battery costs four euros for each unit that we build.
Ann Lee: Mm-hmm.
Cy Park: A solar cell would make the battery last much longer in daylight.
Bob Roy: Uh, yeah, okay.
Ann Lee: The canteen closes early on Friday for the summer party.
"""


@pytest.mark.parametrize(
    ("name", "query", "words", "expected"),
    [
        ("empty.txt", "tide", 250, ""),
        ("stop-words.txt", "tide", 250, ""),
        ("one-sentence.txt", "volcano insurance", 250, ""),
        (
            "one-sentence.txt",
            "When does the ferry leave?",
            250,
            "The night ferry to the island leaves at nine.",
        ),
        ("abbreviations.txt", "How high was the tide?", 28, TIDE),
        ("hard-wrapped.txt", "What destroyed the blossom?", 24, FROST),
        (
            "missing-space.txt",
            "When does the roof leak?",
            10,
            "Its roof leaks whenever the wind turns east.",
        ),
        (
            "capitals.txt",
            "rust in the cable",
            12,
            "THE CLOSURE IS CAUSED BY RUST IN THE MAIN CABLE.",
        ),
    ],
)
@pytest.mark.parametrize("model", [[], ["--model", "paper"]])
def test_small_awkward_files(ask, case, model, name, query, words, expected):
    row = ask(case(name), "--query", query, "--words", words, *model)
    assert (row["summary"], row["matched"]) == (expected, bool(expected))


def test_a_repeated_sentence_is_given_once(summarizer, case):
    collection = summarizer.index(case("repeated.txt").read_text())
    answer = collection.summarize("Why did the pump fail?").text
    assert answer.count("The pump failed because its seal had cracked.") == 1
    assert "canteen" not in answer
    assert collection.summarize().text == (
        "The pump failed because its seal had cracked. Engineers replaced the pump on Tuesday. "
        "The canteen was closed that week."
    )


def test_rolling_captions_are_quoted_once_with_their_times(ask, case):
    row = ask(case("rolling.vtt"))
    for line in ("repotting a lemon tree", "loosen the roots", "add fresh soil", "the tray fills"):
        assert row["summary"].count(line) == 1
    assert row["sentences"][0]["time"] == 0


def test_near_repeats_in_other_documents_are_left_out(default):
    texts = [FERRY, FERRY.replace("had damaged", "badly damaged"), FERRY.upper()]
    assert len(default.index(texts).summarize("Why was the ferry cancelled?").sentences) == 1


@pytest.mark.parametrize("in_one_text", [False, True])
def test_a_short_answer_is_not_padded(default, bees, in_one_text):
    paragraphs = bees.split("\n\n")
    paragraphs.insert(5, FERRY)
    collection = default.index("\n\n".join(paragraphs) if in_one_text else paragraphs)
    assert collection.summarize("Why was the ferry cancelled?").text == FERRY


def test_a_question_on_another_subject_is_not_matched(summarizer, bees):
    summary = summarizer.index(bees).summarize("How is a mortgage's interest rate calculated?")
    assert not summary.matched and summary.text == ""


def test_a_synonym_matches(default):
    texts = ["The vehicle was towed away on Monday.", "Lunch is served in the hall at noon."]
    assert default.index(texts).summarize("What happened to the car?").text == texts[0]


@pytest.mark.parametrize("query", ["", "Summarize the document.", "What are the main points?"])
def test_a_general_summary_fills_most_of_its_budget(summarizer, bees, query):
    summary = summarizer.index(bees).summarize(query, words=100)
    assert summary.matched and 70 <= len(summary.text.split()) <= 100


def test_turns_keep_their_speaker_and_filler_stays_out(default):
    summary = default.index(MEETING).summarize("What was said about the battery?")
    assert [(sentence.speaker, sentence.text) for sentence in summary.sentences] == [
        ("Bob Roy", "The battery costs four euros for each unit that we build."),
        ("Cy Park", "Cy Park: A solar cell would make the battery last much longer in daylight."),
    ]


def test_a_pronoun_brings_its_antecedent(default):
    text = "The council bought the old mill in May. It has a roof that leaks in every storm."
    assert default.index(text).summarize("Which roof leaks?").text == text


def test_a_heading_is_not_quoted_but_leads_to_its_text(ask, tmp_path):
    (file := tmp_path / "guide.md").write_text(
        "# Colours\n\nThe walls are painted pale green.\n\n"
        "# Refunds\n\nSend the parcel back within thirty days.\n"
    )
    row = ask(file, "--query", "refunds")
    assert [(s["text"], s["line"]) for s in row["sentences"]] == [
        ("Send the parcel back within thirty days.", 7)
    ]


def test_a_sentence_over_the_budget_is_cut_at_a_clause(summarizer):
    summary = summarizer.index(FROST).summarize("What destroyed the blossom?", words=15)
    assert summary.text == FROST[: FROST.index(",")]


def test_text_without_punctuation_gets_a_summary(summarizer, bees):
    text = " ".join(word.strip(".,;:").lower() for word in bees.split())
    summary = summarizer.index(text).summarize("honey", words=60)
    assert "honey" in summary.text and 15 <= len(summary.text.split()) <= 60
    assert all(text[s.start : s.end] == s.text for s in summary.sentences)


def test_offsets_point_at_the_occurrence_meant(default, bees):
    twice = "The repair of the pier took three weeks."
    text = f"{twice}\n\n{bees}\n\n{FERRY} {twice}"
    summary = default.index(text).summarize("How long did repairs take after the storm?")
    assert text.rindex(twice) in [s.start for s in summary.sentences]


def test_a_book_of_millions_of_characters(summarizer, bees):
    words = bees.split(" ")
    chapters = [" ".join(random.Random(n).sample(words, len(words))) for n in range(300)]
    chapters[200] += f"\n\n{FERRY}"
    text = "\n\n".join(chapters)
    summary = summarizer.index(text).summarize("Why was the ferry cancelled?", words=40)
    assert len(text) > 2_000_000 and text.index(FERRY) in [s.start for s in summary.sentences]


@pytest.mark.parametrize(
    ("lang", "query", "sentences"),
    [
        (
            "de",
            "Warum brachen Dämme?",
            [
                "Das Museum öffnet am Montag wieder. ",
                "Die Dämme brachen nach drei Tagen Regen. ",
                "Der Bäcker verkauft frisches Brot.",
            ],
        ),
        (
            "zh",
            "大坝为什么倒塌？",
            ["博物馆星期一重新开放。", "连续三天的暴雨导致大坝倒塌。", "面包师出售新鲜面包。"],
        ),
        (
            "ru",
            "плотина",
            [
                "Музей снова откроется в понедельник. ",
                "Плотину разрушил сильный весенний паводок. ",
                "Пекарь продаёт свежий хлеб утром.",
            ],
        ),
    ],
)
@pytest.mark.parametrize("model", [None, "paper"])
def test_other_languages(model, lang, query, sentences):
    summary = spacy_qsum.load(model, lang=lang).index("".join(sentences)).summarize(query)
    assert summary.text == sentences[1].strip()


@pytest.mark.parametrize("words", [0, -3, 2.5, "ten"])
def test_a_bad_budget_is_refused(default, words):
    with pytest.raises(InputError, match="whole number"):
        default.index(FERRY).summarize("ferry", words=words)


PIECES = [FERRY, "dam", "water", "It", "failed.", "the,", "Dr.", "4.7", "Ann:", "um", "x-ray"]
PIECES += ["大坝", "。", "?", "—", "\n", "\n\n"]
TEXTS = st.lists(st.sampled_from(PIECES) | st.text(max_size=4), max_size=120).map(" ".join)


@settings(max_examples=120, deadline=None, derandomize=True)
@given(
    st.lists(TEXTS, max_size=4),
    st.sampled_from(["", "dam", "ferry water", "Ann", "?"]),
    st.integers(1, 40),
)
def test_budgets_hold_and_offsets_index_their_source(summarizer, texts, query, words):
    summary = summarizer.index(texts).summarize(query, words=words, explain=True)
    assert len(summary.text.split()) <= words
    assert bool(summary.sentences) == summary.matched
    for sentence in summary.sentences:
        assert (
            sentence.text.split() == texts[sentence.source][sentence.start : sentence.end].split()
        )


@pytest.mark.parametrize(
    ("query", "fact", "sentences"),
    [("How much will the repair cost?", "38 million", 1), ("When was the dam built?", "1931", 2)],
)
def test_a_question_of_fact_gets_no_padding(ask, reports, query, fact, sentences):
    row = ask(reports, "--query", query)
    assert fact in row["summary"]
    assert len(row["sentences"]) == sentences
