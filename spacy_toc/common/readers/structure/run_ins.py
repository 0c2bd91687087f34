"""Find headings that share a line with their text: "2. Deposit. The hirer pays …"."""

import re
from collections import Counter
from collections.abc import Mapping

from ...document.layout import Block
from .numbering import CLAUSE_NUMBER, is_title_case

_LONGEST_TITLE = 90
_MOST_PLAIN_WORDS = 4  # In a title that has no capitals to show that it is one.
_SHORTEST_CLAUSE = 80  # On average. Shorter ones are the steps of a list.
_FEWEST = 3
_TITLE = re.compile(
    rf"(?:[A-Z]\.[A-Z]\.|[^.:;!?]){{2,{_LONGEST_TITLE}}}?(?:[.:]|\s[-–—])\s+(?=[^\sa-z])"
)
_NUMBER = re.compile(CLAUSE_NUMBER)
_AUTHOR = re.compile(r"\S+, [A-Z]\.|[A-Z]\. ?[A-Z]\. ")  # In a numbered list of references.
_OF_A_SENTENCE = re.compile(r"\b(?:the|an?|is|are|was|were|will|shall|may|must|it|you|we)\b")
# Bold openings that label one paragraph, and head nothing.
_LABEL = re.compile(
    r"(?:note|warning|caution|important|tip|hint|example|theorem|lemma|proof|definition|remark"
    r"|corollary|proposition|claim|abstract|key ?words|index terms|fig|table|algorithm|source|step"
    r"|exercise|solution|question|answer|update|q|a)(?:ure|s)?\b",
    re.I,
)


def numbered_run_ins(text: str, blocks: list[Block], leads: Mapping[int, int]) -> dict[int, int]:
    """Map the start of each numbered clause that opens with a title to the end of that title."""
    titles: dict[int, dict[int, int]] = {}  # By the level of the number.
    clauses: Counter[int] = Counter()
    sizes: Counter[int] = Counter()
    for start, end, kind, _ in blocks:
        if kind not in ("paragraph", "item") or not (number := _NUMBER.match(text, start, end)):
            continue
        level = number[0].rstrip(".) \n").count(".")
        title_end = leads.get(start, 0)
        if not number.end() < title_end < end:
            title = _TITLE.match(text, number.end(), end)
            title_end = start + len(text[start : title.end()].rstrip()) if title else 0
            title_end *= bool(title and _reads_as_title(title[0]))
        if title_end:
            titles.setdefault(level, {})[start] = title_end
            sizes[level] += end - title_end
        clauses[level] += bool(title_end) or end - start > _LONGEST_TITLE
    return {
        start: end
        for level, found in titles.items()
        if 2 * len(found) > clauses[level] and sizes[level] > _SHORTEST_CLAUSE * len(found)
        for start, end in found.items()
    }


def bold_run_ins(text: str, blocks: list[Block], leads: Mapping[int, int]) -> dict[int, int]:
    """The same for paragraphs that open with a bold phrase and a full stop."""
    titles = {
        start: leads[start]
        for start, end, kind, _ in blocks
        if kind == "paragraph" and start in leads and leads[start] + _SHORTEST_CLAUSE < end
        if leads[start] - start <= _LONGEST_TITLE and text[leads[start] - 1] == "."
        if text[start].isupper() and text[leads[start]].isspace() and not _LABEL.match(text, start)
    }
    uses = Counter(text[start:end] for start, end in titles.items())  # Speakers come back.
    titles = {start: end for start, end in titles.items() if uses[text[start:end]] == 1}
    return titles if len(titles) >= _FEWEST else {}


def cut_titles(text: str, blocks: list[Block], titles: Mapping[int, int]) -> list[Block]:
    """Return the blocks, with each of the titles as a block of its own."""
    parted = []
    for block in blocks:
        if (end := titles.get(block.start)) is None:
            parted.append(block)
        else:
            rest = block.end - len(text[end : block.end].lstrip())
            parted += [
                Block(block.start, end, "paragraph", block.start),
                Block(rest, block.end, "paragraph", rest),
            ]
    return parted


def _reads_as_title(phrase: str) -> bool:
    if not phrase[0].isupper() or _AUTHOR.match(phrase):
        return False
    is_short = len(phrase.split()) <= _MOST_PLAIN_WORDS and not _OF_A_SENTENCE.search(phrase)
    return is_short or is_title_case(phrase)
