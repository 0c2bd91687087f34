"""A collection, read once so that each question touches little of it."""

from collections.abc import Callable, Hashable, Set
from copy import copy
from functools import cached_property
from typing import Any, TypeVar

import numpy as np

from spacy_toc.common.ml.encoders import Encoder, TableEncoder
from spacy_toc.common.ml.vectors import unit_length
from spacy_toc.common.text.prose import Prose
from spacy_toc.common.text.ragged import bounds_of, gather, lengths_of, owners_of, runs_of

from .bags import Bags
from .headings import Headings
from .sentences import describe_form, find_sentences
from .terms import Terms, read_terms

Value = TypeVar("Value")

PASSAGE_WORDS = 100
_HEADED_BLOCKS = 3  # A heading's terms count as said at the start of this many blocks under it.
_ENGLISH_SHARE = 0.5
_FROM_THE_ENCODER = "term_vectors", "has_meanings", "passage_vectors", "source_vectors"


class Index:
    """The sentences, terms and passages of some sources that were joined into one prose.

    A position counts the parts of words from the start of the prose, without punctuation.
    """

    def __init__(self, prose: Prose, source_starts: np.ndarray) -> None:
        self.prose = prose
        self.language = prose.lexicon.language
        self.source_starts = source_starts
        self.sentences = sentences = find_sentences(prose)
        self.terms = terms = Terms(prose.lexicon)
        parts, token_bounds = terms.expand(prose.types)
        self.stream = terms.of_part[parts]  # The term at each position.
        self.is_content = terms.is_content[parts]
        self.bounds = token_bounds[sentences.tokens]  # Of the sentences, in positions.
        self.block_bounds = runs_of(sentences.blocks)  # Among the sentences.
        self.sources = source_starts.searchsorted(sentences.starts, side="right") - 1
        self.source_bounds = self.sources.searchsorted(np.arange(len(source_starts) + 1))

        content = self.is_content.nonzero()[0]
        owners = owners_of(self.bounds)[content]
        self.bags = Bags.count(owners, self.stream[content], len(sentences), len(terms.stems))
        reached = bounds_of(sentences.costs)
        self.depths = reached[:-1] - reached[self.source_bounds[self.sources]]  # Words above.
        self.source_words = lengths_of(reached[self.source_bounds])
        self.passage_bounds = runs_of(self.sources, self.depths // PASSAGE_WORDS)
        self.passages = owners_of(self.passage_bounds)
        self.passage_words = lengths_of(reached[self.passage_bounds])
        self.passage_sources = self.sources[self.passage_bounds[:-1]]
        self.passage_at = self.passages.astype(np.int32).repeat(lengths_of(self.bounds))
        self.passage_bags = self.bags.merge(self.passages, len(self.passage_words))
        self.passage_spread = self.passage_bags.spread()
        self.idf = np.log((len(self.passage_words) + 1) / (self.passage_spread + 0.5))

        capitals = terms.is_capitalised[parts]
        uses = np.bincount(self.stream, minlength=len(terms.stems))
        self.term_capitals = np.bincount(self.stream, capitals, len(uses)) / (uses + 1)
        is_word = prose.lexicon.is_word.repeat(lengths_of(terms.bounds))[parts]
        known = np.count_nonzero(terms.table_rows[self.stream[is_word]])
        self.is_english = bool(known > _ENGLISH_SHARE * is_word.sum())
        # How rare each term is in the language, where that is known.
        self.rarity = self.language.table.idf[terms.table_rows] if self.is_english else self.idf + 1
        self.speaker_terms, self.speaker_bounds = self.find_terms(sentences.speaker_names)
        self._postings, self._posting_bounds = self._post()
        self.token_positions = token_bounds.astype(np.int32)
        self.headings = Headings(
            prose.text, prose.layout, source_starts, sentences.starts, self.passages, self._bags_of
        )
        self._kept: dict[Hashable, Any] = {}
        self.start_encoders()

    def start_encoders(self) -> None:
        """Take meanings from the bundled table."""
        self.encoder: Encoder = TableEncoder()
        self._by_encoder = {self.encoder.fingerprint: self}

    def find_terms(self, texts: list[str]) -> tuple[np.ndarray, np.ndarray]:
        """Return the texts' terms in order, -1 for those not in the collection, and the bounds."""
        terms, parts, bounds = read_terms(texts, self.language)
        ids = np.array([self.terms.ids.get(stem, -1) for stem in terms.stems], np.int64)
        return ids[terms.of_part[parts]], bounds

    def postings(self, term: int) -> np.ndarray:
        """Return the positions of a term, in rising order."""
        return self._postings[self._posting_bounds[term] : self._posting_bounds[term + 1]]

    def keep(self, key: Hashable, make: Callable[[], Value]) -> Value:
        """Return what `make` works out about the collection, calling it only once."""
        if key not in self._kept:
            self._kept[key] = make()
        return self._kept[key]

    def quote(self, sentence: int) -> str:
        """Return a sentence on one line."""
        return self.prose.quote(self.sentences.starts[sentence], self.sentences.ends[sentence])

    def is_continued(self, sentence: int) -> bool:
        """Whether it is a piece of run-on text that the next piece goes on from."""
        end, bounds = self.sentences.tokens[sentence + 1], self.prose.sentence_bounds
        return bool(bounds[bounds.searchsorted(end)] != end)

    def having(self, words: Set[str]) -> np.ndarray:
        """Mark the sentences that have any of the words. "0" is any number, and "A" any name."""
        prose, lexicon = self.prose, self.prose.lexicon
        marks = lexicon.among(words) | lexicon.flags(str.isdigit, lexicon.initials) * ("0" in words)
        tokens = marks[prose.types]
        if "A" in words:
            tokens |= (lexicon.is_capitalised & ~lexicon.is_stop)[prose.types]
            tokens[self.sentences.tokens[:-1]] = False
        return lengths_of(bounds_of(tokens)[self.sentences.tokens]) > 0

    def with_encoder(self, encoder: Encoder) -> "Index":
        """Return an index of the same text whose meanings come from `encoder`."""
        if encoder.fingerprint not in self._by_encoder:
            other = self._by_encoder[encoder.fingerprint] = copy(self)
            other.encoder, other._kept = encoder, {}
            for name in _FROM_THE_ENCODER:
                vars(other).pop(name, None)
        return self._by_encoder[encoder.fingerprint]

    @cached_property
    def form(self) -> dict[str, np.ndarray]:
        """Features of each sentence's form."""
        return describe_form(self.prose, self.sentences)

    @cached_property
    def term_vectors(self) -> np.ndarray:
        """Each term's meaning; zeros where it is unknown."""
        vectors = self.encoder.stem_vectors(self.terms, np.arange(len(self.terms.stems)))
        return vectors * (self.is_english or not isinstance(self.encoder, TableEncoder))

    @cached_property
    def has_meanings(self) -> bool:
        """Whether the encoder knows any of the terms."""
        return bool(self.term_vectors.any())

    def sentence_vectors(self, sentences: np.ndarray) -> np.ndarray:
        """Return some sentences' meanings, as unit vectors."""
        return self._embed(self.bags.take(sentences))

    @cached_property
    def passage_vectors(self) -> np.ndarray:
        """Each passage's meaning."""
        return self._embed(self.passage_bags)

    @cached_property
    def source_bags(self) -> Bags:
        """The terms of each source."""
        return self.passage_bags.merge(self.passage_sources, len(self.source_starts))

    @cached_property
    def source_vectors(self) -> np.ndarray:
        """Each source's meaning."""
        return self._embed(self.source_bags)

    @cached_property
    def bigrams(self) -> tuple[np.ndarray, np.ndarray]:
        """The id of the pair of terms that starts at each position, and each pair's count."""
        pairs = self.stream.astype(np.int64) * len(self.terms.stems) + np.roll(self.stream, -1)
        ids = np.unique(pairs, return_inverse=True)[1].astype(np.int32)
        return ids, np.bincount(ids).astype(np.float32)

    def _bags_of(self, texts: list[str]) -> Bags:
        terms, bounds = self.find_terms(texts)
        known = terms >= 0
        return Bags.count(owners_of(bounds)[known], terms[known], len(texts), len(self.terms.stems))

    def _embed(self, bags: Bags) -> np.ndarray:
        weights = (np.sqrt(bags.counts) * self.rarity[bags.terms]).astype(np.float32)
        return unit_length(bags.weighted_sums(weights, self.term_vectors))

    def _post(self) -> tuple[np.ndarray, np.ndarray]:
        size = max(len(self.stream), 1)
        keys = self.stream.astype(np.int64) * size + np.arange(len(self.stream))
        headed, positions = self._heading_terms()
        keys = np.sort(np.append(keys, headed * size + positions.clip(max=size - 1)))
        firsts = np.arange(len(self.terms.stems) + 1) * size
        return (keys % size).astype(np.int32), keys.searchsorted(firsts)

    def _heading_terms(self) -> tuple[np.ndarray, np.ndarray]:
        """Return the terms of the headings, and the positions that they are credited to."""
        headings = [
            block for block in self.prose.layout.blocks if block.kind in ("heading", "term")
        ]
        terms, bounds = self.find_terms([self.prose.text[h.body : h.end] for h in headings])
        starts = np.array([heading.start for heading in headings], np.int64)
        openers = self.block_bounds[:-1]
        above = starts.searchsorted(self.sentences.starts[openers], side="right") - 1
        sections = runs_of(above)
        near = np.arange(len(above)) - sections[owners_of(sections)] < _HEADED_BLOCKS
        same_source = np.append(starts, -1)[above] >= self.source_starts[self.sources[openers]]
        headed = near & same_source
        places, packed = gather(bounds, above[headed])
        positions = self.bounds[openers[headed]].repeat(lengths_of(packed))
        known = terms[places] >= 0
        return terms[places][known], positions[known]
