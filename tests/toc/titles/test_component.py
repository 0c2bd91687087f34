import pickle

import pytest
import spacy
import srsly
from spacy.tokens import DocBin, Span

from spacy_toc.common.bridge.weights import WEIGHTS_FILE

NAME = "toc_title_generator"


@pytest.fixture(scope="module")
def text(gold_tree):
    return gold_tree["children"][0]["text"]


def blank(**config):
    nlp = spacy.blank("en")
    nlp.add_pipe(NAME, config=config)
    return nlp


def test_alone_it_titles_the_whole_text_with_runners_up(text):
    doc = blank()(text)
    assert [(span.label_, span.text) for span in doc.spans["toc"]] == [("Tide tables", text)]
    titles, scores = zip(*doc._.toc_sections[0]["candidates"])
    assert len(set(titles)) > 1 and list(scores) == sorted(scores, reverse=True)
    assert not doc.has_annotation("SENT_START") and not doc.has_annotation("TAG")


def test_empty_text_has_no_sections():
    assert list(blank()("").spans["toc"]) == []


def test_it_titles_another_segmenters_spans(gold_tree, text):
    nlp = blank()
    doc = nlp.make_doc(f"{text} {gold_tree['children'][1]['children'][0]['text']}")
    cut = len(nlp.make_doc(text))
    doc.spans["toc_segments"] = [Span(doc, 0, cut, "1"), Span(doc, cut, len(doc), "1")]
    assert [span.label_ for span in nlp(doc).spans["toc"]] == ["Tide tables", "Anchor chain"]


def test_it_survives_disk_bytes_and_pickle(text, tmp_path):
    nlp = blank()
    expected = nlp(text)._.toc_sections
    nlp.to_disk(tmp_path)
    copies = spacy.load(tmp_path), blank(pretrained=False).from_bytes(nlp.to_bytes())
    for copy in (*copies, pickle.loads(pickle.dumps(nlp))):
        assert copy(text)._.toc_sections == expected


def test_results_survive_a_docbin(nlp, text):
    data = DocBin(docs=[nlp(text)], store_user_data=True).to_bytes()
    (doc,) = DocBin().from_bytes(data).get_docs(spacy.blank("en").vocab)
    assert [span.label_ for span in doc.spans["toc"]] == ["Tide tables"]
    assert doc._.toc_sections[0]["title"] == "Tide tables"


def test_initialize_keeps_a_pretrained_component_working(text):
    nlp = blank()
    nlp.initialize()
    assert nlp(text)._.toc_sections[0]["title"] == "Tide tables"


@pytest.mark.parametrize(
    ("spoil", "message"),
    [
        (lambda data: data[:-100], "damaged"),
        (lambda data: data[:-100] + bytes(100), "damaged"),
        (lambda data: b"", "damaged"),
        (lambda data: srsly.msgpack_dumps({"format": 99}), "format 99.*upgrade"),
    ],
)
def test_bad_weights_never_fall_back_to_the_bundled_ones(tmp_path, spoil, message):
    blank().to_disk(tmp_path)
    file = tmp_path / NAME / WEIGHTS_FILE
    file.write_bytes(spoil(file.read_bytes()))
    with pytest.raises(ValueError, match=message):
        spacy.load(tmp_path)


def test_bad_settings_are_refused(text):
    with pytest.raises(ValueError, match="unknown features"):
        blank(features=["colour"])
    with pytest.raises(ValueError, match="no weights"):
        blank(pretrained=False)(text)
