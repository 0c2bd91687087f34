"""What a query asks for, in the terms of one collection."""

import re
from collections.abc import Sequence
from dataclasses import dataclass
from itertools import pairwise
from typing import NamedTuple

import numpy as np

from spacy_toc.common.lang import english
from spacy_toc.common.lang.table import WIDTH
from spacy_toc.common.ml.vectors import project, unit_length
from spacy_toc.common.text.ragged import lengths_of, owners_of
from spacy_toc.common.text.scanning import UNSPACED_SCRIPTS

from ..index.index import Index
from ..index.terms import read_terms
from . import variants
from .matching import passage_idf
from .variants import Occurrences

_PASSAGES_PER_USE = 2000  # A term that is used less often stands in for no other.
_MOST_NAMESAKES = 3
_WEAK = 0.25  # The weight of a word that frames the question, names a speaker, or is the title's.
_RELATED_WEIGHT = 0.5  # Of all the words of an expansion together.
_TELLING_STOP_WORD = 2.2  # Stop words of a higher IDF, such as "move" or "amount", can be topics.
_NO_TOPICS = english.FILLERS | {"why", "whom", "whose", "whether", "regarding", "did", "does"}
_SIMILAR, _MOST_SIMILAR, _SKETCH = 0.55, 6, 32
_VERBATIM_RARITY = 7.0
_HAN = re.compile(f"[{UNSPACED_SCRIPTS}]")
_NO_MEANING = np.zeros(WIDTH, np.float32)


class Keyword(NamedTuple):
    """A word of the query, with the places where it or a term of like meaning occurs."""

    word: str
    strength: float  # 1 for a word of the question itself.
    rarity: float  # In the language.
    idf: float  # Over the collection's passages.
    meaning: np.ndarray  # Zeros where it is unknown.
    forms: dict[int, float]  # The collection's terms for the word itself.
    is_found: bool
    positions: np.ndarray
    likeness: np.ndarray  # At each position; 1 for the term itself.
    is_verbatim: bool = False  # A version, an identifier or an acronym.


@dataclass
class Question:
    """A query and its title."""

    text: str
    keywords: list[Keyword]
    pairs: set[tuple[int, int]]  # Adjacent terms, stop words included.
    likeness: np.ndarray  # Of each of the collection's terms to a keyword.
    speakers: np.ndarray  # Whether each speaker is named, then False for "no speaker".

    def __post_init__(self) -> None:
        weighted = (k.strength * np.float32(k.rarity) * k.meaning for k in self.keywords)
        self.vector = unit_length(sum(weighted, _NO_MEANING))

    @property
    def is_specific(self) -> bool:
        """Whether it asks about a subject or a speaker, and not about the text as a whole."""
        return bool(self.keywords or self.speakers.any())

    @property
    def missing(self) -> list[str]:
        """The question's words that no document has."""
        return [k.word for k in self.keywords if k.strength == 1 and not k.is_found]


class _Words:
    """The distinct terms of a short text."""

    def __init__(self, index: Index, text: str) -> None:
        self.index = index
        self.terms, self.parts, _ = terms, parts, _ = read_terms([text], index.language)
        self.ids = np.array([index.terms.ids.get(stem, -1) for stem in terms.stems], np.int64)
        self.in_order = self.ids[terms.of_part[parts]]
        # The first word has a capital in any case.
        self.capitalised = set(self.in_order[1:][terms.is_capitalised[parts[1:]]].tolist())
        self.rarities = np.ones(len(self.ids))
        if index.is_english:
            self.rarities = index.language.table.idf[terms.table_rows]


def read_question(
    index: Index, query: str, title: str = "", related: Sequence[str] = ()
) -> Question:
    """Find the keywords of a query, and the speakers that it names."""
    question = _read(index, query)
    if not question.is_specific and title:
        return _read(index, f"{title} {query}")
    extras = [(_read(index, title), _WEAK)] if title else []
    if related:
        extras.append((_read(index, " ".join(related)), min(_WEAK, _RELATED_WEIGHT / len(related))))
    for extra, strength in extras:
        own = {keyword.word for keyword in question.keywords}
        weak = [
            k._replace(strength=strength * k.strength) for k in extra.keywords if k.word not in own
        ]
        likeness = np.maximum(question.likeness, strength * extra.likeness)
        question = Question(
            query, question.keywords + weak, question.pairs, likeness, question.speakers
        )
    return question


