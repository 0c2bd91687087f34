"""What the ranker knows about each sentence of the focus, in groups that a config can switch."""

from collections.abc import Callable, Sequence

import numpy as np


from .arrays import Bags, by_highest, gather, lengths_of, owners_of, project, unit_length
from .index import Index
from .inquiry import Inquiry
from .retrieval import EMPHASES, WINDOWS, surrounding_means
from .topic import FEATURES

Features = dict[str, np.ndarray]
_SMOOTHED = "in the paragraph", "nearby", "in the region"


def describe(inquiry: Inquiry, groups: Sequence[str]) -> tuple[list[str], np.ndarray]:
    """Return the features' names, and their values as (sentence, feature)."""
    features: Features = {}
    for group in groups:
        features |= GROUPS[group](inquiry)
    return list(features), np.array(list(features.values()), np.float32).T


def _paper(inquiry: Inquiry) -> Features:
    expansion = inquiry.expansion
    rows = expansion.topic.sentences.searchsorted(inquiry.focus.sentences)
    features = dict(zip(FEATURES, by_highest(expansion.features()[:, rows])))
    return features | {"aligned with the query": inquiry.aligned[rows]}


def _keywords(inquiry: Inquiry) -> Features:
    index, focus, question = inquiry.index, inquiry.focus, inquiry.question
    sentences, ones = focus.sentences, np.ones(len(focus.sentences))
    features = {"keywords overall": focus.scores, "no keywords": ones * (not question.keywords)}
    for name, by_idf, by_rarity in zip(WINDOWS, focus.by_idf, focus.by_rarity):
        features[f"keywords {name}"] = by_idf
        features[f"rare keywords {name}"] = by_rarity
    for emphasis, scores in zip(EMPHASES, focus.by_emphasis):
        features |= {f"{emphasis} keywords {name}": row for name, row in zip(WINDOWS, scores)}
    for name, coverage in zip(WINDOWS, focus.coverage[:3]):
        features[f"share of the query {name}"] = coverage

    positions, bounds = gather(index.bounds, sentences)
    phrases = np.zeros(len(positions))
    terms, content = index.stream[positions], index.is_content[positions]
    for first, second in question.pairs:
        phrases[:-1] += (terms[:-1] == first) & (terms[1:] == second)
    phrases[:-1] *= 0.3 + 0.7 * (content[:-1] & content[1:])
    owners = owners_of(bounds)
    opening = np.arange(len(positions)) - bounds[owners] < 5
    asked = question.likeness[terms] > 0.5
    strong = sum(keyword.strength == 1 for keyword in question.keywords)
    peak = focus.scores.argmax()
    same_source = index.sources[sentences] == index.sources[sentences[peak]]
    distances = index.bounds[sentences] - index.bounds[sentences[peak]]
    distances = np.where(same_source, np.log1p(abs(distances) / 30) * np.sign(distances), np.nan)
    own = focus.coverage[0]
    spread = {
        "query phrases": np.sqrt(np.bincount(owners, phrases, len(sentences))),
        "speaker named in the query": question.speakers[index.sentences.speakers[sentences]],
    }
    return (
        features
        | _with_surroundings(inquiry, spread)
        | {
            "keyword as subject": np.bincount(owners, asked & opening, len(sentences)) > 0,
            "number of keywords": ones * np.log1p(strong),
            "query names a speaker": ones * question.speakers.any(),
            "rivals for the query": np.log(len(own) + 1 - np.sort(own).searchsorted(0.9 * own)),
            "best share of the query": ones * own.max(),
            "source of the best match": same_source,
            "after the best match": np.where(same_source, distances, 0).clip(0, 5),
            "before the best match": np.where(same_source, -distances, 0).clip(0, 5),
        }
    )


