"""Find the headings of a text that has no markup for them: by number, by look, by position."""

import re
from collections import Counter, defaultdict
from collections.abc import Container, Mapping
from itertools import pairwise

from ...document.layout import PROSE_KINDS, Block, Heading
from .numbering import is_bare_label, numbered_levels, without_number
from .run_ins import bold_run_ins, cut_titles, numbered_run_ins
from .signs import ends_sentence, fold

LONGEST_HEADING = 150
_LONGEST_UNMARKED = 70
_LONG_SECTION = 6000
_STOCK_TITLES = frozenset(
    "abstract acknowledgements acknowledgments appendix bibliography conclusion conclusions "  # noqa: SIM905
    "epilogue foreword glossary index introduction preface prologue references summary".split()
)
_CAPTION_OR_CREDIT = re.compile(r"(?:fig(?:ure)?|table|listing)\.? \d|by |[ivx]+$", re.I)
_BELOW_NUMBERS, _RUN_IN_LEVEL = 100, 200
_MAY_HEAD = frozenset({"paragraph", "item"})


def find_headings(
    text: str,
    blocks: list[Block],
    ranks: Mapping[int, float],
    leads: Mapping[int, int] = {},
    bare_lines: bool = True,
) -> list[Heading]:
    """Return the headings, and change the blocks to match.

    By their starts, `ranks` has the blocks that stand out, the highest level highest, and `leads`
    has the ends of bold openings.
    """
    clauses = numbered_run_ins(text, blocks, leads)
    parted = cut_titles(text, blocks, clauses)
    marked = {i: ranks[block.start] for i, block in enumerate(parted) if block.start in ranks}
    headings = _line_headings(text, parted, marked, clauses.keys(), bare_lines)
    found = {block.start for block in parted if block.kind == "heading"}
    bold = bold_run_ins(text, [block for block in blocks if block.start not in found], leads)
    headings += [
        Heading(at, _RUN_IN_LEVEL, " ".join(text[at : end - 1].split())) for at, end in bold.items()
    ]
    titles = {start: end for start, end in clauses.items() if start in found} | bold
    blocks[:] = [
        block._replace(kind="heading") if block.start in found or block.start in bold else block
        for block in cut_titles(text, blocks, titles)
    ]
    return sorted(headings)


def _line_headings(
    text: str,
    blocks: list[Block],
    marked: Mapping[int, float],
    run_ins: Container[int],
    bare_lines: bool,
) -> list[Heading]:
    """The headings that are blocks of their own. `marked` has their ranks by index."""
    lines = {
        i: " ".join(text[body if text[start] == "#" else start : end].split())
        for i, (start, end, kind, body) in enumerate(blocks)
        if i in marked
        or (end - start <= LONGEST_HEADING and kind in _MAY_HEAD and text[end - 1] not in ",;:")
    }
    lines |= {
        i: " ".join(text[start:end].split()).rstrip(".:-–— ")
        for i, (start, end, _, _) in enumerate(blocks)
        if start in run_ins
    }
    if not lines:
        return []
    numbered = _numbered(blocks, lines, marked)
    subtitles = {
        i + 1: lines[i + 1]
        for i in numbered
        if is_bare_label(lines[i]) and i + 1 not in numbered and _is_title(lines.get(i + 1, "."))
    }
    marked = {i: rank for i, rank in marked.items() if i not in subtitles}
    if 3 * len(numbered) > len(marked):
        levels = _around_numbered(blocks, numbered, lines, marked)
    elif marked:
        ranks = sorted(set(marked.values()), reverse=True)
        levels = {i: _BELOW_NUMBERS + level for i, level in numbered.items()}
        levels |= {i: ranks.index(rank) for i, rank in marked.items()}
    else:
        levels = _unmarked(text, blocks, lines) if bare_lines else {}

    if 0 in levels and levels.get(1, levels[0] + 1) <= levels[0]:
        del levels[0]  # The document's title, in the same style as its first heading.

    headings = []
    for i in sorted(levels.keys() - subtitles.keys()):
        title = without_number(lines[i]).rstrip(".") if numbered else lines[i]
        title = f"{title} {subtitles[i + 1]}" if i + 1 in subtitles else title
        headings.append(Heading(blocks[i].start, levels[i] + 1, title))
    lone_title = [0] if headings and 0 in lines and not ends_sentence(lines[0]) else []
    for i in {*levels, *subtitles, *marked, *lone_title}:
        blocks[i] = blocks[i]._replace(kind="heading")
    return headings


