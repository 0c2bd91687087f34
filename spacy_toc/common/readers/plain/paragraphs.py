"""Cut plain text into blocks, whether its paragraphs are single lines or hard-wrapped."""

import re
from collections import Counter
from dataclasses import dataclass
from itertools import accumulate, pairwise

from ...document.layout import Block, BlockKind
from ..structure.furniture import is_contents_entry, running_lines
from ..structure.signs import BULLETS, LIST_MARKER, PAGE_NUMBER, RULE, ends_sentence, is_unfinished
from ..structure.speakers import find_turns

HASHES = re.compile(r"(#{1,6}) +(?=\S)")
_TABLE_ROW = re.compile(r"[|│┃].*\w.*[|│┃]$")
_TABLE_RULE = re.compile(r"[|│┃][\W]*[|│┃]$|[+┌├└┏┣┗][-=─━]{2}|\.\. [\w|\[]")
_DEFINED_TERM = re.compile(r'[\d.]+ +["“].*["”)]$')
_FENCES = ("```", "~~~")
_FRONT_MATTER = re.compile(r"---\r?\n[\w-]+:(?:.*\n){1,100}?(?:---|\.\.\.)\r?$", re.M)
_CODE_SIGNS = re.compile(r"[{}\[\]=<>_$\\|#]|\w\(|;$| --?\w|/\w+/", re.M)
_NUMBERED = re.compile(r"\d+(?:\.\d+)+\.? +[^\sa-z]")
_PROMPTS = ("$ ", ">>> ")
_WIDEST_WRAP = 135


@dataclass
class Lines:
    """The lines that are not blank, without the white space around them."""

    texts: list[str]
    starts: list[int]
    indents: list[int]
    numbers: list[int]


def split_lines(text: str) -> Lines:
    """Return the lines of `text`."""
    raw = text.split("\n")
    offsets = [0, *accumulate(map(len, raw))]
    numbers = [i for i, line in enumerate(raw) if line and not line.isspace()]
    indents = [len(raw[i]) - len(raw[i].lstrip()) for i in numbers]
    return Lines(
        [raw[i].strip() for i in numbers],
        [offsets[i] + i + indent for i, indent in zip(numbers, indents)],
        indents,
        numbers,
    )


def find_blocks(text: str, lines: Lines) -> list[Block]:
    """Return the paragraphs, list items, turns, code and asides."""
    attached = _attached(text, lines)
    width = _wrap_width(lines, attached)
    turns = find_turns(lines.texts, attached.count(False))
    fixed = _not_prose(text, lines)
    blocks: list[Block] = []
    indented = []
    opened, end, body = 0, 0, 0
    kind: BlockKind | None = None
    for i, (line, start) in enumerate(zip(lines.texts, lines.starts)):
        new: BlockKind | None
        skip = 0
        if i in fixed:
            new = None if fixed[i] == kind == "code" else fixed[i]
        elif i in turns:
            new, skip = "turn", turns[i]
        else:
            goes_on = attached[i] and i - 1 not in fixed and _continues(lines, i, width)
            goes_on = goes_on or (kind == "turn" and body == end)  # The name stood alone.
            marker = None if line[0].isalpha() and line[1:2] != ")" else LIST_MARKER.match(line)
            if marker and (not goes_on or kind == "item" or _opens_list(lines, i)):
                new, skip = "item", marker.end()
            else:
                new = None if goes_on else "paragraph"
        if new:
            if kind:
                blocks.append(Block(opened, end, kind, body))
            opened, kind, body = start, new, start + skip
            if new == "paragraph" and (lines.indents[i] > 1 or text[start - 1 : start] == "\t"):
                indented.append(len(blocks))
        end = start + len(line)
    if kind:
        blocks.append(Block(opened, end, kind, body))
    for i in indented:
        if _is_code(text[blocks[i].start : blocks[i].end]):
            blocks[i] = blocks[i]._replace(kind="code")
    return blocks


def _attached(text: str, lines: Lines) -> list[bool]:
    """Whether each line follows the one above with no paragraph break."""
    steps = [b - a for a, b in pairwise([-3, *lines.numbers])]
    spacing = 2 if 1 not in steps and _is_double_spaced(lines.texts[:500]) else 1
    attached = [step == spacing for step in steps]
    if "\f" in text:
        for i, (above, start) in enumerate(pairwise(lines.starts), 1):
            attached[i] |= lines.texts[i][0].islower() and "\f" in text[above:start]
    return attached


def _is_double_spaced(texts: list[str]) -> bool:
    if max(map(len, texts), default=0) > _WIDEST_WRAP or not any(map(ends_sentence, texts)):
        return False
    return 2 * sum(b[0].islower() and not ends_sentence(a) for a, b in pairwise(texts)) >= len(
        texts
    )


