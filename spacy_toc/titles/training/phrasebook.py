"""Learn from the training trees the wordings that titles may use and a text may lack."""

import re
from collections import Counter, defaultdict
from collections.abc import Sequence

import numpy as np

from ..proposals import Phrasebook
from ..tags import Tag
from .gold import GoldTree

_STOCK_USES, _MANY_SOURCES, _MOST_STOCK_TITLES = 4, 5, 150
# A title that one source uses so often, and others so seldom, says who wrote and not what.
_HOUSE_STYLE, _BOILERPLATE_USES = 0.85, 25
_STOCK_TITLE = re.compile(r"[^\W\d_]+(?: [^\W\d_]+){0,2}")
_ASPECT_SOURCES = 4
_ASPECT = re.compile(r"(?:the )?(\w+) of ")


def learn_phrasebook(
    trees: Sequence[GoldTree], groups: Sequence[str], earlier: Phrasebook
) -> Phrasebook:
    """Add to the `earlier` wordings, but take stock titles from these trees alone."""
    aspects = sorted({*earlier.aspects, *_aspects(trees, groups)})
    return Phrasebook(_gerunds(trees) | earlier.gerunds, aspects, _stock_titles(trees, groups))


def _aspects(trees: Sequence[GoldTree], groups: Sequence[str]) -> list[str]:
    uses = {
        (match[1], group)
        for tree, group in zip(trees, groups)
        for title in tree.titles
        if (match := _ASPECT.match(title.lower()))
    }
    return [word for word, count in Counter(w for w, _ in uses).items() if count >= _ASPECT_SOURCES]


def _gerunds(trees: Sequence[GoldTree]) -> dict[str, str]:
    uses: Counter[tuple[str, str]] = Counter()
    for text in (tree.words.text for tree in trees):
        tokens = np.flatnonzero(text.tags[: text.size] == Tag.GERUND)
        stems = (text.prose.lexicon.stems[stem] for stem in text.stems[tokens].tolist())
        uses.update(zip(stems, (text.lowers[word] for word in text.words[tokens].tolist())))
    rising = reversed(uses.most_common())
    return {stem: word for (stem, word), count in rising if count >= 3 and word.endswith("ing")}


def _stock_titles(trees: Sequence[GoldTree], groups: Sequence[str]) -> list[str]:
    """Return the short titles that several sources use, often over text that lacks their words."""
    uses: Counter[str] = Counter()
    absences: Counter[str] = Counter()
    users: defaultdict[str, Counter[str]] = defaultdict(Counter)
    capitals: Counter[str] = Counter()  # Positive for a name, which is no stock title.
    for tree, group in zip(trees, groups):
        words, text, titles = tree.words, tree.words.text, tree.titles
        balance = np.bincount(text.words[: text.size], 2 * text.is_capitalised - (text.places > 0))
        capitals.update(dict(zip(text.lowers, balance.tolist())))
        for section, title in enumerate(map(str.lower, titles)):
            if _STOCK_TITLE.fullmatch(title):
                present = text.words[words.tree.starts[section] : words.tree.ends[section]]
                uses[title] += 1
                absences[title] += not {text.lowers[w] for w in present.tolist()} >= set(
                    title.split()
                )
                users[title][group] += 1
    return [
        title
        for title, count in uses.most_common()
        if count >= _STOCK_USES
        and len(users[title]) > 1
        and (
            len(users[title]) >= _MANY_SOURCES
            or max(users[title].values()) < max(_HOUSE_STYLE * count, _BOILERPLATE_USES)
        )
        and absences[title] >= count / 3
        and all(capitals[word] <= 0 for word in title.split())
    ][:_MOST_STOCK_TITLES]
