"""Read SRT, WebVTT and YouTube's SBV."""

import html
import re
from collections.abc import Iterator

from ...document.layout import Document
from ...runtime.errors import InputError
from ..structure.signs import ends_sentence
from .cues import UNKNOWN_SPEAKER, Cue, assemble, seconds, without_sounds

_TIME = r"((?:\d{1,4}:)?\d{1,2}:\d{1,2}(?:[.,]\d{1,6})?)"
TIMING = re.compile(rf"^[ \t]*{_TIME}(?:[ \t]*[-–—]+>[ \t]*|,(?=\d+:)){_TIME}.*$", re.M)
_VTT_BLOCK = re.compile(r"(?:NOTE|STYLE|REGION)(?:\s|$)")
_VOICE = re.compile(r"<v(?:\.[\w.-]{1,50})?[ \t]([^<>]{1,100})>")
_TAG = re.compile(
    r"<(rt|s)>[^<]*</\1>|</?(?:[biucv]|font|ruby|lang|span)\b[^<>]{0,200}>|<[\d:.]+>|\{\\[^{}]*\}",
    re.I,
)
_BREAK = re.compile(r"\n|\[br\]|<br ?/?>")
_NEW_SPEAKER = re.compile(r">>+ ?|[-–](?: |(?=[A-ZÀ-Þ\"“¿¡\[(]))")


def read(source: str) -> Document:
    """Read a file, with times."""
    return assemble(sorted(_parse(source), key=lambda cue: cue.start), may_roll=True)


def _parse(source: str) -> Iterator[Cue]:
    timings = list(TIMING.finditer(source))
    is_vtt = source.lstrip().startswith("WEBVTT")
    if not timings and ("-->" in source if is_vtt else source.strip()):
        raise InputError("no subtitles found: no line gives times as 00:00:01,000 --> 00:00:02,000")
    unnamed = ""
    for timing, following in zip(timings, [*timings[1:], None]):
        payload = source[timing.end() : following.start() if following else None]
        start, end = seconds(timing[1]), seconds(timing[2])
        unvoiced, *voiced = _VOICE.split(_speech(payload, is_vtt, is_last=not following))
        for voice, said in [("", unvoiced), *zip(voiced[::2], voiced[1::2])]:
            for is_new, text in _turns(said):
                yield Cue(
                    start, end, text, " ".join(html.unescape(voice).split()) or unnamed, is_new
                )
                # Once a marked voice has ended its sentence, the next line may be anyone's.
                unnamed = UNKNOWN_SPEAKER if voice and ends_sentence(text) else ""
        yield Cue(start, end, "")  # A cue without speech still counts to the recording's length.


def _speech(payload: str, is_vtt: bool, *, is_last: bool) -> str:
    """What lies between two timings, less notes and the name or number of the next cue."""
    parts = payload.split("\n\n")
    if is_vtt:
        is_name = len(parts) > 1 and not is_last and not ends_sentence(parts[-1].strip())
        kept = parts[:-1] if is_name else parts
        return "\n".join(part for part in kept if not _VTT_BLOCK.match(part.lstrip()))
    said, _, last = payload.rstrip().rpartition("\n")
    return said if not is_last and last.strip().isdigit() else payload


def _turns(said: str) -> list[tuple[bool, str]]:
    """The text, cut where a dash says that the speaker changes."""
    turns = [(False, "")]
    for line in _BREAK.split(_TAG.sub("", said)):
        line = html.unescape(line).strip()
        if dash := _NEW_SPEAKER.match(line):
            turns.append((True, ""))
        speech = without_sounds(line[dash.end() if dash else 0 :])
        turns[-1] = turns[-1][0], f"{turns[-1][1]} {speech}".strip()
    return [turn for turn in turns if turn[1]]
