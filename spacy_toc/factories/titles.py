"""The factory of `toc_title_generator`."""

from typing import Any

from spacy.language import Language


@Language.factory(
    "toc_title_generator",
    assigns=["doc.spans", "doc._.toc_sections"],
    default_config={
        "pretrained": True,
        "features": [
            "position",
            "tfidf",
            "tags",
            "relatives",
            "clusters",
            "proposals",
        ],
        "shortlist": 32,
        "local_beam": 10,
        "global_beam": 10,
    },
    default_score_weights={"toc_rouge1": 0.7, "toc_rougeL": 0.0, "toc_exact": 0.3},
)
def make_toc_title_generator(
    nlp: Language,
    name: str,
    pretrained: bool,
    features: list[str],
    shortlist: int,
    local_beam: int,
    global_beam: int,
) -> Any:
    """Titles the tree of sections with the local and the global perceptron."""
    from ..components.title_generator import TitleGenerator
    from ..titles.titler import Settings

    settings = Settings(tuple(features), shortlist, local_beam, global_beam)
    return TitleGenerator(nlp.vocab, name, pretrained=pretrained, settings=settings)
