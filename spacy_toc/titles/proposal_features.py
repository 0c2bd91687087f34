"""What the title network and the features of style know about each proposal."""

import numpy as np

from ..common.ml.networks import Features
from ..common.text.ragged import columns, group_max, pick
from . import word_features
from .proposals import Kind, Proposals
from .tags import Tag
from .text import CONTEXT_IDS, ENDS, TitleText

_HEAD_VECTOR_WIDTH = 16
_SECOND_PHRASE_NUMBERS = 12


class ProposalFacts:
    """Arrays with a row for each proposal; those with two axes have a column for each word."""

    def __init__(self, proposals: Proposals) -> None:
        self.proposals = proposals
        text, words, phrases = proposals.text, proposals.words, proposals.phrases
        tokens, firsts, seconds = proposals.tokens, proposals.firsts, proposals.seconds
        self.content = text.is_content[tokens]
        self.sizes = self.content.sum(axis=1)  # In content words.
        self.lengths = (tokens != text.end).sum(axis=1)
        self.last = np.arange(len(tokens)), self.lengths - 1
        self.rows = np.full(tokens.shape, -1)  # In the shortlist.
        owners = proposals.sections[np.nonzero(self.content)[0]]
        self.rows[self.content] = words.rows_of(owners, tokens[self.content])
        self.chances = pick(proposals.chances, self.rows)
        self.least_chances = self.chances.min(axis=1, where=self.content, initial=1)
        self.uses = pick(phrases.counts, firsts)  # Of the first phrase in the section.
        capitalised = pick(text.is_capitalised, np.where(tokens < text.size, tokens, -1))
        self.capitals = capitalised.sum(axis=1) / self.sizes

        # How two joined phrases relate: 0 for other proposals.
        joined = np.flatnonzero(seconds >= 0)
        heads = (phrases.head_rows[part[joined]] for part in (firsts, seconds))
        self.likeness, self.separation = np.zeros((2, len(tokens)))
        self.likeness[joined] = np.einsum("ij,ij->i", *(words.vectors[rows] for rows in heads))
        self.separation[joined] = phrases.centres[seconds[joined]] - phrases.centres[firsts[joined]]

    def describe(self, context: Features) -> tuple[Features, np.ndarray]:
        """Return the title network's features and ids. `context` has a row for each section."""
        proposals = self.proposals
        text, words, phrases = proposals.text, proposals.words, proposals.phrases
        firsts, word_uses = proposals.firsts, pick(words.counts, self.rows)
        phrase_numbers, stock_scores = phrases.describe(), proposals.stock_scores
        features = {
            "form": columns(
                proposals.kinds[:, None] == np.arange(len(Kind)),
                self.lengths[:, None] == np.arange(1, 6),
                self.sizes / 2 - 1,
            ),
            "expectations": self._expectations(),
            "competition": self._competition(),
            "stock score": columns(4 * stock_scores, np.log(stock_scores + 0.005) / 2 + 2),
            "uses": columns(
                self.uses / np.maximum(np.where(self.content, word_uses, text.size).min(axis=1), 1),
                self.uses / np.maximum(word_uses.max(axis=1), 1),
                self.capitals,
            ),
            "joining": 3 * columns(self.likeness, self.separation),
            "first phrase": pick(phrase_numbers, firsts),
            "second phrase": pick(phrase_numbers[:, :_SECOND_PHRASE_NUMBERS], proposals.seconds),
            **{name: values[proposals.sections] for name, values in context.items()},
            "head's meaning": pick(5 * words.vectors[:, :_HEAD_VECTOR_WIDTH], self.rows[self.last]),
        }
        around = np.column_stack([pick(phrases.starts, firsts) - 1, pick(phrases.ends, firsts)])
        ends = np.column_stack([proposals.tokens[:, : ENDS - 1], proposals.tokens[self.last]])
        tag_ids = CONTEXT_IDS + len(Tag) * np.arange(ENDS) + text.tags[ends]
        if text.reads_forms:
            features["edges"] = _edges(text, around)
            features["longer"] = columns(
                self.lengths == 6, self.lengths == 7, self.lengths - self.sizes
            )
            tag_ids = np.where(ends == text.end, 0, text.context_ids(ends))
        return features, np.column_stack([text.context_ids(around), tag_ids])

    def _competition(self) -> np.ndarray:
        """Sum up how well the title's words would suit the sections around this one."""
        claims = pick(word_features.claims(self.proposals.words, self.proposals.chances), self.rows)
        lowest = claims.min(axis=1, where=self.content[..., None], initial=2)
        return 2 * columns(claims.sum(axis=1) / self.sizes[:, None], claims[self.last], lowest)

    def _expectations(self) -> np.ndarray:
        """Sum up the word network's opinion of the title's words, and of those that it omits."""
        proposals, chances = self.proposals, self.chances
        words, sections, size = proposals.words, proposals.sections, proposals.words.tree.size
        hyphens = pick(words.hyphens, self.rows)  # ROUGE counts each part of a compound.
        hits, lengths = (chances * (1 + hyphens)).sum(axis=1), self.lengths + hyphens.sum(axis=1)
        overlap = 2 * hits / (lengths + proposals.text.usual_length)
        expected = np.bincount(words.sections, proposals.chances, size)[sections]
        highest = group_max(words.sections, proposals.chances, size)[sections]
        lowest = self.least_chances
        return columns(
            (lengths - self.lengths) / 2,
            4 * overlap,
            4 * (overlap - group_max(sections, overlap, size)[sections]),
            8 * hits / (lengths + expected + 1),
            hits,
            expected - 1,
            expected - hits,
            2 * highest,
            2 * (highest - chances.max(axis=1)),
            2 * lowest,
            np.log(lowest + 0.005) / 2 + 1,
            2 * chances[:, 0],
            2 * chances[self.last],
        )


def _edges(text: TitleText, around: np.ndarray) -> np.ndarray:
    """How firmly the text ties a phrase's outer words to those beside them, and to those within."""
    words = text.words[: text.size].astype(np.int64)
    pairs = np.unique(words * len(text.lowers) + np.roll(words, -1), return_inverse=True)[1]
    together, alone = np.bincount(pairs)[pairs], np.bincount(words)[words]
    ties = (together - 1) / np.minimum(alone, np.roll(alone, -1))
    before, after = around.T
    return 2 * ties.take(np.column_stack([before, before + 1, after - 2, after - 1]), mode="clip")
