"""Name the sections whose role says more than their words. Training texts have none of them."""

import re
from collections.abc import Sequence

from ..common.document.sections import Section
from ..common.text.prose import Prose
from ..sections.apparatus import find_apparatus

_OPENING = 400  # Characters.
_LONGEST_ASIDE = 2500
_FEWEST_DEFINITIONS, _LONGEST_DEFINITION = 4, 900  # The second in characters, on average.
_DEFINITION = re.compile(r"[\"”’'] (?:shall )?(?:means?\b|ha(?:s|ve) the meaning)")
_SPONSOR = re.compile(
    r"\b(?:brought to you by|sponsored by|(?:our|today['’]s|week['’]s) sponsor)", re.I
)
_THANKS = re.compile(
    r"\b(?:We|I|The authors?) (?:(?:would like|wish) to thank|thanks? [A-Z]|(?:are|am) grateful to)"
)
_QUESTIONS = re.compile(
    r"\b(?:(?:take|open (?:it |the floor )?(?:up )?(?:for|to)|time for)"
    r" (?:some |a few |any )?questions|Q ?(?:&|and) ?A)\b",
    re.I,
)


def _defines_terms(text: str, start: int, end: int) -> bool:
    least = max(_FEWEST_DEFINITIONS, (end - start) / _LONGEST_DEFINITION)
    return (
        text.count(" mean", start, end) >= least
        and len(_DEFINITION.findall(text, start, end)) >= least
    )


def _role_in_writing(text: str, start: int, end: int) -> str | None:
    if _defines_terms(text, start, end):
        return "definitions"
    is_late_aside = end - start < _LONGEST_ASIDE and 2 * start > len(text)
    if is_late_aside and _THANKS.search(text, start, start + _OPENING):
        return "acknowledgements"
    return None


def _role_in_speech(text: str, start: int, end: int) -> str | None:
    if end - start < _LONGEST_ASIDE and _SPONSOR.search(text, start, start + _OPENING):
        return "sponsor"
    if 2 * start > len(text) and _QUESTIONS.search(text, start, start + _OPENING):
        return "questions"
    return None


def role_titles(prose: Prose, sections: Sequence[Section]) -> list[str | None]:
    """Return a title for each section that has a role, and None for the others."""
    text, names = prose.text, prose.lexicon.language.role_names
    parts = find_apparatus(text, prose.layout)
    is_spoken = prose.layout.unit == "time" or any(block.kind == "turn" for block in prose.blocks)
    roles = []
    for section in sections:
        start, end = section.start, section.end
        inside = (
            p.role for p in parts if min(end, p.end) - max(start, p.start) > 0.7 * (end - start)
        )
        role = next(inside, None)
        if not role and not is_spoken:
            role = _role_in_writing(text, start, end)
        elif not role and not prose.layout.whole_tree:
            role = _role_in_speech(text, start, end)
        roles.append(role)
    # Only the first of several is named so, since the others would repeat it.
    return [
        names.get(role) if role and role not in roles[:i] else None for i, role in enumerate(roles)
    ]
