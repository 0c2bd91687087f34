"""What a spaCy user may expect of the outline components."""

import numpy as np
import pytest
import spacy
from spacy.tokens import Doc, DocBin, Span
from spacy.training import Example
from thinc.api import Adam

import spacy_toc
from spacy_toc.common.bridge.docs import make_doc
from spacy_toc.common.readers.formats import parse_document
from spacy_toc.titles.perceptron import Perceptron
from spacy_toc.titles.proposer import ROUGE

SEGMENTER, GENERATOR = "toc_segmenter", "toc_title_generator"


@pytest.fixture(scope="module")
def text(paragraphs):
    return "\n\n".join(paragraphs)


@pytest.fixture
def headed(nlp, text, paragraphs):
    source = (
        f"# Bees\n\n{text}\n\n{text}\n\n# Wax\n\n{paragraphs[0]}\n\n## Candles\n\n{paragraphs[1]}"
    )
    return nlp(make_doc(parse_document(source.encode(), "a.md"), nlp))


def outline(doc):
    return [(s["title"], s["depth"], s["generated"]) for s in doc._.toc_sections]


def titles(doc):
    return [span.label_ for span in doc.spans["toc"]]


@pytest.mark.parametrize("group", ["toc", "toc_segments"])
def test_dropping_a_span_changes_just_that(nlp, headed, group):
    before = headed._.toc_sections
    headed.spans[group] = [span for i, span in enumerate(headed.spans[group]) if i != 2]
    assert headed._.toc_sections == before[:2] + before[3:] and before[2]["generated"]
    assert outline(nlp.get_pipe(GENERATOR)(headed))[-2:] == [
        ("Wax", 1, False),
        ("Candles", 2, False),
    ]


def test_a_new_title_or_boundary_changes_just_that(headed):
    expected = headed._.toc_sections
    first, second = headed.spans["toc"][1], headed.spans["toc_segments"][2]
    headed.spans["toc"][1] = Span(headed, first.start, first.end, "Mine")
    headed.spans["toc_segments"][2] = Span(headed, second.start, second.end - 2, second.label_)
    expected[1] |= {"title": "Mine", "generated": False, "candidates": []}
    expected[2] |= {"end": headed[second.end - 2].idx}
    assert headed._.toc_sections == expected


def test_the_outline_survives_a_docbin_joining_and_merging(nlp, headed):
    expected = headed._.toc_sections
    (stored,) = (
        DocBin().from_bytes(DocBin(docs=[headed]).to_bytes()).get_docs(spacy.blank("en").vocab)
    )
    assert stored._.toc_sections == expected
    assert outline(Doc.from_docs([stored, stored])) == 2 * outline(headed)
    headed.ents = [Span(headed, start, start + 3, "X") for start in range(10, 900, 50)]
    assert spacy.blank("en").create_pipe("merge_entities")(headed)._.toc_sections == expected


def test_predicting_leaves_the_doc_alone(nlp, text):
    doc = nlp.make_doc(text)
    for _, pipe in nlp.pipeline:
        groups, predicted = set(doc.spans), pipe.predict([doc])
        assert set(doc.spans) == groups
        pipe.set_annotations([doc], predicted)
    assert doc._.toc_sections == nlp(text)._.toc_sections


def test_the_papers_generator_reads_the_taggers_clusters(text):
    paper = spacy_toc.load("paper")
    tagger, expected = paper.get_pipe("brown_cluster_tagger"), paper(text)._.toc_sections
    tagger.clusters = dict(zip(tagger.clusters, reversed(tagger.clusters.values())))
    assert paper(text)._.toc_sections != expected
    paper.remove_pipe("brown_cluster_tagger")
    assert paper(text)._.toc_sections != expected


def test_the_perceptron_is_what_combines_the_scores(text):
    nlp = spacy_toc.load()
    titler, expected = nlp.get_pipe(GENERATOR).titler, titles(nlp(text))
    assert titler.local.current[ROUGE] > 0 and "vague word" in titler.local.current
    titler.local = Perceptron({})
    assert titles(nlp(text)) != expected


def test_tags_sentences_and_tokens_from_upstream_count():
    def title(prepare, **config):
        nlp = spacy.blank("en")
        nlp.add_pipe(GENERATOR, config=config)
        prepare(
            doc := nlp.make_doc("The anchor chain rusts. We grease the anchor chain. It holds.")
        )
        return titles(nlp(doc))[0]

    def tag(doc):
        for token in doc:
            token.tag_ = "NN" if token.text == "grease" else "RB"

    def split(doc):
        for token in doc:
            token.is_sent_start = token.text in ("The", "chain")

    def merge(doc):
        with doc.retokenize() as retokenizer:
            retokenizer.merge(doc[1:4]), retokenizer.merge(doc[8:11])

    assert title(tag) == "Grease" and title(tag, upstream=[]) == title(merge) == "Anchor chain"
    assert "Anchor chain" not in (title(split), title(merge, upstream=["tokens"]))


