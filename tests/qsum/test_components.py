import subprocess
import sys

import pytest
import spacy
from spacy.tokens import Doc, DocBin, Span

import spacy_qsum
from spacy_toc.common.runtime.errors import InputError

NAMES = ("passage_retriever", "sentence_ranker")
QUERY = "How is honey harvested?"
SPAWNED = """
import multiprocessing, sys, spacy

if __name__ == "__main__":
    multiprocessing.set_start_method("spawn")
    nlp = spacy.blank("en")
    for name in ("cem_term_expander", "marcu_aligner", "sentence_ranker"):
        nlp.add_pipe(name)

    def summaries(processes):
        docs = [nlp.make_doc(sys.argv[1]) for _ in range(3)]
        for doc, query in zip(docs, ["honey", "winter", None]):
            doc._.qsum_query = query
        docs = nlp.pipe(docs, n_process=processes, batch_size=1)
        return [(str(list(d.spans["qsum_summary"])), d._.qsum_result["summary"]) for d in docs]

    assert summaries(1) == summaries(2)  # The second sends loaded weights to the workers.
    print(len(set(summaries(1))))
"""


def blank(*names):
    nlp = spacy.blank("en")
    for name in names:
        nlp.add_pipe(name)
    return nlp


def answer(nlp, text, query=QUERY):
    doc = nlp.make_doc(text) if isinstance(text, str) else text
    doc._.qsum_query, doc._.qsum_words = query, 80
    return nlp(doc)


def texts(doc):
    return [span.text for span in doc.spans["qsum_summary"]]


@pytest.fixture(scope="module")
def expected(default, bees):
    return [sentence.text for sentence in default.index(bees).summarize(QUERY, words=80).sentences]


def test_a_doc_gets_what_a_collection_gets(summarizer, bees):
    summary = summarizer.index(bees).summarize(QUERY, words=80)
    doc = answer(summarizer.nlp, bees)
    spans = [(span.start_char, span.end_char) for span in doc.spans["qsum_summary"]]
    assert spans == [(sentence.start, sentence.end) for sentence in summary.sentences] != []
    assert doc._.qsum_result == summary.to_json()


def test_each_component_works_alone(bees, expected):
    assert answer(blank("cem_term_expander"), bees)._.qsum_expansion
    aligned = answer(blank("marcu_aligner"), bees)
    assert "honey" in str(list(aligned.spans["qsum_candidates"]))
    assert texts(answer(blank("sentence_ranker"), bees)) == expected
    together = answer(blank("cem_term_expander", "marcu_aligner", "sentence_ranker"), bees)
    assert "honey" in str(texts(together)) and not together.has_annotation("SENT_START")


@pytest.mark.parametrize("text", ["", " \n", "..."])
def test_a_doc_without_words(text):
    doc = blank(*NAMES)(text)
    assert texts(doc) == [] and doc._.qsum_result["matched"] is False


def test_a_doc_can_be_asked_again(bees):
    nlp = blank(*NAMES)
    doc = answer(nlp, bees, "winter")
    assert texts(doc) != texts(answer(nlp, doc)) == texts(answer(nlp, bees))


def test_source_spans_make_a_doc_a_collection(default, bees):
    nlp, named = default.nlp, {f"part {n}": text for n, text in enumerate(bees.split("\n\n"))}
    docs = [nlp.make_doc(text) for text in named.values()]
    for name, doc in zip(named, docs):
        doc.spans["sources"] = [Span(doc, 0, len(doc), name)]
    joined = answer(nlp, Doc.from_docs(docs))
    spans = joined.spans["qsum_summary"]
    summary = default.index(named).summarize(QUERY, words=80)
    assert [(s.label_, s.text) for s in spans] == [(s.source, s.text) for s in summary.sentences]


def test_results_survive_a_docbin(bees, expected):
    nlp = blank(*NAMES)
    doc = answer(nlp, bees)
    data = DocBin(docs=[doc], store_user_data=True).to_bytes()
    (restored,) = DocBin().from_bytes(data).get_docs(nlp.vocab)
    assert texts(restored) == expected == texts(nlp(restored))
    assert restored._.qsum_result["summary"] == " ".join(expected)


def test_pipelines_survive_disk_and_bytes(summarizer, bees, tmp_path):
    nlp = summarizer.nlp
    nlp.to_disk(tmp_path)
    from_bytes = spacy.util.load_model_from_config(nlp.config).from_bytes(nlp.to_bytes())
    for restored in (spacy.load(tmp_path), spacy_qsum.load(tmp_path).nlp, from_bytes):
        assert texts(answer(restored, bees)) == texts(answer(nlp, bees))


def test_damaged_weights_are_refused(default, tmp_path):
    default.nlp.to_disk(tmp_path)
    file = tmp_path / "sentence_ranker" / "weights.msgpack"
    file.write_bytes(file.read_bytes()[:-9])
    with pytest.raises(InputError, match="damaged"):
        spacy_qsum.load(tmp_path)


def test_initializing_keeps_the_bundled_weights(bees, expected):
    nlp = blank(*NAMES)
    nlp.initialize()
    assert texts(answer(nlp, bees)) == expected


def test_spawned_processes_agree_with_one(bees, tmp_path):
    (program := tmp_path / "program.py").write_text(SPAWNED)
    run = subprocess.run([sys.executable, program, bees], stdout=subprocess.PIPE, check=True)
    assert int(run.stdout) == 3


@pytest.mark.parametrize("config", [{"method": "x"}, {"features": ["x"]}, {"max_sentences": 40}])
def test_bad_settings_are_refused(config):
    with pytest.raises(InputError, match=next(iter(config))):
        spacy.blank("en").add_pipe("sentence_ranker", config=config)