def _read(index: Index, text: str) -> Question:
    literal = _verbatim_keywords(index, text)
    words = _Words(index, _in_plain_words(index, text))
    speakers = _named_speakers(index, words.in_order, words.capitalised)
    strengths = _strengths(words, speakers, has_subject=bool(literal))
    keywords, likeness = [], np.zeros(len(index.terms.stems), np.float32)
    meanings = index.encoder.stem_vectors(words.terms, np.array(list(strengths), int))
    joined = _joined_forms(words)
    for (term, strength), meaning in zip(strengths.items(), meanings * index.has_meanings):
        keyword, matches = _keyword(words, term, strength, meaning, joined.get(term, {}))
        keywords.append(keyword)
        for match, value in matches.items():
            likeness[match] = max(likeness[match], strength * value)
    keywords = _with_character_pairs(words, keywords) + literal
    pairs = {pair for pair in pairwise(words.in_order.tolist()) if keywords and min(pair) >= 0}
    return Question(text, keywords, pairs, likeness, speakers)


def _with_character_pairs(words: _Words, keywords: list[Keyword]) -> list[Keyword]:
    """Where there are no spaces, a term is a character, and most words are two of them."""
    index, terms, asked = words.index, words.terms, {keyword.word for keyword in keywords}
    runs = [terms.parts[part] for part in words.parts.tolist()]
    pairs = {}
    for characters, (first, second) in zip(pairwise(runs), pairwise(words.in_order.tolist())):
        if min(first, second) >= 0 and all(c in asked and _HAN.match(c) for c in characters):
            places = index.postings(first)
            places = places[index.stream.take(places + 1, mode="clip") == second]
            if len(places):
                found = Occurrences.join([(places, 1.0)])
                word, idf = "".join(characters), passage_idf(index, *found)
                pairs[word] = Keyword(word, 1, 1, idf, _NO_MEANING, {}, True, *found, True)
    paired = set("".join(pairs))
    return [
        *(k._replace(strength=2 * _WEAK) if k.word in paired else k for k in keywords),
        *pairs.values(),
    ]


def _verbatim_keywords(index: Index, text: str) -> list[Keyword]:
    tokens = [*variants.VERSION.findall(text), *variants.IDENTIFIER.findall(text)]
    if not text.isupper() or " " not in text:
        acronyms = variants.ACRONYM.findall(text)
        tokens += [a for a in acronyms if "." in a or a.lower() in index.language.stop_words]
    keywords = []
    for token in dict.fromkeys(tokens):
        found = variants.verbatim(index, token)
        rarity, idf = _VERBATIM_RARITY if index.is_english else 1, passage_idf(index, *found)
        strength = (
            1 if len(found.positions) or "_" not in token else _WEAK
        )  # Its parts still count.
        keywords.append(
            Keyword(
                token,
                strength,
                rarity,
                idf,
                _NO_MEANING,
                {},
                bool(found.positions.size),
                *found,
                True,
            )
        )
    return keywords


def _in_plain_words(index: Index, text: str) -> str:
    """Without its versions, and with any identifier that the collection lacks taken apart."""

    def plain(word: str) -> str:
        inner = variants.inner_words(word)
        return (
            " ".join(inner)
            if inner and not variants.known_terms(index, [word.strip("?.,()").lower()])
            else word
        )

    return " ".join(map(plain, variants.VERSION.sub(" ", text).split()))


