"""What the answer network knows about each sentence of the focus."""

import numpy as np

from spacy_toc.common.lang import english
from spacy_toc.common.ml.networks import Features
from spacy_toc.common.ml.vectors import project
from spacy_toc.common.text.ragged import columns, expand, lengths_of, owners_of, renumber, runs_of

from ..index.bags import Bags
from ..index.index import Index
from ..retrieval.inquiry import Inquiry
from .features import query_phrases
from .readability import is_apparatus

QUESTION_KINDS = len(english.QUESTION_KINDS) + 1
SCOPES = (
    "in the sentence", "in the one before", "in the one after", "with the one before",
    "with those beside it", "in the paragraph", "in its heading", "in the headings above",
    "with its heading", "with all headings", "in the paragraph and its headings",
)  # fmt: skip
_UNRELATED, _ALIKE = 0.2, 0.85  # Cosines.
_DEEPEST_TRAIL = 4


def describe_answers(inquiry: Inquiry) -> tuple[Features, np.ndarray]:
    """Return the features of each sentence, and as its one id the kind of question."""
    index, focus, question = inquiry.index, inquiry.focus, inquiry.question
    sentences, kind = focus.sentences, question_kind(inquiry)
    literal, by_meaning = _shares_of_the_query(inquiry)
    to_query = columns(
        project(inquiry.vectors, question.vector),
        project(index.passage_vectors[index.passages[sentences]], question.vector),
        project(index.source_vectors[index.sources[sentences]], question.vector),
    )
    form, fits = index.keep("answer form", lambda: _form(index))
    features = {f"keywords {scope}": shares for scope, shares in zip(SCOPES, literal)}
    features |= {f"like words {scope}": shares for scope, shares in zip(SCOPES, by_meaning)}
    features |= {
        "keywords around it": focus.by_idf.T,
        "meaning of the query": columns(to_query, to_query - to_query.max(axis=0)),
        "query phrases": query_phrases(inquiry),
        "keywords close together": _closeness(inquiry),
        "kind of answer asked for": fits[sentences, kind],
        "form": form[sentences],
        "kind of query": np.tile(
            [np.log1p(len(question.keywords)), index.has_meanings], (len(sentences), 1)
        ),
    }
    return features, np.full((len(sentences), 1), kind)


def question_kind(inquiry: Inquiry) -> int:
    """Return 0, or one more than the place in `QUESTION_KINDS` of what is asked."""
    forms, text = inquiry.index.language.question_kinds, inquiry.question.text
    kinds = enumerate(english.QUESTION_KINDS, 1)
    return next((n for n, kind in kinds if kind in forms and forms[kind].search(text)), 0)


def _shares_of_the_query(inquiry: Inquiry) -> np.ndarray:
    """Return how much of the query each scope has: (literal or not, scope, sentence, weights)."""
    index, focus, keywords = inquiry.index, inquiry.focus, inquiry.question.keywords
    sentences, headings = focus.sentences, index.headings
    own = _matches(inquiry, focus.bags, focus.terms)
    for row, keyword in zip(own[0], keywords):  # Positions know of what terms do not.
        owners, places = expand(*keyword.positions.searchsorted(focus.edges[:, 0].T))
        np.maximum.at(row, owners, keyword.likeness[places].astype(np.float32))
    own[1] = own.max(axis=0)

    trails = [headings.own[sentences]]
    for _ in range(_DEEPEST_TRAIL - 1):
        trails.append(headings.parents[trails[-1]])
    distinct, which = renumber(np.concatenate(trails) % len(headings.parents))
    in_headings = _matches(inquiry, *headings.bags.take(distinct).compact())
    for number, keyword in enumerate(keywords):
        if keyword.is_verbatim:
            in_headings[:, number] = [headings.names(h, keyword.word) for h in distinct.tolist()]
    in_trails = in_headings[..., which.reshape(len(trails), -1)]
    heading, trail = in_trails[:, :, 0], in_trails.max(axis=2)

    follows = (np.diff(sentences) == 1) & (np.diff(index.sources[sentences]) == 0)
    before, after = np.zeros((2, *own.shape), np.float32)
    before[..., 1:], after[..., :-1] = own[..., :-1] * follows, own[..., 1:] * follows
    blocks = runs_of(index.sentences.blocks[sentences])
    paragraph = np.maximum.reduceat(own, blocks[:-1], axis=2)[..., owners_of(blocks)]
    with_before, join = np.maximum(own, before), np.maximum
    scopes = [own, before, after, with_before, join(with_before, after), paragraph, heading, trail]
    scopes += [join(own, heading), join(own, trail), join(paragraph, trail)]

    weights = _weightings(inquiry, own[0])
    shares = weights.astype(np.float32) @ np.stack(scopes, axis=1)
    behind = shares[:, :, :1] - shares[:, :, :1].max(axis=3, keepdims=True)
    return np.concatenate([shares, behind], axis=2).swapaxes(2, 3)


