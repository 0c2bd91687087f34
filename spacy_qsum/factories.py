"""spaCy's entry points. Every spaCy program imports this: keep its imports light."""

from collections.abc import Callable, Iterable, Sequence
from typing import Any

from spacy.language import Language
from spacy.tokens import Doc
from spacy.training import Example
from spacy.util import registry

from spacy_toc.common.runtime.errors import InputError, check_type
from spacy_toc.factories.components import SHARED_CONFIG, row_network

for _name in ("query", "title", "words", "references", "relevant", "expansion", "topic", "result"):
    Doc.set_extension(f"qsum_{_name}", default=None, force=True)
Doc.set_extension("qsum_explain", default=False, force=True)


@Language.factory(
    "passage_retriever",
    requires=["doc._.qsum_query"],
    assigns=["doc.spans"],
    default_config={
        "words": 3500,
        "encoder": SHARED_CONFIG["encoder"],
        "upstream": SHARED_CONFIG["upstream"],
    },
)
def make_passage_retriever(
    nlp: Language, name: str, *, words: int, encoder: Any, upstream: list[str]
) -> Any:
    """Keep so many words of the passages that are nearest the query."""
    from spacy_toc.common.ml.encoders import Encoder

    from .components.retriever import PassageRetriever

    check_type(f"{name}: encoder", encoder, Encoder)
    encoder.bind(nlp.vocab)
    return PassageRetriever(encoder, words, upstream)


@Language.factory(
    "cem_term_expander",
    requires=["doc._.qsum_query"],
    assigns=["doc._.qsum_expansion", "doc._.qsum_topic"],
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
    from .paper.steps import Clustering
    from .retrieval.inquiry import TopicSettings

    if min(min_documents, terms_per_cluster, iterations) < 1:
        raise InputError(f"{name}: min_documents, terms_per_cluster and iterations start at 1")
    topic = TopicSettings(narrow, min_documents)
    return TermExpander(topic, Clustering(terms_per_cluster, iterations, seed))


@Language.factory("marcu_aligner", requires=["doc._.qsum_query"], assigns=["doc.spans"])
def make_marcu_aligner(nlp: Language, name: str) -> Any:
    """Keep each document's sentences that align with the query."""
    from .components.aligner import Aligner

    return Aligner()


@Language.factory(
    "sentence_ranker",
    requires=["doc._.qsum_query"],
    assigns=["doc.spans", "doc._.qsum_result"],
    default_config={
        "method": "learned",
        **SHARED_CONFIG,
        "features": ["keywords", "meaning", "form"],
        "bigrams": True,
        "width": None,
        "model": {
            "@architectures": "spacy_qsum.RankerNetworks.v1",
            "sentences": row_network(64, 32, id_width=4),
            "pairs": row_network(32, id_width=4),
            "answers": row_network(48, id_width=4),
            "verdict": row_network(24, id_width=4),
        },
        "scorer": {"@scorers": "spacy_qsum.summary_scorer.v1"},
        "reranker": None,
        "min_on_topic": 0.7,
        "min_chance": 0.03,
        "min_broad": 0.5,
        "weights": [0.2, 0.04, 0.4, 0.36],
        "max_sentences": 10,
        "max_common_terms": 8,
    },
    default_score_weights={
        "qsum_rouge1_f1": 0.0,
        "qsum_rouge2_f1": 1.0,
        "qsum_rougeSU4_f1": 0.0,
        "qsum_on_target": 0.0,
        "qsum_found": 0.0,
        "qsum_first": 0.0,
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
    width: int | None,
    model: Any,
    encoder: Any,
    scorer: Any,
    reranker: Any,
    upstream: list[str],
    min_on_topic: float,
    min_chance: float,
    min_broad: float,
    weights: list[float],
    max_sentences: int,
    max_common_terms: int,
) -> Any:
    """Score, select and order sentences. The last three settings are for `method = "paper"`."""
    from .components.ranker import SentenceRanker
    from .paper.ordering import MOST_STOPS
    from .paper.ranker import PaperRanker
    from .ranking.features import GROUPS
    from .ranking.ranker import Thresholds

    if method not in ("learned", "paper"):
        raise InputError(f'{name}: method must be "learned" or "paper"')
    if not features or not set(features) <= set(GROUPS):
        raise InputError(f"{name}: features must be some of {', '.join(GROUPS)}")
    if len(weights) != 4 or not 1 <= max_sentences <= MOST_STOPS:
        raise InputError(f"{name}: give four weights, and max_sentences from 1 to {MOST_STOPS}")
    if width:  # A short way to size the two networks for summaries.
        model.get_ref("sentences").attrs["hidden"] = [width, width // 2]
        model.get_ref("pairs").attrs["hidden"] = [width // 2]
    return SentenceRanker(
        nlp.vocab,
        model,
        name,
        paper=PaperRanker(weights, max_sentences, max_common_terms) if method == "paper" else None,
        features=features,
        bigrams=bigrams,
        thresholds=Thresholds(min_on_topic, min_chance, min_broad),
        reranker=reranker,
        encoder=encoder,
        scorer=scorer,
        upstream=upstream,
        pretrained=pretrained,
    )


@registry.architectures("spacy_qsum.RankerNetworks.v1")
def make_ranker_networks(sentences: Any, pairs: Any, answers: Any, verdict: Any) -> Any:
    """Two networks for summaries, and two for specific questions."""
    from spacy_toc.common.ml.layers import build_group

    return build_group(sentences=sentences, pairs=pairs, answers=answers, verdict=verdict)


@registry.misc("spacy_qsum.Reranker.v1")
def make_reranker(
    model: Any,
    windows: int = 20,
    weights: Sequence[float] = (0.4, 0.6, 0.3),
    verdict_weight: float = 0.3,
    other_languages: Any = None,
) -> Any:
    """Rescore the best passages by any `model` from a question and passages to logits."""
    from .ranking.reranking import Reranker

    if not callable(model) or windows < 1 or len(weights) != 3:
        raise InputError("a reranker needs a function as its model, some windows and three weights")
    return Reranker(model, windows, weights, verdict_weight, other_languages)


@registry.misc("spacy_qsum.CrossEncoder.v1")
def make_cross_encoder(
    name: str, revision: str | None = None, max_tokens: int = 192, threads: int = 1
) -> Any:
    """A pretrained cross-encoder, by its name on Hugging Face or its folder."""
    from spacy_toc.common.ml.transformer import CrossEncoder

    return CrossEncoder(name, revision, max_tokens, threads)


@registry.scorers("spacy_qsum.summary_scorer.v1")
def make_summary_scorer() -> Callable[..., dict[str, float]]:
    """ROUGE, and how often the marked evidence is quoted."""
    from .components.corpus import summary_scores

    return summary_scores


@registry.readers("spacy_qsum.QueryCorpus.v1")
def make_query_corpus(
    path: str | list[str] | None,
    balance: bool = False,
    trees: str | list[str] | None = None,
    queries_per_set: int = 25,
    mixed_sets: int = 0,
    question_trees: str | list[str] | None = None,
    variations: float = 0,
) -> Callable[[Language], Iterable[Example]]:
    """Queries with references as examples, and more made from the titled `trees`."""
    from .components.corpus import QueryCorpus

    return QueryCorpus(
        path, balance, trees, queries_per_set, mixed_sets, question_trees, variations
    )
