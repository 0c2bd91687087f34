"""ROUGE-1, -2 and -SU4 of summaries, and the share of their words from relevant passages."""

from collections import Counter, defaultdict
from collections.abc import Iterable
from statistics import fmean

from spacy_toc.common.ml.rouge import tokenize

from .sets import Query
from .summary import Summary

_MOST_SKIPPED = 4


def score_summary(query: Query, summary: Summary) -> dict[str, float]:
    """Return percentages; those of ROUGE are means over the references."""
    scores: dict[str, list[float]] = defaultdict(list)
    offered = _units(summary.text)
    for reference in query.references:
        for metric, wanted in _units(reference).items():
            shared = (wanted & offered[metric]).total()
            scores[f"{metric}_f1"] += [200 * shared / ((wanted + offered[metric]).total() or 1)]
            scores[f"{metric}_recall"] += [100 * shared / (wanted.total() or 1)]
    if query.relevant:
        words = [
            any(n == number and start <= sentence.start < end for n, start, end in query.relevant)
            for number, sentence in zip(summary.source_numbers, summary.sentences)
            for _ in sentence.text.split()
        ]
        scores["on_target"] = [100 * sum(words) / (len(words) or 1)]
    return {name: fmean(values) for name, values in scores.items()}


def average(rows: Iterable[dict[str, float]]) -> dict[str, float]:
    """Return each score's mean over the rows that have it."""
    columns = defaultdict(list)
    for row in rows:
        for name, value in row.items():
            columns[name].append(value)
    return {name: fmean(values) for name, values in columns.items()}


def _units(text: str) -> dict[str, Counter]:
    tokens = tokenize(text)
    pairs = [list(zip(tokens, tokens[1 + skipped :])) for skipped in range(_MOST_SKIPPED + 1)]
    return {
        "rouge1": Counter(tokens),
        "rouge2": Counter(pairs[0]),
        "rougeSU4": Counter([*tokens, *(pair for skipping in pairs for pair in skipping)]),
    }
