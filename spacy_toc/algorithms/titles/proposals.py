"""Well-formed titles for each section: its phrases, joinings of them, and stock titles."""

from collections.abc import Iterator, Mapping, Sequence
from enum import IntEnum
from typing import NamedTuple

import numpy as np

from ...common.networks import Rows
from ..tagger import Tag
from .arrays import best_first, bounds, columns, expand, group_max, pick
from .phrases import USUAL_TITLE_WORDS, SectionPhrases
from .text import CONTEXT_IDS, LONGEST_TITLE, Role
from .words import SectionWords

Kind = IntEnum("Kind", "PHRASE GERUND THE AND OF STOCK", start=0)  # type: ignore[misc]
PROPOSAL_IDS = CONTEXT_IDS + 3 * len(Tag)
_JOINED_PHRASES = 6
_OF_HEADS, _OF_TAILS = 4, 3
_WITH_ARTICLE = 8
_STOCK_TITLES = 3
_STEPS = np.arange(LONGEST_TITLE)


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
        words: SectionWords,
        chances: np.ndarray,
        gerunds: Mapping[str, str],
        stock_titles: Sequence[str],
        stock_scores: np.ndarray,
    ) -> None:
        """`stock_scores` has each stock title's expected ROUGE, in a row for each section."""
        self.words, self.text, self.chances = words, words.text, chances
        self.phrases = SectionPhrases(words, chances)
        batches = list(self._phrases(gerunds))
        if self.text.is_english:
            batches += self._joinings()
        if stock_titles:
            batches.append(self._stock(stock_titles, stock_scores))
        joined = _Batch(*map(np.concatenate, zip(*batches)))
        sound = np.flatnonzero(self._is_sound(joined.tokens))
        kept = sound[np.argsort(joined.sections[sound], kind="stable")]
        self._all = _Batch(*(field[kept] for field in joined))
        self.sections, self.tokens, self.kinds = self._all[:3]
        self.phrase_rows = self._all.firsts

    def _phrases(self, gerunds: Mapping[str, str]) -> Iterator[_Batch]:
        """Yield the phrases as they stand, but "install the server" as "installing the server"."""
        text, phrases = self.text, self.phrases
        is_verbal = text.roles[phrases.tokens[:, 0]] == Role.VERB
        yield self._batch(Kind.PHRASE, np.flatnonzero(~is_verbal), phrases.tokens[~is_verbal])
        rows = np.flatnonzero(is_verbal)
        stems = text.prose.lexicon.stems
        forms = [gerunds.get(stems[stem]) for stem in text.stems[phrases.tokens[rows, 0]].tolist()]
        rows = rows[np.array([form is not None for form in forms], bool)]
        tokens = phrases.tokens[rows]
        tokens[:, 0] = text.add([form for form in forms if form], Tag.GERUND)
        yield self._batch(Kind.GERUND, rows, tokens)

    def _joinings(self) -> Iterator[_Batch]:
        text, phrases = self.text, self.phrases
        tokens, lengths = phrases.tokens, phrases.ends - phrases.starts
        nominal = text.roles[tokens[:, 0]] != Role.VERB
        plain = nominal & (text.is_content[tokens].sum(axis=1) == lengths) & (lengths <= 3)
        plain &= phrases.right[:, Role.NOUN] < 1

        definite = nominal & (phrases.left[:, Role.THE] >= 0.5) & (phrases.ranks < _WITH_ARTICLE)
        rows = np.flatnonzero(definite & (lengths > 1))
        yield self._batch(Kind.THE, rows, np.insert(tokens[rows, :-1], 0, text.the, axis=1))

        self._bare_tokens, bare = self._without_article()
        parts = self._best(plain & bare, _JOINED_PHRASES)
        firsts, seconds = self._pairs(parts, parts)
        in_order = phrases.ends[firsts] + 1 < phrases.starts[seconds]
        yield self._join(Kind.AND, firsts[in_order], text.and_, seconds[in_order])

        heads = self._best(plain & (lengths == 1) & (phrases.right[:, Role.OF] > 0), _OF_HEADS)
        firsts, seconds = self._pairs(heads, self._best(plain & bare, _OF_TAILS))
        yield self._join(Kind.OF, firsts, text.of, seconds)

    def _without_article(self) -> tuple[np.ndarray, np.ndarray]:
        """Put phrases in a form that can follow "of" or "and": "atoms", not "atom". Say which can."""
        text, phrases = self.text, self.phrases
        tokens = phrases.tokens.copy()
        last = np.arange(phrases.size), phrases.ends - phrases.starts - 1
        tags, plurals = text.tags[tokens[last]], text.plurals()[text.stems[tokens[last]]]
        countable = (tags == Tag.NOUN) & (plurals >= 0)
        tokens[last] = np.where(countable, plurals, tokens[last])
        with_article = phrases.left[:, [Role.THE, Role.A]].sum(axis=1) * phrases.counts
        bare = countable | (tags == Tag.PLURAL) | (2 * with_article < phrases.whole_counts)
        return tokens, bare & (tags != Tag.GERUND)

    def _best(self, allowed: np.ndarray, most: int) -> np.ndarray:
        rows = np.flatnonzero(allowed)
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
        tokens = np.where(_STEPS < kept, heads, np.where(kept < _STEPS, tails, link))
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

    def _is_sound(self, tokens: np.ndarray) -> np.ndarray:
        """Refuse a repeated stem, a lone letter, and a title that only names speakers."""
        text = self.text
        content = text.is_content[tokens]
        stems = np.sort(np.where(content, text.stems[tokens], -1 - _STEPS), axis=1)
        repeats = (stems[:, 1:] == stems[:, :-1]).any(axis=1)
        return ~repeats & (content & ~text.says_little()[text.words[tokens]]).any(axis=1)

    def describe(self) -> Rows:
        """Return all that the title network is told."""
        text, words, phrases, tokens = self.text, self.words, self.phrases, self.tokens
        sections, (*_, firsts, seconds, stock_scores) = self.sections, self._all
        everyone = np.arange(len(sections))
        content = text.is_content[tokens]
        lengths, content_counts = (tokens != text.end).sum(axis=1), content.sum(axis=1)
        rows = np.full(tokens.shape, -1)
        rows[content] = words.rows_of(sections[np.nonzero(content)[0]], tokens[content])
        chances = pick(self.chances, rows)
        parts = np.array([1 + word.count("-") for word in text.lowers])[text.words[tokens]]
        hits, spelled_lengths = (
            (chances * parts).sum(axis=1),
            parts.sum(axis=1) - LONGEST_TITLE + lengths,
        )
        expected = np.bincount(words.sections, self.chances, words.tree.size)[sections]
        overlap = 2 * hits / (spelled_lengths + USUAL_TITLE_WORDS)
        best_chance = group_max(words.sections, self.chances, words.tree.size)[sections]
        lowest = np.where(content, chances, 1).min(axis=1)
        heads = rows[everyone, lengths - 1]
        uses = pick(words.counts, rows)
        phrase_numbers = phrases.describe()
        head_vectors = pick(words.vectors, heads)
        first_vectors = pick(
            words.vectors, rows[everyone, pick(phrases.ends - phrases.starts, firsts) - 1]
        )
        numbers = columns(
            self.kinds[:, None] == np.arange(len(Kind)),
            lengths[:, None] == np.arange(1, 6),
            content_counts / 2 - 1,
            (spelled_lengths - lengths) / 2,
            4 * overlap,
            4 * (overlap - group_max(sections, overlap, words.tree.size)[sections]),
            8 * hits / (spelled_lengths + expected + 1),
            hits,
            expected - 1,
            expected - hits,
            2 * best_chance,
            2 * (best_chance - chances.max(axis=1)),
            2 * lowest,
            np.log(lowest + 0.005) / 2 + 1,
            2 * chances[:, 0],
            2 * chances[everyone, lengths - 1],
            4 * stock_scores,
            np.log(stock_scores + 0.005) / 2 + 2,
            pick(phrases.counts, firsts)
            / np.maximum(np.where(content, uses, 1 << 30).min(axis=1), 1),
            pick(phrases.counts, firsts) / np.maximum(uses.max(axis=1), 1),
            text.is_capitalised.take(tokens, mode="clip").sum(axis=1, where=tokens < text.size)
            / content_counts,
            pick(phrase_numbers, firsts),
            pick(phrase_numbers[:, :12], seconds),
            words.tree.describe()[sections],
            np.full(len(sections), text.is_spoken),
            3 * np.einsum("ij,ij->i", head_vectors, first_vectors) * (seconds >= 0),
            5 * head_vectors[:, :16],
        )
        around = np.stack([pick(phrases.starts, firsts) - 1, pick(phrases.ends, firsts)], axis=1)
        ends = np.stack([tokens[:, 0], tokens[:, 1], tokens[everyone, lengths - 1]], axis=1)
        ids = np.concatenate(
            [
                text.context_ids(around),
                CONTEXT_IDS + text.tags[ends].astype(int) + len(Tag) * np.arange(3),
            ],
            axis=1,
        )
        return Rows(numbers, ids)
