"""Find the times in a transcript that was saved as a text, and read it by them."""

import re
from collections.abc import Iterator
from itertools import pairwise
from typing import NamedTuple

from ...document.layout import BlockKind, Document
from ..structure.speakers import NAME, is_name
from .cues import Cue, assemble, seconds

_CLOCK = r"(?:\d{1,2}:)?\d{1,3}:[0-5]\d(?:[.,]\d{1,3})?"
_POINT = rf"{_CLOCK}|\d+\.\d+(?=s)"
_STAMP = re.compile(
    r"^[ \t]*(?:"
    # "[0:00.0 --> 0:04.2] Speech", as Whisper prints it.
    rf"\[?(?P<start>{_POINT})s? *(?:-+>|-|–) *(?P<end>{_POINT})s?(?:\]|(?=\s))"
    # "0:03 Speech", or the time alone above its speech.
    rf"|[\[(]?(?P<time>{_CLOCK})(?:[\])]:?|(?=\s))(?! ?[AaPp]\.?[Mm]\b)(?: [-–—|](?= ))?"
    # "Name 0:03" above the speech, or "Name (0:03): Speech".
    rf"|\[?(?P<name>{NAME}?)\]?:?(?: [-–|])?[ \t]+"
    rf"(?:[\[(](?P<inner>{_CLOCK})[\])]:?|(?P<after>{_CLOCK})(?::(?= )|[ \t]*$))"
    r")",
    re.M,
)
_ANY_CLOCK = re.compile(r":[0-5]\d|\ds ->")
_VERSE = re.compile(r"^\d{1,3}:\d\s", re.M)
_LONE_NAME = re.compile(rf"[ \t]*({NAME})[ \t]*\n(?=\S)")
_OPENING = 3000  # Characters before the first time: a title, a date, a list of people.
_LONGEST_TURN = 6000  # On average.
_LATEST_START = 300  # Seconds. A text that starts at "9:00" is an agenda or a diary.
_WORDS_A_SECOND = 2.5


class _Stamp(NamedTuple):
    start: int
    end: int
    time: float
    until: float | None
    speaker: str


def with_times(document: Document) -> Document:
    """Return the document read as a transcript if it is one, or else as it is."""
    text = document.text
    if not _ANY_CLOCK.search(text, 0, _OPENING + 100) or not _STAMP.search(text, 0, _OPENING + 100):
        return document
    matches = [m for m in _STAMP.finditer(text) if not m["name"] or is_name(m["name"])]
    stamps = list(map(_stamp, matches))
    if not stamps or not _is_transcript(text, matches, stamps):
        return document
    transcript = assemble(_cues(document, _with_lone_names(text, stamps)))
    transcript.notes = document.notes
    return transcript


def _stamp(match: re.Match[str]) -> _Stamp:
    time = seconds(match["start"] or match["time"] or match["inner"] or match["after"])
    until = seconds(match["end"]) if match["end"] else None
    return _Stamp(match.start(), match.end(), time, until, (match["name"] or "").rstrip("]"))


def _is_transcript(text: str, matches: list[re.Match[str]], stamps: list[_Stamp]) -> bool:
    if all(">" in match[0] for match in matches):
        return True
    if len(stamps) < 3 or len(text) > _LONGEST_TURN * len(stamps) or _VERSE.search(text):
        return False
    backward = sum(b.time < a.time for a, b in pairwise(stamps))
    # A list of chapters in a longer text has times too.
    outside = stamps[0].start + len(text) - stamps[-1].start
    longest = max(b.start - a.start for a, b in pairwise(stamps))
    if 10 * backward > len(stamps) or outside > max(len(text) / 2, 3 * longest):
        return False
    speakers = {stamp.speaker for stamp in stamps}
    return stamps[0].time < _LATEST_START or (
        "" not in speakers and 2 * len(speakers) <= len(stamps)
    )


def _with_lone_names(text: str, stamps: list[_Stamp]) -> list[_Stamp]:
    """Some tools put the speaker after the time, alone on a line."""
    found = [_LONE_NAME.match(text, s.end + text.startswith("\n", s.end)) for s in stamps]
    names = [match[1] for match in found if match and is_name(match[1])]
    if len(names) < 0.9 * len(stamps) or 2 * len(set(names)) > len(names):
        return stamps
    return [s._replace(end=m.end(), speaker=m[1]) if m else s for s, m in zip(stamps, found)]


def _cues(document: Document, stamps: list[_Stamp]) -> Iterator[Cue]:
    text, layout = document.text, document.layout
    # Only a heading right above a time is kept: elsewhere it is a short line of speech.
    starts = {stamp.start for stamp in stamps}
    ends = {b.start: b.end for b in layout.blocks if b.kind == "heading" and b.start not in starts}
    above = {ends[h.start] + 2: h for h in layout.headings if h.start in ends}
    opening = _Stamp(0, 0, stamps[0].time, None, "")
    for stamp, following in zip([opening, *stamps], [*stamps, None]):
        stop = following.start if following else len(text)
        heading = above.get(stop)
        said = text[stamp.end : heading.start if heading else stop]
        until = following.time if following else stamp.time + len(said.split()) / _WORDS_A_SECOND
        for paragraph in filter(str.strip, said.split("\n\n")):
            kind: BlockKind = "caption" if stamp is opening else "paragraph"
            yield Cue(stamp.time, stamp.until or until, paragraph, stamp.speaker, kind=kind)
        if heading:
            yield Cue(until, until, heading.title or "", kind="heading", level=heading.depth)
