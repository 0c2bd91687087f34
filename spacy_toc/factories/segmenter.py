"""The factory of `toc_segmenter`."""

from typing import Any

from spacy.language import Language


@Language.factory(
    "toc_segmenter",
    assigns=["doc.spans", "doc._.toc_sections"],
    default_config={
        "pretrained": True,
        "max_depth": None,
        "sections": None,
        "min_words": None,
        "max_words": None,
    },
    default_score_weights={
        "toc_pk_accuracy": 0.5,
        "toc_top_pk_accuracy": 0.25,
        "toc_boundary_f": 0.25,
    },
)
def make_toc_segmenter(
    nlp: Language,
    name: str,
    pretrained: bool,
    max_depth: int | None,
    sections: int | None,
    min_words: int | None,
    max_words: int | None,
) -> Any:
    """Finds the tree of sections, and keeps the author's headings."""
    from ..components.segmenter import Segmenter
    from ..sections.tree import Limits

    limits = Limits(max_depth, sections, min_words, max_words)
    return Segmenter(nlp.vocab, name, pretrained=pretrained, limits=limits)
