"""Costs for titles that ROUGE likes and readers do not, in units of ROUGE-1.

ROUGE pays for each likely word, however the words hang together, and charges a wrong stock title
no more than a vague one. Each rule answers one common kind of bad title on the dev split.
"""

import numpy as np

from ..common.text.ragged import pick
from .phrases import SectionPhrases
from .proposal_features import ProposalFacts
from .proposals import Kind
from .tagger import Tag
from .text import Role

_SPECIFIC_IDF = 4.5  # "Group" and "problem" are near 2.5, "bacteria" near 4.5.
_HARMONY = 0.45  # Of cosine between two heads, or of the section's length between two topics.


def style_costs(facts: ProposalFacts) -> np.ndarray:
    """Return what to take off each proposal's score."""
    proposals = facts.proposals
    text, kinds = proposals.text, proposals.kinds
    phrase_costs = _phrase_costs(proposals.phrases)
    costs = pick(phrase_costs, proposals.firsts) * (kinds != Kind.OF) + 0.03 * (kinds == Kind.OF)
    costs += pick(phrase_costs, proposals.seconds)

    # "Advantages and stock": two topics belong together if they are alike or follow each other.
    harmony = np.clip(np.maximum(facts.likeness, facts.separation) / _HARMONY, 0, 1)
    costs += (kinds == Kind.AND) * (0.02 + 0.1 * (1 - harmony))
    # "The word cluster": an article is worth having only before a name or an "of".
    has_of = text.among(["of"])[proposals.tokens].any(axis=1)
    costs += 0.08 * ((kinds == Kind.THE) & (facts.capitals == 0) & ~has_of)
    # "Early life" for the opening of a text: an introduction, which the training trees never title.
    opens_text = proposals.words.tree.starts[proposals.sections] == 0
    return costs + (kinds == Kind.STOCK) * (1 if text.is_spoken else 0.1 + 0.25 * opens_text)


def _phrase_costs(phrases: SectionPhrases) -> np.ndarray:
    words, text, tokens = phrases.words, phrases.words.text, phrases.tokens
    lengths, tags, once = phrases.ends - phrases.starts, text.tags[tokens], phrases.counts == 1

    # "Perspective": one everyday word tells a section from no other.
    vagueness = np.clip((_SPECIFIC_IDF - words.idf[phrases.head_rows]) / 2, 0, 1)
    costs = 0.1 * vagueness * ((lengths == 1) & ~text.is_capitalised[tokens[:, 0]])
    # "Topic with an algorithm": linked phrases that come once are mostly chance neighbours.
    links = lengths - text.is_content[tokens].sum(axis=1)
    costs += once * links * np.where(text.among(["of"])[tokens].any(axis=1), 0.02, 0.04)
    # "Two-stage", or "Tables" for tide tables: what the text uses only within longer phrases.
    modifying = np.clip(2 * words.modifying[phrases.head_rows] - 1, 0, 1)
    costs += 0.06 * np.maximum(modifying, (phrases.right[:, Role.NOUN] == 1) & (lengths > 1))
    costs += 0.06 * ((phrases.whole_counts == 0) & ~once)
    # "Running application" can be read two ways.
    costs += 0.06 * (once & (lengths == 2) & (tags[:, 0] == Tag.GERUND) & (tags[:, 1] == Tag.NOUN))
    # "Park" for Robert E. Park; in talk, "Dave", who is in the room.
    partial = text.is_spoken | (text.left[phrases.starts] == Role.NOUN)
    return costs + 0.06 * (partial & (lengths == 1) & (tags[:, 0] == Tag.NAME))
