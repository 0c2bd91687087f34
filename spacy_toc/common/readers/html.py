"""Read a web page's own text, without the site around it."""

import re
from collections.abc import Iterator

from lxml import etree

from ..errors import InputError
from ..layout import BlockKind, Layout
from .builder import TextBuilder
from .signs import ends_sentence

Element = etree._Element


def _names(names: str) -> frozenset[str]:
    return frozenset(names.split())


_HEADINGS = _names("h1 h2 h3 h4 h5 h6")
_BLOCKS = _HEADINGS | _names(
    "address article aside blockquote body caption center dd details div dl dt fieldset figcaption"
    " figure footer form header hgroup hr legend li main ol p pre section summary table td th tr ul"
)
_UNSEEN = _names(
    "head title script style template noscript svg canvas iframe object video audio select"
    " textarea dialog nav menu rt rp annotation annotation-xml"
)
_SITE_ROLES = _names("navigation banner contentinfo complementary search menu dialog doc-toc")
_SITE_NAME = re.compile(
    r"(?:^|[\s_-])(?:(?:top|sub|main|side|site)?(?:nav(?:bar|igation|box|header|footer)?|menu)"
    r"|(?:sphinx)?sidebar|footer|breadcrumbs?|toc|toctree|masthead|cookies?|consent|newsletter"
    r"|share|social|related|comments|advert\w*|ads|promo|skip|noprint|catlinks|pagination"
    r"|sr-only|visually-hidden|screen-reader-text)(?:$|[\s_-])",
    re.I,
)
_INLINE_SITE_NAME = re.compile(r"editsection|headerlink|skip|sr-only|visually-hidden|screen-reader")
_MASTHEAD = re.compile(r"(?:site-|page-)?header|hd")
_HIDDEN_STYLE = re.compile(r"display: ?none|visibility: ?hidden")
_PERMALINK_SIGNS = "#¶§🔗\u200b\uf0c1 \n"
_KINDS: dict[str, BlockKind] = {
    **dict.fromkeys(("dt", "caption", "figcaption", "address", "summary", "legend"), "aside"),
    "pre": "code",
    "li": "item",
}
_MAIN_PARTS = "//main | //*[@role='main']", "//article[not(ancestor::article)]"
_DEEPEST = 2048  # Where libxml2 stops.


def read(source: str) -> tuple[str, Layout]:
    """Return the text and its layout, with line numbers."""
    builder = TextBuilder("line")
    if (root := _parse(source)) is not None:
        _drop(root, [element for element in root.iter() if _is_unseen(element)])
        content = _main_part(root)
        _drop(content, list(_site_parts(content)))
        _Walker(builder, 0).walk(content)
    return builder.finish(guess_headings=True)


def add_fragment(builder: TextBuilder, source: str, line: int) -> None:
    """Add the HTML that a Markdown file has at `line`."""
    if (root := _parse(source)) is not None:
        _drop(root, [element for element in root.iter() if _is_unseen(element)])
        _Walker(builder, line - 1).walk(root)


def is_navigation(text: str, linked: int) -> bool:
    """Whether a block is little but links, given how many of its characters are in links."""
    if not linked:
        return False
    letters = sum(map(str.isalpha, text))
    return linked >= (letters if ends_sentence(text.rstrip()) else 0.7 * letters)


def _parse(source: str) -> Element | None:
    parser = etree.HTMLParser(
        encoding="utf-8", remove_comments=True, remove_pis=True, no_network=True, huge_tree=True
    )
    root = etree.fromstring(source.encode() or b" ", parser)
    if any("depth" in error.message for error in parser.error_log.filter_from_fatals()):
        raise InputError(f"over the limit of {_DEEPEST:,} levels of nesting")
    return root


def _size(element: Element) -> int:
    return int(element.xpath("string-length(normalize-space())"))


def _drop(root: Element, elements: list[Element]) -> None:
    for element in elements:
        if element is not root:
            element.clear(keep_tail=True)


def _is_unseen(element: Element) -> bool:
    if element.tag in _UNSEEN:
        return True
    if not element.attrib or element.tag == "body":
        return False
    hidden = element.get("hidden") not in (None, "until-found")
    return hidden or bool(_HIDDEN_STYLE.search(element.get("style", "")))


def _main_part(root: Element) -> Element:
    """The element that the page marks as its content, unless that holds little of the text."""
    for path in _MAIN_PARTS:
        parts = root.xpath(path)
        sizes = list(map(_size, parts))
        if parts and max(sizes) > max(0.7 * sum(sizes), 0.2 * _size(root)):
            return parts[sizes.index(max(sizes))]
    return root


def _site_parts(content: Element) -> Iterator[Element]:
    half = _size(content) / 2
    walk = etree.iterwalk(content, events=("start",))
    for _, element in walk:
        if element.tag == "pre":
            walk.skip_subtree()
        elif _looks_like_site(element, content) and _size(element) < half:
            walk.skip_subtree()
            yield element


