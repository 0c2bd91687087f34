"""The peers for specific questions: bm25s, alone or under a cross-encoder."""

from collections.abc import Callable, Sequence
from functools import partial
from typing import Any

import numpy as np

_REACH, _SHORTLIST = 2, 40  # Sentences.
_RESCORED = 20
_FRAGMENT = 0.5  # The discount on a heading or a question.


class SentenceRetriever:
    """Scores each sentence by its own BM25, and by that of two sentences on either side."""

    def __init__(
        self, documents: list[str], rescore: Callable[[str, Sequence[str]], Any] | None = None
    ) -> None:
        import bm25s
        from bm25_baseline import SENTENCE
        from Stemmer import Stemmer

        self._rescore = rescore
        self._tokenize = partial(
            bm25s.tokenize, stemmer=Stemmer("english"), return_ids=False, show_progress=False
        )
        self._sentences = [
            {"source": source, "start": found.start(), "end": found.end(), "text": found[0]}
            for source, text in enumerate(documents)
            for found in SENTENCE.finditer(text)
        ]
        terms = self._tokenize([sentence["text"] for sentence in self._sentences])
        windows = [
            [term for own in terms[max(0, n - _REACH) : n + _REACH + 1] for term in own]
            for n in range(len(terms))
        ]
        self._is_whole = np.array([s["text"].rstrip()[-1] in '.!;:")' for s in self._sentences])
        self._indexes = bm25s.BM25(), bm25s.BM25()
        for index, texts in zip(self._indexes, (terms, windows)):
            index.index(texts, show_progress=False)

    def answer(self, query: str, words: int) -> list[dict[str, Any]]:
        """Return the best sentences that fit, the best first."""
        terms = self._tokenize(query)[0] or [""]
        scores = sum(index.get_scores(terms) for index in self._indexes)
        scores *= np.where(self._is_whole, 1, _FRAGMENT)
        rows = np.argpartition(-scores, min(_SHORTLIST, len(scores) - 1))[:_SHORTLIST]
        best = [self._sentences[row] for row in rows[np.argsort(-scores[rows])]]
        if self._rescore:
            logits = self._rescore(query, [sentence["text"] for sentence in best[:_RESCORED]])
            best = [best[row] for row in np.argsort(-logits)]
        chosen = []
        for sentence in best:
            if (size := len(sentence["text"].split())) <= words:
                chosen.append(sentence)
                words -= size
        return chosen
