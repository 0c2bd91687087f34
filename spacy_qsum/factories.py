"""spaCy's entry points. Every spaCy program imports this: keep its imports light."""

from collections.abc import Callable, Iterable
from typing import Any

from spacy.language import Language
from spacy.tokens import Doc
from spacy.training import Example
from spacy.util import registry

from spacy_toc.common.runtime.errors import InputError

for _name in ("query", "title", "words", "references", "relevant", "expansion", "result"):
    Doc.set_extension(f"qsum_{_name}", default=None, force=True)
Doc.set_extension("qsum_explain", default=False, force=True)


@Language.factory(
    "cem_term_expander",
    assigns=["doc._.qsum_expansion"],
    default_config={
        "narrow": True,
        "min_documents": 3,
        "terms_per_cluster": 15,
        "iterations": 4,
        "seed": 0,
    },
)
def make_cem_term_expander(
    nlp: Language,
    name: str,
    *,
    narrow: bool,
    min_documents: int,
    terms_per_cluster: int,
    iterations: int,
    seed: int,
) -> Any:
    """Cluster the terms of the passages on the query or, without `narrow`, of all documents."""
    from .components.term_expander import TermExpander
    from .paper.topic import Clustering

    if min(min_documents, terms_per_cluster, iterations) < 1:
        raise InputError(f"{name}: min_documents, terms_per_cluster and iterations start at 1")
    settings = Clustering(min_documents, terms_per_cluster, iterations, seed)
    return TermExpander(settings, narrow=narrow)


@Language.factory("marcu_aligner", assigns=["doc.spans"])
def make_marcu_aligner(nlp: Language, name: str) -> Any:
    """Keep each document's sentences that align with the query."""
    from .components.aligner import Aligner

    return Aligner()


@Language.factory(
    "sentence_ranker",
    assigns=["doc.spans", "doc._.qsum_result"],
    default_config={
        "method": "learned",
        "pretrained": True,
        "features": ["paper", "keywords", "meaning", "form"],
        "bigrams": True,
        "width": 64,
        "weights": [0.2, 0.04, 0.4, 0.36],
        "max_sentences": 10,
        "max_common_terms": 8,
    },
    default_score_weights={
        "qsum_rouge1_f1": 0.0,
        "qsum_rouge2_f1": 1.0,
        "qsum_rougeSU4_f1": 0.0,
        "qsum_on_target": 0.0,
    },
)
def make_sentence_ranker(
    nlp: Language,
    name: str,
    *,
    method: str,
    pretrained: bool,
    features: list[str],
    bigrams: bool,
    width: int,
    weights: list[float],
    max_sentences: int,
    max_common_terms: int,
) -> Any:
    """Score, select and order sentences. The last three settings are for `method = "paper"`."""
    from .components.ranker import SentenceRanker
    from .paper.ordering import MOST_STOPS
    from .paper.ranker import PaperRanker
    from .ranking.features import GROUPS

    if method not in ("learned", "paper"):
        raise InputError(f'{name}: method must be "learned" or "paper"')
    if not features or not set(features) <= set(GROUPS):
        raise InputError(f"{name}: features must be some of {', '.join(GROUPS)}")
    if len(weights) != 4 or not 1 <= max_sentences <= MOST_STOPS:
        raise InputError(f"{name}: give four weights, and max_sentences from 1 to {MOST_STOPS}")
    return SentenceRanker(
        nlp.vocab,
        name,
        paper=PaperRanker(weights, max_sentences, max_common_terms) if method == "paper" else None,
        features=features,
        bigrams=bigrams,
        width=width,
        pretrained=pretrained,
    )


@registry.readers("spacy_qsum.QueryCorpus.v1")
def make_query_corpus(
    path: str | list[str] | None,
    balance: bool = False,
    trees: str | list[str] | None = None,
    queries_per_set: int = 25,
    mixed_sets: int = 0,
) -> Callable[[Language], Iterable[Example]]:
    """Queries with references as examples, and more made from the titled `trees`."""
    from .components.corpus import QueryCorpus

    return QueryCorpus(path, balance, trees, queries_per_set, mixed_sets)
