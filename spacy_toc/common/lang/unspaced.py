"""Chinese and Japanese are scanned by the character, but no title starts or ends inside a word.

Each function returns the offset of each word's start, and then the text's end.
"""

import re

import numpy as np

CONJUNCTION_OPENERS = "又及並且"  # With the kana after them, as in "又は".
# A compound, or one character.
_JAPANESE_WORD = re.compile(rf"(?:(?![{CONJUNCTION_OPENERS}])[\u3400-\u9fff々])+|.", re.S)


def chinese_bounds(text: str) -> np.ndarray:
    """By Jieba's dictionary."""
    import rjieba

    words = rjieba.cut(text.encode(errors="replace").decode())  # It refuses lone surrogates.
    return np.cumsum([0, *map(len, words)])


def japanese_bounds(text: str) -> np.ndarray:
    """By the changes of script."""
    return np.cumsum([0, *map(len, _JAPANESE_WORD.findall(text))])
