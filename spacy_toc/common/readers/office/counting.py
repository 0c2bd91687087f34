"""Write a list's numbers."""

_ROMAN = [("m", 1000), ("cm", 900), ("d", 500), ("cd", 400), ("c", 100), ("xc", 90), ("l", 50)]
_ROMAN += [("xl", 40), ("x", 10), ("ix", 9), ("v", 5), ("iv", 4), ("i", 1)]
_HIGHEST = 4000


def count_as(count: int, style: str) -> str:
    """Return the count in the style whose first is `style`: "1", "a", "A", "i" or "I"."""
    if style.lower() not in ("a", "i") or not 0 < count < _HIGHEST:
        return str(count)
    written = ""
    if style.lower() == "a":
        written = chr(ord("a") + (count - 1) % 26) * ((count + 25) // 26)
    else:
        for numeral, worth in _ROMAN:
            written, count = written + numeral * (count // worth), count % worth
    return written.upper() if style.isupper() else written
