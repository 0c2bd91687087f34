"""Outside English there is no tagger: closed classes give roles, and endings stand in for tags."""

import zlib

import numpy as np

from ..common.lang.table import english_table
from ..common.lang.unspaced import CONJUNCTION_OPENERS
from ..common.text.lexicon import Lexicon
from ..common.text.prose import Prose
from ..common.text.ragged import find
from .tags import Role, Tag

HASHED_IDS = 12_000
_LINK_ROLES = Role.THE, Role.OF, Role.JOINER, Role.AND
_LINK_TAGS = Tag.DET, Tag.PREP, Tag.PREP, Tag.CONJ
_ENDING = 2
_PARTICLES = frozenset("のをにはがでともやへかすさ")  # What may follow a whole Japanese noun.


def tag(prose: Prose, sound: np.ndarray, inside: np.ndarray) -> tuple[np.ndarray, np.ndarray]:
    """Return each token's tag and role. Any `sound` word but a stop word is like a noun."""
    lexicon, types, language = prose.lexicon, prose.types, prose.lexicon.language
    is_kana = lexicon.flags(lambda initial: "ぁ" <= initial <= "ゖ", lexicon.initials)
    is_content = sound & ~lexicon.is_stop & ~is_kana & ~lexicon.among(language.abbreviations)
    is_noun = lexicon.is_capitalised | (not language.capitalises_nouns) | lexicon.is_shouted
    if language.word_class:
        classes = np.array(list(map(language.word_class, lexicon.forms)))
        is_content, is_noun = is_content & (classes != "other"), classes == "noun"
    tags = np.select([is_content & is_noun, is_content], [Tag.NOUN, Tag.ADJ], Tag.OTHER)
    roles = np.select([is_content & is_noun, is_content], [Role.NOUN, Role.MODIFIER], Role.OTHER)
    tags[~lexicon.is_word] = Tag.PUNCT
    for words, own_tag, role in zip(language.links, _LINK_TAGS, _LINK_ROLES):
        tags[is_link := lexicon.among(words)], roles[is_link] = own_tag, role
    tags, roles = tags.astype(np.int8)[types], roles.astype(np.int8)[types]
    before = np.roll(roles, 1)  # Titles have no "parents and the sister", nor "Gregor the door".
    is_astray = (before == Role.AND) | ((before == Role.NOUN) & language.capitalises_nouns)
    roles[is_astray & (roles == Role.THE)] = Role.OTHER
    if inside.any():  # A stop word may be half of another word.
        is_part = (inside | np.roll(inside, -1)) & lexicon.is_unspaced[types]
        is_part &= (roles != Role.NOUN) & (
            np.where(inside, before, np.roll(roles, -1)) == Role.NOUN
        )
        tags[is_part], roles[is_part] = Tag.NOUN, Role.NOUN
    if is_kana.any():  # A lone character before an inflection is half of a verb.
        inflects = is_kana & ~lexicon.flags(_PARTICLES.__contains__, lexicon.initials)
        is_han = lexicon.is_unspaced[types]
        roles[is_han & ~np.roll(is_han, 1) & np.roll(inflects[types], -1)] = Role.OTHER
        is_opener = lexicon.among(set(CONJUNCTION_OPENERS))[types]
        roles[is_opener & np.roll(is_kana[types], -1)] = Role.OTHER
    return tags, roles


def inside_words(prose: Prose) -> np.ndarray:
    """Mark the tokens that go on with a word, in a language whose words need a dictionary."""
    if not (find_bounds := prose.lexicon.language.word_bounds) or not len(prose.types):
        return np.zeros(len(prose.types), bool)
    first, last = int(prose.starts[0]), int(prose.ends[-1])
    is_inside = find(first + find_bounds(prose.text[first:last]), prose.starts) < 0
    return is_inside & prose.lexicon.is_unspaced[prose.types]


def form_ids(lexicon: Lexicon) -> np.ndarray:
    """Number each type by its ending or, if it is a stop word, whole."""
    forms = (
        word if is_stop else f"-{word[-_ENDING - (len(word) > 6) :]}"
        for word, is_stop in zip(lexicon.lowers, lexicon.is_stop.tolist())
    )
    return _hashes(lexicon.language.code, list(forms)) % HASHED_IDS


def record_rows(lexicon: Lexicon, stems: list[str]) -> np.ndarray:
    """Return where the title model keeps each stem's record. Row 0 is for those that have none."""
    language = lexicon.language
    if language.has_table or not language.is_trained:
        return language.table.rows(stems)
    return 1 + _hashes(language.code, stems) % (len(english_table().idf) - 1)


def _hashes(code: str, strings: list[str]) -> np.ndarray:
    start = zlib.crc32(code.encode())
    hashes = (zlib.crc32(string.encode(errors="replace"), start) for string in strings)
    return np.fromiter(hashes, np.int64, len(strings))
