import json
from pathlib import Path

import pytest
import spacy
from spacy.cli.train import train
from spacy.training import Example

import spacy_qsum
from spacy_qsum.components.corpus import QueryCorpus

CONFIG = Path(__file__).parents[2] / "configs" / "qsum.cfg"
QUERIES = ("honey", "winter", "queen", "hive")


@pytest.fixture(scope="module")
def answers(default, bees):
    """For each query, a sentence that has it but is not the bundled model's choice."""
    collection = default.index(bees)
    sentences = [sentence.text for sentence in collection.summarize(words=5000).sentences]
    return {
        query: next(
            text
            for text in sentences[::-1]
            if f" {query}" in text
            and text.startswith(("The ", "A "))
            and text not in collection.summarize(query, words=len(text.split())).text
        )
        for query in QUERIES
    }


@pytest.fixture
def gold(answers, bees, tmp_path):
    queries = [
        {"query": query, "references": [text], "max_words": len(text.split())}
        for query, text in answers.items()
    ]
    (file := tmp_path / "gold.jsonl").write_text(
        json.dumps({"documents": [bees], "queries": queries})
    )
    return file


def trained(gold, **settings):
    overrides = {f"components.sentence_ranker.{name}": value for name, value in settings.items()}
    overrides |= {"paths.train": str(gold), "paths.dev": str(gold), "training.dropout": 0.0}
    overrides |= {"training.max_steps": 81, "training.eval_frequency": 80}
    train(CONFIG, gold.parent / "output", overrides=overrides)
    return spacy_qsum.load(gold.parent / "output" / "model-best")


def test_spacy_train_overfits_a_tiny_corpus(gold, answers, bees):
    summarizer = trained(gold)
    collection = summarizer.index(bees)
    for query, text in answers.items():
        assert collection.summarize(query, words=len(text.split())).text == text
    assert summarizer.nlp.meta["performance"]["qsum_rouge2_f1"] == 1


def test_the_papers_features_can_be_learned_alone(gold, bees):
    summary = (
        trained(gold, features=["paper"], bigrams=False)
        .index(bees)
        .summarize("honey", explain=True)
    )
    named = {name for sentence in summary.sentences for name in sentence.features}
    assert named and all(
        "query" in name or name in ("common terms", "expanded title") for name in named
    )


def test_a_ranker_initialised_without_data_scores_plainly(bees, tmp_path):
    nlp = spacy.util.load_model_from_config(spacy.util.load_config(CONFIG), auto_fill=True)
    nlp.initialize()
    nlp.to_disk(tmp_path)
    summary = spacy_qsum.load(tmp_path).index(bees).summarize("honey", words=30, explain=True)
    assert "honey" in summary.text and "keywords overall" in summary.sentences[0].features


def test_examples_can_be_ordinary_docs(answers, bees):
    nlp = spacy.blank("en")
    nlp.add_pipe("sentence_ranker", config={"pretrained": False})
    doc = nlp.make_doc(bees)
    doc._.qsum_query, doc._.qsum_references = "honey", [answers["honey"]]
    examples = [Example(doc.copy(), doc)]
    optimizer = nlp.initialize(lambda: examples)
    losses = [nlp.update(examples, sgd=optimizer)["sentence_ranker"] for _ in range(30)]
    assert losses[-1] < 0.8 * losses[0]


def test_trees_add_queries_whose_passages_are_their_sections(gold, bees, tmp_path):
    paragraphs = [text for text in bees.split("\n\n") if len(text) > 300]
    children = [{"title": f"Part {n}", "text": text} for n, text in enumerate(paragraphs)]
    (trees := tmp_path / "trees.jsonl").write_text(
        json.dumps({"id": "b", "text": "", "children": children})
    )
    examples = QueryCorpus(str(gold), trees=str(trees))(spacy.blank("en"))
    titled = [e.reference._ for e in examples if e.reference._.qsum_query.startswith("Part ")]
    assert len(titled) > 3
    for asked in titled:
        ((_, start, end),) = asked.qsum_relevant
        assert end - start - len(paragraphs[int(asked.qsum_query[5:])]) in (0, 2)