def _looks_like_site(element: Element, content: Element) -> bool:
    tag = element.tag
    if tag == "header" or _MASTHEAD.fullmatch(element.get("id") or element.get("class") or ""):
        return content.tag == "html" and _is_masthead(element)
    if tag in ("footer", "aside", "form"):
        return "footnote" not in element.get("class", "")
    if tag == "button":
        return element.getparent().tag not in _HEADINGS
    if tag == "sup":  # The mark of a footnote.
        return element.find("a") is not None or element.getparent().tag == "a"
    if tag == "a":
        text = "".join(element.itertext())
        if not text.strip(_PERMALINK_SIGNS):
            return bool(text.strip())
        if element.getparent().tag in _HEADINGS and not (element.getparent().text or "").strip():
            return False  # The link is the title.
    elif tag != "span" and (tag not in _BLOCKS or tag in _HEADINGS):
        return False
    return element.get("role") in _SITE_ROLES or _is_named_site(element)


def _is_masthead(header: Element) -> bool:
    """An article's own header is no masthead: it has the page's title, or a section's."""
    if header.xpath("boolean(ancestor::article | ancestor::section)"):
        return False
    if header.find(".//h1") is None:
        return header.find(".//a") is not None or header.find(".//h2") is None
    return header.xpath("boolean(.//h1/a[not(starts-with(@href, '#'))] | following::h1[1])")


def _is_named_site(element: Element) -> bool:
    classes = element.get("class", "")
    if element.tag in ("a", "span"):  # "menu" and "share" also name things in a sentence.
        return bool(_INLINE_SITE_NAME.search(classes))
    if _SITE_NAME.search(classes):
        return True
    # A section's id is often its title, such as "related-work" or "comments".
    is_section = "sect" in classes or element.tag not in ("div", "ul", "table")
    return not is_section and bool(_SITE_NAME.search(element.get("id", "")))


class _Walker:
    """Gathers inline text, and hands it to the builder at the edge of each block."""

    def __init__(self, builder: TextBuilder, lines_before: int) -> None:
        self.builder = builder
        self.lines_before = lines_before
        self.parts: list[str] = []
        self.blocks: list[Element] = []
        self.line = 1
        self.linked = self.bold = self.open_links = self.open_bold = 0
        self.in_item = False

    def walk(self, root: Element) -> None:
        walk = etree.iterwalk(root, events=("start", "end"))
        for event, element in walk:
            tag = element.tag
            step = 1 if event == "start" else -1
            if tag == "a" and element.get("href") is not None:
                self.open_links += step
            elif tag in ("b", "strong"):
                self.open_bold += step
            elif tag in _BLOCKS:
                self._flush()
            if event == "end":
                if tag in _BLOCKS:
                    self.blocks.pop()
                self._gather(element.tail if element is not root else None)
                continue
            if tag in _BLOCKS:
                self.blocks.append(element)
                self.line = element.sourceline or self.line
                self.in_item = self.in_item or tag == "li"
            if tag == "br":
                self._break(element)
            elif self._add_whole(element):
                walk.skip_subtree()
            else:
                self._gather(element.text)
        self._flush()

    def _break(self, element: Element) -> None:
        """Two line breaks part paragraphs on older pages."""
        previous = element.getprevious()
        if previous is not None and previous.tag == "br" and not (previous.tail or "").strip():
            self._flush()
            self.line = element.sourceline or self.line
        self.parts.append(" ")

    def _add_whole(self, element: Element) -> bool:
        tag = element.tag
        places = [self.lines_before + self.line]
        if tag in _HEADINGS and next(element.iter("p", "pre", "table", "ul"), None) is None:
            self.builder.add_heading(_text(element), int(tag[1]), places)
        elif tag == "pre":
            self.builder.add(_text(element), "code", places)
        elif tag == "tr" and _holds_data(element):
            self.builder.add_row([_text(cell) for cell in element], places)
        else:
            return False
        return True

    def _gather(self, text: str | None) -> None:
        if text:
            self.parts.append(text)
            self.linked += len(text.strip()) if self.open_links else 0
            self.bold += len(text.strip()) if self.open_bold else 0

    def _flush(self) -> None:
        text = "".join(self.parts)
        first = self.lines_before + self.line
        lines = range(first, first + text.count("\n") + 1)
        self.line += len(lines) - 1
        if bare := text.strip():
            kind = _KINDS.get(self.blocks[-1].tag if self.blocks else "", "paragraph")
            if is_navigation(bare, self.linked):
                self.builder.add(text, "aside", lines)
            elif self.in_item:
                self.builder.add(text, "item", lines)
            elif kind == "paragraph" and self.bold >= len(bare) and not ends_sentence(bare):
                self.builder.add_prominent(text, 1, lines)
            else:
                self.builder.add(text, "paragraph" if kind == "item" else kind, lines)
            self.in_item = False
        self.parts, self.linked, self.bold = [], 0, 0


def _text(element: Element) -> str:
    for inner in element.iter("br", "p", "div"):
        inner.tail = "\n" + (inner.tail or "")
    return "".join(element.itertext())


def _holds_data(row: Element) -> bool:
    """Other tables lay out a page, or box a note."""
    structure = row.iter(*_HEADINGS, "table", "pre", "ul", "ol", "dl", "blockquote")
    if len(row) < 2 or next(structure, None) is not None:
        return False
    return all(sum(1 for _ in cell.iter("p", "br")) <= 2 for cell in row)
