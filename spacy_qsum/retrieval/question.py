"""What a query asks for, in the terms of one collection."""

from dataclasses import dataclass
from itertools import pairwise
from typing import NamedTuple

import numpy as np

from spacy_toc.common.lang.english import (
    ASKS_FOR_A_FACT,
    FILLERS,
    FRAMING,
    FRAMING_TALK,
    WHOLE_TEXT,
)
from spacy_toc.common.lang.table import WIDTH, get_background
from spacy_toc.common.ml.vectors import project, unit_length
from spacy_toc.common.text.ragged import lengths_of, owners_of

from ..index.index import Index
from ..index.terms import read_terms

_PASSAGES_PER_USE = 2000  # A term that is used less often stands in for no other.
_MOST_NAMESAKES = 3
_WEAK = 0.25  # The weight of a word that frames the question or names a speaker.
_TELLING_STOP_WORD = 2.2  # Stop words of a higher IDF, such as "move" or "amount", can be topics.
_NO_TOPICS = FILLERS | frozenset({"why", "whom", "whose", "whether", "regarding", "did", "does"})
_SIMILAR, _MOST_SIMILAR, _SKETCH = 0.55, 6, 32


class Keyword(NamedTuple):
    """A term of the query, with the places where it or a term of like meaning occurs."""

    term: int  # -1 where the collection lacks the term itself.
    strength: float
    rarity: float  # In the language.
    meaning: np.ndarray  # Zeros where it is unknown.
    positions: np.ndarray
    likeness: np.ndarray  # At each position; 1 for the term itself.


@dataclass
class Question:
    """A query and its title."""

    keywords: list[Keyword]
    pairs: set[tuple[int, int]]  # Adjacent terms, stop words included.
    likeness: np.ndarray  # Of each of the collection's terms to a keyword.
    vector: np.ndarray
    speakers: np.ndarray  # Whether each speaker is named, then False for "no speaker".
    wants_a_fact: bool

    @property
    def is_specific(self) -> bool:
        """Whether it asks about a subject or a speaker, and not about the text as a whole."""
        return bool(self.keywords or self.speakers.any())


def read_question(index: Index, text: str) -> Question:
    """Find the keywords of a query, and the speakers that it names."""
    terms, parts, _ = read_terms([text], index.language)
    ids = np.array([index.terms.ids.get(stem, -1) for stem in terms.stems], np.int64)
    in_order = ids[terms.of_part[parts]]
    capitals = terms.is_capitalised[parts[1:]]  # The first word has a capital in any case.
    capitalised = set(in_order[1:][capitals].tolist())
    speakers = _named_speakers(index, in_order, capitalised)
    names = set(index.speaker_terms[speakers[owners_of(index.speaker_bounds)]].tolist()) - {-1}
    rarities = get_background().idf[terms.rows] if index.is_english else np.ones(len(ids))

    framing = FRAMING_TALK if index.sentences.speaker_names else FRAMING
    framing = framing if index.language.code == "en" else frozenset()
    strengths: dict[int, float] = {}
    for word, term, is_content in zip(terms.parts, terms.of_part.tolist(), terms.is_content):
        if is_content:
            strengths[term] = _WEAK if word in framing else 1.0
            if ids[term] in names:  # In lower case, "marketing" may be a subject too.
                strengths[term] = _WEAK if ids[term] in capitalised else 2 * _WEAK
        elif rarities[term] >= _TELLING_STOP_WORD and _may_be_topic(word):
            strengths.setdefault(term, _WEAK)
    if 1.0 not in strengths.values():  # "What are the main points?", "move", "What did Ann say?"
        frames = {term for word, term in zip(terms.parts, terms.of_part) if word in framing}
        literal = [term for term in strengths if term not in frames and ids[term] not in names]
        if speakers.any() or not WHOLE_TEXT.isdisjoint(terms.parts):
            literal = []
        elif len(strengths) == 1 and frames:
            literal = [term for term in strengths if _occurs(index, ids[term])]
        strengths = dict.fromkeys(literal, 1.0)

    keywords, likeness = [], np.zeros(len(index.terms.stems), np.float32)
    vector = np.zeros(WIDTH, np.float32)
    for term, strength in strengths.items():
        matches = {int(ids[term]): 1.0} if ids[term] >= 0 else {}
        meaning = np.zeros(WIDTH, np.float32)
        if index.is_english and terms.rows[term]:
            meaning = get_background().vectors(terms.rows[term])
            vector += strength * rarities[term] * meaning
            matches = _similar_terms(index, meaning) | matches if strength == 1 else matches
        for match, value in matches.items():
            likeness[match] = max(likeness[match], strength * value)
        keyword = Keyword(
            int(ids[term]), strength, rarities[term], meaning, *_occurrences(index, matches)
        )
        keywords.append(keyword)
    pairs = {pair for pair in pairwise(in_order.tolist()) if keywords and min(pair) >= 0}
    wants_a_fact = bool(ASKS_FOR_A_FACT.fullmatch(text))
    return Question(keywords, pairs, likeness, unit_length(vector), speakers, wants_a_fact)


def _may_be_topic(word: str) -> bool:
    return len(word) > 2 and word.isalpha() and word not in _NO_TOPICS


def _occurs(index: Index, term: int) -> bool:
    return term >= 0 and len(index.postings(term)) > 0


def _named_speakers(index: Index, asked: np.ndarray, capitalised: set[int]) -> np.ndarray:
    """A speaker is named in full, or by a word of the name that is not an everyday word here."""
    count = len(index.sentences.speaker_names)
    named = np.zeros(count + 1, bool)
    if count:
        names, owners = index.speaker_terms, owners_of(index.speaker_bounds)
        said = np.isin(names, asked[asked >= 0])
        named[:count] = np.bincount(owners, said, count) >= lengths_of(index.speaker_bounds).clip(1)
        for term in set(names[said].tolist()) - set(names[named[owners]].tolist()):
            bearers = owners[names == term]
            is_name = term in capitalised or len(index.postings(term)) < 2
            is_telling = len(index.terms.stems[term]) > 2 or term in capitalised
            named[bearers] |= is_name and is_telling and len(bearers) <= _MOST_NAMESAKES
    return named


def _similar_terms(index: Index, meaning: np.ndarray) -> dict[int, float]:
    def collect() -> tuple[np.ndarray, np.ndarray]:
        is_used = index.passage_spread > len(index.passage_words) // _PASSAGES_PER_USE
        known = ((index.terms.rows > 0) & is_used).nonzero()[0]
        return known, unit_length(index.term_vectors[known, :_SKETCH]).T.copy()

    # The vectors' first components rule out most terms at a fraction of the cost.
    known, sketches = index.keep("sketches", collect)
    known = known[project(sketches.T, unit_length(meaning[:_SKETCH])) > _SIMILAR]
    cosines = project(index.term_vectors[known], meaning)
    close = (cosines > _SIMILAR).nonzero()[0]
    close = close[(-cosines[close]).argsort(kind="stable")[:_MOST_SIMILAR]]
    likeness = (cosines[close].clip(max=0.95) - 0.4) / 0.6
    return dict(zip(known[close].tolist(), (likeness**2).tolist()))


def _occurrences(index: Index, matches: dict[int, float]) -> tuple[np.ndarray, np.ndarray]:
    postings = [index.postings(term) for term in matches]
    positions = np.concatenate([np.empty(0, np.int32), *postings])
    likeness = np.array(list(matches.values()), float).repeat(list(map(len, postings)))
    order = positions.argsort(kind="stable")
    return positions[order], likeness[order]
