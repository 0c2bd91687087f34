from itertools import pairwise

import pytest
import spacy
from hypothesis import given, settings
from hypothesis import strategies as st

from spacy_toc.common.bridge.docs import FastTokenizer, make_doc, prose_of
from spacy_toc.common.document.layout import Document
from spacy_toc.common.readers.plain import plain_layout
from spacy_toc.common.text import scanning
from spacy_toc.common.text.prose import analyse

AWKWARD = st.text(st.sampled_from("ab Z.-'\n\r\t,1é水。\xad\xa0\x00"), max_size=60)


def sentences(text, lang="en"):
    prose = analyse(text, plain_layout(text), lang)
    limits = prose.sentence_bounds
    return [prose.quote(prose.starts[a], prose.ends[b - 1]) for a, b in pairwise(limits)]


@pytest.mark.parametrize(
    ("lang", "expected"),
    [
        ("en", ["Dr. Amsel of the U.S. Navy saw 4.7 m, i.e. twice that (see Fig. 3).", "No."]),
        ("en", ["It was made in the U.S.", "The rest came from J. A. Brede & Co. by sea."]),
        ("en", ['She asked, "Why?"', "Nobody knew...", "Then it rained!"]),
        ("en", ['"Why?" she asked.', "Call os.path or visit example.org today."]),
        ("en", ["THE BRIDGE IS SHUT.", "A FERRY RUNS."]),
        ("en", ["so we start.", "then we stop.", "that is all."]),
        ("de", ["Das gilt z.B. für Deiche.", "Sie halten."]),
        ("hi", ["नदी बहती है।", "पुल पुराना है।"]),
    ],
)
def test_sentences_come_out_whole(lang, expected):
    assert sentences(" ".join(expected), lang) == expected


def test_sentences_without_spaces():
    assert sentences("It is an old mill.Its roof leaks.") == [
        "It is an old mill.",
        "Its roof leaks.",
    ]
    assert sentences("水库很满。村民很忙！", "zh") == ["水库很满。", "村民很忙！"]


@pytest.mark.parametrize("newline", ["\n", "\r\n"])
@pytest.mark.parametrize(
    ("broken", "mended"), [("temper-ature", "temperature"), ("apple-shaped", "apple-shaped")]
)
def test_a_hyphen_at_a_lines_end_stays_only_in_a_compound(newline, broken, mended):
    opening = "All through the long and cold night we watched the"
    text = f"{opening} {broken.replace('-', '-' + newline)} graph."
    assert sentences(text) == [f"{opening} {mended} graph."]


@settings(max_examples=200, deadline=None, derandomize=True)
@given(AWKWARD)
def test_the_tokenizer_keeps_every_character(text):
    assert FastTokenizer(spacy.vocab.Vocab())(text).text == text


@settings(max_examples=200, deadline=None, derandomize=True)
@given(AWKWARD)
def test_scanning_in_chunks_changes_nothing(text):
    whole = scanning.scan(text)
    with pytest.MonkeyPatch.context() as patch:
        patch.setattr(scanning, "_CHUNK", 1)
        chunked = scanning.scan(text)
    assert (chunked.words, chunked.types.tolist()) == (whole.words, whole.types.tolist())


def test_an_elided_article_is_a_word_of_its_own():
    words = scanning.scan("L'eau d’été dell'acqua L'Oréal it's O'Brien").words
    assert words == ["L'", "eau", "d’", "été", "dell'", "acqua", "L'Oréal", "it's", "O'Brien"]


def test_prose_is_the_same_after_any_tokenizer():
    nlp, text = spacy.blank("en"), "Don't use the well-known key. It's Amsel's."
    ours, theirs = prose_of(FastTokenizer(nlp.vocab)(text)), prose_of(nlp(text))
    assert ours.starts.tolist() == theirs.starts.tolist()
    assert ours.sentence_bounds.tolist() == theirs.sentence_bounds.tolist() == [0, 6, 9]


def test_a_part_of_a_doc_does_not_take_the_layout_of_the_whole():
    text = "The first line.\n\nThe second line."
    doc = make_doc(Document("", text, plain_layout(text)), spacy.blank("en"))
    part = doc[5:].as_doc(copy_user_data=True)
    assert [block[:2] for block in prose_of(part).blocks] == [(0, len("The second line."))]
