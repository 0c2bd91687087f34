"""Fonts that print other characters than the ones that they store: "m" in Symbol is μ."""

import re

_PRIVATE = 0xF000  # Such a font's characters may be stored from here on, too.
_SYMBOL = {
    **dict(enumerate(" !∀#∃%&∋()∗+,−./0123456789:;<=>?≅ΑΒΧΔΕΦΓΗΙϑΚΛΜΝΟΠΘΡΣΤΥςΩΞΨΖ[∴]⊥_‾", 0x20)),
    **dict(enumerate("αβχδεφγηιϕκλμνοπθρστυϖωξψζ{|}∼", 0x61)),
    **dict(enumerate("€ϒ′≤⁄∞ƒ♣♦♥♠↔←↑→↓°±″≥×∝∂•÷≠≡≈…⏐⎯↵ℵℑℜ℘⊗⊕∅∩∪⊃⊇⊄⊂⊆∈∉∠∇®©™∏√⋅¬∧∨⇔⇐⇑⇒⇓", 0xA0)),
    **dict(enumerate("◊⟨®©™∑⎛⎜⎝⎡⎢⎣⎧⎨⎩⎪ ⟩∫⌠⎮⌡⎞⎟⎠⎤⎥⎦⎫⎬⎭", 0xE0)),
}
_WINGDINGS = dict(
    zip(
        b" (*JKLlnoqruv\x9f\xa7\xa8\xd8\xdf\xe0\xe1\xe2\xe7\xe8\xf0\xfb\xfc\xfd\xfe",
        " ☎✉☺😐☹●■☐☐☐◆❖•▪☐➢←→↑↓←→⇨✗✓☒☑",
    )
)
_PICTURE_FONT = re.compile(r"w(?:ing|eb)dings|zapf ?dingbats", re.I)
# Where the font is not known. Wingdings' bullets and ticks are commoner than what they displace.
PRIVATE_SYMBOLS = {
    _PRIVATE + code: character
    for code, character in (_SYMBOL | {c: _WINGDINGS[c] for c in b"\xa7\xd8\xfc"}).items()
}


def as_printed(text: str, font: str) -> str:
    """Return the characters that a reader sees; U+FFFD for a picture that we do not know."""
    if font.lower() == "symbol":
        table = _SYMBOL
    elif _PICTURE_FONT.match(font):
        table = _WINGDINGS if font.lower() == "wingdings" else {0x20: " "}
    else:
        return text if text.isascii() else text.translate(PRIVATE_SYMBOLS)
    codes = (ord(c) - _PRIVATE * (ord(c) >> 8 == _PRIVATE >> 8) for c in text)
    return "".join(table.get(c, "\ufffd") if 0x20 <= c <= 0xFF else chr(c) for c in codes)
