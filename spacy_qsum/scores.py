"""Score a result: ROUGE against references, and whether it quotes the marked evidence."""

from collections import Counter, defaultdict
from collections.abc import Iterable, Mapping
from statistics import fmean
from typing import Any

from spacy_toc.common.ml.rouge import tokenize

from .sets import Query

_MOST_SKIPPED = 4


def score_result(query: Query, result: Mapping[str, Any]) -> dict[str, float]:
    """Return percentages for the JSON result of documents that are named by their positions."""
    scores = _rouge(query.references, result["summary"])
    sentences, is_declined = result["sentences"], 100 * (not result["sentences"])
    if not query.is_answered:
        scores["declined"] = is_declined
    if query.is_specific:
        scores |= {
            "found": 100 * _has_evidence(query, sentences),
            "first": 100 * _has_evidence(query, sentences[:1]),
            "wrongly_declined": is_declined,
        }
    if query.is_specific or not query.is_answered:
        scores["confidence_error"] = (
            100 * (result["confidence"] - scores.get("found", 0) / 100) ** 2
        )
    if query.relevant:
        words = [
            any(n == s["source"] and start <= s["start"] < end for n, start, end in query.relevant)
            for s in sentences
            for _ in s["text"].split()
        ]
        scores["on_target"] = 100 * sum(words) / (len(words) or 1)
    return scores


def average(rows: Iterable[dict[str, float]]) -> dict[str, float]:
    """Return each score's mean over the rows that have it."""
    columns = defaultdict(list)
    for row in rows:
        for name, value in row.items():
            columns[name].append(value)
    return {name: fmean(values) for name, values in columns.items()}


def _has_evidence(query: Query, sentences: list[Mapping[str, Any]]) -> bool:
    """Whether they cover half of a marked passage, or one of them lies half within one."""
    for source, start, end in query.passages:
        own = [(s["start"], s["end"]) for s in sentences if s["source"] == source]
        shared = [max(0, min(end, last) - max(start, first)) for first, last in own]
        is_within = any(2 * size >= last - first for size, (first, last) in zip(shared, own))
        if is_within or 2 * sum(shared) >= end - start:
            return True
    return False


def _rouge(references: Iterable[str], summary: str) -> dict[str, float]:
    """Means over the references."""
    offered = _units(summary)
    rows: list[dict[str, float]] = []
    for reference in references:
        rows.append(row := {})
        for metric, wanted in _units(reference).items():
            shared = (wanted & offered[metric]).total()
            row[f"{metric}_f1"] = 200 * shared / ((wanted + offered[metric]).total() or 1)
            row[f"{metric}_recall"] = 100 * shared / (wanted.total() or 1)
    return average(rows)


def _units(text: str) -> dict[str, Counter]:
    tokens = tokenize(text)
    pairs = [list(zip(tokens, tokens[1 + skipped :])) for skipped in range(_MOST_SKIPPED + 1)]
    return {
        "rouge1": Counter(tokens),
        "rouge2": Counter(pairs[0]),
        "rougeSU4": Counter([*tokens, *(pair for skipping in pairs for pair in skipping)]),
    }
