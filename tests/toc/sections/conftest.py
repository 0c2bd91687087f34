import random

import pytest
import spacy

TOPICS = [
    "bee hive honey queen nectar pollen swarm comb drone wax",
    "volcano lava magma crater eruption ash basalt vent caldera fissure",
    "bank loan interest mortgage credit deposit debt borrower lender savings",
    "violin orchestra melody chord conductor symphony tempo cello concert sonata",
    "compiler parser syntax token variable function register linker bytecode debugger",
    "harbour ferry anchor sail tide captain cargo pier hull voyage",
]
FRAMES = [
    "The {} of a {} depends on the {} and on each {} near it.",
    "A {} with no {} soon loses its {} to another {}.",
    "Every {} has a {}, so the {} follows the {} closely.",
]


def write_topic(words, rng, paragraphs=5):
    def sentence():
        return rng.choice(FRAMES).format(*rng.sample(words.split(), 4))

    return "\n\n".join(" ".join(sentence() for _ in range(5)) for _ in range(paragraphs))


@pytest.fixture(scope="session")
def parts():
    """Six texts of about 450 words, each on a subject of its own."""
    rng = random.Random(0)
    return [write_topic(words, rng, rng.randint(6, 8)) for words in TOPICS]


@pytest.fixture(scope="session")
def segment():
    """Return the sections of a text or a reader's document, under some settings."""
    from spacy_toc.common.bridge.docs import make_doc
    from spacy_toc.common.bridge.outline import get_sections

    pipelines = {}

    def run(source, lang="en", **settings):
        if lang not in pipelines:
            pipelines[lang] = spacy.blank(lang)
        nlp = pipelines[lang]
        doc = nlp.make_doc(source) if isinstance(source, str) else make_doc(source, nlp)
        return get_sections(nlp.create_pipe("toc_segmenter", config=settings)(doc))

    return run