def _meaning(inquiry: Inquiry) -> Features:
    index, focus, asked = inquiry.index, inquiry.focus, inquiry.question.vector
    sentences, bags = focus.sentences, focus.bags
    vectors, sources = index.vectors[sentences], index.sources[sentences]
    trust = focus.scores**4 * np.sqrt(lengths_of(bags.bounds))
    centre = unit_length(project(vectors.T, trust))
    source_vectors = index.source_vectors[sources]
    passage_vectors = index.passage_vectors[index.passages[sentences]]
    to_query, to_centre = project(vectors, asked), project(vectors, centre)
    features = _with_surroundings(
        inquiry,
        {
            "meaning of the query": to_query,
            "words like the query's": _related_terms(inquiry),
            "meaning of the topic": to_centre,
            "terms of the topic": _shared_terms(bags, index.rarity[focus.terms], trust),
            "distinctive terms of the topic": _shared_terms(bags, index.idf[focus.terms], trust),
        },
    )
    values = np.array(list(features.values()))
    names = [f"{name}, against the best" for name in features]
    features |= zip(names, values - values.max(axis=1, keepdims=True))
    source_to_query, source_to_centre = (
        project(source_vectors, asked),
        project(source_vectors, centre),
    )
    return features | {
        "passage like the best match's": project(passage_vectors, passage_vectors[focus.scores.argmax()]),
        "follows on": np.append(0, np.einsum("ij,ij->i", passage_vectors[:-1], vectors[1:])),
        "source near the query": source_to_query - source_to_query.max(),
        "source near the topic": source_to_centre - source_to_centre.max(),
        "typical of its source": np.einsum("ij,ij->i", vectors, source_vectors),
    }


def _form(inquiry: Inquiry) -> Features:
    names, table = inquiry.index.keep("form", lambda: _form_table(inquiry.index))
    return dict(zip(names, table[inquiry.focus.sentences].T))


def _form_table(index: Index) -> tuple[list[str], np.ndarray]:
    bags, sizes = index.bags, lengths_of(index.bags.bounds)
    source_words = index.source_words[index.sources]
    below = source_words - index.depths - index.sentences.costs
    features = index.form | {
        "content words": sizes / lengths_of(index.bounds).clip(1),
        "rare words": bags.row_sums(index.rarity[bags.terms]) / (sizes + 1),
        "start of the source": 1 / (1 + index.depths / 25),
        "early in the source": 1 / (1 + index.depths / 250),
        "place in the source": index.depths / source_words,
        "end of the source": 1 / (1 + below / 100),
        "length of the source": np.log(source_words.clip(20, 3000)),
    }
    return list(features), np.column_stack([f.astype(np.float32) for f in features.values()])


def _related_terms(inquiry: Inquiry) -> np.ndarray:
    """Return how near each sentence's nearest terms come to the keywords, however far that is."""
    focus, keywords = inquiry.focus, inquiry.question.keywords
    if not keywords:
        return np.zeros(len(focus.sentences))
    meanings = np.array([keyword.strength * keyword.meaning for keyword in keywords], np.float32)
    cosines = meanings @ inquiry.index.term_vectors[focus.terms].T
    nearness = np.square((cosines - 0.25).clip(0, 0.4)).sum(axis=0) * inquiry.index.rarity[focus.terms]
    return by_highest(np.sqrt(focus.bags.row_sums(nearness[focus.bags.terms])))


def _shared_terms(bags: Bags, weights: np.ndarray, trust: np.ndarray) -> np.ndarray:
    """Return each sentence's likeness to all the others, weighted by the trust in them."""
    values = weights[bags.terms]
    values = values / np.sqrt(bags.row_sums(values**2) + 25)[bags.rows]
    own = values * trust[bags.rows]
    others = np.bincount(bags.terms, own, bags.width)[bags.terms] - own
    return by_highest(bags.row_sums(values * np.sqrt(others.clip(0))))


def _with_surroundings(inquiry: Inquiry, features: Features) -> Features:
    """Add each feature's mean over the focus's sentences in a few windows."""
    values, smoothed = np.array(list(features.values())), dict(features)
    for window in _SMOOTHED:
        means = surrounding_means(inquiry.index, inquiry.focus, values, window)
        smoothed |= {f"{name} {window}": mean for name, mean in zip(features, means)}
    return smoothed


GROUPS: dict[str, Callable[[Inquiry], Features]] = {
    "paper": _paper,
    "keywords": _keywords,
    "meaning": _meaning,
    "form": _form,
}
