"""What the text says about each shortlisted word, and about each section as a whole."""

import numpy as np

from ..common.ml.networks import Features
from ..common.text.ragged import columns, expand, find, group_max, pair_keys, pick, shares
from .context import Reading
from .shortlist import OPENING_TOKENS, Shortlist
from .tags import Role, Tag

_SECTION_VECTOR_WIDTH, _TEXT_VECTOR_WIDTH = 24, 12
_TAGGED_OPENING = 200  # Tokens.
_ANNOUNCERS = "about", "topic", "discuss", "discussing", "next", "regarding", "item", "issue"
_ANNOUNCER_REACH = 5
_ROLE_WORDS = (
    "?", "we our", "you your", "i my", "shall must", "means", "thank thanks grateful bye",
    "welcome hello today", "figure fig table", "were performed using measured incubated",
    "suggest suggests might likely future", "showed found observed significant significantly",
    "however although previous unknown", "example examples instance", "conclusion summary overall",
    "install installed", "see refer", "% ( )",
)  # fmt: skip
_ROLE_CLASSES = {word: n for n, listed in enumerate(_ROLE_WORDS, 1) for word in listed.split()}
_LANGUAGES = "de", "fr", "es", "pt", "it", "ru", "zh", "ja"  # Saved weights depend on the order.
_EPSILON = 1e-6


def describe_words(
    words: Shortlist, record: np.ndarray, context: Features, reading: Reading
) -> tuple[Features, np.ndarray]:
    """Return the word network's features and ids. `record` is of other texts' titles."""
    text, sections = words.text, words.sections
    listed, chosen, titled = record[words.record_rows].T
    types, lexicon = text.prose.types[words.firsts], text.prose.lexicon
    around = sections, words.tree.parents[sections], np.full(words.size, words.tree.size)
    features = {
        "position": position(words),
        "tfidf": tfidf(words),
        "relatives": relatives(words),
        **{name: values[sections] for name, values in context.items()},
        "rank": columns(
            np.log1p(words.ranks) - 2,
            words.of_best(words.weights),
            words.of_best(words.counts.astype(float)),
        ),
        "spread": _spread(words),
        "contexts": _contexts(words),
        "weighty neighbours": _neighbours(words),
        "spelling": columns(
            np.log(lexicon.lengths[types]) - 2, ~lexicon.is_alphabetic[types], words.table_rows == 0
        ),
        "typical meaning": columns(
            *(3 * np.einsum("ij,ij->i", words.vectors, words.centroids[node]) for node in around)
        ),
        "meaning": 5 * words.vectors,
        "section's meaning": 4 * words.centroids[sections, :_SECTION_VECTOR_WIDTH],
        "announced": _announced(words),
        "record": columns(
            np.log((chosen + 0.25) / (listed + 5)) + 3, np.log1p(listed) / 3, np.log1p(titled) / 2
        ),
        **reading.words,
    }
    beside = (-2, -1, 0, 1, 2) if text.reads_forms else (-2, -1, 1, 2)
    return features, text.context_ids(words.firsts[:, None] + np.array(beside))


def describe_sections(
    words: Shortlist, context: Features, reading: Reading
) -> tuple[Features, np.ndarray]:
    """Return the features and ids by which stock titles are chosen."""
    text, tree = words.text, words.tree
    starts = tree.starts[:-1]
    owners, tokens = expand(starts, np.minimum(tree.ends[:-1], starts + _TAGGED_OPENING))
    features = {
        **context,
        "signs of a role": _role_signs(words),
        "opening tags": 10 * shares(owners, text.tags[tokens], tree.size, len(Tag)),
        "meaning": 5 * words.centroids[:-1],
        "own meaning": 5 * (words.centroids[:-1] - words.centroids[-1]),
        **reading.sections,
    }
    return features, text.context_ids(starts[:, None] + np.arange(3))


