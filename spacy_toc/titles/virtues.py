"""How well a title names its section. The local perceptron learns what each trait weighs."""

import numpy as np

from ..common.text.ragged import pick
from .proposal_features import ProposalFacts
from .proposals import Kind
from .tags import Tag


def virtues(facts: ProposalFacts) -> dict[str, np.ndarray]:
    """ROUGE is content with one safe word. A reader wants the section's own subject, whole."""
    proposals, rows = facts.proposals, facts.rows
    words, text, phrases = proposals.words, proposals.text, proposals.phrases
    firsts, sections, is_stock = proposals.firsts, proposals.sections, proposals.kinds == Kind.STOCK
    size = np.where(is_stock, 0, facts.sizes)
    counts, idf = pick(words.counts, rows), pick(words.idf, rows)
    weights = pick(words.of_best(words.weights), rows)
    expected = np.bincount(words.sections, proposals.chances, words.tree.size)[sections]
    starts, last_tags = pick(phrases.starts, firsts), text.tags[proposals.tokens[facts.last]]
    openings = words.tree.starts[sections]
    is_early = text.sentences[starts] == text.sentences[openings % text.size]
    is_often_plural = text.plurals(proposals.tokens[facts.last]) >= 0
    traits = {
        "least likely word": np.log(facts.least_chances + 0.01) * ~is_stock / 2,
        "far from the opening": np.log1p(abs(starts - openings)) * ~is_stock / 3,
        "ends in an unknown word": pick(words.table_rows == 0, rows[facts.last]),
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
    return _against_other_sections(facts) | _as_a_heading(facts) | traits


def _against_other_sections(facts: ProposalFacts) -> dict[str, np.ndarray]:
    """A subject runs through its section and is rare elsewhere. A party or a hero is everywhere."""
    words, rows = facts.proposals.words, facts.rows
    lengths = words.tree.lengths[words.sections]
    elsewhere = words.all.counts[words.text_entries] - words.counts + 1
    contrast = np.log(words.counts / lengths * (words.text.size - lengths + 200) / elsewhere)
    contrast, is_own = contrast.clip(-1, 3), facts.proposals.kinds != Kind.STOCK
    traits = {
        "commoner here": pick(contrast, rows).sum(axis=1) / facts.sizes / 2,
        "runs through the section": pick(words.evenness * contrast.clip(0), rows).max(axis=1),
        "a name that is everywhere": 2 * pick(words.ubiquity * words.capitals, rows).max(axis=1),
    }
    return {name: values * is_own for name, values in traits.items()}


def _as_a_heading(facts: ProposalFacts) -> dict[str, np.ndarray]:
    words, text = facts.proposals.words, facts.proposals.text
    signs = facts.proposals.phrases.signs_of_a_heading()
    traits = {name: pick(values, facts.proposals.firsts) for name, values in signs.items()}
    stems = text.stems[: text.size]
    capitals = np.bincount(stems, text.is_capitalised)[words.stems]
    names = pick(capitals / words.all.counts[words.text_entries], facts.rows).sum(axis=1)
    # A name has its capitals anyway.
    traits["in title case"] = traits["in title case"] * (1 - names / facts.sizes).clip(0)
    return traits