def _wrap_width(lines: Lines, attached: list[bool]) -> int:
    """The column at which the text is wrapped, or 0 if it is not."""
    inner = [i for i, goes_on in enumerate(attached[1:]) if goes_on]
    inner = [
        i
        for i in inner[:: len(inner) // 2000 + 1]
        if lines.texts[i][-1].isalpha() or len(lines.texts[i]) > 30
    ]
    if not inner:
        return 0
    lengths = [len(lines.texts[i]) + lines.indents[i] for i in inner]
    width = sorted(lengths)[len(lengths) * 4 // 5]
    full = [i for i, length in zip(inner, lengths) if length >= 0.75 * width]
    broken = sum(not ends_sentence(lines.texts[i]) for i in full)
    return width if 20 <= width <= _WIDEST_WRAP and 2 * broken >= len(full) else 0


def _continues(lines: Lines, i: int, width: int) -> bool:
    """Whether only wrapping parts this line from the one above."""
    above, line = lines.texts[i - 1], lines.texts[i]
    length = len(above) + lines.indents[i - 1]
    if _NUMBERED.match(line) and (above[0].isdigit() or lines.indents[i] != lines.indents[i - 1]):
        return False
    if not ends_sentence(above):
        if line[0].islower() and above[0].isdigit() and _DEFINED_TERM.match(above):
            return True
        if (
            3 * length < width
            and lines.indents[i] > lines.indents[i - 1] + 1
            and above[0].isalpha()
        ):
            return False
        if line[0].islower() and (width or length > 30) and length <= 2 * _WIDEST_WRAP:
            return 2 * length > width or not _NUMBERED.match(above)
        reach = length + max(0, line.find(" "))
        return bool(width) and 0.75 * width <= reach and length <= 2 * width
    if not width or length > 1.5 * width or _NUMBERED.match(line):
        return False
    if len(line) + lines.indents[i] < 0.7 * width and is_unfinished(line):
        return False
    if lines.indents[i] > lines.indents[i - 1] and not LIST_MARKER.match(above):
        return line[0].islower()
    return length + max(0, line.find(" ")) >= 0.85 * width or line[0].islower()


def _opens_list(lines: Lines, i: int) -> bool:
    """A wrapped line may start with "12." or a dash by chance."""
    above = lines.texts[i - 1]
    return lines.texts[i][0] in BULLETS or above[-1] in ":;" or ends_sentence(above)


def _not_prose(text: str, lines: Lines) -> dict[int, BlockKind]:
    """The lines that are code, rules, tables, front matter or page furniture."""
    kinds: dict[int, BlockKind] = {}
    fence = None
    page_numbers = []
    for i, line in enumerate(lines.texts):
        if not line[0].isalpha():
            if line.startswith(_FENCES) and (line[0] == "`" or line.strip("~")):
                if fence is not None:
                    kinds |= dict.fromkeys(range(fence, i + 1), "code")
                fence = i if fence is None else None
            elif line.startswith(_PROMPTS) and not ends_sentence(line):
                kinds[i] = "code"
            elif RULE.fullmatch(line) or _TABLE_RULE.match(line) or HASHES.match(line):
                kinds[i] = "aside"
            elif line[-1] in "|│┃" and _TABLE_ROW.match(line):
                kinds[i] = "row"
        if is_contents_entry(line):
            kinds[i] = "aside"
        elif len(line) < 18 and _is_page_number(lines, i):
            page_numbers.append(i)
    kinds |= dict.fromkeys([*page_numbers, *_repeated_beside(lines, page_numbers)], "aside")
    if front := _FRONT_MATTER.match(text):
        kinds |= {i: "aside" for i, start in enumerate(lines.starts[:102]) if start < front.end()}
    if "\f" in text:
        kinds |= dict.fromkeys(_running_heads(text, lines), "aside")
    return kinds


def _is_page_number(lines: Lines, i: int) -> bool:
    alone = i == 0 or lines.numbers[i] > lines.numbers[i - 1] + 1
    return alone and bool(PAGE_NUMBER.fullmatch(lines.texts[i]))


def _repeated_beside(lines: Lines, page_numbers: list[int]) -> list[int]:
    """Running heads in a text that has page numbers but no form feeds."""
    beside = {
        i + step for i in page_numbers for step in (-1, 1) if 0 <= i + step < len(lines.texts)
    }
    uses = Counter(lines.texts[i] for i in beside)
    heads = {
        line for line, n in uses.items() if n > 1 and is_unfinished(line) and line[0].isalpha()
    }
    return [i for i, line in enumerate(lines.texts) if line in heads] if heads else []


def _running_heads(text: str, lines: Lines) -> list[int]:
    """Form feeds part the pages."""
    ends = [0, *(start + len(line) for start, line in zip(lines.starts, lines.texts))]
    tops = [i for i, start in enumerate(lines.starts) if not i or "\f" in text[ends[i] : start]]
    found = []
    for edge in tops, [i - 1 for i in [*tops[1:], len(lines.texts)] if i]:
        running = running_lines([(page, lines.texts[i]) for page, i in enumerate(edge)])
        if 2 * sum(running) > len(edge):
            found += [i for i, is_running in zip(edge, running) if is_running]
    return found


def _is_code(block: str) -> bool:
    if ends_sentence(block) and block[-1] != ")":
        return False
    return 4 * len(_CODE_SIGNS.findall(block)) > len(block.split())
