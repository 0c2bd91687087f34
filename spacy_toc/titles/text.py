"""A text's tokens as the title model sees them."""

import re
from collections import defaultdict
from collections.abc import Iterable, Mapping, Sequence
from functools import cached_property
from itertools import count, repeat
from string import ascii_lowercase

import numpy as np

from ..common.ml.encoders import Encoder
from ..common.text.prose import Prose
from ..common.text.ragged import find
from ..common.text.scanning import UNSPACED_SCRIPTS
from . import untagged
from .tagger import Tagger
from .tags import Role, Tag

_TAG_ROLES = {
    Role.NOUN: (Tag.NOUN, Tag.PLURAL, Tag.NAME),
    Role.MODIFIER: (Tag.ADJ, Tag.PARTICIPLE, Tag.POSSESSIVE),
    Role.GERUND: (Tag.GERUND,),
    Role.VERB: (Tag.VERB,),
    Role.FINITE: (Tag.VERB_S, Tag.PAST, Tag.AUX),
}
_WORD_ROLES = {
    Role.COPULA: "is are refers means was were",
    Role.THE: "the",
    Role.A: "a an",
    Role.OF: "of",
    Role.JOINER: "in for to with on from by versus",
    Role.AND: "and",
    Role.CUE: "called termed known named referred",
    Role.OPEN: '( " “ ‘',
    Role.COMMA: ", ;",
    Role.COLON: ": – — -",
    # Taggers call these nouns or adjectives, yet they say nothing of a topic.
    Role.OTHER: "such many much more most several various same own certain few following above "
    "below whole entire latter former thing things stuff lot lots bit something anything nothing "
    "everything someone anyone everyone somebody anybody everybody others one ones etc e.g. i.e. "
    "uh um mm hmm mm-hmm uh-huh huh oh ah yeah yep yes okay ok kay gonna wanna sorry thanks "
    "kind sort kinda sorta guy guys er erm "
    "hereby herein hereinafter hereof hereto hereunder herewith therein thereof thereto thereunder "
    "whereas whereof",
}
_ROLE_OF_TAG = np.zeros(len(Tag), np.int8)
for _role, _tags in _TAG_ROLES.items():
    _ROLE_OF_TAG[list(_tags)] = _role
_ROLE_OF_WORD = {word: role for role, words in _WORD_ROLES.items() for word in words.split()}
# After a preposition, as in "of course" and "for example".
_IDIOM_NOUNS = {"course", "example", "instance", "fact", "order", "addition", "general", "turn"}
_FUNCTION_WORDS = {"and": Tag.CONJ, "of": Tag.PREP, "the": Tag.DET, "a": Tag.DET}
_FUNCTION_WORDS |= dict.fromkeys(["in", "for", "to", "with", "on"], Tag.PREP)
_TITLE_WORD = re.compile(rf"[{UNSPACED_SCRIPTS}]|\w+(?:['.-]\w+)*")
_NO_TOPIC_TAGS = Tag.VERB, Tag.AUX, Tag.ADV, Tag.PRON
_LONGEST_WORD = 40
LONGEST_TITLE = 7
COMMON_STEMS = 600
CONTEXT_IDS = COMMON_STEMS + len(Tag) + len(Role)
ENDS = 3  # Of a title, whose tags have ids of their own: the first two words and the last.
ENGLISH_IDS = CONTEXT_IDS + ENDS * len(Tag)


