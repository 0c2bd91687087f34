"""Write raised and lowered text so that it keeps its meaning: 10⁶, H₂O, and no note marks."""

import re
from collections.abc import Iterable
from itertools import groupby
from operator import itemgetter

LOWERED, LEVEL, RAISED = -1, 0, 1

_SUPERSCRIPTS = dict(zip("0123456789+-−–=()ni", "⁰¹²³⁴⁵⁶⁷⁸⁹⁺⁻⁻⁻⁼⁽⁾ⁿⁱ"))
_SUBSCRIPTS = dict(zip("0123456789+-−–=()", "₀₁₂₃₄₅₆₇₈₉₊₋₋₋₌₍₎"))
# Ordinals, trade marks and the like read the same on the line.
_UNCHANGED = re.compile(r"st|nd|rd|th|e|er|re|ère|ème|nde?|[®™℠©°ºª′″'’.,;:]+|[⁰¹²³⁴-⁹⁺⁻]+", re.I)
_NUMBERS = r"\d{1,3}[a-z]?(?:\s?[,;–−-]\s?\d{1,3}[a-z]?)*,?"
_SURE_MARK = re.compile(rf"(?:\[[^\[\]]{{1,30}}\][,\s–-]*)+|[*∗†‡§¶]{{1,3}}|{_NUMBERS}\)")
_MARK = re.compile(rf"{_NUMBERS}|\({_NUMBERS}\)|[a-z]|[ivx]{{1,5}}")
_AFTER_A_PHRASE = re.compile(
    r"(?:[.,;:!?”’\"»。，%]|[^\W\d_]{3}|[^\W\d_]{3}[)\]]|\b(?:19|20)\d\d\)?)$"
)
_HAS_POWERS = re.compile(
    r"\b(?:a?(?:sin|cos|tan)h?|sec|csc|cot|log|exp|min|mol|chi|rad|rho|tau|phi|sigma|inch(?:es)?"
    r"|f[eo]{2}t|yards?|miles?|seconds?|\w*met(?:re|er)s?)$",
    re.I,
)
_ONE_TERM = re.compile(r"\w+|[^\w\s]|\([^()]*\)")


def join_runs(runs: Iterable[tuple[str, int]]) -> str:
    """Join pieces of text, each of which is `LOWERED`, `LEVEL` or `RAISED`."""
    parts = [""]
    for shift, group in groupby(filter(itemgetter(0), runs), itemgetter(1)):
        text = "".join(map(itemgetter(0), group))
        if shift != LEVEL and (bare := text.strip()):
            if shift == RAISED and is_note_mark(parts[-1][-20:], bare):
                text = text[len(text.rstrip()) :]
            elif not (shift == RAISED and _UNCHANGED.fullmatch(bare)):
                text = text.replace(bare, superscript(bare) if shift == RAISED else subscript(bare))
        parts += [text] if text else []
    return "".join(parts)


def is_note_mark(before: str, raised: str) -> bool:
    """Whether raised text points to a note or a reference. Where in doubt, it is a power."""
    if _SURE_MARK.fullmatch(raised):
        return raised not in "*∗" or bool(_AFTER_A_PHRASE.search(before))  # But "A*" is a name.
    if not _MARK.fullmatch(raised) or _HAS_POWERS.search(before):
        return False
    return bool(_AFTER_A_PHRASE.search(before)) or ("," in raised and before[-1:].isalpha())


def superscript(text: str) -> str:
    """Return "⁻³" for "-3", or "^(k+1)" where Unicode has no such characters."""
    return _shifted(text, _SUPERSCRIPTS, "^")


def subscript(text: str) -> str:
    """Return "₂" for "2", or "_max"."""
    return _shifted(text, _SUBSCRIPTS, "_")


def grouped(text: str) -> str:
    """Bracket a part of a formula, unless it is one term."""
    text = text.strip()
    return text if not text or _ONE_TERM.fullmatch(text) else f"({text})"


def _shifted(text: str, characters: dict[str, str], sign: str) -> str:
    packed = "".join(text.split())
    if all(character in characters for character in packed):
        return "".join(map(characters.__getitem__, packed))
    return text.strip() if not packed.strip("′″'°*∗") else sign + grouped(text)
