"""Registered functions that our pipelines and configs share."""

from collections.abc import Callable, Iterable
from functools import partial
from typing import Any

from spacy.language import Language
from spacy.training import Example
from spacy.util import registry

from ..common.runtime.limits import MAX_CHARACTERS


@registry.tokenizers("spacy_toc.FastTokenizer.v1")
def make_fast_tokenizer(detect_language: bool = False) -> Callable[[Language], Any]:
    """A tokenizer for any language that shares its work with our components."""
    return partial(_create_fast_tokenizer, detect_language)


def _create_fast_tokenizer(detect_language: bool, nlp: Language) -> Any:
    from ..common.bridge.docs import FastTokenizer

    return FastTokenizer(nlp.vocab, detect_language)


@registry.callbacks("spacy_toc.allow_long_texts.v1")
def make_allow_long_texts() -> Callable[[Language], Language]:
    """Raise `nlp.max_length`, which is meant for parsers and is not saved with a pipeline."""
    return _allow_long_texts


def _allow_long_texts(nlp: Language) -> Language:
    nlp.max_length = MAX_CHARACTERS
    return nlp


@registry.readers("spacy_toc.TreeCorpus.v1")
def make_tree_corpus(
    path: str | list[str] | None,
    give_tree: bool = False,
    limit: int = 0,
    words_per_source: int = 0,
    introductions: bool = False,
    ratings: str | None = None,
) -> Callable[[Language], Iterable[Example]]:
    """Trees of titled sections as examples. `give_tree` leaves only the titles to predict."""
    from ..components.corpus import TreeCorpus

    return TreeCorpus(
        path,
        give_tree=give_tree,
        limit=limit,
        words_per_source=words_per_source,
        introductions=introductions,
        ratings=ratings,
    )


@registry.misc("spacy_toc.TableEncoder.v1")
def make_table_encoder() -> Any:
    """The bundled vectors of English stems."""
    from ..common.ml.encoders import TableEncoder

    return TableEncoder()


@registry.misc("spacy_toc.VocabEncoder.v1")
def make_vocab_encoder() -> Any:
    """The pipeline's own `vocab.vectors`."""
    from ..common.ml.encoders import VocabEncoder

    return VocabEncoder()


@registry.misc("spacy_toc.TransformerEncoder.v1")
def make_transformer_encoder(
    name: str, revision: str | None = None, max_tokens: int = 128, threads: int = 1, layers: int = 0
) -> Any:
    """A pretrained transformer, by its name on Hugging Face or its folder."""
    from ..common.ml.transformer import TransformerEncoder

    return TransformerEncoder(name, revision, max_tokens, threads, layers)


@registry.architectures("spacy_toc.RowNetwork.v1")
def make_row_network(hidden: list[int], id_width: int = 8) -> Any:
    """Layers of rectified units over a row's numbers and the vectors of its ids."""
    from ..common.ml.layers import build_row_network

    return build_row_network(hidden, id_width)


@registry.architectures("spacy_toc.BoundaryNetwork.v1")
def make_boundary_network(width: int, reaches: list[int], id_width: int = 16) -> Any:
    """Residual layers that each mix a unit with the mean of so many on either side."""
    from ..sections.network import build_boundary_network

    return build_boundary_network(width, reaches, id_width)


@registry.architectures("spacy_toc.TitleNetworks.v1")
def make_title_networks(word: Any, stock: Any, title: Any) -> Any:
    """The networks that rate a section's words, the stock titles, and whole proposals."""
    from ..common.ml.layers import build_group

    return build_group(word=word, stock=stock, title=title)


@registry.scorers("spacy_toc.section_scorer.v1")
def make_section_scorer() -> Callable[..., dict[str, Any]]:
    """One less Pk, and boundary F1."""
    from ..components.scorers import section_scores

    return section_scores


@registry.scorers("spacy_toc.title_scorer.v1")
def make_title_scorer() -> Callable[..., dict[str, Any]]:
    """ROUGE, exact matches and duplicates."""
    from ..components.scorers import title_scores

    return title_scores
