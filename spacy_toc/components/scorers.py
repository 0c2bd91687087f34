"""Score examples for `spacy train`. Each source of examples weighs the same."""

from collections.abc import Iterable
from typing import Any

from spacy.training import Example

from ..common.bridge.docs import profile_of, text_of
from ..common.bridge.outline import get_sections
from ..sections.scores import average_scores, score_sections
from .corpus import source_of


def section_scores(examples: Iterable[Example], **_: Any) -> dict[str, float | None]:
    """Return F1 and one less each Pk, since spaCy keeps the model with the highest scores."""
    rows = []
    for example in examples:
        gold, found = get_sections(example.reference), get_sections(example.predicted)
        rows.append((source_of(example), score_sections(gold, found, text_of(example.predicted))))
    means = average_scores(rows)
    return {
        "toc_pk_accuracy": 1 - means["pk"] if "pk" in means else None,
        "toc_top_pk_accuracy": 1 - means["pk_top"] if "pk_top" in means else None,
        "toc_boundary_f": means.get("f1"),
    }


def title_scores(examples: Iterable[Example], **_: Any) -> dict[str, float]:
    """Score the examples whose tree was given."""
    from ..titles.scores import score_titles

    rows = []
    for example in examples:
        gold, found = get_sections(example.reference), get_sections(example.predicted)
        if [(s.start, s.depth) for s in gold] == [(s.start, s.depth) for s in found]:
            scored = score_titles(gold, found, profile_of(example.predicted).code)
            rows += [(source_of(example), scores) for scores in scored]
    return {f"toc_{metric}": value for metric, value in average_scores(rows).items()}
