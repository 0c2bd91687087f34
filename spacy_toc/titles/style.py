"""What makes a title worth keeping, or not. The local perceptron learns what each trait weighs."""

import numpy as np

from ..common.ml.networks import Features
from ..common.text.ragged import pick
from .phrases import SectionPhrases
from .proposal_features import ProposalFacts
from .proposals import Kind, Proposals
from .tags import Role, Tag

# About the usual gap between two proposals' expected ROUGE. A perceptron needs like scales.
UNIT = 0.05
_SPECIFIC_IDF = 4.5  # "Group" and "problem" are near 2.5, "bacteria" near 4.5.
_HARMONY = 0.45  # Of cosine between two heads, or of the section's length between two topics.
_WEAK_OPENINGS = {
    "idle verb": "thinking saying knowing seeing letting wanting needing including containing "
    "depending consisting involving requiring relating corresponding getting making putting "
    "going taking giving meaning cried said",
    "idle modifier": "different other good additional useful available specific possible next "
    "preceding typical simple full total",
}
_IDIOMS = "respect case accordance relation regard bunch part number al".split()  # noqa: SIM905


def style_features(facts: ProposalFacts) -> Features:
    """Return how far each proposal has each fault and each virtue."""
    proposals = facts.proposals
    text, kinds = proposals.text, proposals.kinds
    faults = _phrase_faults(proposals.phrases)
    table = np.column_stack(list(faults.values()))
    of_parts = pick(table, proposals.firsts) * (kinds != Kind.OF)[:, None]
    of_parts += pick(table, proposals.seconds)
    harmony = np.clip(np.maximum(facts.likeness, facts.separation) / _HARMONY, 0, 1)
    has_of = text.among(["of"], proposals.tokens).any(axis=1)
    is_stock, opens_text = kinds == Kind.STOCK, proposals.words.tree.starts[proposals.sections] == 0
    features = dict(zip(faults, of_parts.T)) | {
        "joined by of": kinds == Kind.OF,
        "joined by and": kinds == Kind.AND,
        "unrelated pair": (kinds == Kind.AND) * (1 - harmony),  # "Advantages and stock"
        "stray article": (kinds == Kind.THE) & (facts.capitals == 0) & ~has_of,  # "The word list"
        **{name: _opens_with(proposals, words) for name, words in _WEAK_OPENINGS.items()},
        "part of an idiom": text.among(_IDIOMS, proposals.tokens).any(axis=1) & ~is_stock,
        "stock title in speech": is_stock * text.is_spoken,
        "stock title in writing": is_stock * (not text.is_spoken),
        "stock title at the opening": is_stock * (not text.is_spoken) * opens_text,
    }
    features |= _virtues(facts)
    return {name: UNIT * values for name, values in features.items()}


def _opens_with(proposals: Proposals, words: str) -> np.ndarray:
    first, second = proposals.tokens[:, :2].T
    return proposals.text.among(words.split(), np.where(first == proposals.text.the, second, first))


def _virtues(facts: ProposalFacts) -> dict[str, np.ndarray]:
    """ROUGE is content with one safe word. A reader wants the section's own subject, whole."""
    proposals, rows = facts.proposals, facts.rows
    words, text, phrases = proposals.words, proposals.text, proposals.phrases
    firsts, sections, is_stock = proposals.firsts, proposals.sections, proposals.kinds == Kind.STOCK
    size = np.where(is_stock, 0, facts.content.sum(axis=1))
    counts, idf = pick(words.counts, rows), pick(words.idf, rows)
    weights = pick(words.of_best(words.weights), rows)
    expected = np.bincount(words.sections, proposals.chances, words.tree.size)[sections]
    starts, last_tags = pick(phrases.starts, firsts), text.tags[proposals.tokens[facts.last]]
    is_early = text.sentences[starts] == text.sentences[words.tree.starts[sections] % text.size]
    is_often_plural = text.plurals(proposals.tokens[facts.last]) >= 0
    return {
        "one word": size == 1,
        "three words": size == 3,
        "more words": size > 3,
        "rare words": np.sqrt(idf.sum(axis=1)) * ~is_stock / 2,
        "words of this section": pick(words.local_idf, rows).max(axis=1) * ~is_stock / 2,
        "weightiest word": weights.max(axis=1) * ~is_stock * 2,
        "lightest word": weights.min(axis=1, where=facts.content, initial=1) * ~is_stock * 2,
        "rarest word's uses": np.log1p(counts.min(axis=1, where=facts.content, initial=99)) / 2,
        "share of likely words": 3 * facts.chances.sum(axis=1) / (expected + 0.1) * ~is_stock,
        "used once": (facts.uses == 1) & (size > 1),
        "uses of the phrase": np.log1p(facts.uses) * (size > 1) / 2,
        "used only here": pick(phrases.counts / phrases.text_counts, firsts),
        "used whole": pick(phrases.whole_counts / phrases.counts, firsts),
        "in the first sentence": is_early & ~is_stock,
        "singular of a plural": (last_tags == Tag.NOUN) * is_often_plural,
        "a name": facts.capitals * ~is_stock,
        "an activity": (text.tags[proposals.tokens[:, 0]] == Tag.GERUND) & (size > 1),
        "ends in no noun": (last_tags < Tag.NOUN) | (last_tags > Tag.NAME),
        "ends in a plural": last_tags == Tag.PLURAL,
        "likely stock title": 4 * proposals.stock_scores,
    }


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
        "never whole": (phrases.whole_counts == 0) & ~once,  # "Tables", for tide tables
        "verb for a modifier": (tags[:, 0] == Tag.PARTICIPLE) & follows_a_subject,  # "Seen effects"
        "addressed by name": (tags[:, 0] == Tag.NAME) * text.is_spoken * (beside_commas > 0.6),
        "ambiguous gerund": once & is_gerund_and_noun,  # "Running application"
        # "Park" for Robert E. Park; in talk, "Dave", who is in the room.
        "part of a name": is_lone_name
        & (text.is_spoken | (text.left[phrases.starts] == Role.NOUN)),
    }
