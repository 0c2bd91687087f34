"""Keep users' text as text in Markdown and HTML, and build self-contained pages."""

import re
from bisect import bisect_left
from collections.abc import Iterable, Mapping, Sequence
from functools import cache
from html import escape
from typing import Any, NamedTuple

from markupsafe import Markup

from ..common.document.layout import Block

_MARKDOWN_SYNTAX = re.compile(
    r"[\\`*\[\]<>|~$]|(?<![^\W_])_|_(?![^\W_])|&(?=#?\w+;)|^[#+=-]|(?<= )#(?=#*$)"
)
_RESTRUCTURED_SYNTAX = re.compile(r"[\\`*|]|_(?![^\W_])|^\W")
_ORDINAL = re.compile(r"^(\d+)([.)])(?= |$)")
_BROKEN_WORD = re.compile(r"\b(\w+)-\n[ \t]*(\w+)")
_TAGS = {"code": "pre", "aside": "pre"}


class Mark(NamedTuple):
    """Trusted tags to put around a range of one block. Marks may nest, but may not cross."""

    start: int
    end: int
    opening: str
    closing: str


def escape_markdown(text: str) -> str:
    """Return one line of Markdown that shows `text` as it is."""
    return _ORDINAL.sub(r"\1\\\2", _MARKDOWN_SYNTAX.sub(r"\\\g<0>", " ".join(text.split())))


def escape_restructured(text: str) -> str:
    """Return one line of reStructuredText that shows `text` as it is."""
    return _RESTRUCTURED_SYNTAX.sub(r"\\\g<0>", " ".join(text.split()))


def clock(seconds: float) -> str:
    """Return 4:05 or 1:04:05."""
    minutes, second = divmod(int(seconds), 60)
    hour, minute = divmod(minutes, 60)
    return f"{hour}:{minute:02}:{second:02}" if hour else f"{minute}:{second:02}"


def describe_place(place: Mapping[str, float]) -> str:
    """Return "line 3", "page 2" or "4:05" for what `Layout.locate` gives."""
    return "".join(clock(at) if unit == "time" else f"{unit} {at}" for unit, at in place.items())


def describe_source(name: str | int) -> str:
    """Return a document's name or, where it has only a position, "document 3"."""
    return name if isinstance(name, str) else f"document {name}"


def blocks_html(
    text: str, blocks: Iterable[Block], marks: Sequence[Mark] = (), mended: Mapping[str, str] = {}
) -> Markup:
    """Return the blocks as escaped paragraphs, each with its kind as its class.

    `mended` has whole words for those that a line's end broke; others keep their hyphen.
    """

    def mend(match: re.Match[str]) -> str:
        return escape(mended.get(match[0], f"{match[1]}-{match[2]}"))

    ordered = sorted(marks, key=lambda mark: (mark.start, -mark.end))
    starts = [mark.start for mark in ordered]
    parts: list[str] = []
    for start, end, kind, body in blocks:
        inside = ordered[bisect_left(starts, start) : bisect_left(starts, end)]
        tag = _TAGS.get(kind, "p")
        bare = " bare" if kind == "item" and body == start else ""
        parts.append(f'<{tag} class="{kind}{bare}" dir="auto">')
        html = _marked(text, start, end, inside)
        parts += (
            _BROKEN_WORD.sub(mend, html) if tag == "p" and "-\n" in html else html,
            f"</{tag}>\n",
        )
    return Markup("".join(parts))


def _marked(text: str, position: int, end: int, marks: list[Mark]) -> str:
    parts: list[str] = []
    enclosing: list[Mark] = []
    for mark in [*marks, Mark(end, end, "", "")]:
        while enclosing and min(enclosing[-1].end, end) <= mark.start:
            closed = enclosing.pop()
            stop = max(position, min(closed.end, end))
            parts += escape(text[position:stop], quote=False), closed.closing
            position = stop
        parts += escape(text[position : mark.start], quote=False), mark.opening
        position = mark.start
        enclosing.append(mark)
    return "".join(parts)


def render_page(package: str, template: str, **context: Any) -> str:
    """Fill a template from `package`'s `templates` folder. It can extend `page.html`."""
    return _environment(package).get_template(template).render(context)


def notebook_frame(page: str, title: str) -> str:
    """Wrap a page for `_repr_html_`, so that its styles and the notebook's stay apart."""
    # In a frame, "#place" would otherwise resolve against the notebook's own address.
    page = page.replace("<head>", '<head><base href="about:srcdoc">', 1)
    style = "width:100%;height:36rem;border:1px solid #8884"
    return f'<iframe title="{escape(title)}" style="{style}" srcdoc="{escape(page)}"></iframe>'


@cache
def _environment(package: str) -> Any:
    from jinja2 import ChoiceLoader, Environment, PackageLoader, StrictUndefined

    return Environment(
        loader=ChoiceLoader([PackageLoader(package), PackageLoader(__package__)]),
        autoescape=True,
        undefined=StrictUndefined,
        trim_blocks=True,
        lstrip_blocks=True,
    )
