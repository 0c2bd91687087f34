"""Score a pipeline on gold trees, for each source and averaged over the sources."""

from collections.abc import Iterable
from typing import Any

from spacy.language import Language

from ..common.bridge.docs import profile_of
from ..common.bridge.outline import get_sections
from ..common.document.layout import Document
from ..sections.scores import average_scores, score_sections
from ..titles.scores import score_titles
from ..titles.text import TitleText
from .corpus import make_example
from .segmenter import Segmenter
from .title_generator import TitleGenerator


def evaluate_trees(
    nlp: Language, trees: Iterable[tuple[str, Document]], *, given_length: bool = False
) -> dict[str, Any]:
    """Give the title generator the untitled trees, and the segmenter their bare text."""
    rows: list[tuple[str, dict[str, float]]] = []
    for source, document in trees:
        for place, (_, pipe) in enumerate(nlp.pipeline):
            if not isinstance(pipe, Segmenter | TitleGenerator) or not document.layout.headings:
                continue
            example = make_example(
                nlp, source, document, give_tree=isinstance(pipe, TitleGenerator)
            )
            doc, gold = example.predicted, get_sections(example.reference)
            for _, earlier in nlp.pipeline[:place]:
                doc = doc if isinstance(earlier, Segmenter) else earlier(doc)
            if isinstance(pipe, TitleGenerator):
                lengths = [len(TitleText.split_title(section.title or "")) for section in gold]
                found = pipe.titled(doc, lengths if given_length else None)
                rows += [
                    (source, scores) for scores in score_titles(gold, found, profile_of(doc).code)
                ]
            else:
                rows.append((source, score_sections(gold, pipe.predict([doc])[0], document.text)))
    sources = sorted({source for source, _ in rows})
    return {
        "macro": _rounded(rows),
        "sources": {name: _rounded(row for row in rows if row[0] == name) for name in sources},
    }


def _rounded(rows: Iterable[tuple[str, dict[str, float]]]) -> dict[str, float]:
    return {metric: round(value, 4) for metric, value in average_scores(rows).items()}
