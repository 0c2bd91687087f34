"""Pk, WindowDiff and F1 of section boundaries, counted in paragraphs."""

import re
from collections import defaultdict
from collections.abc import Iterable, Mapping, Sequence
from statistics import fmean

import numpy as np

from ..common.document.sections import Section

METRICS = ("pk", "windowdiff", "f1", "pk_top")
_PARAGRAPH_START = re.compile(r"\A\s*(?=\S)|\n[^\S\n]*\n\s*(?=\S)")
_FEWEST_PARAGRAPHS = 8


def score_sections(
    gold: Sequence[Section], predicted: Sequence[Section], text: str
) -> dict[str, float]:
    """Score one text. The result is empty for a short or unsplit one, and may lack `pk_top`."""
    starts = np.array([match.end() for match in _PARAGRAPH_START.finditer(text)])
    if len(starts) < _FEWEST_PARAGRAPHS:
        return {}
    return score_depths(_depths(gold, starts), _depths(predicted, starts))


def score_depths(gold: np.ndarray, predicted: np.ndarray) -> dict[str, float]:
    """Score the depth of the boundary before each paragraph, 0 where there is none."""
    true, found = gold > 0, predicted > 0
    if not true.any():
        return {}
    pk, windowdiff = _window_errors(true, found)
    f1 = float(2 * (true & found).sum() / (true.sum() + found.sum()))
    scores = {"pk": pk, "windowdiff": windowdiff, "f1": f1}
    if (gold == 1).any():
        scores["pk_top"] = _window_errors(gold == 1, predicted == 1)[0]
    return scores


def average_scores(rows: Iterable[tuple[str, Mapping[str, float]]]) -> dict[str, float]:
    """Average (source, scores) over the texts of each source, and then over the sources."""
    values: dict[str, dict[str, list[float]]] = defaultdict(lambda: defaultdict(list))
    for source, scores in rows:
        for metric, value in scores.items():
            values[metric][source].append(value)
    return {metric: fmean(map(fmean, sources.values())) for metric, sources in values.items()}


def _depths(sections: Sequence[Section], starts: np.ndarray) -> np.ndarray:
    """Snap each section to the nearest paragraph; the shallowest of those that meet there wins."""
    depths = np.zeros(len(starts), int)
    midpoints = (starts[:-1] + starts[1:]) / 2
    for section in sorted(sections, key=lambda section: -section.depth):
        if section.end > section.start:
            depths[np.searchsorted(midpoints, section.start)] = section.depth
    depths[0] = 0
    return depths


def _window_errors(true: np.ndarray, found: np.ndarray) -> tuple[float, float]:
    window = max(1, round(len(true) / (int(true.sum()) + 1) / 2))
    totals = np.cumsum([true, found], axis=1)
    expected, seen = totals[:, window:] - totals[:, :-window]
    return float(np.mean((expected > 0) != (seen > 0))), float(np.mean(expected != seen))