def describe_context(words: Shortlist) -> Features:
    """Return each section's place in the tree, and the kind of text: genres title differently."""
    text, tree = words.text, words.tree
    genre = np.hstack(
        [
            10 * np.bincount(text.tags[: text.size], minlength=len(Tag)) / text.size,
            4 * words.centroids[-1, :_TEXT_VECTOR_WIDTH],
            np.log1p(np.median(tree.lengths[tree.child_counts == 0])) / 2 - 2.5,
            np.log(min(text.size / len(text.prose.blocks), 200)) - 4,
            np.log(min(text.size / len(text.prose.sentence_bounds), 50)) - 3,
            text.is_spoken,
        ],
        dtype=np.float32,
    )
    context = {"place in the tree": tree.numbers[:-1], "genre": np.tile(genre, (tree.size, 1))}
    if text.reads_forms:
        language = np.array(_LANGUAGES) == text.prose.lexicon.language.code
        context["language"] = np.tile(np.append(language, text.is_unspaced), (tree.size, 1))
    return context


def position(words: Shortlist) -> np.ndarray:
    """Where the word first comes."""
    text, firsts, starts = words.text, words.firsts, words.tree.starts[words.sections]
    sentence = text.sentences[firsts] - text.sentences[starts]
    return columns(
        np.log1p(firsts - starts) / 2 - 2,
        (firsts - starts) / words.tree.lengths[words.sections],
        sentence == 0,
        sentence == 1,
        np.log1p(text.places[firsts]) / 2 - 1,
    )


def tfidf(words: Shortlist) -> np.ndarray:
    """How frequent the word is here, and how rare elsewhere."""
    return columns(
        np.log(words.counts) - 1,
        np.log(words.counts / words.tree.lengths[words.sections]) / 2 + 2,
        words.idf / 3 - 1,
        words.local_idf / 2,
        words.of_best(words.counts * words.idf),
        words.of_best(words.counts * words.local_idf),
    )


def relatives(words: Shortlist) -> np.ndarray:
    """Whether and where the parent and the siblings use the word."""
    tree, every, sections = words.tree, words.all, words.sections
    parents, in_parent = tree.parents[sections], every.parents[words.entries]
    first = pick(every.firsts, in_parent)
    in_opening = first < tree.own_ends[parents]
    elsewhere = pick(every.counts, in_parent) - words.counts
    rest = tree.lengths[parents] - tree.lengths[sections]
    contrast = words.counts / tree.lengths[sections] * (rest + 200) / (elsewhere + 0.5)
    siblings_using = pick(every.children_using, in_parent) - 1
    return columns(
        in_opening,
        in_opening * np.exp(-np.abs(first - tree.starts[parents]) / OPENING_TOKENS),
        first == words.firsts,
        np.log(np.abs(contrast)) / 2,
        words.counts / np.maximum(words.counts + elsewhere, 1),
        siblings_using / np.maximum(tree.child_counts[parents] - 1, 1),
        *_in_sibling(words, tree.previous[sections]),
        *_in_sibling(words, tree.next[sections]),
    )


def _in_sibling(words: Shortlist, siblings: np.ndarray) -> tuple[np.ndarray, np.ndarray]:
    entries = words.all.find(siblings, words.stems)
    offsets = np.abs(pick(words.all.firsts, entries) - words.tree.starts[siblings])
    earliness = (entries >= 0) * np.exp(-offsets / OPENING_TOKENS)
    return np.log1p(pick(words.all.counts, entries)), earliness


def _spread(words: Shortlist) -> np.ndarray:
    """How the word's uses lie in the whole text, and in its section."""
    tree, every, tokens = words.tree, words.all, words.listed_tokens
    (offsets, lengths), in_text = words.offsets, words.text_entries
    return columns(
        np.log(every.counts[in_text] / tree.lengths[-1]) / 2 + 3,
        words.counts / every.counts[in_text],
        every.firsts[in_text] == words.firsts,
        every.children_using[words.entries] / np.maximum(tree.child_counts[words.sections], 1),
        np.log1p(words.total(tokens < tree.own_ends[words.sections[words.listed_rows]])),
        group_max(words.listed_rows, offsets, words.size) / tree.lengths[words.sections],
        words.total(offsets / lengths) / words.counts,
        np.log1p(words.total(np.exp(-offsets / 100))),
    )


