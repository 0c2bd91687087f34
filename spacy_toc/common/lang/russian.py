"""Russian titles are noun phrases in the nominative, whatever case their words had in the text."""

from functools import cache, lru_cache
from typing import Any

_LIKELY = 0.1  # A lone noun with this chance of being in the nominative is left alone.
_CLASSES = {"NOUN": "noun", "ADJF": "modifier", "PRTF": "modifier", "INFN": "modifier"}


def word_class(word: str) -> str:
    """Return "noun", "modifier" or "other". An unknown word is taken for a name."""
    parses = _parses(word)
    return _CLASSES.get(parses[0].tag.POS, "other") if parses else "noun"


def in_nominative(title: str) -> str:
    """Inflect the first noun with its adjectives, and any that "and" joins to it."""
    words, start = title.split(" "), 0
    while start < len(words):
        head = next((i for i in range(start, len(words)) if not _is_adjective(words[i])), None)
        if head is None or not _parses(words[head]) or word_class(words[head]) != "noun":
            break
        words[start : head + 1] = _inflected(words[start : head + 1])
        if words[head + 1 : head + 2] not in (["и"], ["или"]):
            break
        start = head + 2
    return " ".join(words)


def _is_adjective(word: str) -> bool:
    return any(parse.tag.case and parse.tag.POS != "NOUN" for parse in _parses(word)[:1])


def _inflected(phrase: list[str]) -> list[str]:
    """Adjectives and their noun."""
    readings = [{(p.tag.case, p.tag.number) for p in _parses(word)} for word in phrase]
    agreed = set.intersection(*readings)
    nouns = [p for p in _parses(phrase[-1]) if (p.tag.case, p.tag.number) in agreed and p.tag.case]
    chance = sum(noun.score for noun in nouns if noun.tag.case == "nomn")
    if not nouns or chance >= _LIKELY * sum(noun.score for noun in nouns):
        return phrase
    tag = nouns[0].tag
    wanted = {"nomn", tag.number, tag.gender if tag.number == "sing" else None} - {None}
    forms = [_parses(word)[0].inflect(wanted) for word in phrase[:-1]]
    forms.append(nouns[0].inflect({"nomn"}))
    return phrase if None in forms else list(map(_written_like, phrase, forms))


def _written_like(word: str, parse: Any) -> str:
    """The dictionary writes "ё", which most texts do not, and has no capitals."""
    form: str = parse.word if "ё" in word else parse.word.replace("ё", "е")
    return word if form == word.lower() else form.capitalize() if word[0].isupper() else form


@lru_cache(maxsize=4096)
def _parses(word: str) -> list[Any]:
    """Those of the dictionary: guesses would garble names and abbreviations."""
    is_plain = word.replace("-", "").isalpha() and not word.isupper()
    return [parse for parse in _analyzer().parse(word) if parse.is_known] if is_plain else []


@cache
def _analyzer() -> Any:
    from pymorphy3 import MorphAnalyzer

    return MorphAnalyzer()
