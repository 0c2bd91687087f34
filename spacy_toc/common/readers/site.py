"""Tell a web page's own text from the site around it."""

import re
from collections.abc import Iterator
from typing import TypeAlias

from lxml import etree

from .signs import ends_sentence

Element: TypeAlias = etree._Element


def _names(names: str) -> frozenset[str]:
    return frozenset(names.split())


HEADINGS = _names("h1 h2 h3 h4 h5 h6")
BLOCKS = HEADINGS | _names(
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
    r"|(?:sphinx)?sidebar|footer|breadcrumbs?|toc|masthead|cookies?|consent|newsletter"
    r"|share|social|related|comments|advert\w*|ads|promo|skip|noprint|catlinks|pagination"
    r"|sr-only|visually-hidden|screen-reader-text)(?:$|[\s_-])",
    re.I,
)
_INLINE_SITE_NAME = re.compile(r"editsection|headerlink|skip|sr-only|visually-hidden|screen-reader")
_NOTE = re.compile(r"note|topic|admonition|callout|tip|warning|caution")
_MASTHEAD = re.compile(r"(?:site-|page-)?header|hd")
_HIDDEN_STYLE = re.compile(r"display: ?none|visibility: ?hidden")
_PERMALINK_SIGNS = "#¶§🔗\u200b\uf0c1 \n"
_MAIN_PARTS = "//main | //*[@role='main']", "//article[not(ancestor::article)]"


def drop_unseen(root: Element) -> None:
    """Empty the elements that a browser would not show as text."""
    _drop(root, [element for element in root.iter() if _is_unseen(element)])


def own_content(root: Element) -> Element:
    """Return the page's main part, with its menus, mastheads, sidebars and footers emptied."""
    content = _main_part(root)
    _drop(content, list(_site_parts(content)))
    return content


def is_navigation(text: str, linked: int) -> bool:
    """Whether a block is little but links, given how many of its characters are in links."""
    if not linked:
        return False
    letters = sum(map(str.isalpha, text))
    return linked >= (letters if ends_sentence(text.rstrip()) else 0.7 * letters)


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
        return not _NOTE.search(element.get("class", ""))
    if tag == "button":
        return element.getparent().tag not in HEADINGS
    if tag == "sup":  # The mark of a footnote.
        return element.find("a") is not None or element.getparent().tag == "a"
    if tag == "a":
        text = "".join(element.itertext())
        if not text.strip(_PERMALINK_SIGNS):
            return bool(text.strip())
        if element.getparent().tag in HEADINGS and not (element.getparent().text or "").strip():
            return False  # The link is the title.
    elif tag != "span" and (tag not in BLOCKS or tag in HEADINGS):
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