def _contexts(words: Shortlist) -> np.ndarray:
    """How the word stands in its sentences."""
    text, rows, tokens = words.text, words.listed_rows, words.listed_tokens
    return columns(
        np.log1p(words.total(text.opens_block[tokens])),
        np.log1p(words.total(text.places[tokens] < 3)),
        np.log1p(words.total(text.is_announced[tokens])),
        words.capitals,
        shares(rows, text.tags[tokens], words.size, len(Tag))[:, Tag.NOUN : Tag.ADV],
        shares(rows, text.left[tokens], words.size, len(Role)),
        shares(rows, text.right[tokens], words.size, len(Role)),
    )


def _announced(words: Shortlist) -> np.ndarray:
    """How often the word follows "talk about" and the like, or is asked about; and how evenly."""
    text, tokens = words.text, words.listed_tokens
    cues = np.append(0, text.among(_ANNOUNCERS)[: text.size].cumsum())
    follows_cue = cues[tokens] > cues[np.maximum(tokens - _ANNOUNCER_REACH, 0)]
    questions = np.zeros(len(text.prose.sentence_bounds), bool)
    questions[text.sentences[text.among("?")[: text.size]]] = True
    is_early = np.exp(-words.offsets[0] / 100)
    return columns(
        np.log1p(words.total(follows_cue)),
        words.total(follows_cue * is_early).clip(max=2),
        words.total(questions[text.sentences[tokens]] * is_early).clip(max=2),
        2 * words.evenness - 1,
    )


def _role_signs(words: Shortlist) -> np.ndarray:
    """How much of each section is each class of word that marks methods, terms or thanks."""
    text, tree, lexicon = words.text, words.tree, words.text.prose.lexicon
    found = lexicon.look_up(_ROLE_CLASSES).take(text.prose.types)
    marked = found.nonzero()[0]
    sections, which = expand(*marked.searchsorted((tree.starts[:-1], tree.ends[:-1])))
    kinds = len(_ROLE_WORDS)
    counts = np.bincount(sections * kinds + found[marked[which]] - 1, minlength=tree.size * kinds)
    densities = counts.reshape(tree.size, kinds) / (tree.lengths[:-1, None] + 50)
    return columns(8 * np.sqrt(densities), tree.ends[:-1] / tree.lengths[-1])


def _neighbours(words: Shortlist) -> np.ndarray:
    """How weighty the words next to this one are: a term's parts enter a title together."""
    weights, gaps = words.of_best(words.weights)[words.listed_rows], np.diff(words.listed_tokens)
    parts: list[np.ndarray] = []
    for is_linked in gaps == 1, (gaps == 2) | (gaps == 3):
        for side in np.append(0, weights[:-1] * is_linked), np.append(weights[1:] * is_linked, 0):
            beside = side[: len(weights)]
            parts += (
                words.total(beside) / words.counts,
                group_max(words.listed_rows, beside, words.size),
            )
    return columns(*parts)


def claims(words: Shortlist, chances: np.ndarray) -> np.ndarray:
    """From each row's chance of being in its title, say how much other titles want the word."""
    in_parent = pair_keys(words.tree.parents[words.sections], words.stems)
    families, family = np.unique(in_parent, return_inverse=True)
    totals, highest = np.bincount(family, chances), group_max(family, chances, len(families))
    children = find(families, words.keys)
    everywhere = np.bincount(words.stems, chances)[words.stems] + _EPSILON
    return columns(
        pick(chances, find(words.keys, in_parent)),
        np.minimum(totals[family] - chances, 1.5),
        highest[family] - chances,
        pick(highest, children),
        pick(totals, children) / np.maximum(words.tree.child_counts[words.sections], 1),
        np.log1p(np.minimum(everywhere - chances, 20)) / 2,
        chances / everywhere,
    )
