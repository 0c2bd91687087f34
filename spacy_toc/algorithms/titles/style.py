"""Costs for titles that ROUGE likes and readers do not, in units of ROUGE-1.

ROUGE pays for each likely word, however the words hang together, and charges a wrong stock title
no more than a vague one. Each rule answers one common kind of bad title on the dev split.
"""

import numpy as np

from ..tagger import Tag
from .arrays import pick
from .proposal_features import ProposalFacts
from .proposals import Kind
from .text import Role

_SPECIFIC_IDF = 4.5  # "Group" and "problem" are near 2.5, "bacteria" near 4.5.


def style_costs(facts: ProposalFacts) -> np.ndarray:
    """Return what to take off each proposal's score."""
    proposals = facts.proposals
    text, words, phrases, kinds = (
        proposals.text,
        proposals.words,
        proposals.phrases,
        proposals.kinds,
    )
    firsts, seconds = proposals.firsts, proposals.seconds
    is_stock, is_pair = kinds == Kind.STOCK, kinds == Kind.AND
    lengths = phrases.ends - phrases.starts
    phrase_tags = text.tags[phrases.tokens]
    in_phrase = phrases.tokens != text.end

    # "Perspective": one everyday word tells a section from no other.
    vagueness = np.clip((_SPECIFIC_IDF - words.idf[phrases.head_rows]) / 2, 0, 1)
    vagueness *= (lengths == 1) & ~text.is_capitalised[phrases.tokens[:, 0]]
    # "Topic with an algorithm": linked phrases that come once are mostly chance neighbours.
    links = (in_phrase & ~text.is_content[phrases.tokens]).sum(axis=1)
    has_of = (text.words[phrases.tokens] == text.words[text.of]).any(axis=1)
    loose = (phrases.counts == 1) * links / np.where(has_of, 2, 1)
    # "Two-stage", "Tables" for tide tables: words that the text uses only within longer phrases.
    modifying = np.clip(2 * words.modifying[phrases.head_rows] - 1, 0, 1)
    cut_short = np.maximum(modifying, (phrases.right[:, Role.NOUN] == 1) & (lengths > 1))
    cut_short += (phrases.whole_counts == 0) & (phrases.counts > 1)
    # "Running application" can be read two ways.
    lacks_article = (phrase_tags[:, 0] == Tag.GERUND) & (phrase_tags[:, 1] == Tag.NOUN)
    lacks_article &= (lengths == 2) & (phrases.counts == 1)
    # "Park" for Robert E. Park.
    surname = (
        (lengths == 1) & (phrase_tags[:, 0] == Tag.NAME) & (text.left[phrases.starts] == Role.NOUN)
    )
    phrase_costs = (
        0.06 * surname + 0.1 * vagueness + 0.04 * loose + 0.06 * (cut_short + lacks_article)
    )

    # "Advantages and stock": two topics belong together if they are alike or follow each other.
    harmony = np.clip(np.maximum(facts.likeness / 0.45, facts.separation / 0.45), 0, 1)
    # "History", "Early life": what opens a text is its introduction, which training never titles.
    opens_text = words.tree.starts[proposals.sections] == 0
    # "The word cluster": an article is worth having before a name or an "of".
    stray_article = (kinds == Kind.THE) & (facts.capitals == 0) & ~pick(has_of, firsts)
    return (
        0.08 * stray_article
        + pick(phrase_costs, firsts) * (kinds != Kind.OF)
        + pick(phrase_costs, seconds)
        + is_pair * (0.02 + 0.1 * (1 - harmony))
        + (kinds == Kind.OF) * 0.03
        + is_stock * (1 if text.is_spoken else 0.12 + 0.15 * opens_text)
    )
