"""Tell a web page's own text from the site around it."""

import re
from itertools import pairwise
from typing import NamedTuple

from ..structure.signs import fold
from .nodes import BLOCKS, HEADINGS, Node, names

_SITE_ROLES = names(
    "navigation banner contentinfo search menu menubar toolbar dialog alertdialog doc-toc"
)
_WORD_BREAK = re.compile(r"[\s_:-]+|(?<=[a-z])(?=[A-Z])")
# Parts of every site. No author calls a section so.
_FRAME_NAME = re.compile(
    r"(?:top|sub|main|side|site|global)?(?:nav(?:bar|box|header|footer)?|navigation|menu)"
    r"|(?:sphinx)?sidebar|footer|breadcrumbs?|toc|masthead|noprint|catlinks|pagination|skip"
    r"|toolbar|modal|popup|rail|printfooter"
)
# Parts of many sites, whose names are also subjects.
_WIDGET_NAME = re.compile(
    r"cookies?|consent|newsletters?|signup|subscribe|subscription|share|sharing|social|related"
    r"|recommended|recommendations|trending|popular|comments?|advert\w*|ads?|promos?|sponsored"
    r"|teasers?|outbrain|taboola|disqus|login|tags|byline|bio|cta|recirc\w*|widget"
)
_COMMENTS_NAME = re.compile(r"comments?|commentlist|disqus|respond|replies|responses")
_NOTE = re.compile(r"note|topic|admonition|callout|tip|warning|caution|alert")
_SHORTEST_PROSE = 40  # Characters in one block, outside links.


class _Amount(NamedTuple):
    """Characters in an element."""

    text: int
    linked: int
    prose: int


def own_content(body: Node) -> Node:
    """Return the page's main part, without menus, mastheads, comments, teasers and the like."""
    page = _Page(body)
    body.prune(page.is_comments)
    page.measure(body)
    content = page.main_part(body)
    page.whole, page.is_marked = page.amounts[content], content is not body
    content.prune(page.is_site_part)
    page.measure(content)
    content.prune(page.is_teaser)
    page.measure(content)
    page.narrow(content)
    return content


