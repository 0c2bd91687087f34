"""Each stage reads what was written before it, whoever wrote it."""

import numpy as np
import pytest
import spacy
from spacy.language import Language
from spacy.training import Example

import spacy_qsum

QUERY = "How is honey harvested?"


def asked(nlp, text, query=QUERY):
    doc = nlp.make_doc(text)
    doc._.qsum_query, doc._.qsum_words = query, 80
    return doc


def summary(doc):
    return doc._.qsum_result["summary"]


@Language.component("last_paragraph")
def last_paragraph(doc):
    start = doc.text.rstrip().rindex("\n\n") + 2
    doc.spans["qsum_passages"] = [doc.char_span(start, len(doc.text.rstrip()))]
    return doc


@Language.component("clause_boundaries", assigns=["token.is_sent_start"])
def clause_boundaries(doc):
    for token in doc[1:]:
        token.is_sent_start = token.nbor(-1).text in ".,"
    return doc


@Language.component("first_only")
def first_only(doc):
    doc.spans["qsum_summary"] = list(doc.spans["qsum_summary"])[:1]
    return doc


def test_another_retriever_serves_a_doc_and_a_collection(bees):
    summarizer = spacy_qsum.load()
    summarizer.nlp.replace_pipe("passage_retriever", "last_paragraph")
    last = " ".join(bees.strip().split("\n\n")[-1].split())
    found = summarizer.index({"bees": bees}).summarize("bees", words=80)
    assert found.sentences and all(s.text in last and s.source == "bees" for s in found.sentences)
    assert summary(summarizer.nlp(asked(summarizer.nlp, bees, "bees"))) == found.text


def test_a_collection_runs_components_before_and_after_ours(default, bees):
    summarizer = spacy_qsum.load()
    summarizer.nlp.add_pipe("clause_boundaries", first=True)
    summarizer.nlp.add_pipe("first_only")
    assert "," in default.index(bees).summarize("swarm").text.rstrip(",")
    (sentence,) = summarizer.index(bees).summarize("swarm").sentences
    assert "," not in sentence.text[:-1]


def test_only_the_candidates_are_quoted(summarizer, bees):
    nlp, ranker = summarizer.nlp, summarizer.nlp.get_pipe("sentence_ranker")
    doc = nlp(asked(nlp, bees))
    doc.spans["qsum_candidates"] = [wanted := doc.spans["qsum_summary"][-1]]
    assert wanted.text in summary(ranker(doc)) and len(doc.spans["qsum_summary"]) <= 3
    doc.spans["qsum_candidates"] = []
    assert summary(ranker(doc)) == ""


def test_the_papers_stages_can_be_edited_or_dropped(bees):
    nlp = spacy_qsum.load("paper").nlp
    doc = nlp(asked(nlp, bees))
    results = [doc._.qsum_result]
    doc._.qsum_expansion = ["winter", "queen"]
    results.append(nlp.get_pipe("sentence_ranker")(doc)._.qsum_result)
    for name in "marcu_aligner", "cem_term_expander":
        nlp.remove_pipe(name)
        results.append(nlp(asked(nlp, bees))._.qsum_result)
    assert len(set(map(str, results))) == 4


def test_the_bundled_pipeline_can_be_edited_and_trained_beside_others(bees):
    nlp = spacy_qsum.load().nlp
    expected, weights = summary(nlp(asked(nlp, bees))), nlp.get_pipe("sentence_ranker").to_bytes()
    nlp.remove_pipe("passage_retriever")
    nlp.update([Example.from_dict(nlp.make_doc(bees), {"cats": {"A": 1}})])
    assert nlp.get_pipe("sentence_ranker").to_bytes() == weights
    assert summary(nlp(asked(nlp, bees))) == expected


def test_a_pipelines_own_vectors_find_its_synonyms():
    encoder = {"@misc": "spacy_toc.VocabEncoder.v1"}
    nlp, random = spacy.blank("en"), np.random.default_rng(0)
    nlp.add_pipe("sentence_ranker", config={"encoder": encoder, "min_on_topic": 0.0})
    texts = ["Lunch is served in the hall.", "The zorp was towed away on Monday.", "Rain fell."]
    for words in "lunch", "hall", "rain", "zorp blick":
        vector = random.normal(size=30).astype(np.float32)
        for word in words.split():
            nlp.vocab.set_vector(word, vector)
    assert summary(nlp(asked(nlp, "\n\n".join(texts), "blick"))).startswith(texts[1])


@pytest.mark.parametrize(
    "call",
    [
        lambda summarizer: summarizer.index([3]),
        lambda summarizer: summarizer.index(b"bytes"),
        lambda summarizer: summarizer.index("Text.").summarize(["a", "b"]),
    ],
)
def test_wrong_types_are_named(default, call):
    with pytest.raises(TypeError, match="must be of type"):
        call(default)
