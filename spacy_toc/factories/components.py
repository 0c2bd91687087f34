"""The factories of the outline components."""

from typing import Any

from spacy.language import Language

SHARED_CONFIG = {
    "pretrained": True,
    "encoder": {"@misc": "spacy_toc.TableEncoder.v1"},
    "upstream": ["sentences", "tags"],
}


def row_network(*hidden: int, id_width: int = 8) -> dict[str, Any]:
    """Return the config of a network over rows."""
    return {"@architectures": "spacy_toc.RowNetwork.v1", "hidden": [*hidden], "id_width": id_width}


@Language.factory(
    "brown_cluster_tagger",
    assigns=["token._.brown_cluster", "doc._.brown_clusters"],
    default_config={"pretrained": True},
)
def make_brown_cluster_tagger(nlp: Language, name: str, pretrained: bool) -> Any:
    """Gives each token its Brown bit string, or None for a word that has no cluster."""
    from ..components.cluster_tagger import BrownClusterTagger

    return BrownClusterTagger(name, pretrained=pretrained)


@Language.factory(
    "toc_segmenter",
    assigns=["doc.spans", "doc._.toc_sections"],
    default_config={
        **SHARED_CONFIG,
        "context": None,
        "max_depth": None,
        "sections": None,
        "min_words": None,
        "max_words": None,
        "list_penalty": 2.5,
        "tidy": None,
        "model": {
            "@architectures": "spacy_toc.BoundaryNetwork.v1",
            "width": 56,
            "reaches": [1, 2, 1, 6, 24, 512],
            "id_width": 16,
        },
        "scorer": {"@scorers": "spacy_toc.section_scorer.v1"},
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
    model: Any,
    encoder: Any,
    context: Any,
    scorer: Any,
    upstream: list[str],
    pretrained: bool,
    max_depth: int | None,
    sections: int | None,
    min_words: int | None,
    max_words: int | None,
    list_penalty: float,
    tidy: bool | None,
) -> Any:
    """Finds the tree of sections, and keeps the author's headings."""
    from ..components.segmenter import Segmenter
    from ..sections.growing import Limits

    shared = {"encoder": encoder, "scorer": scorer, "upstream": upstream, "pretrained": pretrained}
    limits = Limits(max_depth, sections, min_words, max_words, list_penalty, tidy)
    return Segmenter(nlp.vocab, model, name, limits=limits, context=context, **shared)


@Language.factory(
    "toc_title_generator",
    requires=["doc.spans"],
    assigns=["doc.spans", "doc._.toc_sections"],
    default_config={
        **SHARED_CONFIG,
        "context": None,
        "features": ["proposals"],
        "shortlist": 32,
        "local_beam": 10,
        "global_beam": 10,
        "roles": True,
        "model": {
            "@architectures": "spacy_toc.TitleNetworks.v1",
            "word": row_network(128, 32),
            "stock": row_network(96),
            "title": row_network(80, 32),
        },
        "scorer": {"@scorers": "spacy_toc.title_scorer.v1"},
    },
    default_score_weights={"toc_rouge1": 0.7, "toc_rougeL": 0.0, "toc_exact": 0.3},
)
def make_toc_title_generator(
    nlp: Language,
    name: str,
    model: Any,
    encoder: Any,
    context: Any,
    scorer: Any,
    upstream: list[str],
    pretrained: bool,
    features: list[str],
    shortlist: int,
    local_beam: int,
    global_beam: int,
    roles: bool,
) -> Any:
    """Titles the tree of sections with the local and the global perceptron."""
    from ..components.title_generator import TitleGenerator
    from ..titles.titler import Settings

    shared = {"encoder": encoder, "scorer": scorer, "upstream": upstream, "pretrained": pretrained}
    settings = Settings(tuple(features), shortlist, local_beam, global_beam, roles)
    return TitleGenerator(nlp.vocab, model, name, settings=settings, context=context, **shared)


@Language.factory(
    "toc_merger",
    requires=["doc.spans"],
    assigns=["doc.spans", "doc._.toc_merged"],
    default_config={"sections": None, "max_depth": None},
)
def make_toc_merger(nlp: Language, name: str, sections: int | None, max_depth: int | None) -> Any:
    """Makes one outline of the documents in `doc.spans["sources"]`."""
    from ..components.merger import Merger

    return Merger(nlp, name, sections, max_depth)
