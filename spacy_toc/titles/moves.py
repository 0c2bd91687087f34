"""Which words may extend a partial title: any of the section's, or those that a proposal allows."""

from typing import NamedTuple, Protocol

import numpy as np

from ..common.text.ragged import best_first, bounds, expand
from .proposals import Proposals
from .text import LONGEST_TITLE
from .words import SectionWords


class Extensions(NamedTuple):
    """One row for each way to extend a partial title."""

    parents: np.ndarray  # Which partial title.
    tokens: np.ndarray  # `text.end` completes it.
    states: np.ndarray  # Handed back at the next step. A title starts with its section's index.
    outlooks: np.ndarray  # The change in the score of the best proposal that is still in reach.


class Moves(Protocol):
    """The search space of the local model."""

    def extend(self, states: np.ndarray, titles: np.ndarray) -> Extensions:
        """List the extensions of unfinished titles, which are all of one length."""


class FreeMoves:
    """The paper's search space. No stem repeats, and no title ends on a function word."""

    def __init__(self, words: SectionWords, lengths: np.ndarray | None = None) -> None:
        self.words, self.lengths = words, lengths
        if lengths is not None:
            self.lengths = np.clip(lengths, 1, np.minimum(LONGEST_TITLE, np.diff(words.bounds)))
        text, size = words.text, words.tree.size
        extras = np.append(text.function_words if text.is_english else [], text.end).astype(int)
        sections = np.append(words.sections, np.repeat(np.arange(size), len(extras)))
        order = np.argsort(sections, kind="stable")
        self.tokens = np.append(words.firsts, np.tile(extras, size))[order]
        self.bounds = bounds(sections[order], size)

    def extend(self, states: np.ndarray, titles: np.ndarray) -> Extensions:
        text, length = self.words.text, titles.shape[1]
        parents, rows = expand(self.bounds[states], self.bounds[states + 1])
        tokens, sections = self.tokens[rows], states[parents]
        longest = LONGEST_TITLE if self.lengths is None else self.lengths[sections]
        shortest = 1 if self.lengths is None else longest
        fresh = (text.stems[titles][parents] != text.stems[tokens, None]).all(axis=1)
        may_add = fresh & (length + ~text.is_content[tokens] < longest)
        # A function word needs a word of the section to follow it.
        has_spare = text.is_content[titles].sum(axis=1) < np.diff(self.words.bounds)[states]
        may_add &= has_spare[parents]
        closed = text.is_content[titles[:, -1:]].any(axis=1)[parents]
        allowed = np.flatnonzero(
            np.where(tokens == text.end, closed & (length >= shortest), may_add)
        )
        return Extensions(
            parents[allowed], tokens[allowed], sections[allowed], np.zeros(len(allowed))
        )


class ProposalMoves:
    """The prefixes of each section's best proposals, as a trie with one level for each length."""

    def __init__(
        self, proposals: Proposals, scores: np.ndarray, most: int, lengths: np.ndarray | None = None
    ) -> None:
        words, text = proposals.words, proposals.text
        sections, titles = proposals.sections, proposals.tokens
        if lengths is not None:
            scores = scores - 10 * np.abs((titles != text.end).sum(axis=1) - lengths[sections])
        best = best_first(sections, scores, most)[0]
        self.sections, self.titles, self.scores = sections[best], titles[best], scores[best]
        self._tokens = np.column_stack([self.titles, np.full(len(best), text.end)])
        self._levels: list[tuple[np.ndarray, np.ndarray, np.ndarray]] = []
        nodes, reachable = self.sections, np.zeros(words.tree.size)
        for tokens in self._tokens.T:
            # The first of equal keys is the best proposal through that node.
            keys, firsts, nodes = np.unique(
                (nodes << 32) + text.words[tokens], return_index=True, return_inverse=True
            )
            outlooks = self.scores[firsts] - reachable[keys >> 32]
            self._levels.append((bounds(keys >> 32, len(reachable)), firsts, outlooks))
            reachable = self.scores[firsts]
            if (tokens == text.end).all():
                break

    def extend(self, states: np.ndarray, titles: np.ndarray) -> Extensions:
        length = titles.shape[1]
        limits, proposals, outlooks = self._levels[min(length, len(self._levels) - 1)]
        parents, nodes = expand(limits[states], limits[states + 1])
        return Extensions(parents, self._tokens[proposals[nodes], length], nodes, outlooks[nodes])
