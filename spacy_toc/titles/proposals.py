"""Well-formed titles for each section: its phrases, joinings of them, and stock titles."""

from collections.abc import Iterator, Mapping, Sequence
from enum import IntEnum
from typing import NamedTuple

import numpy as np

from ..common.text.ragged import best_first, bounds, expand
from .phrases import SectionPhrases
from .shortlist import Shortlist
from .tags import Role, Tag
from .text import LONGEST_TITLE

Kind = IntEnum("Kind", "PHRASE GERUND THE AND OF STOCK", start=0)  # type: ignore[misc]
_JOINED_PHRASES = 6
_OF_HEADS, _OF_TAILS = 2, 3
_WITH_ARTICLE = 8
_STOCK_TITLES = 3
_STEPS = np.arange(LONGEST_TITLE)


class Phrasebook(NamedTuple):
    """Wordings learned from the training trees."""

    gerunds: dict[str, str]  # By stem.
    aspects: list[str]  # Words that open titles before "of": types, history, effects.
    stock_titles: list[str]  # Titles that need not occur in the text.
    joins_phrases: bool = False  # By "and", though the text does not.


class _Batch(NamedTuple):
    sections: np.ndarray
    tokens: np.ndarray
    kinds: np.ndarray
    firsts: np.ndarray  # The phrases that a title is made of; -1 for none.
    seconds: np.ndarray
    stock_scores: np.ndarray


