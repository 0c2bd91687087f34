"""ROUGE-1, -L and -W, exact matches and duplicates of titles."""

import re
from collections import Counter
from collections.abc import Iterator, Sequence
from functools import cache

from rouge_score.rouge_scorer import RougeScorer
from rouge_score.tokenizers import Tokenizer

from ..common.document.sections import Section
from ..common.ml.rouge import tokenize

_RUN_EXPONENT = 1.2  # ROUGE-W's usual weight.


class _CachedTokenizer(Tokenizer):
    def __init__(self, lang: str) -> None:
        self.lang = lang

    def tokenize(self, text: str) -> list[str]:
        return tokenize(text, self.lang)


def plain_words(title: str) -> list[str]:
    """Return what an exact match compares: the words, without case or punctuation."""
    return re.findall(r"[^\W_]+", title.casefold())


def score_titles(
    gold: Sequence[Section], predicted: Sequence[Section], lang: str = "en"
) -> Iterator[dict[str, float]]:
    """Score each section that has a gold title. Both lists describe one tree."""
    keys = [tuple(plain_words(section.title or "")) for section in predicted]
    parents, last_at_depth = [], {0: -1}
    for index, section in enumerate(gold):
        parents.append(last_at_depth[section.depth - 1])
        last_at_depth[section.depth] = index
    among_siblings = Counter(zip(parents, keys))
    for true, found, key, parent in zip(gold, predicted, keys, parents, strict=True):
        if not true.title:
            continue
        rouge = _scorer(lang).score(true.title, found.title or "")
        repeated = among_siblings[parent, key] > 1 or (parent >= 0 and keys[parent] == key)
        yield {
            "rouge1": rouge["rouge1"].fmeasure,
            "rougeL": rouge["rougeL"].fmeasure,
            "rougeW": rouge_w(tokenize(true.title, lang), tokenize(found.title or "", lang)),
            "exact": float(bool(key) and list(key) == plain_words(true.title)),
            "duplicate": float(bool(key) and repeated),
        }


def rouge_w(gold: Sequence[str], predicted: Sequence[str]) -> float:
    """Return the F1 of Lin's weighted longest common subsequence, which favours unbroken runs."""
    above = [(0.0, 0)] * (len(predicted) + 1)  # The weight so far, and the length of the open run.
    for word in gold:
        row = [(0.0, 0)]
        for column, other in enumerate(predicted):
            weight, run = above[column]
            if word == other:
                row.append((weight + (run + 1) ** _RUN_EXPONENT - run**_RUN_EXPONENT, run + 1))
            else:
                row.append((max(above[column + 1][0], row[-1][0]), 0))
        above = row
    return 2 * above[-1][0] ** (1 / _RUN_EXPONENT) / max(len(gold) + len(predicted), 1)


@cache
def _scorer(lang: str) -> RougeScorer:
    return RougeScorer(["rouge1", "rougeL"], tokenizer=_CachedTokenizer(lang))
