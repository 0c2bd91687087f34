"""Tell a transcript, and find the speaker's name that opens each turn."""

import re
from collections import Counter
from collections.abc import Sequence

_TIME = r"[\[(]?\d{1,2}:\d\d(?::\d\d)?(?:[.,]\d+)?[\])]?"
NAME = r"[^\W\d_][^\s:：]{0,30}(?: [^\s:：(]{1,30}){0,5}"
_SPEAKER = re.compile(
    rf"(?:{_TIME} +)?(?:({NAME})(?: {_TIME}| \([^:\n]{{1,150}}\))?(?::\s+|:$|：\s*)"
    rf"|({NAME})\s+{_TIME}(?:\n|$))"
)
_AROUND_NAME = re.compile(rf"^{_TIME} |(?: {_TIME})?[:： ]*$")
_NAME_REACH = 200


def find_turns(lines: Sequence[str], paragraphs: int) -> dict[int, int]:
    """Map each line that opens a turn to where its speech starts; {} if this is no transcript."""
    needed = max(3, min(len(lines) / 5, paragraphs / 2 if paragraphs > 5 else len(lines)))
    labelled = [
        i for i, line in enumerate(lines) if ":" in (head := line[:_NAME_REACH]) or "：" in head
    ]
    if len(labelled) < needed:
        return {}
    matches = {i: match for i in labelled if (match := _SPEAKER.match(lines[i]))}
    names = Counter(match[1] or match[2] for match in matches.values())
    # Speakers come back, unlike the terms of a glossary.
    if len(matches) < needed or 3 * len(names) > 2 * len(matches):
        return {}
    spoken = sum(len(lines[i]) for i in matches)
    if 2 * len(matches) < paragraphs and 5 * spoken < sum(map(len, lines)):
        return {}  # Labels such as "Default:" in a manual.
    speakers = {name for name, uses in names.items() if uses > 1 or is_name(name)}
    return {i: match.end() for i, match in matches.items() if (match[1] or match[2]) in speakers}


def speaker_name(label: str) -> str:
    """Return "Chair" for "[0:12] Chair: "."""
    return _AROUND_NAME.sub("", " ".join(label.split()))


def is_name(label: str) -> bool:
    """Whether the first and the last word have capitals, where the script has any."""
    words = label.split()
    return not words[0][0].islower() and not words[-1][0].islower()