class Proposals:
    """One row for each title proposed, sorted by section."""

    def __init__(
        self,
        words: Shortlist,
        chances: np.ndarray,
        phrasebook: Phrasebook,
        stock_scores: np.ndarray,
    ) -> None:
        """`stock_scores` has each stock title's expected ROUGE, in a row for each section."""
        self.words, self.text, self.chances = words, words.text, chances
        self.phrases = SectionPhrases(words, chances)
        batches = list(self._phrases(phrasebook.gerunds))
        if self.text.is_english:
            batches += self._joinings(phrasebook)
        if phrasebook.stock_titles and words.tree.size > 1:  # A whole text plays no role.
            batches.append(self._stock(phrasebook.stock_titles, stock_scores))
        joined = _Batch(*map(np.concatenate, zip(*batches)))
        sound = np.flatnonzero(
            ~self._repeats_a_stem(joined.tokens) & self.text.is_content[joined.tokens].any(axis=1)
        )
        kept = sound[np.argsort(joined.sections[sound], kind="stable")]
        self.sections, self.tokens, self.kinds = (field[kept] for field in joined[:3])
        self.firsts, self.seconds, self.stock_scores = (field[kept] for field in joined[3:])

    def _phrases(self, gerunds: Mapping[str, str]) -> Iterator[_Batch]:
        """Yield the phrases as they stand, but "install the server" as "installing the server"."""
        text, phrases = self.text, self.phrases
        is_verbal = text.roles[phrases.tokens[:, 0]] == Role.VERB
        yield self._batch(Kind.PHRASE, np.flatnonzero(~is_verbal), phrases.tokens[~is_verbal])
        rows = is_verbal.nonzero()[0]
        stems = text.prose.lexicon.stems
        forms = [gerunds.get(stems[stem]) for stem in text.stems[phrases.tokens[rows, 0]].tolist()]
        rows = rows[np.array([form is not None for form in forms], bool)]
        tokens = phrases.tokens[rows]
        tokens[:, 0] = text.add([form for form in forms if form], Tag.GERUND)
        yield self._batch(Kind.GERUND, rows, tokens)

    def _joinings(self, phrasebook: Phrasebook) -> Iterator[_Batch]:
        text, phrases = self.text, self.phrases
        tokens, lengths = phrases.tokens, phrases.ends - phrases.starts
        nominal = text.roles[tokens[:, 0]] != Role.VERB
        plain = nominal & (text.is_content[tokens].sum(axis=1) == lengths) & (lengths <= 3)
        plain &= phrases.right[:, Role.NOUN] < 1

        definite = nominal & (phrases.left[:, Role.THE] >= 0.5) & (phrases.ranks < _WITH_ARTICLE)
        rows = np.flatnonzero(definite & (lengths > 1))
        yield self._batch(Kind.THE, rows, np.insert(tokens[rows, :-1], 0, text.the, axis=1))

        self._bare_tokens, bare = self._without_article()
        if phrasebook.joins_phrases:
            parts = self._best(plain & bare, _JOINED_PHRASES)
            firsts, seconds = self._pairs(parts, parts)
            in_order = phrases.ends[firsts] + 1 < phrases.starts[seconds]
            yield self._join(Kind.AND, firsts[in_order], text.and_, seconds[in_order])

        is_aspect = text.among(phrasebook.aspects, tokens[:, 0]) & (lengths == 1)
        heads = self._best(is_aspect & (phrases.right[:, Role.OF] > 0), _OF_HEADS)
        firsts, seconds = self._pairs(heads, self._best(plain & bare, _OF_TAILS))
        yield self._join(Kind.OF, firsts, text.of, seconds)

    def _without_article(self) -> tuple[np.ndarray, np.ndarray]:
        """Word phrases to follow "of" or "and" ("atoms", not "atom"), and say which can."""
        text, phrases = self.text, self.phrases
        tokens = phrases.tokens.copy()
        last = np.arange(phrases.size), phrases.ends - phrases.starts - 1
        tags, plurals = text.tags[tokens[last]], text.plurals(tokens[last])
        countable = (tags == Tag.NOUN) & (plurals >= 0)
        tokens[last] = np.where(countable, plurals, tokens[last])
        with_article = phrases.left[:, [Role.THE, Role.A]].sum(axis=1) * phrases.counts
        bare = countable | (tags == Tag.PLURAL) | (2 * with_article < phrases.whole_counts)
        return tokens, bare & (tags != Tag.GERUND)

    def _best(self, allowed: np.ndarray, most: int) -> np.ndarray:
        rows = allowed.nonzero()[0]
        return rows[best_first(self.phrases.sections[rows], -self.phrases.ranks[rows], most)[0]]

    def _pairs(self, firsts: np.ndarray, seconds: np.ndarray) -> tuple[np.ndarray, np.ndarray]:
        """Pair each of `firsts` with each of `seconds` in its section."""
        sections = self.phrases.sections
        limits = bounds(sections[seconds], self.words.tree.size)
        owners, partners = expand(limits[sections[firsts]], limits[sections[firsts] + 1])
        return firsts[owners], seconds[partners]

    def _join(self, kind: int, firsts: np.ndarray, link: int, seconds: np.ndarray) -> _Batch:
        text, phrases = self.text, self.phrases
        lengths = phrases.ends - phrases.starts
        kept = lengths[firsts]
        if kind == Kind.AND:  # "aerobic and anaerobic respiration"
            shared = text.words[phrases.ends[firsts] - 1] == text.words[phrases.ends[seconds] - 1]
            kept = kept - (shared & (kept > 1) & (lengths[seconds] > 1))
        kept = kept[:, None]
        tails = self._bare_tokens[seconds[:, None], np.maximum(_STEPS - kept - 1, 0)]
        heads = (self._bare_tokens if kind == Kind.AND else phrases.tokens)[firsts]
        tokens = np.where(kept > _STEPS, heads, np.where(kept < _STEPS, tails, link))
        return self._batch(kind, firsts, tokens)._replace(seconds=seconds)

    def _stock(self, titles: Sequence[str], scores: np.ndarray) -> _Batch:
        filled = np.flatnonzero(np.diff(self.words.bounds))
        best = np.argsort(-scores[filled], axis=1, kind="stable")[:, :_STOCK_TITLES]
        sections = np.repeat(filled, best.shape[1])
        used, which = np.unique(best.ravel(), return_inverse=True)
        tokens = self.text.add_titles([titles[title].split() for title in used.tolist()])
        none = np.full(len(sections), -1)
        kinds = np.full(len(sections), Kind.STOCK)
        return _Batch(sections, tokens[which], kinds, none, none, scores[sections, best.ravel()])

    def _batch(self, kind: int, phrases: np.ndarray, tokens: np.ndarray) -> _Batch:
        size = len(phrases)
        sections = self.phrases.sections[phrases]
        return _Batch(
            sections, tokens, np.full(size, kind), phrases, np.full(size, -1), np.zeros(size)
        )

    def _repeats_a_stem(self, tokens: np.ndarray) -> np.ndarray:
        stems = np.where(self.text.is_content[tokens], self.text.stems[tokens], -1 - _STEPS)
        stems.sort(axis=1)
        return (stems[:, 1:] == stems[:, :-1]).any(axis=1)
