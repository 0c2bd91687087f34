"""Score a pipeline on gold trees, for each source and averaged over the sources."""

from collections.abc import Iterable
from typing import Any

from spacy.language import Language

from ..algorithms.titles.text import TitleText
from ..common.layout import Document
from ..components.segmenter import Segmenter
from ..components.title_generator import TitleGenerator
from ..outline import get_sections
from .corpus import make_example
from .segment_scores import average_scores, score_sections
from .title_scores import score_titles


def evaluate_trees(
    nlp: Language, trees: Iterable[tuple[str, Document]], *, given_length: bool = False
) -> dict[str, Any]:
    """Give the title generator the untitled trees, and the segmenter their bare text."""
    rows: list[tuple[str, dict[str, float]]] = []
    for source, document in trees:
        for _, pipe in nlp.pipeline:
            if not isinstance(pipe, Segmenter | TitleGenerator) or not document.layout.headings:
                continue
            example = make_example(
                nlp, source, document, give_tree=isinstance(pipe, TitleGenerator)
            )
            doc, gold = example.predicted, get_sections(example.reference)
            if isinstance(pipe, TitleGenerator):
                lengths = [len(TitleText.split_title(section.title or "")) for section in gold]
                pipe.require_weights()
                pipe.annotate(doc, lengths if given_length else None)
                rows += [(source, scores) for scores in score_titles(gold, get_sections(doc))]
            else:
                rows.append((source, score_sections(gold, get_sections(pipe(doc)), document.text)))
    sources = sorted({source for source, _ in rows})
    return {
        "macro": _rounded(rows),
        "sources": {name: _rounded(row for row in rows if row[0] == name) for name in sources},
    }


def _rounded(rows: Iterable[tuple[str, dict[str, float]]]) -> dict[str, float]:
    return {metric: round(value, 4) for metric, value in average_scores(rows).items()}
