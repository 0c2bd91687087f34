"""Work out looks and list numbers from the styles that a Word file's text inherits."""

import re
from collections import defaultdict
from functools import cache
from typing import Any

from ..archives import Element, attribute, local_name, number
from ..structure.scripts import LEVEL, LOWERED, RAISED
from .counting import count_as
from .styled import Look

_SWITCHES = {
    "b": "bold",
    "i": "italic",
    "vanish": "hidden",
    "strike": "struck",
    "dstrike": "struck",
}
_SHIFTS = {"superscript": RAISED, "subscript": LOWERED}
_COUNTS = {"lowerLetter": "a", "upperLetter": "A", "lowerRoman": "i", "upperRoman": "I"}
_LEVELS = 9


def value(parent: Element | None, path: str) -> str:
    """Return the `val` of the element at a path of tags."""
    found = None if parent is None else parent.find("{*}" + path.replace("/", "/{*}"))
    return attribute(found, "val")


def is_on(switch: Element | None) -> bool:
    """Whether a property is there, and not switched off."""
    return switch is not None and attribute(switch, "val") not in ("0", "false", "off")


class Styles:
    """The style sheet of one file."""

    def __init__(self, sheet: Element | None) -> None:
        listed = [] if sheet is None else list(sheet.iter("{*}style"))
        self._styles = {attribute(style, "styleId"): style for style in listed}
        usual = (
            s
            for s in listed
            if attribute(s, "default") in ("1", "true") and attribute(s, "type") == "paragraph"
        )
        self._usual = attribute(next(usual, None), "styleId")
        defaults = None if sheet is None else sheet.find("{*}docDefaults/{*}rPrDefault/{*}rPr")
        self._default = _changed(Look(), defaults)
        self._styled = cache(self._apply)

    def paragraph(self, properties: Element | None) -> Look:
        """Return the look of a paragraph."""
        style = value(properties, "pStyle") or self._usual
        return _changed(self._styled(self._default, style, True), properties)

    def run(self, paragraph: Look, properties: Element | None) -> Look:
        """Return the look of a run in a paragraph."""
        if properties is None:
            return paragraph
        return _changed(self._styled(paragraph, value(properties, "rStyle"), False), properties)

    def inherited(self, style: str, path: str) -> str:
        """Return a value that a style has, or has from another."""
        return next(filter(None, (value(one, path) for one in self._ancestry(style))), "")

    def marks_first_row(self, style: str) -> bool:
        """Whether a table style sets its first row apart."""
        parts = (part for one in self._ancestry(style) for part in one.iter("{*}tblStylePr"))
        return any(attribute(part, "type") == "firstRow" for part in parts)

    def _ancestry(self, style: str) -> list[Element]:
        ancestry: dict[str, Element] = {}
        while style in self._styles and style not in ancestry:
            ancestry[style] = self._styles[style]
            style = value(ancestry[style], "basedOn")
        return list(ancestry.values())

    def _apply(self, look: Look, style: str, is_paragraph: bool) -> Look:
        if is_paragraph and style not in self._styles:
            return look.named(style)
        for one in reversed(self._ancestry(style)):
            look = look.named(value(one, "name")) if is_paragraph else look
            look = _changed(_changed(look, one.find("{*}pPr")), one.find("{*}rPr"))
        return look


class Lists:
    """Counts numbered paragraphs, as Word does when it prints them."""

    def __init__(self, definitions: Element | None) -> None:
        parts = [] if definitions is None else list(definitions)
        self._kinds = {
            attribute(p, "abstractNumId"): p for p in parts if local_name(p) == "abstractNum"
        }
        self._lists = {attribute(p, "numId"): p for p in parts if local_name(p) == "num"}
        self._counts: dict[str, dict[int, int]] = defaultdict(dict)
        self._begun: set[str] = set()

    def next_label(self, list_id: str, level: int) -> str:
        """Return the number of a list's next paragraph, such as "2.1"; "" for a bullet."""
        listed = self._lists.get(list_id)
        kind = value(listed, "abstractNumId")
        if listed is None or kind not in self._kinds:
            return ""
        levels = {number(own, "ilvl", 0): own for own in self._kinds[kind].iterchildren("{*}lvl")}
        counts = self._counts[kind]
        if list_id not in self._begun:
            self._begun.add(list_id)
            for restart in listed.iter("{*}startOverride"):
                counts[number(restart.getparent(), "ilvl", 0)] = number(restart, "val") - 1

        def start(depth: int) -> int:
            return number(levels[depth].find("{*}start"), "val") if depth in levels else 1

        def printed(place: re.Match[str]) -> str:
            depth = int(place[1]) - 1
            style = _COUNTS.get(value(levels.get(depth), "numFmt"), "1")
            return count_as(counts.get(depth, start(depth)), style)

        counts[level] = counts.get(level, start(level) - 1) + 1
        for deeper in range(level + 1, _LEVELS):
            counts.pop(deeper, None)
        if value(levels.get(level), "numFmt") in ("bullet", "none"):
            return ""
        return " ".join(re.sub(r"%(\d)", printed, value(levels.get(level), "lvlText")).split())


def _changed(look: Look, properties: Element | None) -> Look:
    changes: dict[str, Any] = {}
    for child in () if properties is None else properties:
        name = local_name(child)
        if name in _SWITCHES:
            changes[_SWITCHES[name]] = is_on(child) or changes.get(_SWITCHES[name], False)
        elif name == "sz":
            changes["size"] = number(child, "val", int(2 * look.size)) / 2
        elif name == "vertAlign":
            changes["shift"] = _SHIFTS.get(attribute(child, "val"), LEVEL)
        elif name == "outlineLvl":
            changes["level"] = min(number(child, "val", _LEVELS), _LEVELS) + 1
        elif name == "numPr" and look.kind == "paragraph" and value(child, "numId") != "0":
            changes["kind"] = "item"
        elif name == "rFonts" and (font := attribute(child, "ascii")):
            changes["font"] = font
    return look._replace(**changes) if changes else look
