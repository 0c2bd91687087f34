"""Write an equation of Word or PowerPoint on one line."""

from ..archives import Element, attribute, local_name
from ..structure.formulas import fraction, matrix, root, scripted, tidy
from ..structure.scripts import grouped


def linear(equation: Element) -> str:
    """Return an `oMath` element's formula."""
    return tidy(_written(equation))


def _written(element: Element | None) -> str:
    if element is None:
        return ""
    name = local_name(element)

    def part(tag: str) -> str:
        return _written(element.find(f"{{*}}{tag}"))

    def setting(tag: str, default: str) -> str:
        return attribute(element.find(f"{{*}}{name}Pr/{{*}}{tag}"), "val", default)

    if name == "t":
        return element.text or ""
    if name == "f":
        is_binomial = setting("type", "") == "noBar"
        return (
            f"{part('num')} choose {part('den')}"
            if is_binomial
            else fraction(part("num"), part("den"))
        )
    if name == "rad":
        return root(part("e"), part("deg"))
    if name in ("sSup", "sSub", "sSubSup"):
        return scripted(part("e"), part("sub"), part("sup"))
    if name == "sPre":
        return scripted("", part("sub"), part("sup")) + part("e")
    if name == "limLow":
        return scripted(part("e"), below=part("lim"))
    if name == "limUpp":
        return scripted(part("e"), above=part("lim"))
    if name == "nary":
        return f" {scripted(setting('chr', '∫'), part('sub'), part('sup'))} {part('e')}"
    if name == "d":
        inner = setting("sepChr", "|").join(map(_written, element.iterchildren("{*}e")))
        return setting("begChr", "(") + inner + setting("endChr", ")")
    if name == "func":
        return f" {part('fName')} {part('e')} "
    if name in ("acc", "bar"):
        return grouped(part("e")) + setting("chr", "\u0302" if name == "acc" else "\u0304")
    if name == "m":
        return matrix([list(map(_written, row)) for row in element.iterchildren("{*}mr")])
    if name == "eqArr":
        return matrix([[_written(row)] for row in element.iterchildren("{*}e")])
    return "" if name == "del" or name.endswith("Pr") else "".join(map(_written, element))
