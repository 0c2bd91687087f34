"""Write titles out, in sentence case with names and acronyms kept, and keep them distinct."""

import re
from collections.abc import Iterable, Sequence
from functools import cache
from itertools import count

import numpy as np

from ..common.lang.profile import Profile
from ..common.text.ragged import best_first, renumber
from ..common.text.scanning import UNSPACED_SCRIPTS
from .tags import Role, Tag
from .text import TitleText
from .tree import Tree

_SPACE_IN_UNSPACED = re.compile(f"(?<=[{UNSPACED_SCRIPTS}ぁ-ー]) (?=[{UNSPACED_SCRIPTS}ぁ-ー])")
_ORDINARY_WORD = re.compile(r"[^\W\d_]{2,}(?:['-][^\W\d_]+)*")
_WORD = re.compile(r"[^\W_]+")
_LONGEST_ACRONYM = 5
_NO_WORDS = "Untitled"
_FRESH_OPTIONS = 5
_IDLE = "a", "an", "the", "of", "s"  # "The rights of a buyer" repeats "Buyer's rights".


def spell(text: TitleText, titles: np.ndarray) -> list[str]:
    """Return each row of tokens as a heading."""
    tokens, which = renumber(titles.ravel())
    forms = np.array(_forms(text, tokens), object)[which.reshape(titles.shape)]
    prose, inner = text.prose, titles.clip(max=text.size - 1)
    is_joined = (titles[:, 1:] < text.size) & (
        prose.ends[inner[:, :-1]] == prose.starts[inner[:, 1:]]
    )
    forms[:, 1:] = (
        np.where(is_joined & (not text.is_english), "", " ").astype(object) + forms[:, 1:]
    )
    return [prose.lexicon.language.as_title(_heading(words)) for words in forms.tolist()]


def _heading(words: list[str]) -> str:
    if words[0].islower() and _ORDINARY_WORD.fullmatch(words[0]):
        words[0] = words[0].capitalize()
    title = "".join(words).rstrip()
    return title if title.isascii() else _SPACE_IN_UNSPACED.sub("", title)


def _forms(text: TitleText, tokens: np.ndarray) -> list[str]:
    """Keep a token's capitals. Where its place explains them, write it as the text mostly does."""
    lexicon, types = text.prose.lexicon, text.prose.types
    opens = (text.left == Role.EDGE) | (text.left == Role.COLON)
    in_capitals = lexicon.flags(str.isupper, lexicon.forms) & (lexicon.lengths > 1)
    is_upper = in_capitals[types]
    is_shouted = is_upper & (np.roll(is_upper, 1) | np.roll(is_upper, -1))  # "ANY WARRANTY"
    is_long = lexicon.lengths > _LONGEST_ACRONYM
    is_ever_quiet = (np.bincount(lexicon.lower_ids, ~in_capitals) > 0)[lexicon.lower_ids]
    is_shouted &= (is_long | is_ever_quiet)[types]
    is_shouted |= is_upper & (is_long & is_ever_quiet)[types]
    inner_uses = np.bincount(types[~opens & ~is_shouted], minlength=len(lexicon.forms))
    used = inner_uses.nonzero()[0]
    commonest = used[best_first(lexicon.lower_ids[used], inner_uses[used], 1)[0]]
    usual = np.full(len(text.lowers), -1)
    usual[lexicon.lower_ids[commonest]] = commonest
    forms = []
    for token, word in zip(tokens.tolist(), text.words[tokens].tolist()):
        form = lower = text.lowers[word]
        if token < text.size and not lexicon.is_shouted:
            form = lexicon.forms[types[token]]
            is_acronym = in_capitals[usual[word]] and text.roles[token] == Role.NOUN  # Not "Csv".
            if usual[word] >= 0 and (opens[token] or is_shouted[token] or is_acronym):
                form = lexicon.forms[usual[word]]
            elif (is_shouted[token] and lower.isalpha()) or (
                opens[token] and text.tags[token] != Tag.NAME and form == lower.capitalize()
            ):
                form = lower
        forms.append(form)
    return forms


def distinct_titles(
    tree: Tree,
    options: Sequence[Iterable[str]],
    given: Sequence[str | None],
    language: Profile,
    reach: int = 0,
) -> list[str]:
    """Give each section its first option that no sibling, ancestor or given child title repeats.

    Where it can, it also differs from the `reach` titles before it.
    """

    @cache
    def key(title: str) -> frozenset[str]:
        words = _WORD.findall(title.casefold())
        return frozenset(language.stem([w for w in words if w not in _IDLE] or words))

    among_children: list[set[frozenset[str]]] = [set() for _ in range(tree.size + 1)]
    for node, title in enumerate(given):
        if title is not None:
            among_children[tree.parents[node]].add(key(title))
    lineages: dict[int, frozenset[frozenset[str]]] = {tree.size: frozenset()}
    numbers: dict[tuple[int, str], count[int]] = {}
    titles: list[str] = []
    for node, (title, parent) in enumerate(zip(given, tree.parents.tolist())):
        if title is None:
            taken = among_children[parent], among_children[node], lineages[parent]
            listed = list(options[node]) or [_NO_WORDS]
            counter = numbers.setdefault((parent, listed[0]), count(2))
            numbered = (f"{listed[0]} ({number})" for number in counter)
            recent = set(map(key, titles[max(0, node - reach) :]))
            fresh = (option for option in listed[:_FRESH_OPTIONS] if key(option) not in recent)
            title = next(
                option
                for some in (fresh, listed, numbered)
                for option in some
                if not any(key(option) in keys for keys in taken)
            )
            among_children[parent].add(key(title))
        lineages[node] = lineages[parent] | {key(title)}
        titles.append(title)
    return titles