class TitleText:
    """Arrays over the text's tokens. `add` appends words that titles may use and the text lacks.

    A title is a row of token indices, padded with `end`.
    """

    def __init__(self, prose: Prose, tagger: Tagger | np.ndarray, encoder: Encoder) -> None:
        """In place of a `tagger`, give each token's `Tag`."""
        self.prose, self.size, self.encoder = prose, len(prose.types), encoder
        self.clusters: Mapping[str, str] = {}  # Brown bit strings, by lower-case word.
        self.context: Encoder | None = None
        self.is_english = prose.lexicon.language.code == "en"
        self.reads_forms = not self.is_english  # Endings and hashed stems, if the weights do.
        lexicon, types = prose.lexicon, prose.types
        self._word_ids = defaultdict(count(len(lexicon.lower_index)).__next__, lexicon.lower_index)
        self.words = lexicon.lower_ids[types]
        self.lowers: list[str] = []  # By word. `add` keeps it up to date.
        self.stems = prose.stems
        self.stem_count = len(lexicon.stems)
        self.is_inside = untagged.inside_words(prose)
        self.tags, self.roles = self._tag(tagger)
        self.is_content = (self.roles >= Role.NOUN) & (self.roles <= Role.FINITE)
        self.is_content &= self.tags != Tag.AUX
        # The usual number of tokens in a title, to judge the length of a phrase by.
        self.is_unspaced = not self.is_english and bool(
            3 * lexicon.is_unspaced[types].sum() > self.size
        )
        self.usual_length = 6.0 if self.is_unspaced else 3.0 if self.is_english else 4.0

        sentence_bounds = prose.sentence_bounds
        self.sentences = np.repeat(np.arange(len(sentence_bounds) - 1), np.diff(sentence_bounds))
        self.places = np.arange(self.size) - sentence_bounds[self.sentences]  # In the sentence.
        self.left, self.right = np.roll(self.roles, 1), np.roll(self.roles, -1)
        self.left[sentence_bounds[:-1]] = self.right[sentence_bounds[1:] - 1] = Role.EDGE
        self.is_capitalised = lexicon.is_capitalised[types] & (self.places > 0)
        cue = self.roles == Role.CUE
        self.is_announced = np.convolve(cue, [False, True, True, True])[: self.size]
        self.opens_block = (find(prose.block_bounds, sentence_bounds[:-1]) >= 0)[self.sentences]
        self.is_spoken = prose.is_spoken

        self._stem_ids = dict(lexicon.stem_index)
        self._added: dict[tuple[str, int], int] = {}
        added = self.add(["", *_FUNCTION_WORDS], [Tag.PUNCT, *_FUNCTION_WORDS.values()])
        self.end, self.and_, self.of, self.the = added[:4].tolist()
        self.function_words = added[1:]

    def _tag(self, tagger: Tagger | np.ndarray) -> tuple[np.ndarray, np.ndarray]:
        lexicon, types = self.prose.lexicon, self.prose.types
        sound = lexicon.is_word & (lexicon.lengths <= _LONGEST_WORD)
        if not self.is_english:
            tags, roles = untagged.tag(self.prose, sound, self.is_inside)
            if isinstance(tagger, np.ndarray):  # The weights know no tags, but phrases obey them.
                roles[np.isin(tagger, _NO_TOPIC_TAGS) & (roles <= Role.MODIFIER)] = Role.OTHER
            return tags, roles
        tags = tagger.tag(lexicon, types) if isinstance(tagger, Tagger) else tagger
        fixed = lexicon.look_up(_ROLE_OF_WORD, -1).astype(np.int8)
        fixed[~sound & (fixed < 0)] = Role.OTHER
        roles = np.where(fixed[types] < 0, _ROLE_OF_TAG[tags], fixed[types])
        roles[1:][(tags[:-1] == Tag.PREP) & lexicon.among(_IDIOM_NOUNS)[types[1:]]] = Role.OTHER
        return tags, roles

    def add(self, words: Sequence[str], tags: int | Sequence[int]) -> np.ndarray:
        """Append lower-case words, and return their token indices."""
        wanted = list(zip(words, repeat(tags) if isinstance(tags, int) else tags))
        if new := [pair for pair in dict.fromkeys(wanted) if pair not in self._added]:
            self._added.update(zip(new, count(len(self.words))))
            self._append(*zip(*new))
        return np.fromiter(map(self._added.__getitem__, wanted), int, len(wanted))

    def _append(self, words: Sequence[str], tags: Sequence[int]) -> None:
        stems = self.prose.lexicon.language.stem(list(words))
        stem_ids = map(self._stem_ids.setdefault, stems, count(self.stem_count))
        self.stems = np.append(self.stems, np.fromiter(stem_ids, np.int32))
        self.stem_count += len(words)
        word_ids = map(self._word_ids.__getitem__, words)
        self.words = np.append(self.words, np.fromiter(word_ids, np.int32))
        self.lowers = list(self._word_ids)
        self.tags = np.append(self.tags, np.array(tags, np.int8))
        content = [bool(word) and word not in _ROLE_OF_WORD for word in words]
        self.is_content = np.append(self.is_content, np.array(content, bool))

    @staticmethod
    def split_title(title: str) -> list[str]:
        """Return a title's words in lower case."""
        return _TITLE_WORD.findall(title.lower().replace("’", "'"))

    def add_titles(self, titles: Sequence[Sequence[str]]) -> np.ndarray:
        """Append the words of whole titles, and return the titles as rows of tokens."""
        rows = np.full((len(titles), LONGEST_TITLE), self.end)
        lengths = np.array([len(title) for title in titles], int)
        added = self.add([word for title in titles for word in title], Tag.NOUN)
        rows[lengths[:, None] > np.arange(LONGEST_TITLE)] = added
        return rows

    def plurals(self, tokens: np.ndarray) -> np.ndarray:
        """For each token whose stem the text often puts in the plural, a plural one; else -1."""
        return self._plurals.take(self.stems[tokens], mode="clip")

    @cached_property
    def _plurals(self) -> np.ndarray:
        """By stem. The last is for all that are added later."""
        plural, singular = (
            np.flatnonzero(self.tags[: self.size] == tag) for tag in (Tag.PLURAL, Tag.NOUN)
        )
        singular = singular[self.right[singular] != Role.NOUN]
        tokens = np.full(self.stem_count + 1, -1)
        plural = plural[~self.is_capitalised[plural]]
        np.maximum.at(tokens, self.stems[plural], plural)
        counts = [
            np.bincount(self.stems[uses], minlength=len(tokens)) for uses in (plural, singular)
        ]
        return np.where(3 * counts[0] >= counts[1], tokens, -1)

    def context_ids(self, tokens: np.ndarray) -> np.ndarray:
        """Identify tokens by their stem if it is common, else by their tag or their punctuation."""
        tokens = np.minimum(np.maximum(tokens, 0), self.size - 1)
        if self.reads_forms and self.prose.lexicon.language.is_trained:
            return ENGLISH_IDS + self._form_ids[self.prose.types[tokens]]
        rows = self.prose.lexicon.table_rows[self.stems[tokens]]
        tags = self.tags[tokens].astype(int)
        coarse = COMMON_STEMS + np.where(tags == Tag.PUNCT, len(Tag) + self.roles[tokens], tags)
        return np.where((rows > 0) & (rows < COMMON_STEMS), rows, coarse)

    @cached_property
    def _form_ids(self) -> np.ndarray:
        return untagged.form_ids(self.prose.lexicon)

    def among(self, words: Iterable[str], tokens: np.ndarray | None = None) -> np.ndarray:
        """Mark those of some tokens, or of all, that are one of the lower-case `words`."""
        marks = np.zeros(len(self.lowers), bool)
        marks[[self._word_ids[word] for word in words if word in self._word_ids]] = True
        return marks.take(self.words if tokens is None else self.words.take(tokens))

    def says_little(self) -> np.ndarray:
        """Mark the tokens that cannot carry a title alone: single letters and speakers' names."""
        text = self.prose.text
        labels = {text[b.start : b.body] for b in self.prose.blocks if b.kind == "turn"}
        return self.among([*ascii_lowercase, *self.split_title(" ".join(labels))])
