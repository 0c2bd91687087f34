"""The faults of a title's wording. The local perceptron learns what each one weighs."""

import numpy as np

from ..common.ml.networks import Features
from ..common.text.ragged import pick
from .phrases import SectionPhrases
from .proposal_features import ProposalFacts
from .proposals import Kind, Proposals
from .tags import Role, Tag
from .virtues import virtues

# About the usual gap between two proposals' expected ROUGE. A perceptron needs like scales.
UNIT = 0.05
_SPECIFIC_IDF = 4.5  # "Group" and "problem" are near 2.5, "bacteria" near 4.5.
_HARMONY = 0.45  # Of cosine between two heads, or of the section's length between two topics.
_WEAK_OPENINGS = {
    "idle verb": "thinking saying knowing seeing letting wanting needing including containing "
    "depending consisting involving requiring relating corresponding getting making putting "
    "going taking giving meaning cried said asked telling remaining becoming concerning following",
    "idle modifier": "different other good additional useful available specific possible next "
    "preceding typical simple full total",
}
_IDIOMS = "respect case accordance relation regard bunch part number al".split()  # noqa: SIM905


def style_features(facts: ProposalFacts) -> Features:
    """Return how far each proposal has each fault and each virtue."""
    proposals = facts.proposals
    text, tree, kinds = proposals.text, proposals.words.tree, proposals.kinds
    faults = _phrase_faults(proposals.phrases)
    table = np.column_stack(list(faults.values()))
    of_parts = pick(table, proposals.firsts) * (kinds != Kind.OF)[:, None]
    of_parts += pick(table, proposals.seconds)
    harmony = np.clip(np.maximum(facts.likeness, facts.separation) / _HARMONY, 0, 1)
    has_of = text.among(["of"], proposals.tokens).any(axis=1)
    is_stock, opens_text = kinds == Kind.STOCK, tree.starts[proposals.sections] == 0
    size = np.log(tree.lengths[proposals.sections] / 600).clip(-1)  # Few shorter ones are rated.
    features = dict(zip(faults, of_parts.T)) | {
        "joined by of": kinds == Kind.OF,
        "joined by and": kinds == Kind.AND,
        "unrelated pair": (kinds == Kind.AND) * (1 - harmony),  # "Advantages and stock"
        "stray article": (kinds == Kind.THE) & (facts.capitals == 0) & ~has_of,  # "The word list"
        **{name: _opens_with(proposals, words) for name, words in _WEAK_OPENINGS.items()},
        "part of an idiom": text.among(_IDIOMS, proposals.tokens).any(axis=1) & ~is_stock,
        "an article": kinds == Kind.THE,
        "a pair": text.among(["and"], proposals.tokens).any(axis=1),
        "opens on a participle": text.tags[proposals.tokens[:, 0]] == Tag.PARTICIPLE,
        "stock title in a story": is_stock * min(20 * np.mean(text.tags == Tag.PAST), 1.5),
        "stock title of much text": is_stock * size,
        "stock title out of place": is_stock * _is_out_of_place(proposals),
        "stock title in speech": is_stock * text.is_spoken,
        "stock title in writing": is_stock * (not text.is_spoken),
        "stock title at the opening": is_stock * (not text.is_spoken) * opens_text,
    }
    features |= virtues(facts)
    return dict(zip(features, UNIT * np.array(list(features.values()), np.float32)))


def _is_out_of_place(proposals: Proposals) -> np.ndarray:
    """One section may come before an introduction, and two after a conclusion."""
    tree, sections = proposals.words.tree, proposals.sections
    before = tree.places[sections]
    after = tree.child_counts[tree.parents[sections]] - before - 1
    is_late = _opens_with(proposals, "introduction") & (before > 1)
    is_early = _opens_with(proposals, "conclusion conclusions") & ((after > 2) | (before == 0))
    return is_late | is_early


def _opens_with(proposals: Proposals, words: str) -> np.ndarray:
    first, second = proposals.tokens[:, 0], proposals.tokens[:, 1]
    openers = np.where(first == proposals.text.the, second, first)
    return proposals.text.among(words.split(), openers)


def _phrase_faults(phrases: SectionPhrases) -> dict[str, np.ndarray]:
    words, text, tokens = phrases.words, phrases.words.text, phrases.tokens
    lengths, tags, once = phrases.ends - phrases.starts, text.tags[tokens], phrases.counts == 1
    vagueness = np.clip((_SPECIFIC_IDF - words.idf[phrases.head_rows]) / 2, 0, 1)
    links = once * (lengths - text.is_content[tokens].sum(axis=1))
    has_of = text.among(["of"], tokens).any(axis=1)
    modifying = np.clip(2 * words.modifying[phrases.head_rows] - 1, 0, 1)
    is_cut_short = (phrases.right[:, Role.NOUN] == 1) & (lengths > 1)
    is_gerund_and_noun = (lengths == 2) & (tags[:, 0] == Tag.GERUND) & (tags[:, 1] == Tag.NOUN)
    before = text.tags[phrases.starts - 1]
    follows_a_subject = (before == Tag.AUX) | (before == Tag.PRON) | (before == Tag.ADV)
    beside_commas = phrases.left[:, Role.COMMA] + phrases.right[:, Role.COMMA]
    is_lone_name = (lengths == 1) & (tags[:, 0] == Tag.NAME)
    return {
        "vague word": vagueness * ((lengths == 1) & ~text.is_capitalised[tokens[:, 0]]),
        "chance link by of": links * has_of,
        "chance link": links * ~has_of,  # "Topic with an algorithm"
        "only a modifier": np.maximum(modifying, is_cut_short),  # "Two-stage"
        "end of a longer phrase": phrases.left[:, Role.NOUN],  # "America Customizations"
        "never whole": (phrases.whole_counts == 0) & ~once,  # "Tables", for tide tables
        "verb for a modifier": (tags[:, 0] == Tag.PARTICIPLE) & follows_a_subject,  # "Seen effects"
        "addressed by name": (tags[:, 0] == Tag.NAME) * text.is_spoken * (beside_commas > 0.6),
        "ambiguous gerund": once & is_gerund_and_noun,  # "Running application"
        # "Park" for Robert E. Park; in talk, "Dave", who is in the room.
        "part of a name": is_lone_name
        & (text.is_spoken | (text.left[phrases.starts] == Role.NOUN)),
    }
