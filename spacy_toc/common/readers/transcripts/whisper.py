"""Read the JSON of Whisper, WhisperX, whisper.cpp and the Transformers pipeline."""

from collections.abc import Mapping
from typing import Any

from ...document.layout import Document
from ...runtime.errors import InputError
from .cues import Cue, assemble

_LISTS = "segments", "transcription", "chunks"
_TIMES = {"start", "offsets", "timestamp"}


def segments_of(record: Any) -> list[Any]:
    """Return the timed segments of a JSON value; [] if it is no transcript."""
    lists = map(record.get, _LISTS) if isinstance(record, Mapping) else [record]
    for found in lists:
        first = found[0] if isinstance(found, list) and found else None
        if isinstance(first, Mapping) and "text" in first and _TIMES & first.keys():
            return list(found or ())
    return []


def read_segments(segments: list[Any]) -> Document:
    """Read a transcript, with times."""
    try:
        return assemble(map(_cue, segments))
    except (AttributeError, LookupError, TypeError, ValueError):
        raise InputError("a transcript's segments each need a text, and times in seconds") from None


def _cue(segment: Mapping[str, Any]) -> Cue:
    if "offsets" in segment:
        start, end = segment["offsets"]["from"] / 1000, segment["offsets"]["to"] / 1000
    else:
        start, end = segment.get("timestamp") or (segment["start"], segment.get("end"))
    speaker = " ".join(str(segment.get("speaker") or "").split())
    return Cue(float(start), float(end or start), segment["text"], speaker)