def _strengths(words: _Words, speakers: np.ndarray, *, has_subject: bool) -> dict[int, float]:
    """Return how much each of the query's terms counts."""
    index, terms, ids = words.index, words.terms, words.ids
    names = set(index.speaker_terms[speakers[owners_of(index.speaker_bounds)]].tolist()) - {-1}
    framing = (
        index.language.framing_talk if index.sentences.speaker_names else index.language.framing
    )
    strengths: dict[int, float] = {}
    for word, term, is_content in zip(terms.parts, terms.of_part.tolist(), terms.is_content):
        if is_content and ids[term] in names:  # In lower case, "marketing" may be a subject too.
            strengths[term] = _WEAK if ids[term] in words.capitalised else 2 * _WEAK
        elif is_content:
            strengths[term] = _WEAK if word in framing else 1.0
        elif words.rarities[term] >= _TELLING_STOP_WORD and _may_be_topic(word):
            strengths.setdefault(term, _WEAK if word in framing else 2 * _WEAK)
    if has_subject or 1.0 in strengths.values():
        return strengths
    # "What are the main points?", "move", "What did Ann say?"
    if speakers.any() or not english.WHOLE_TEXT.isdisjoint(terms.parts):
        return {}
    frames = {term for word, term in zip(terms.parts, terms.of_part) if word in framing}
    if len(strengths) == 1 and frames:
        return {term: 1.0 for term in strengths if ids[term] >= 0}
    return {term: 1.0 for term in strengths if term not in frames and ids[term] not in names}


def _joined_forms(words: _Words) -> dict[int, dict[int, float]]:
    """For both terms of "sign off" or "Wi-Fi", the collection's "signoff" or "wifi"."""
    terms = words.terms
    joined: dict[int, dict[int, float]] = {}
    for pair in pairwise(words.parts.tolist()):
        first, second = (terms.parts[part] for part in pair)
        if min(len(first), len(second)) > 1 or first == "e":
            forms = dict.fromkeys(variants.known_terms(words.index, [first + second]), 1.0)
            joined |= {int(terms.of_part[part]): forms for part in pair if forms}
    return joined


def _keyword(
    words: _Words, term: int, strength: float, meaning: np.ndarray, joined: dict[int, float]
) -> tuple[Keyword, dict[int, float]]:
    """Also return all the terms that it matches."""
    index, word, own = words.index, words.terms.spellings[term], int(words.ids[term])
    forms = variants.other_forms(index, word, words.terms.stems[term]) | joined
    forms |= {own: 1.0} if own >= 0 else {}
    parted = variants.in_two_parts(index, word) if strength == 1 else np.empty(0, np.int32)
    rarity, is_unknown = words.rarities[term], not words.terms.table_rows[term]
    if not forms and not len(parted) and is_unknown and (forms := variants.corrected(index, word)):
        meant = next(iter(forms))
        meaning, rarity = index.term_vectors[meant], index.rarity[meant] if index.is_english else 1
    matches = _similar_terms(index, meaning) | forms if strength == 1 and meaning.any() else forms
    places = [(index.postings(match), value) for match, value in matches.items()]
    found = Occurrences.join(places + [(parted, 1.0)] * bool(len(parted)))
    is_found = bool(forms or len(parted))
    return Keyword(
        word, strength, rarity, passage_idf(index, *found), meaning, forms, is_found, *found
    ), matches


def _may_be_topic(word: str) -> bool:
    return len(word) > 2 and word.isalpha() and word not in _NO_TOPICS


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
        known = (index.term_vectors.any(axis=1) & is_used).nonzero()[0]
        return known, unit_length(index.term_vectors[known, :_SKETCH]).T.copy()

    # The vectors' first components rule out most terms at a fraction of the cost.
    known, sketches = index.keep("sketches", collect)
    known = known[project(sketches.T, unit_length(meaning[:_SKETCH])) > _SIMILAR]
    cosines = project(index.term_vectors[known], meaning)
    close = (cosines > _SIMILAR).nonzero()[0]
    close = close[(-cosines[close]).argsort(kind="stable")[:_MOST_SIMILAR]]
    likeness = (cosines[close].clip(max=0.95) - 0.4) / 0.6
    return dict(zip(known[close].tolist(), (likeness**2).tolist()))
