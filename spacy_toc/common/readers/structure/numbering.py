"""Tell numbered headings from list items, by the order of their numbers."""

import re
from collections.abc import Mapping
from itertools import pairwise
from typing import NamedTuple

from ...document.layout import Heading

_COUNT = (
    r"\d{1,3}(?:\.\d{1,3})?|[IVXLC]{1,7}|[A-Z]|(?i:one|two|three|four|five|six|seven|eight|nine|ten|eleven"
    r"|twelve|(?:thir|four|fif|six|seven|eigh|nine)teen|(?:twen|thir|for|fif)ty(?:-\w+)?)"
)
# From the largest division to the smallest. Each pattern's group is its count.
_DIVISIONS = [
    re.compile(rf"(?i:{words})\s+({_COUNT})(?:[.:]?$|[.:]?\s+[-–—]?\s*(?=[^\sa-z]))|{other}")
    for words, other in (
        ("part|book|volume|teil|partie|parte|часть", r"第\s?(\w{1,4}?)\s?[部卷篇]"),
        (
            "chapter|appendix|annex|kapitel|anhang|chapitre|annexe|cap[ií]tulo|capitolo|hoofdstuk"
            "|глава",
            r"第\s?(\w{1,4}?)\s?[章回]",
        ),
        ("article|artikel|lesson|letter|stave|canto", r"([IVX]{1,6})\.\s+(?=[^\sa-z])"),
        ("section|abschnitt|clause|§", r"第\s?(\w{1,4}?)\s?[节節]|([一二三四五六七八九十]{1,3})、"),
    )
]
_DECIMAL = re.compile(r"((?:\d{1,2}|[A-Z](?=\.\d))(?:\.\d{1,3}){0,5})[.)]?\s+(?=\W{0,2}\w)")
CLAUSE_NUMBER = (
    r"(?:(?:Section|SECTION|Article|ARTICLE|Clause|§) ?(?:[IVXL]{1,6}|\d{1,3}(?:\.\d{1,3})*)[.:]?"
    r"|\d{1,2}(?:\.\d{1,3})*[.)]?)\s+"
)
_MINOR_WORDS = frozenset(
    "about after against before between from into over that these this under upon with without "  # noqa: SIM905
    "your their".split()
)
_DECIMAL_LEVEL = len(_DIVISIONS)
_DEFINITION = re.compile(r'["“][^"”]+["”].{0,20} (?:means|shall mean)\b')
_LETTERS = 1000  # Appendix A is numbered as chapter 1001.

Number = tuple[int, ...]


class _Run(NamedTuple):
    """Headings whose numbers follow each other, as a linked list from the last."""

    score: float
    block: int
    before: "_Run | None"


def numbered_levels(lines: Mapping[int, str]) -> dict[int, int]:
    """Of short blocks, by their index among all blocks: the level of each numbered heading."""
    levels = _division_levels(lines)
    parts: list[dict[int, Number]] = [{}]  # Numbers may start again in each division.
    for index, line in lines.items():
        if index in levels:
            parts.append({})
        elif number := _number(line):
            parts[-1][index] = number
    for numbers in parts:
        # An author writes either "2 Water" or "2. Water"; the other style is a list's.
        runs = [
            _longest_run({i: n for i, n in numbers.items() if n[1:] or _is_dotted(lines[i]) == dot})
            for dot in (False, True)
        ]
        fits = [(sum(numbers[a][:-1] == numbers[b] for a, b in pairwise(r)), len(r)) for r in runs]
        levels |= {i: _DECIMAL_LEVEL + len(numbers[i]) for i in runs[fits[1] > fits[0]]}
    return dict(sorted(levels.items()))


def without_number(line: str) -> str:
    """Return "Sheds" for "1.2 Sheds"."""
    match = _DECIMAL.match(line)
    return line[match.end() :] if match else line


