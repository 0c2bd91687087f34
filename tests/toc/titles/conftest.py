import numpy as np
import pytest
import spacy

import spacy_toc
from spacy_toc.common.bridge.docs import make_doc
from spacy_toc.common.bridge.outline import get_sections
from spacy_toc.common.readers.trees import tree_document
from spacy_toc.titles.shortlist import Shortlist

TOPICS = {
    "Tide tables": "Tide tables give the times of high water. A skipper reads the tide tables "
    "before leaving, because the bar dries out at low water. Tide tables are sold at the quay.",
    "Anchor chain": "The anchor chain runs from a locker in the bow. Rust weakens an anchor chain, "
    "so the crew turns it every winter. A worn anchor chain may part in a gale.",
    "Distress flares": "Distress flares show rescuers where the boat is. Keep the distress flares "
    "dry and within reach. Old distress flares go back to the coastguard.",
}


@pytest.fixture(scope="session")
def gold_tree():
    children = [{"title": title, "text": text, "children": []} for title, text in TOPICS.items()]
    parent = {"title": "Safe boats", "text": "Safe boats need care.", "children": children[1:]}
    return {"id": "boats", "text": "", "children": [children[0], parent]}


@pytest.fixture(scope="session")
def nlp():
    return spacy.load("spacy_toc")


@pytest.fixture(scope="session")
def titles_of(nlp):
    """Title a list of sibling texts, or of nodes."""

    def titles(nodes, pipeline=nlp):
        children = [{"text": node} if isinstance(node, str) else node for node in nodes]
        doc = make_doc(tree_document({"text": "", "children": children}, "test"), pipeline)
        return [span.label_ for span in pipeline(doc).spans["toc"]]

    return titles


@pytest.fixture(scope="session")
def paper():
    return spacy_toc.load("paper")


@pytest.fixture(scope="session")
def titler(paper):
    generator = paper.get_pipe("toc_title_generator")
    generator.require_weights()
    return generator.titler


@pytest.fixture
def shortlist(paper, titler, gold_tree):
    """Return the gold tree's words, with so many on each shortlist."""

    def words(size):
        doc = paper.get_pipe("brown_cluster_tagger")(
            make_doc(tree_document(gold_tree, "boats"), paper)
        )
        own = paper.get_pipe("toc_title_generator").shortlist(doc, get_sections(doc))
        return Shortlist(own.text, own.tree, size)

    return words


@pytest.fixture
def randomise():
    random = np.random.default_rng(0)
    return lambda weights: {name: random.normal(size=len(row)) for name, row in weights.items()}
