"""Stop words, abbreviations and stems for each language that spaCy knows."""

import re
from collections.abc import Callable, Iterable, Mapping
from dataclasses import dataclass, field
from functools import cache
from importlib.resources import files
from runpy import run_path
from typing import Any

import numpy as np
import Stemmer
from spacy.util import get_lang_class

from ..runtime.errors import InputError
from . import english
from .table import NO_TABLE, StemTable, english_table
from .trained import PROFILES

NEUTRAL = "xx"  # spaCy's code for no language in particular.

# Beyond spaCy's tokenizer exceptions. Those that are also words count only before a number.
_ABBREVIATIONS = "al approx capt cf col dept dr esp etc hon lt prof resp sgt sr viz vs"
BEFORE_NUMBERS = frozenset(
    "art ch chap eq eqs fig figs no nos nr p para pp ref sec sect tab vol".split()  # noqa: SIM905
)
BEFORE_LETTERS = frozenset(
    """annex appendix area block building category class clause column concourse drive exhibit
    figure form gate grade group hall hepatitis item level model option part phase plan platform
    point room row schedule section series side site size stage step table team terminal tier
    track type unit variant version vitamin ward wing zone""".split()  # noqa: SIM905
)


@dataclass(frozen=True)
class Profile:
    """The word lists of one language, in lower case."""

    code: str
    stop_words: frozenset[str]
    abbreviations: frozenset[str]  # Without their full stop.
    has_table: bool = False
    # Words that frame a question without being its subject, in writing and in talk.
    framing: frozenset[str] = frozenset()
    framing_talk: frozenset[str] = frozenset()
    spellings: tuple[tuple[re.Pattern[str], str], ...] = ()  # From one spelling to another.
    role_names: Mapping[str, str] = field(default_factory=dict, hash=False)  # Titles, by role.
    links: tuple[frozenset[str], ...] = ()  # In titles: articles, "of", prepositions, "and".
    question_kinds: Mapping[str, re.Pattern[str]] = field(default_factory=dict, hash=False)
    oblique: re.Pattern[str] | None = None  # Forms whose ending shows that they open no title.
    word_class: Callable[[str], str] | None = None  # "noun", "modifier" or "other".
    as_title: Callable[[str], str] = str  # Gives a phrase of the text a title's form.
    word_bounds: Callable[[str], np.ndarray] | None = None  # Where spaces do not show them.
    negation: re.Pattern[str] = re.compile("(?!)")  # Words that deny what follows them.
    capitalises_nouns: bool = False
    makes_compounds: bool = False  # Closed ones, as in "Bußgeldvorschriften".

    @property
    def is_trained(self) -> bool:
        """Whether the bundled models learned from texts in the language."""
        return self.code == "en" or self.code in PROFILES

    @property
    def caveats(self) -> list[str]:
        """What to tell a user about results in the language."""
        name = "unknown" if self.code == NEUTRAL else self.code
        return (
            []
            if self.is_trained
            else [f"no model is trained on its language ({name}): expect rougher results"]
        )

    @property
    def table(self) -> StemTable:
        """How common the language's stems are, and what they mean."""
        return english_table() if self.has_table else NO_TABLE

    def stem(self, words: list[str]) -> list[str]:
        """Return Snowball stems, or the words themselves where Snowball lacks the language."""
        try:
            # Made anew, without its cache: it is cheap, and neither pickles nor is thread-safe.
            stemmer = Stemmer.Stemmer({"nb": "no", "nn": "no"}.get(self.code, self.code), 0)
        except KeyError:
            return words
        return stemmer.stemWords(words)


@cache
def get_profile(code: str) -> Profile:
    """Look a language up by spaCy's code for it."""
    code, spacy_stop_words, exceptions = _from_spacy(code)
    dotted = (word for word in exceptions if word.endswith("."))
    own = dict(english.PROFILE if code == "en" else PROFILES.get(code, _lesser(code)))
    stop_words = own.pop("stop_words", "").split() or map(str.lower, spacy_stop_words)
    abbreviations = f"{_ABBREVIATIONS} {own.pop('abbreviations', '')}".split()
    return Profile(
        code,
        frozenset(stop_words).union(own.pop("asking", ()), *own.get("links", ())),
        frozenset({word[:-1].lower() for word in dotted}.union(abbreviations)),
        **own,
    )


def _from_spacy(code: str) -> tuple[str, Iterable[str], Iterable[str]]:
    """Return spaCy's own code for a language, its stop words and its tokenizer's exceptions."""
    if code == "fr":  # Importing its package takes three seconds, for a pattern that we never use.
        listed = run_path(str(files("spacy.lang") / "fr" / "stop_words.py"))["STOP_WORDS"]
        return code, listed, _from_spacy(NEUTRAL)[2]
    try:
        language = get_lang_class(code)
        defaults = language.Defaults
    except (ImportError, AttributeError, ValueError, TypeError):
        raise InputError(f"unknown language {code!r}: give a code such as en, de or zh") from None
    return language.lang or code, defaults.stop_words, defaults.tokenizer_exceptions or ()


def _lesser(code: str) -> dict[str, Any]:
    compounding = "af", "da", "et", "fi", "hu", "is", "lb", "nb", "nl", "nn", "sv"
    return {"capitalises_nouns": code == "lb", "makes_compounds": code in compounding}