def test_a_pipelines_own_vectors_can_be_the_encoder(nlp, text):
    own, random = spacy.blank("en"), np.random.default_rng(0)
    for name in SEGMENTER, GENERATOR:
        own.add_pipe(name, config={"encoder": {"@misc": "spacy_toc.VocabEncoder.v1"}})
    with pytest.raises(ValueError, match=r"no vocab\.vectors"):
        own(text)
    for word in sorted(set(text.lower().split())):
        own.vocab.set_vector(word, random.normal(size=20).astype(np.float32))
    assert titles(own(text)) and own(text)._.toc_sections != nlp(text)._.toc_sections


def gold_examples(nlp, paragraphs):
    reference = nlp.make_doc("\n\n".join(paragraphs[:8]))
    cut = next(token.i for token in reference if token.idx == reference.text.index(paragraphs[5]))
    reference.spans["toc"] = [
        Span(reference, 0, cut, "Drones"),
        Span(reference, cut, len(reference), "Smoke"),
    ]
    return [Example(nlp.make_doc(reference.text), reference)]


def test_gold_spans_train_the_models_that_the_config_names(paragraphs, tmp_path):
    nlp = spacy.blank("en")
    nlp.add_pipe(SEGMENTER, config={"pretrained": False, "model": {"width": 8, "reaches": [2]}})
    nlp.add_pipe(GENERATOR, config={"pretrained": False, "model": {"word": {"hidden": [40]}}})
    examples = gold_examples(nlp, paragraphs)
    nlp.initialize(lambda: examples)
    optimizer = Adam(0.003)
    losses = [nlp.update(examples, sgd=optimizer) for _ in range(6)]
    assert all(min(loss[name] for loss in losses) < losses[0][name] for name in nlp.pipe_names)
    assert nlp.get_pipe(SEGMENTER).model.layers[-1].get_dim("nI") == 8
    assert nlp.get_pipe(GENERATOR).model.get_ref("word").layers[0].layers[0].get_dim("nO") == 40
    nlp.to_disk(tmp_path)
    assert len(spacy.load(tmp_path)(examples[0].text).spans["toc"]) > 0


def test_examples_for_another_component_teach_nothing(paragraphs):
    nlp, optimizer = spacy_toc.load(), Adam(0.01, use_averages=True)
    nlp.update(gold_examples(nlp, paragraphs), sgd=optimizer)  # So that there is momentum.
    before = [pipe.to_bytes() for _, pipe in nlp.pipeline]
    others = [Example.from_dict(nlp.make_doc(text), {"cats": {"A": 1}}) for text in paragraphs]
    nlp.add_pipe("textcat_multilabel").initialize(lambda: others, nlp=nlp)
    assert nlp.update(others, sgd=optimizer)["textcat_multilabel"] > 0
    assert [pipe.to_bytes() for _, pipe in nlp.pipeline[:2]] == before
    with nlp.use_params(optimizer.averages):
        assert nlp.get_pipe(SEGMENTER).to_bytes() != before[0]
    assert nlp.get_pipe(SEGMENTER).to_bytes() == before[0]


def test_a_registered_scorer_is_used(paragraphs):
    spacy.registry.scorers.register("count.v1", func=lambda: lambda given, **_: {"n": len(given)})
    nlp = spacy.blank("en")
    nlp.add_pipe(SEGMENTER, config={"scorer": {"@scorers": "count.v1"}})
    assert nlp.evaluate(gold_examples(nlp, paragraphs))["n"] == 1


def test_loading_and_running_leave_numpys_random_state_alone(text):
    before = np.random.get_state()[1:3]  # noqa: NPY002
    spacy_toc.load()(text)
    np.testing.assert_equal(np.random.get_state()[1:3], before)  # noqa: NPY002


@pytest.mark.parametrize(
    "call",
    [
        lambda nlp: spacy_toc.contents("text"),
        lambda nlp: spacy_toc.read(None, nlp),
        lambda nlp: spacy_toc.read("a.txt", "en"),
        lambda nlp: spacy_toc.load(3),
    ],
)
def test_wrong_types_are_named(nlp, call):
    with pytest.raises(TypeError, match="must be of type"):
        call(nlp)
