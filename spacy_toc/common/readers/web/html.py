"""Read a web page's own text, without the site around it."""

import re

from ...document.layout import Document
from ..structure.builder import TextBuilder
from .blocks import add_blocks
from .nodes import Node
from .parsing import parse_page
from .site import own_content

_SENTENCE_END = re.compile(r"[^\W\d_]{2}[.?!](?:\s|$)")
_LONGEST_SENTENCE = 400  # Characters, on average.


def read(source: str) -> Document:
    """Read a page, with line numbers."""
    builder = TextBuilder("line")
    content = own_content(parse_page(source))
    add_blocks(builder, content, typed=_is_typed(content))
    return builder.finish(guess_headings=True)


def _is_typed(content: Node) -> bool:
    """Whether the page is a plain text in `<pre>`, such as a standard or a letter."""
    typed = "".join(n.text() for n in content.walk() if n.tag == "pre" and not n.find(("code",)))
    size = len("".join(typed.split()))
    if not size or size < 0.7 * len("".join(content.text().split())):
        return False
    return size < _LONGEST_SENTENCE * len(_SENTENCE_END.findall(typed))
