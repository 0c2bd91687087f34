"""Registered functions and attributes that our pipelines and configs share."""

from collections.abc import Callable, Iterable
from typing import Any

from spacy.language import Language
from spacy.tokens import Doc
from spacy.training import Example
from spacy.util import registry

from ..common.runtime.limits import MAX_CHARACTERS

Doc.set_extension("toc_sections", default=None, force=True)


@registry.tokenizers("spacy_toc.FastTokenizer.v1")
def make_fast_tokenizer() -> Callable[[Language], Any]:
    """A tokenizer for any language that shares its work with our components."""
    return _create_fast_tokenizer


def _create_fast_tokenizer(nlp: Language) -> Any:
    from ..common.bridge.docs import FastTokenizer

    return FastTokenizer(nlp.vocab)


@registry.callbacks("spacy_toc.allow_long_texts.v1")
def make_allow_long_texts() -> Callable[[Language], Language]:
    """Raise `nlp.max_length`, which is meant for parsers and is not saved with a pipeline."""
    return _allow_long_texts


def _allow_long_texts(nlp: Language) -> Language:
    nlp.max_length = MAX_CHARACTERS
    return nlp


@registry.readers("spacy_toc.TreeCorpus.v1")
def make_tree_corpus(
    path: str | list[str] | None, give_tree: bool = False, limit: int = 0
) -> Callable[[Language], Iterable[Example]]:
    """Trees of titled sections as examples. `give_tree` leaves only the titles to predict."""
    from ..components.corpus import TreeCorpus

    return TreeCorpus(path, give_tree=give_tree, limit=limit)
