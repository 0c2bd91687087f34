"""Write the parts of a formula on one line: (a+b)/2, √x, x²."""

import re

from .scripts import grouped, subscript, superscript

_INVISIBLE = dict.fromkeys([*range(0x2061, 0x2065), 0x200B])  # Such as "times" between factors.
_COMPLEX_BASE = re.compile(r"[^()\[\]|]*[+−/-][^()\[\]|]+")


def fraction(above: str, below: str) -> str:
    """Spaces keep it from running into a neighbour: "2 1/2", never "21/2"."""
    return f" {grouped(above)}/{grouped(below)} "


def root(radicand: str, degree: str = "") -> str:
    """Return "√x" or "³√(x+1)"."""
    return f" {superscript(degree)}√{grouped(radicand)} "


def scripted(base: str, below: str = "", above: str = "") -> str:
    """Return a base with its index and its power."""
    base = base.strip()
    base = f"({base})" if _COMPLEX_BASE.fullmatch(base) else base
    written = base + subscript(below) + superscript(above)
    return f"{written} " if "_" in written or "^" in written else written


def matrix(rows: list[list[str]]) -> str:
    """Return "a, b; c, d"."""
    return "; ".join(", ".join(filter(None, map(str.strip, row))) for row in rows)


def tidy(formula: str) -> str:
    """Return a whole formula without the spaces that nothing needs."""
    spaced = " ".join(formula.translate(_INVISIBLE).split())
    return re.sub(r" (?=[)\],.])|(?<=[(\[]) ", "", spaced)