def without_numbering(headings: list[Heading]) -> list[Heading]:
    """Drop section numbers, which some formats store and others only show. "7 Tips" stays."""
    numbers = {
        2 * i: n for i, heading in enumerate(headings) if (n := _number(heading.title or ""))
    }
    if 2 * len(_longest_run(numbers)) <= len(numbers):
        return headings
    return [heading._replace(title=without_number(heading.title or "")) for heading in headings]


def is_bare_label(line: str) -> bool:
    """Whether the line is only "Chapter 3" or the like, so that its title may follow."""
    return any(division.fullmatch(line) for division in _DIVISIONS)


def is_title_case(title: str) -> bool:
    """Whether nearly all the words that matter have capitals."""
    capitals = [w[0].isupper() for w in title.split() if len(w) > 3 and w not in _MINOR_WORDS]
    return 3 * sum(capitals) > 2 * len(capitals)


def _division_levels(lines: Mapping[int, str]) -> dict[int, int]:
    levels: dict[int, int] = {}
    for level, division in enumerate(_DIVISIONS):
        found = {i: match[0] for i, line in lines.items() if (match := division.match(line))}
        listed = {i for a, b in pairwise(found) if b == a + 1 for i in (a, b)}
        spaced = [i for i in found if i not in listed]
        if len({found[i] for i in spaced}) > 1:
            levels |= dict.fromkeys(spaced, level)
    return levels


def _number(line: str) -> Number:
    match = _DECIMAL.match(line)
    if not match or not any(map(str.isalpha, line[match.end() :])):
        return ()
    title = line[match.end() :]
    if (line[-1] in ".。" and not is_title_case(title)) or _DEFINITION.match(title):
        return ()
    parts = [
        int(p) if p.isdigit() else _LETTERS + 1 + ord(p) - ord("A") for p in match[1].split(".")
    ]
    if len(parts) == 1 and line[match.end()].islower():
        return ()
    return tuple(parts[:1] if parts[1:] == [0] else parts)


def _is_dotted(line: str) -> bool:
    return not line.split()[0].isdigit()


def _longest_run(numbers: Mapping[int, Number]) -> list[int]:
    ending_at: dict[Number, _Run] = {}
    ending_under: dict[Number, _Run] = {}  # The key is a prefix of the run's last number.
    for index, number in numbers.items():
        previous, following = numbers.get(index - 1, ()), numbers.get(index + 1, ())
        if len(number) == 1 and (previous == (number[0] - 1,) or following == (number[0] + 1,)):
            continue
        options = _predecessors(number, ending_at, ending_under)
        before = max(options, key=lambda run: run[:2], default=None)
        if before is None and len(number) == 1 and number[0] > 2:
            continue
        # A contents page has the same numbers as the body, but no text between them.
        last = index
        while numbers.get(last + 1, ())[:-1] == numbers[last]:
            last += 1
        weight = (
            0.1
            if last + 1 in numbers and (numbers[last + 1][1:] or numbers[last + 1][0] > 1)
            else 1
        )
        run = _Run(weight + (before.score if before else 0), index, before)
        slots = [(ending_under, number[:size]) for size in range(len(number) + 1)]
        for table, key in [(ending_at, number), *slots]:
            if key not in table or run.score > table[key].score:
                table[key] = run
    best = link = ending_under.get(())
    found = []
    while link:
        found.append(link.block)
        link = link.before
    return found if best and best.score >= max(2, 0.55 * len(found)) else []


def _predecessors(
    number: Number, ending_at: Mapping[Number, _Run], ending_under: Mapping[Number, _Run]
) -> list[_Run]:
    """The runs that `number` may go on from. A number or two may have been missed."""
    runs = []
    deep = len(number) > 1
    while number:
        *parent, last = number
        steps = (1, 2, 3) if parent or deep else (1,)
        runs += [ending_under.get((*parent, last - step)) for step in steps]
        if last == _LETTERS + 1:
            runs.append(ending_under.get(()))
        if last > 2:
            break
        number = tuple(parent)
        runs.append(ending_at.get(number))
    return [run for run in runs if run]
