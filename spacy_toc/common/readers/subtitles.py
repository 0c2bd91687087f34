"""Read SRT and WebVTT: each spoken line once, in paragraphs, with its time."""

import html
import re
from collections.abc import Iterator
from itertools import pairwise
from typing import NamedTuple

from ..errors import InputError
from ..layout import Layout
from .builder import TextBuilder
from .signs import ends_sentence
from .speakers import find_turns

_TIME = r"(?:(\d{1,4}):)?(\d{1,2}):(\d{1,2})(?:[.,](\d{1,6}))?"
_TIMING = re.compile(rf"^[ \t]*{_TIME} *-+> *{_TIME}.*$", re.M)
_VOICE = re.compile(r"<v(?:\.[\w.-]{1,50})? ([^<>]{1,100})>")
_TAG = re.compile(
    r"</?(?:[biucv]|font|ruby|lang|span)\b[^<>]{0,200}>|<[\d:.]+>|<rt>[^<]*</rt>|\{\\[^{}]*\}", re.I
)
_SOUND = re.compile(r"\[[^\[\]]{1,40}\](?!:)|^\([^()]{1,40}\)$|[♪♫]")
_NEW_SPEAKER = re.compile(r"(?:>>+|[-–]) ?(?=\D)")
_PAUSE = 2.0  # Seconds.
_PARAGRAPH_WORDS = 60
_UNPUNCTUATED_WORDS = 20  # Such a paragraph stands in for a sentence.
_LONGEST_REPEAT = 60


class _Cue(NamedTuple):
    start: float
    end: float
    text: str
    speaker: str = ""
    new_speaker: bool = False


def read(source: str) -> tuple[str, Layout]:
    """Return the text and its layout. The last place is the time at which the recording ends."""
    cues = sorted(_parse(source), key=lambda cue: cue.start)
    builder = TextBuilder("time")
    for paragraph in _paragraphs(_named(_without_repeats(cues))):
        label = f"{paragraph[0].speaker}: " if paragraph[0].speaker else ""
        speech = "\n".join(cue.text for cue in paragraph)
        times = [cue.start for cue in paragraph]
        builder.add(label + speech, "turn" if label else "paragraph", times, len(label))
    text, layout = builder.finish()
    layout.offsets.append(len(text))
    layout.places.append(max((cue.end for cue in cues), default=0.0))
    return text, layout


def _parse(source: str) -> Iterator[_Cue]:
    timings = list(_TIMING.finditer(source))
    is_vtt = source.lstrip().startswith("WEBVTT")
    if not timings and source.strip() and not is_vtt:
        raise InputError("no subtitles found: no line gives times as 00:00:01,000 --> 00:00:02,000")
    for timing, following in zip(timings, [*timings[1:], None]):
        payload = source[timing.end() : following.start() if following else None]
        if is_vtt:  # After an empty line come notes, and the next cue's name.
            said = payload.partition("\n\n")[0]
        else:
            said, _, last = payload.rstrip().rpartition("\n")
            said = said if following and last.strip().isdigit() else payload
        said = said.strip()
        voice = _VOICE.search(said)
        lines = [html.unescape(line).strip() for line in _TAG.sub("", said).split("\n")]
        dashes = [_NEW_SPEAKER.match(line) for line in lines]
        spoken = (_SOUND.sub("", line[d.end() if d else 0 :]) for line, d in zip(lines, dashes))
        yield _Cue(
            _seconds(*timing.groups("0")[:4]),
            _seconds(*timing.groups("0")[4:]),
            " ".join(" ".join(spoken).split()),
            " ".join(html.unescape(voice[1]).split()) if voice else "",
            bool(dashes[0]),
        )


def _seconds(hours: str, minutes: str, seconds: str, fraction: str) -> float:
    return float(f"{int(hours) * 3600 + int(minutes) * 60 + int(seconds)}.{fraction}")


def _without_repeats(cues: list[_Cue]) -> list[_Cue]:
    """In rolling captions, a cue opens with the end of the one before."""
    repeats = [0, *(_repeated(a, b) for a, b in pairwise(cues))]
    rolling = 4 * sum(length > 10 for length in repeats) >= len(cues)
    if rolling:
        cues = [cue._replace(text=cue.text[n:].lstrip()) for cue, n in zip(cues, repeats)]
    return [cue for cue in cues if cue.text]


def _repeated(before: _Cue, cue: _Cue) -> int:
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


def _named(cues: list[_Cue]) -> list[_Cue]:
    """Meeting tools write the speaker's name into each cue's text."""
    for i, body in find_turns([cue.text for cue in cues], len(cues)).items():
        text = cues[i].text
        cues[i] = cues[i]._replace(speaker=text[:body].rstrip(":： "), text=text[body:])
    return [cue for cue in cues if cue.text]


def _paragraphs(cues: list[_Cue]) -> Iterator[list[_Cue]]:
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
            changed = cue.speaker not in ("", cues[first].speaker)
            if changed or (may_end and (paused or words >= enough)):
                yield cues[first:i]
                first, words = i, 0
        words += sizes[i]
    if cues:
        yield cues[first:]
