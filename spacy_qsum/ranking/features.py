"""What the sentence network knows about each sentence, in groups that a config can switch."""

from collections.abc import Callable, Iterator, Sequence

import numpy as np

from spacy_toc.common.ml.networks import Features
from spacy_toc.common.ml.vectors import by_highest, project, unit_length
from spacy_toc.common.text.ragged import lengths_of

from ..index.index import Index
from ..paper.steps import FEATURES, Clustering, aligned_sentences, expand, sentence_features
from ..paper.topic import ask
from ..retrieval.focus import EMPHASES
from ..retrieval.inquiry import Inquiry, TopicSettings
from ..retrieval.matching import WINDOWS

Block = tuple[Sequence[str], np.ndarray]  # Names, and a row of values for each.
_SMOOTHED = "in the paragraph", "nearby", "in the region"
_BY_IDF = [f"keywords {window}" for window in WINDOWS]
_BY_RARITY = [f"rare keywords {window}" for window in WINDOWS]
_BY_EMPHASIS = [f"{kind} keywords {window}" for kind in EMPHASES for window in WINDOWS[:4]]
_COVERAGE = [f"share of the query {window}" for window in WINDOWS[:3]]
_SUBJECT = 5  # Positions at the start of a sentence.


def describe(inquiry: Inquiry, groups: Sequence[str]) -> Features:
    """Return each feature's value for each sentence."""
    blocks = (block for group in groups for block in GROUPS[group](inquiry))
    return {name: row for names, values in blocks for name, row in zip(names, values)}


def topic_terms(inquiry: Inquiry, weights: np.ndarray) -> np.ndarray:
    """Return each sentence's likeness to the others, of which those on the query count most."""
    bags = inquiry.focus.bags
    values = weights[inquiry.focus.terms][bags.terms]
    values = values / np.sqrt(bags.row_sums(values**2) + 25)[bags.rows]
    own = values * inquiry.focus.trust[bags.rows]
    others = np.bincount(bags.terms, own, bags.width)[bags.terms] - own
    return by_highest(bags.row_sums(values * np.sqrt(abs(others))))


def query_phrases(inquiry: Inquiry) -> np.ndarray:
    """Return how many pairs of adjacent query words each sentence has, as a square root."""
    index, (positions, owners) = inquiry.index, inquiry.positions
    terms, phrases = index.stream[positions], np.zeros(len(inquiry.focus.sentences))
    for first, second in sorted(inquiry.question.pairs):
        weight = 1 if index.passage_spread[first] and index.passage_spread[second] else 0.3
        phrases[owners[:-1][(terms[:-1] == first) & (terms[1:] == second)]] += weight
    return np.sqrt(phrases)


def _paper(inquiry: Inquiry) -> Iterator[Block]:
    """An earlier stage that the pipeline lacks runs now, with its defaults."""
    sentences, expansion, aligned = inquiry.focus.sentences, inquiry.expansion, inquiry.candidates
    inquiry.topic = inquiry.topic or TopicSettings(narrow=True)
    expansion = expand(inquiry, Clustering()) if expansion is None else expansion
    rows = ask(inquiry).topic.sentences.searchsorted(sentences)
    yield FEATURES, by_highest(sentence_features(inquiry, expansion)[:, rows])
    aligned = aligned_sentences(inquiry) if aligned is None else aligned
    yield ["aligned with the query"], np.isin(sentences, aligned)[None]


def _keywords(inquiry: Inquiry) -> Iterator[Block]:
    index, focus, question = inquiry.index, inquiry.focus, inquiry.question
    sentences, size = focus.sentences, len(focus.sentences)
    yield _BY_IDF, focus.by_idf
    yield _BY_RARITY, focus.by_rarity
    yield _BY_EMPHASIS, focus.by_emphasis[:, :4].reshape(-1, size)
    yield _COVERAGE, focus.coverage[:3]

    positions, owners = inquiry.positions
    terms, starts = index.stream[positions], focus.edges[:, 0, 0]
    asked = (question.likeness[terms] > 0.5).nonzero()[0]
    leads = np.zeros(size)
    leads[owners[asked[positions[asked] - starts[owners[asked]] < _SUBJECT]]] = 1
    named = question.speakers[index.sentences.speakers[sentences]]
    spread = _block({"query phrases": query_phrases(inquiry), "speaker named in the query": named})
    yield _with_surroundings(inquiry, *spread)

    peak, sources, own = focus.scores.argmax(), index.sources[sentences], focus.coverage[0]
    same_source, distances = sources == sources[peak], starts - starts[peak]
    far = np.minimum(np.log1p(abs(distances) / 30), 5) * same_source
    yield _block(
        {
            "keywords overall": focus.scores,
            "keyword as subject": leads,
            "rivals for the query": np.log(size + 1 - np.sort(own).searchsorted(0.9 * own)),
            "source of the best match": same_source,
            "after the best match": far * (distances > 0),
            "before the best match": far * (distances < 0),
        }
    )
    names, values = _block(
        {
            "no keywords": not question.keywords,
            "number of keywords": np.log1p(sum(k.strength == 1 for k in question.keywords)),
            "query names a speaker": question.speakers.any(),
            "best share of the query": own.max(),
        }
    )
    yield names, values[:, None].repeat(size, axis=1)


