"""ROUGE's view of a text. Import this only to score or train: rouge-score is slow to load."""

from functools import lru_cache

from rouge_score.tokenizers import DefaultTokenizer

_TOKENIZER = DefaultTokenizer(use_stemmer=True)


@lru_cache(maxsize=1 << 18)
def _word_tokens(word: str) -> tuple[str, ...]:
    return tuple(_TOKENIZER.tokenize(word))


def tokenize(text: str) -> list[str]:
    """Return rouge-score's stemmed tokens, which leave out all but ASCII letters and digits."""
    return [token for word in text.split() for token in _word_tokens(word)]