class _Page:
    def __init__(self, body: Node) -> None:
        self.amounts: dict[Node, _Amount] = {}
        self.parents = {child: node for node in body.walk() for child in node.elements}
        self.following = {a: b for node in body.walk() for a, b in pairwise(node.elements)}
        self.measure(body)
        self.whole = self.amounts[body]
        self.is_marked = False
        self.titles = [node for node in body.walk() if node.tag == "h1"]

    def measure(self, node: Node, in_link: bool = False) -> int:
        """Fill `amounts`, and return the text outside links that no inner block has."""
        in_link = in_link or (node.tag == "a" and "href" in node.attributes)
        text = linked = prose = loose = 0
        for child in node.children:
            if isinstance(child, str):
                size = len(child.strip())
                text, linked, loose = (
                    text + size,
                    linked + size * in_link,
                    loose + size * (not in_link),
                )
            else:
                loose += self.measure(child, in_link)
                inner = self.amounts[child]
                text, linked, prose = text + inner.text, linked + inner.linked, prose + inner.prose
        if node.tag in BLOCKS:
            prose, loose = (
                prose + loose * (loose >= _SHORTEST_PROSE and node.tag not in HEADINGS),
                0,
            )
        self.amounts[node] = _Amount(text, linked, prose)
        return loose

    def main_part(self, body: Node) -> Node:
        """The element that the page marks as its content, unless that holds little of the text."""
        mains = [n for n in body.walk() if n.tag == "main" or n.get("role") == "main"]
        articles = [n for n in body.walk() if n.tag == "article" and not self._within(n, "article")]
        for parts in mains, articles:
            sizes = [self.amounts[part].prose or self.amounts[part].text / 100 for part in parts]
            if parts and max(sizes) > max(0.7 * sum(sizes), 0.3 * self.amounts[body].prose):
                return parts[sizes.index(max(sizes))]
        return body

    def is_comments(self, node: Node) -> bool:
        """Readers' comments may be longer than the page, but are never all of it."""
        if node.tag not in BLOCKS or not _is_named(node, _COMMENTS_NAME, "class", "id"):
            return False
        if self.amounts[node].prose == self.whole.prose or node.find(("h1",)):
            return False
        inner = (n for n in node.walk() if n is not node and n.tag in BLOCKS)
        return any(n.tag == "form" or _is_named(n, _COMMENTS_NAME, "class") for n in inner)

    def is_site_part(self, node: Node) -> bool:
        tag, amount = node.tag, self.amounts[node]
        if tag in ("nav", "menu") or node.get("role") in _SITE_ROLES:
            return 2 * amount.prose <= self.whole.prose
        if tag == "button":
            is_question = "aria-expanded" in node.attributes and node.text().count(" ") > 2
            return not is_question and not self._within(node, *HEADINGS, "dt", "summary")
        if tag not in BLOCKS or tag in HEADINGS or tag in ("td", "th", "tr", "dt", "dd"):
            return tag == "td" and _is_named(node, _FRAME_NAME, "class") and not amount.prose
        if 2 * amount.prose > self.whole.prose or 2 * amount.text > self.whole.text + amount.linked:
            return False
        if tag == "header" or node.get("id") in ("header", "hd") or node.get("class") == "header":
            return not self.is_marked and self._is_masthead(node)
        if tag in ("footer", "form"):
            return not _NOTE.search(node.roles) and not self._within(node, "blockquote")
        if tag == "aside" or node.get("role") == "complementary":
            return not _NOTE.search(node.roles) and not self._is_digression(node)
        if _is_named(node, _FRAME_NAME, "class", "id") or _is_named(
            node, _WIDGET_NAME, "class", "id"
        ):
            return not self._is_section(node)
        return False

    def is_teaser(self, node: Node) -> bool:
        """A card for another page, or a heading above nothing but links."""
        amount = self.amounts[node]
        if not amount.text or 3 * amount.prose > self.whole.prose or node.tag in ("li", "dd", "p"):
            return node.tag == "li" and amount.text < 500 and self._is_card(node)
        if node.tag in HEADINGS:
            return node.tag != "h1" and self._leads_away(node) and not self._heads_prose(node)
        if node.tag not in BLOCKS or node.tag == "section" or not node.find(HEADINGS):
            return False
        if node.find(("h1",)):
            return False
        return (amount.text < 500 and self._is_card(node)) or (
            not amount.prose and 2 * amount.linked > amount.text and not self._has_own_id(node)
        )

    def narrow(self, node: Node) -> None:
        """Where one part has most of the prose, empty the scraps after it and before its title."""
        total = self.amounts[node].prose
        while node.elements:
            best = max(node.elements, key=lambda child: self.amounts[child].prose)
            if self.amounts[best].prose < 0.7 * total or best.tag not in _CONTAINERS or total < 500:
                return
            place = node.elements.index(best)
            before, after = node.elements[:place], node.elements[place + 1 :]
            if not any(n.tag == "p" or n.tag in HEADINGS - {"h1"} for n in node.elements):
                titled = (i for i, n in enumerate(before) if n.tag == "h1" or n.find(("h1",)))
                kept = len(before) if best.find(("h1",)) else next(titled, len(before))
                for other in [*before[:kept], *after]:
                    if other.tag in _CONTAINERS and not self._goes_with(other, best):
                        other.children = []
            node = best

    def _goes_with(self, other: Node, best: Node) -> bool:
        amount = self.amounts[other]
        if any(_NOTE.search(n.roles) or n.tag in ("pre", "th", "details") for n in other.walk()):
            return True
        is_twin = (other.tag, other.get("class")) == (best.tag, best.get("class"))
        if is_twin or (other.find(HEADINGS) and other.find(("p", "li", "dd"))):
            return 3 * amount.linked < amount.text
        return amount.prose > 0.7 * amount.text

    def _within(self, node: Node, *tags: str) -> bool:
        while node := self.parents.get(node):  # type: ignore[assignment]
            if node.tag in tags:
                return True
        return False

    def _is_masthead(self, header: Node) -> bool:
        """An article's own header is no masthead: it has the page's title, or a section's."""
        if self._within(header, "article", "section"):
            return False
        if not (title := header.find(("h1",))):
            return bool(header.find(("a",))) or not header.find(("h2",))
        return self._leads_away(title) or title is not self.titles[-1]

    def _is_digression(self, aside: Node) -> bool:
        """An aside of the author's stands in the text, and is prose."""
        amount, parent = self.amounts[aside], self.parents[aside]
        in_text = any(n.tag == "p" for n in parent.elements) or self._within(aside, "article")
        is_named = any(_is_named(aside, name, "class") for name in (_FRAME_NAME, _WIDGET_NAME))
        is_named = is_named and aside.get("class") != "sidebar"
        return (
            in_text
            and not is_named
            and 4 * amount.linked < amount.text
            and not aside.find(("form",))
        )

    def _is_section(self, node: Node) -> bool:
        """Whether an element with a site's word in its name is the author's all the same."""
        amount, heading = self.amounts[node], node.find(HEADINGS)
        if node.find(("form", "input")) or 2 * amount.linked > amount.text:
            return self._has_own_id(node) and node.tag == "section"
        if self._has_own_id(node):
            return True
        if _is_named(node, _FRAME_NAME, "class") or _FRAME_NAME.fullmatch(node.get("id").lower()):
            return False
        if _is_named(node, _WIDGET_NAME, "class"):
            return (
                heading is not None
                and fold(node.get("class")) in fold(heading.text())
                and amount.prose > 0
            )
        return bool(heading) or node.tag in ("p", "li", "table", "pre")

    def _has_own_id(self, node: Node) -> bool:
        """A section's id is often its title, such as "related-work" or "comments"."""
        heading, name = node.find(HEADINGS), fold(node.get("id"))
        return heading is not None and bool(name) and name in fold(heading.text())

    def _leads_away(self, heading: Node) -> bool:
        """Whether the heading is a link to another page."""
        amount, link = self.amounts[heading], heading.find(("a",))
        return amount.linked > 0.8 * amount.text and not (link and "#" in link.get("href"))

    def _is_card(self, node: Node) -> bool:
        heading = node.find(HEADINGS)
        return heading is not None and self._leads_away(heading) and not node.find(("pre", "table"))

    def _heads_prose(self, heading: Node) -> bool:
        below = self.following.get(heading)
        if below is None or below.tag in HEADINGS:
            return False
        return 2 * self.amounts[below].linked <= self.amounts[below].text


_CONTAINERS = names("div section article main center table tbody tr td form span font")


def _is_named(node: Node, pattern: re.Pattern[str], *attributes: str) -> bool:
    label = " ".join(map(node.get, attributes))
    return any(pattern.fullmatch(word.lower()) for word in _WORD_BREAK.split(label) if word)