def _weightings(inquiry: Inquiry, matches: np.ndarray) -> np.ndarray:
    """Return each keyword's share of the query, by several measures of what matters."""
    keywords, headings = inquiry.question.keywords, inquiry.index.headings
    strengths, rarities, idfs = np.array([(k.strength, k.rarity, k.idf) for k in keywords]).T
    # A keyword that all the best sentences have tells none of them from another.
    best = inquiry.focus.scores**4
    telling = -np.log((matches @ best + 0.1) / (best.sum() + 0.2))
    # A subject, unlike a chance word, comes in bursts and in headings.
    passages = (len(inquiry.index.passage_words) + 1) / np.exp(idfs)
    bursts = np.array([(k.likeness.sum() + 2) for k in keywords]) / (passages + 2)
    headed = np.array([len(headings.having(k.forms)) for k in keywords]) / (passages + 2)
    topical = np.sqrt(idfs * rarities) * bursts.clip(max=2.5) * (1 + np.sqrt(headed.clip(max=1)))
    weights = np.array([idfs, rarities * np.sqrt(idfs), telling * np.sqrt(rarities), topical])
    weights *= strengths
    return weights / (weights.sum(axis=1, keepdims=True) + 1e-9)


def _matches(inquiry: Inquiry, bags: Bags, terms: np.ndarray) -> np.ndarray:
    """Return each keyword's best match in each bag: (literally or by meaning, keyword, bag)."""
    keywords = inquiry.question.keywords
    likeness = np.zeros((2, len(keywords), len(terms) + 1), np.float32)
    for row, keyword in zip(likeness[0], keywords):
        for term, value in keyword.forms.items():
            place = terms.searchsorted(term)
            row[place] = value * (place < len(terms) and terms[place] == term) or row[place]
    vectors = inquiry.index.term_vectors.take(terms, axis=0)
    cosines = np.array([keyword.meaning for keyword in keywords]) @ vectors.T
    likeness[1, :, :-1] = np.minimum((cosines - _UNRELATED) / (_ALIKE - _UNRELATED), 1)
    likeness[1] = likeness.max(axis=0)
    entries = likeness.take(np.append(bags.terms, len(terms)), axis=2)
    return np.maximum.reduceat(entries, bags.bounds[:-1], axis=2) * (lengths_of(bags.bounds) > 0)


def _closeness(inquiry: Inquiry) -> np.ndarray:
    """How near each other a sentence's keywords stand, how early, and how much else it says."""
    (positions, owners), size = inquiry.positions, len(inquiry.focus.sentences)
    terms = inquiry.index.stream[positions]
    asked = (inquiry.question.likeness[terms] > 0.5).nonzero()[0]
    rows, terms = owners[asked], terms[asked]
    is_pair = (rows[1:] == rows[:-1]) & (terms[1:] != terms[:-1])
    starts = inquiry.focus.edges[rows, 0, 0]
    content = lengths_of(inquiry.focus.bags.bounds)
    return columns(
        np.log1p(np.bincount(rows[1:], is_pair / np.diff(asked), size)),
        np.log1p(np.bincount(rows, 1 / (1 + (positions[asked] - starts) / 3), size)),
        np.minimum(np.bincount(rows, minlength=size) / (content + 1), 1),
    )


def _form(index: Index) -> tuple[np.ndarray, np.ndarray]:
    """Return each sentence's form, and whether it has what each kind of question asks for."""
    form, sentences, headings = index.form, index.sentences, index.headings
    is_row = sentences.kinds == "row"  # Its form is that of a table, and no fault.
    below_heading = np.arange(len(sentences)) - headings.sentences[0, headings.own]
    in_english = np.float32(index.is_english)
    table = columns(
        form["length"].clip(max=4.5),
        form["full stop"] | is_row,
        form["question"] > 0,
        np.roll(form["question"] > 0, 1),
        form["symbols"] * ~is_row,
        is_apparatus(index) & ~is_row,
        form["opens a paragraph"],
        form["opens in lower case"] & ~is_row,
        form["opens on a pronoun"] * in_english,
        form["opens on a connective"] * in_english,
        1 / (1 + index.depths / 25),
        (headings.own >= 0) / (1 + below_heading),
    )
    fits = [
        np.zeros(len(sentences)),
        *(index.having(english.ANSWER_WORDS[kind]) for kind in english.QUESTION_KINDS),
    ]
    return table, columns(*fits)