def _meaning(inquiry: Inquiry) -> Iterator[Block]:
    index, focus, vectors = inquiry.index, inquiry.focus, inquiry.vectors
    centre = unit_length(project(vectors.T, inquiry.focus.trust))
    directions = np.array([inquiry.question.vector, centre])
    to_query, to_centre = directions @ vectors.T
    likeness = {
        "meaning of the query": to_query,
        "meaning of the topic": to_centre,
        "words like the query's": _related_terms(inquiry),
        "terms of the topic": topic_terms(inquiry, index.rarity),
        "distinctive terms of the topic": topic_terms(inquiry, index.idf),
    }
    names, values = _with_surroundings(inquiry, *_block(likeness))
    yield names, values
    yield [f"{name}, against the best" for name in names], _against_the_best(values)
    by_source = directions @ index.source_vectors[index.sources[focus.sentences]].T
    yield ["source near the query", "source near the topic"], _against_the_best(by_source)
    passages = index.passage_vectors[index.passages[focus.sentences]]
    yield (
        ["passage like the best match's"],
        project(passages, passages[focus.scores.argmax()])[None],
    )


def _form(inquiry: Inquiry) -> Iterator[Block]:
    names, table = inquiry.index.keep("form", lambda: _form_table(inquiry.index))
    index, sentences = inquiry.index, inquiry.focus.sentences
    yield names, table[sentences].T
    before = index.passage_vectors[index.passages[sentences - 1]]
    around = np.array([before, index.source_vectors[index.sources[sentences]]])
    yield ["follows on", "typical of its source"], np.einsum("ij,kij->ki", inquiry.vectors, around)


def _form_table(index: Index) -> tuple[list[str], np.ndarray]:
    bags, sizes = index.bags, lengths_of(index.bags.bounds)
    source_words = index.source_words[index.sources]
    below = source_words - index.depths - index.sentences.costs
    features = index.form | {
        "content words": sizes / lengths_of(index.bounds).clip(1),
        "rare words": bags.row_sums(index.rarity[bags.terms]) / (sizes + 1),
        "start of the source": 1 / (1 + index.depths / 25),
        "early in the source": 1 / (1 + index.depths / 250),
        "end of the source": 1 / (1 + below / 100),
        "length of the source": np.log(source_words.clip(20, 3000)),
    }
    return list(features), np.column_stack([f.astype(np.float32) for f in features.values()])


def _related_terms(inquiry: Inquiry) -> np.ndarray:
    """Return how near each sentence's terms come to the keywords, even short of being synonyms."""
    index, focus, keywords = inquiry.index, inquiry.focus, inquiry.question.keywords
    if not keywords:
        return np.zeros(len(focus.sentences))
    meanings = np.array([keyword.strength * keyword.meaning for keyword in keywords], np.float32)
    cosines = meanings @ index.term_vectors[focus.terms].T
    nearness = np.square(np.minimum(np.maximum(cosines - 0.25, 0), 0.4)).sum(axis=0)
    nearness *= index.rarity[focus.terms]
    return by_highest(np.sqrt(focus.bags.row_sums(nearness[focus.bags.terms])))


def _block(features: dict[str, object]) -> Block:
    return list(features), np.array(list(features.values()), float)


def _against_the_best(values: np.ndarray) -> np.ndarray:
    return values - values.max(axis=1, keepdims=True)


def _with_surroundings(inquiry: Inquiry, names: Sequence[str], values: np.ndarray) -> Block:
    """Add each feature's mean over a few windows."""
    means = [inquiry.focus.means(values, window) for window in _SMOOTHED]
    smoothed = [f"{name} {window}" for window in _SMOOTHED for name in names]
    return [*names, *smoothed], np.concatenate([values, *means])


GROUPS: dict[str, Callable[[Inquiry], Iterator[Block]]] = {
    "paper": _paper,
    "keywords": _keywords,
    "meaning": _meaning,
    "form": _form,
}