def _numbered(
    blocks: list[Block], lines: Mapping[int, str], marked: Mapping[int, float]
) -> dict[int, int]:
    levels = numbered_levels(lines)
    standing_out = numbered_levels({i: line for i, line in lines.items() if i in marked})
    if 2 * len(standing_out) > len(levels):  # Then plain "2. Stir" is an item, but "2.1" is not.
        top = min(levels.values(), default=0)
        return {i: level for i, level in levels.items() if level > top} | standing_out
    wordy = sum(len(lines[i]) > _LONGEST_UNMARKED for i in levels)
    return levels if 2 * wordy < len(levels) and _organise(blocks, list(levels)) else {}


def _organise(blocks: list[Block], indexes: list[int]) -> bool:
    """Whether these divide the whole text, and are not a list at some place in it."""
    first, last, size = blocks[indexes[0]].start, blocks[indexes[-1]].start, blocks[-1].end
    long_before = sum(b.end - b.start > LONGEST_HEADING for b in blocks[: indexes[0]])
    if long_before <= 1:
        return True
    return len(indexes) > 2 and last - first > size / (3 if long_before <= 4 else 2)


def _around_numbered(
    blocks: list[Block],
    numbered: Mapping[int, int],
    lines: Mapping[int, str],
    marked: Mapping[int, float],
) -> dict[int, int]:
    """Give each heading without a number the level of the numbered ones that look like it."""
    looks: dict[float, Counter[int]] = defaultdict(Counter)
    for i in numbered.keys() & marked.keys():
        looks[marked[i]][numbered[i]] += 1
    top, first = min(numbered.values()), min(numbered)
    levels = {
        i: top
        for i, line in lines.items()
        if len(line) < 20 and not line[0].islower() and line.lower() in _STOCK_TITLES
        if i in marked
        or not looks
        or (i < first and blocks[i + 1].end - blocks[i + 1].start > LONGEST_HEADING)
    }
    uses = Counter(lines[i] for i in levels)
    levels = {i: top for i in levels if uses[lines[i]] == 1}
    for i, rank in marked.items():
        start, end, kind, _ = blocks[min(i + 1, len(blocks) - 1)]
        underlined = kind == "aside" and end - start == len(lines[i])
        if i < first and end - start < _LONGEST_UNMARKED and not underlined:
            continue  # An author's name or the like.
        if rank in looks:
            levels[i] = looks[rank].most_common(1)[0][0]
        elif rank > max(looks, default=float("-inf")):
            if i > first:  # Before that, it is the document's own title.
                levels[i] = top
        elif i > first:
            levels.setdefault(i, _BELOW_NUMBERS)
    return levels | dict(numbered)


def _unmarked(text: str, blocks: list[Block], lines: Mapping[int, str]) -> dict[int, int]:
    """Lines in capitals, or else bare lines, that head paragraphs all through the text."""

    def is_paragraph(i: int) -> bool:
        if i >= len(blocks) or blocks[i].kind not in PROSE_KINDS:
            return False
        last = text[max(blocks[i].start, blocks[i].end - 4) : blocks[i].end]
        return blocks[i].end - blocks[i].start > 40 and (ends_sentence(last) or last[-1] == ":")

    titles = {
        i: line
        for i, line in lines.items()
        if len(line) <= _LONGEST_UNMARKED and _is_title(line)
        if blocks[i].kind == "paragraph"
    }
    heading = [
        i
        for i in titles
        if (is_paragraph(i + 1) or (i and i + 1 in titles and is_paragraph(i + 2)))
        and not text[blocks[i + 1].start].islower()
        and (i <= 1 or text[blocks[i - 1].end - 1] != ":")
    ]
    uses = Counter(fold(titles[i]) for i in heading)
    heading = [i for i in heading if uses[fold(titles[i])] <= 2]
    capitals = [i for i in heading if titles[i].isupper() and len(titles[i]) > 3]
    if len(heading) >= 3 and _is_regular(blocks, heading, len(titles)):
        both = 1 < len(capitals) < len(heading)
        return {i: int(both and not titles[i].isupper()) for i in heading}
    if len(capitals) >= 2 and 2 * len(capitals) > sum(map(str.isupper, titles.values())):
        return dict.fromkeys(capitals, 0) if _organise(blocks, capitals) else {}
    return {}


def _is_regular(blocks: list[Block], indexes: list[int], short_lines: int) -> bool:
    bounds = [0, *(blocks[i].start for i in indexes), blocks[-1].end]
    longest = max(b - a for a, b in pairwise(bounds))
    return (
        len(indexes) >= 0.7 * short_lines
        and indexes[0] <= 4
        and (len(indexes) > 4 or longest < _LONG_SECTION)
        and longest <= min(0.6, 5 / len(indexes)) * bounds[-1]
    )


def _is_title(line: str) -> bool:
    letters = sum(map(str.isalpha, line))
    return (
        line[0].isalpha()
        and not line[0].islower()
        and (line[-1].isalnum() or line[-1] == ")")
        and letters >= 0.7 * len(line)
        and "=" not in line
        and not _CAPTION_OR_CREDIT.match(line)
        and ". " not in line
    )
