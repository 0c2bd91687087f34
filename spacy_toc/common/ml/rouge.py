"""ROUGE's view of a text. Import this only to score or train: rouge-score is slow to load."""

import re
from functools import lru_cache

from rouge_score.tokenizers import DefaultTokenizer

_TOKENIZER = DefaultTokenizer(use_stemmer=True)
_CHARACTERS = r"\u3040-\u30ff\u3400-\u9fff"  # Kana and Han.
_ANY_SCRIPT = re.compile(rf"[{_CHARACTERS}]|[^\W_{_CHARACTERS}]+")


@lru_cache(maxsize=1 << 18)
def _word_tokens(word: str) -> tuple[str, ...]:
    return tuple(_TOKENIZER.tokenize(word))


def tokenize(text: str, lang: str = "en") -> list[str]:
    """Return rouge-score's stems for English, and unstemmed words or characters for the rest."""
    if lang != "en":
        return _ANY_SCRIPT.findall(text.casefold())
    return [token for word in text.split() for token in _word_tokens(word)]
