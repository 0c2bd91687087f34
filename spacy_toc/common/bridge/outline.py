"""An outline as span groups. Nothing else on a `Doc` holds it, so an edit to a span is an edit.

| Group          | `label_` | `id_` | `kb_id_`                                          |
| `toc_segments` | depth    | depth | the author's title                                |
| `toc`          | title    | depth | a generated title's candidates, as JSON; else "" |

A span that a user made has no `id_`.
"""

import json
import struct
from collections import defaultdict
from collections.abc import Sequence
from dataclasses import replace
from typing import Any

import srsly
from spacy.tokens import Doc, Span

from ..document.sections import Section, nest, with_depths
from ..runtime.errors import InputError
from .docs import layout_of, memo, span_of, text_of

SEGMENTS, TITLED = "toc_segments", "toc"
_FORMAT_1_KEY: Any = "._.", "toc_sections", None, None

_PACKED_SPAN = struct.Struct(">QQQllll")  # As `SpanGroup.to_bytes` writes one.
_Read = tuple[Section, bool]  # And whether a component wrote its span.


def set_segments(doc: Doc, sections: Sequence[Section]) -> None:
    """Store a tree that is yet to be titled."""
    doc.spans.pop(TITLED, None)
    memo(doc)["tokens when outlined"] = len(doc)
    doc.user_data.pop(_FORMAT_1_KEY, None)
    doc.spans[SEGMENTS] = [
        span_of(doc, s.start, s.end, str(s.depth), "" if s.generated else s.title or "", s.depth)
        for s in sections
    ]


def set_sections(doc: Doc, sections: Sequence[Section]) -> None:
    """Store a tree and its titles."""
    set_segments(doc, sections)
    doc.spans[TITLED] = [
        span_of(doc, s.start, s.end, s.title or "", json.dumps(s.candidates) * s.generated, s.depth)
        for s in sections
    ]


def has_outline(doc: Doc) -> bool:
    """Whether the `Doc` has either group."""
    return SEGMENTS in doc.spans or TITLED in doc.spans


def get_sections(doc: Doc) -> list[Section]:
    """Return the outline that the spans hold, or else the author's headings."""
    if not has_outline(doc):
        return nest(layout_of(doc).headings, len(text_of(doc)))
    segments = [_segment(span) for span in _spans(doc, SEGMENTS)]
    titled = [_titled(span) for span in _spans(doc, TITLED)]
    if SEGMENTS in doc.spans and TITLED in doc.spans:
        sections = _edited(segments, titled)
    else:
        sections = [section for section, _ in segments + titled]
    sections = with_depths(sections)
    if not all(is_ours for _, is_ours in segments):
        _restore_details(doc, sections)
    return sections


def _spans(doc: Doc, key: str) -> list[Span]:
    """Merging tokens leaves a group's token numbers stale, and its characters right: mend it."""
    if key not in doc.spans:
        return []
    if memo(doc).get("tokens when outlined") == len(doc):
        return list(doc.spans[key])
    stored = list(map(_PACKED_SPAN.unpack, srsly.msgpack_loads(doc.spans[key].to_bytes())["spans"]))
    if not all(_fits(doc, *fields[3:]) for fields in stored):
        name = doc.vocab.strings.__getitem__
        doc.spans[key] = [
            span_of(doc, start, end, name(label), name(kb_id), name(id_))
            for id_, kb_id, label, _, _, start, end in stored
        ]
    return list(doc.spans[key])


def _fits(doc: Doc, first: int, last: int, start: int, end: int) -> bool:
    if not first < last <= len(doc):
        return last <= len(doc)
    return (doc[first].idx, doc[last - 1].idx + len(doc[last - 1])) == (start, end)


def _segment(span: Span) -> _Read:
    if not span.label_.isdecimal() and span.label_:
        raise InputError(f'a label in doc.spans["{SEGMENTS}"] must be a depth, not {span.label_!r}')
    title = span.kb_id_ if span.id else ""
    return Section(*_extent(span), int(span.label_ or 0), title or None, not title), bool(span.id)


def _titled(span: Span) -> _Read:
    is_ours = span.id_.isdecimal()
    is_generated = is_ours and span.kb_id_.startswith("[")
    section = Section(*_extent(span), int(span.id_) if is_ours else 0, span.label_ or None)
    section.generated = is_generated or not span.label_
    section.candidates = list(map(tuple, json.loads(span.kb_id_))) if is_generated else []  # type: ignore[arg-type]
    return section, is_ours


def _extent(span: Span) -> tuple[int, int]:
    """By characters, which stay right when tokens are merged. A last space is the section's."""
    start, end = span.start_char, span.end_char
    last = span.doc.char_span(end - 1, end, alignment_mode="expand") if end > start else None
    return start, end + bool(last and last[-1].whitespace_)


def _edited(segments: list[_Read], titled: list[_Read]) -> list[Section]:
    """A span that was added to either group counts, and one that was dropped from either goes."""
    waiting: defaultdict[tuple[int, int], list[_Read]] = defaultdict(list)
    for segment in segments:
        waiting[segment[0].start, segment[0].end].append(segment)
    partners = [(waiting[s.start, s.end] or [None]).pop(0) for s, _ in titled]  # type: ignore[list-item]
    alone = [segment for unmatched in waiting.values() for segment in unmatched]
    moved = {edge for s, is_ours in alone if is_ours for edge in ((s.start, 0), (s.end, 1))}
    sections: list[Section] = []
    dropped: dict[tuple[int, int], Section] = {}
    for (section, is_ours), partner in zip(titled, partners):
        if partner:
            sections.append(replace(section, depth=partner[0].depth or section.depth))
        elif not is_ours or {(section.start, 0), (section.end, 1)} & moved:
            sections.append(section)
        else:
            dropped[section.start, section.depth] = section
    added = (section for section, is_ours in alone if not is_ours)
    return sections + [replace(dropped.get((s.start, s.depth), s), end=s.end) for s in added]


def _restore_details(doc: Doc, sections: list[Section]) -> None:
    """Spans that we did not write lack an author's title, and those of format 1 lack more."""
    own = nest(layout_of(doc).headings, 0)
    titles = {(section.start, section.depth): section.title for section in own}
    stored = {(s["start"], s["title"]): s for s in doc.user_data.get(_FORMAT_1_KEY) or ()}
    for section in sections:
        title = titles.get((section.start, section.depth))
        if details := stored.get((section.start, section.title)):
            section.generated = details["generated"]
            section.candidates = list(map(tuple, details["candidates"]))  # type: ignore[arg-type]
        elif title and not section.title:
            section.title, section.generated = title, False
        elif section.title and _is_format_1(doc):
            section.generated = section.title != title


def _is_format_1(doc: Doc) -> bool:
    titled = doc.spans.get(TITLED, ())
    return len(titled) == len(doc.spans[SEGMENTS]) and not any(span.id for span in titled)
