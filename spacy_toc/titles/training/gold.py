"""Compare words and candidate titles with the author's titles."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field
from functools import cached_property

import numpy as np

from ...common.ml.rouge import tokenize
from ..scores import plain_words
from ..shortlist import Shortlist
from ..text import LONGEST_TITLE


@dataclass(eq=False)
class GoldTree:
    """A training tree. A section without a gold title has "", and teaches nothing."""

    source: str
    words: Shortlist
    titles: Sequence[str]
    ratings: Mapping[int, Mapping[str, float]] = field(default_factory=dict)  # By section.

    @cached_property
    def word_labels(self) -> np.ndarray:
        """The share of each shortlisted word that is in its section's title."""
        parts, hits = self.overlaps(self.words.sections, self.words.firsts)
        return hits / np.maximum(parts, 1)

    def rouge_of(self, titles: Sequence[str]) -> np.ndarray:
        """Return the squared ROUGE-1 of some titles' content words, in a row for each section."""
        empty = set(self.stems("a an and for in of the to"))
        offered, gold = (
            [set(self.stems(t)) - empty for t in some] for some in (titles, self.titles)
        )
        rouge = [[2 * len(a & b) / max(len(a) + len(b), 1) for a in offered] for b in gold]
        return np.array(rouge, np.float32).reshape(len(gold), len(offered)) ** 2

    def overlaps(self, sections: np.ndarray, tokens: np.ndarray) -> tuple[np.ndarray, np.ndarray]:
        """Count the ROUGE tokens in each token, and those of them in its section's gold title."""
        text = self.words.text
        keys, which = np.unique((sections << 32) + text.words[tokens], return_inverse=True)
        gold = [set(self.stems(title)) for title in self.titles]
        parts = [self.stems(text.lowers[word]) for word in (keys & 0xFFFFFFFF).tolist()]
        hits = [len(gold[s].intersection(p)) for s, p in zip((keys >> 32).tolist(), parts)]
        which = which.reshape(tokens.shape)
        return np.array(list(map(len, parts)), int)[which], np.array(hits, int)[which]

    def stems(self, string: str) -> list[str]:
        """Return ROUGE's tokens."""
        return tokenize(string, self.words.text.prose.lexicon.language.code)

    def judge(self, sections: np.ndarray, titles: np.ndarray) -> tuple[np.ndarray, np.ndarray]:
        """Return the ROUGE-1 of each row of tokens, and whether it is the gold title."""
        text = self.words.text
        lengths, hits = (counts.sum(axis=1) for counts in self.overlaps(sections[:, None], titles))
        gold_lengths = np.array([len(self.stems(title)) for title in self.titles])[sections]
        rouge = 2 * np.minimum(hits, gold_lengths) / np.maximum(lengths + gold_lengths, 1)
        exact = np.zeros(len(rouge))
        for row in np.flatnonzero(rouge == 1).tolist():
            spelled = " ".join(text.lowers[word] for word in text.words[titles[row]])
            exact[row] = plain_words(spelled) == plain_words(self.titles[sections[row]])
        return rouge, exact

    @cached_property
    def reachable_titles(self) -> np.ndarray:
        """Return the gold titles as tokens, less the words that the paper's search cannot add."""
        words, text = self.words, self.words.text
        language = text.prose.lexicon.language
        function_words = {text.lowers[text.words[t]]: t for t in text.function_words.tolist()}
        rows = np.full((len(self.titles), LONGEST_TITLE), text.end)
        for section, title in enumerate(self.titles):
            listed = slice(*words.bounds[section : section + 2])
            stems = (text.prose.lexicon.stems[stem] for stem in words.stems[listed].tolist())
            known = dict(zip(stems, words.firsts[listed].tolist()))
            known |= function_words if text.is_english else {}
            found = (known.get(stem) for stem in language.stem(text.split_title(title)))
            tokens = [token for token in dict.fromkeys(found) if token is not None][:LONGEST_TITLE]
            content = np.flatnonzero(text.is_content[np.array(tokens, int)])
            if len(content):
                kept = tokens[content[0] : content[-1] + 1]
                rows[section, : len(kept)] = kept
        return rows
