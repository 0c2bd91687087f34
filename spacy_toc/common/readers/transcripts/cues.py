"""From timed pieces of speech to paragraphs: each spoken line once, under its speaker."""

import re
from collections.abc import Iterable, Iterator
from itertools import pairwise
from typing import NamedTuple

from ...document.layout import BlockKind, Document
from ..structure.builder import TextBuilder
from ..structure.signs import ends_sentence
from ..structure.speakers import find_turns, speaker_name

UNKNOWN_SPEAKER = " "  # Someone else may speak from here on.
_SOUNDS = (
    "music|applause|laugh|chuckl|cheer|sigh|cough|gasp|groan|silence|noise|blank_audio"
    "|clears throat"
)
# Other brackets are speech: "items[0]", "he [the mayor] said".
_SOUND = re.compile(
    rf"^(?:\[[^\[\]]{{1,40}}\]|\([^()]{{1,40}}\))$|[♪♫]"
    rf"|(?<!\S)[\[(] ?(?:[a-z]+ ){{0,2}}(?:{_SOUNDS})[a-z ]{{0,20}}[\])](?![:\w])",
    re.I,
)
_MAY_SOUND = re.compile(r"[\[(♪♫]")  # Far quicker to look for.
_NUMBERED_SPEAKER = re.compile(r"[\[(]?(speaker[ _]\w{1,3})(?:[\])]:?|:)\s*", re.I)
_PAUSE = 2.0  # Seconds.
_PARAGRAPH_WORDS = 60
_UNPUNCTUATED_WORDS = 20  # Such a paragraph stands in for a sentence.
_LONGEST_REPEAT = 60


class Cue(NamedTuple):
    """Without a speaker, the last one goes on. What is no paragraph is not speech."""

    start: float
    end: float
    text: str
    speaker: str = ""
    new_speaker: bool = False
    kind: BlockKind = "paragraph"
    level: int = 0  # Of a heading.


def assemble(cues: Iterable[Cue], *, may_roll: bool = False) -> Document:
    """Return the speech. The last place is the time at which the recording ends."""
    given = list(cues)
    texts = (" ".join(without_sounds(cue.text).split()) for cue in given)
    spoken = [
        c if text == c.text else c._replace(text=text) for c, text in zip(given, texts) if text
    ]
    builder = TextBuilder("time")
    for paragraph in _paragraphs(_named(_without_repeats(spoken) if may_roll else spoken)):
        first, times = paragraph[0], [cue.start for cue in paragraph]
        label = f"{first.speaker}: " if first.speaker else ""
        speech = "\n".join(cue.text for cue in paragraph)
        if first.kind == "heading":
            builder.add_heading(speech, first.level, times)
        else:
            builder.add(label + speech, "turn" if label else first.kind, times, len(label))
    document = builder.finish()
    document.layout.offsets.append(len(document.text))
    document.layout.places.append(max((cue.end for cue in given), default=0.0))
    return document


def without_sounds(line: str) -> str:
    """Drop "[Music]" and the like."""
    return _SOUND.sub("", line.strip()) if _MAY_SOUND.search(line) else line.strip()


def seconds(clock: str) -> float:
    """Return 3723.5 for "1:02:03,5"."""
    whole, _, fraction = clock.replace(",", ".").partition(".")
    count = 0
    for part in whole.split(":"):
        count = 60 * count + int(part)
    return float(f"{count}.{fraction}")


def _without_repeats(cues: list[Cue]) -> list[Cue]:
    """In rolling captions, a cue opens with the end of the one before."""
    repeats = [0, *(_repeated(a, b) for a, b in pairwise(cues))]
    rolling = 4 * sum(length > 10 for length in repeats) >= len(cues)
    if rolling:
        cues = [cue._replace(text=cue.text[n:].lstrip()) for cue, n in zip(cues, repeats)]
    return [cue for cue in cues if cue.text]


def _repeated(before: Cue, cue: Cue) -> int:
    """How many of the cue's first characters were on the screen already."""
    if cue.start - before.end > _PAUSE:
        return 0
    if cue.text.startswith(before.text):
        return (
            len(before.text)
            if not cue.text[len(before.text) :][:1].isalnum() or " " not in cue.text
            else 0
        )
    words = before.text.split()[-_LONGEST_REPEAT:]
    for first in range(len(words)):
        if cue.text.startswith(words[first]):
            tail = " ".join(words[first:])
            if f"{cue.text} ".startswith(f"{tail} "):
                return len(tail)
    return 0


def _named(cues: list[Cue]) -> list[Cue]:
    """Give each cue its speaker. Meeting tools write the name into the text."""
    labels = find_turns([cue.text for cue in cues], len(cues))
    named, speaker = [], ""
    for i, cue in enumerate(cues):
        text = cue.text
        if cue.speaker or cue.new_speaker:
            speaker = cue.speaker.strip()
        if not cue.speaker.strip() and (label := _NUMBERED_SPEAKER.match(text)):
            speaker, text = label[1], text[label.end() :]
        elif not cue.speaker.strip() and i in labels:
            speaker, text = speaker_name(text[: labels[i]]), text[labels[i] :]
        named += [cue._replace(text=text, speaker=speaker)] if text else []
    return named


def _paragraphs(cues: list[Cue]) -> Iterator[list[Cue]]:
    sizes = [max(cue.text.count(" ") + 1, len(cue.text.encode()) // 8) for cue in cues]
    ended = [ends_sentence(cue.text) for cue in cues]
    marks = sum(cue.text.count(". ") for cue in cues) + sum(ended)
    punctuated = marks * _PARAGRAPH_WORDS > sum(sizes)
    # A short recording gets short paragraphs, or it would have none to choose from.
    enough = min(_PARAGRAPH_WORDS if punctuated else _UNPUNCTUATED_WORDS, sum(sizes) // 20)
    first = words = 0
    for i, cue in enumerate(cues):
        if i:
            may_end = ended[i - 1] or not punctuated
            paused = cue.new_speaker or cue.start - cues[i - 1].end >= _PAUSE
            changed = cue.speaker != cues[first].speaker
            changed |= (cue.kind, cues[first].kind) != ("paragraph", "paragraph")
            if changed or (may_end and (paused or words >= enough)):
                yield cues[first:i]
                first, words = i, 0
        words += sizes[i]
    if cues:
        yield cues[first:]
