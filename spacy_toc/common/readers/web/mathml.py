"""Write MathML on one line."""

from ..structure.formulas import fraction, matrix, root, scripted, tidy
from .nodes import Node

_SPACED = frozenset("=<>≤≥≠≈≡→⇒∈")
_ACCENTS = {
    "¯": "\u0304",
    "‾": "\u0304",
    "^": "\u0302",
    "ˆ": "\u0302",
    "~": "\u0303",
    "→": "\u20d7",
}


def linear(math: Node) -> str:
    """Return a `<math>` element's formula."""
    return tidy(_written(math)) or math.get("alttext")


def _written(node: Node) -> str:
    tag = node.tag
    if tag in ("mi", "mn", "mo", "mtext", "ms", "mspace"):
        text = node.text().strip()
        is_word = tag != "mn" and len(text) > 1
        return f" {text} " if is_word or text in _SPACED or tag == "mspace" else text
    if tag == "mtable":
        return matrix([list(map(_written, row.elements)) for row in node.elements])
    parts = list(map(_written, node.elements))
    first, second, third = [*parts, "", "", ""][:3]
    if tag == "mfrac":
        is_binomial = node.get("linethickness") in ("0", "0pt", "0em", "0px")
        return f"{first} choose {second}" if is_binomial else fraction(first, second)
    if tag in ("msqrt", "mroot"):
        return root(first, second) if tag == "mroot" else root("".join(parts))
    if tag == "mover" and second.strip() in _ACCENTS:
        return first + _ACCENTS[second.strip()]
    if tag in ("msup", "mover"):
        return scripted(first, above=second)
    if tag in ("msub", "munder", "msubsup", "munderover"):
        return scripted(first, second, third)
    if tag == "mfenced":
        brackets = node.attributes
        return f"{brackets.get('open', '(')}{', '.join(parts)}{brackets.get('close', ')')}"
    return "".join(parts)
