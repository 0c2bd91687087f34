"""Marks of the common kinds of bad title. The local perceptron learns what each costs."""

import numpy as np

from ..common.ml.networks import Features
from ..common.text.ragged import pick
from .phrases import SectionPhrases
from .proposal_features import ProposalFacts
from .proposals import Kind
from .tagger import Tag
from .text import Role

# About the usual gap between two proposals' expected ROUGE. A perceptron needs like scales.
UNIT = 0.05
_SPECIFIC_IDF = 4.5  # "Group" and "problem" are near 2.5, "bacteria" near 4.5.
_HARMONY = 0.45  # Of cosine between two heads, or of the section's length between two topics.


def style_features(facts: ProposalFacts) -> Features:
    """Return how far each proposal has each fault."""
    proposals = facts.proposals
    text, kinds = proposals.text, proposals.kinds
    faults = _phrase_faults(proposals.phrases)
    table = np.column_stack(list(faults.values()))
    of_parts = pick(table, proposals.firsts) * (kinds != Kind.OF)[:, None]
    of_parts += pick(table, proposals.seconds)
    harmony = np.clip(np.maximum(facts.likeness, facts.separation) / _HARMONY, 0, 1)
    has_of = text.among(["of"])[proposals.tokens].any(axis=1)
    is_stock, opens_text = kinds == Kind.STOCK, proposals.words.tree.starts[proposals.sections] == 0
    features = dict(zip(faults, of_parts.T)) | {
        "joined by of": kinds == Kind.OF,
        "joined by and": kinds == Kind.AND,
        "unrelated pair": (kinds == Kind.AND) * (1 - harmony),  # "Advantages and stock"
        "stray article": (kinds == Kind.THE) & (facts.capitals == 0) & ~has_of,  # "The word list"
        "stock title in speech": is_stock * text.is_spoken,
        "stock title in writing": is_stock * (not text.is_spoken),
        "stock title at the opening": is_stock * (not text.is_spoken) * opens_text,
    }
    return {name: UNIT * values for name, values in features.items()}


def _phrase_faults(phrases: SectionPhrases) -> dict[str, np.ndarray]:
    words, text, tokens = phrases.words, phrases.words.text, phrases.tokens
    lengths, tags, once = phrases.ends - phrases.starts, text.tags[tokens], phrases.counts == 1
    vagueness = np.clip((_SPECIFIC_IDF - words.idf[phrases.head_rows]) / 2, 0, 1)
    links = once * (lengths - text.is_content[tokens].sum(axis=1))
    has_of = text.among(["of"])[tokens].any(axis=1)
    modifying = np.clip(2 * words.modifying[phrases.head_rows] - 1, 0, 1)
    is_cut_short = (phrases.right[:, Role.NOUN] == 1) & (lengths > 1)
    is_gerund_and_noun = (lengths == 2) & (tags[:, 0] == Tag.GERUND) & (tags[:, 1] == Tag.NOUN)
    is_lone_name = (lengths == 1) & (tags[:, 0] == Tag.NAME)
    return {
        "vague word": vagueness * ((lengths == 1) & ~text.is_capitalised[tokens[:, 0]]),
        "chance link by of": links * has_of,
        "chance link": links * ~has_of,  # "Topic with an algorithm"
        "only a modifier": np.maximum(modifying, is_cut_short),  # "Two-stage"
        "never whole": (phrases.whole_counts == 0) & ~once,  # "Tables", for tide tables
        "ambiguous gerund": once & is_gerund_and_noun,  # "Running application"
        # "Park" for Robert E. Park; in talk, "Dave", who is in the room.
        "part of a name": is_lone_name
        & (text.is_spoken | (text.left[phrases.starts] == Role.NOUN)),
    }
