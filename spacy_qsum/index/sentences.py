"""The sentences that a summary can quote, and their form."""

from dataclasses import dataclass

import numpy as np

from spacy_toc.common.lang import english
from spacy_toc.common.readers.structure.speakers import speaker_name
from spacy_toc.common.text.prose import Prose
from spacy_toc.common.text.ragged import bounds_of, lengths_of, owners_of

CLAUSE_MARKS = frozenset(",;:—–，；：、") | {"--"}
_END_MARKS = frozenset(".!?…。！？｡।॥؟۔።։\"'”’)»」』")
_QUOTES = frozenset('"“”«»')
# In tokens. A longer run is no sentence, but text that lacks its full stops.
_LONGEST_SENTENCE, _LONGEST_CLAUSE, _PIECE = 160, 70, 28


@dataclass
class Sentences:
    """One entry for each sentence."""

    tokens: np.ndarray  # Bounds among the tokens of the prose.
    starts: np.ndarray  # In characters. The first sentence of a turn starts at its speaker.
    ends: np.ndarray
    blocks: np.ndarray
    words: np.ndarray  # As white space separates them.
    costs: np.ndarray  # The same, but two characters of an unspaced script count as a word.
    speakers: np.ndarray  # Index in `speaker_names`; -1 outside turns.
    speaker_names: list[str]
    kinds: np.ndarray  # Of their blocks.
    has_label: np.ndarray  # Whether the speaker's name is part of the sentence.

    def __len__(self) -> int:
        return len(self.starts)


def find_sentences(prose: Prose) -> Sentences:
    """Return the prose's sentences, with run-on text cut into pieces."""
    bounds = _cut_run_ons(prose)
    firsts, lasts = bounds[:-1], bounds[1:] - 1
    blocks = prose.block_bounds.searchsorted(firsts, side="right") - 1
    labels = [prose.text[b.start : b.body] if b.kind == "turn" else "" for b in prose.blocks]
    names = [label and speaker_name(label) for label in labels]
    ids = {name: number for number, name in enumerate(dict.fromkeys(filter(None, names)))}
    speakers = np.array([ids.get(name, -1) for name in names], np.int64)[blocks]
    has_label = (speakers >= 0) & (prose.block_bounds[blocks] == firsts)
    block_starts = np.array([block.start for block in prose.blocks], np.int64)

    gaps = bounds_of(prose.starts[1:] > prose.ends[:-1])
    words = 1 + gaps[lasts] - gaps[firsts]
    words += has_label * np.array([len(label.split()) for label in labels], np.int64)[blocks]
    unspaced = bounds_of(prose.lexicon.is_unspaced[prose.types])
    return Sentences(
        bounds,
        np.where(has_label, block_starts[blocks], prose.starts[firsts]),
        prose.ends[lasts],
        blocks,
        words,
        words + lengths_of(unspaced[bounds]) // 2,
        speakers,
        list(ids),
        np.array([block.kind for block in prose.blocks], str)[blocks],
        has_label,
    )


def _cut_run_ons(prose: Prose) -> np.ndarray:
    bounds, lexicon = prose.sentence_bounds, prose.lexicon
    is_mark = lexicon.among(CLAUSE_MARKS)
    is_opener = lexicon.among(english.CONNECTIVES)
    cuts = []
    for sentence in (lengths_of(bounds) > _LONGEST_CLAUSE).nonzero()[0]:
        start, end = bounds[sentence : sentence + 2].tolist()
        types = prose.types[start:end]
        ends_well = lexicon.words[types[-1]] in _END_MARKS
        if end - start <= _LONGEST_SENTENCE and (ends_well or is_mark[types].any()):
            continue
        # How good a place the start of each token is: after a clause, at a connective, at a space.
        spaced = prose.starts[start + 1 : end] > prose.ends[start : end - 1]
        merit = np.append(0, 4 * is_mark[types[:-1]] + spaced * (2 + is_opener[types[1:]]))
        position = 0
        while len(types) - position > 2 * _PIECE:
            nearest = position + 3 * _PIECE // 4
            position = nearest + int(merit[nearest : nearest + 3 * _PIECE // 4].argmax())
            cuts.append(start + position)
    return np.sort(np.append(bounds, np.array(cuts, bounds.dtype)))


def describe_form(prose: Prose, sentences: Sentences) -> dict[str, np.ndarray]:
    """Return what each sentence looks like, whatever it is about."""
    lexicon, bounds = prose.lexicon, sentences.tokens
    among = lexicon.among

    is_filler, is_connective = among(english.FILLERS), among(english.CONNECTIVES)
    classes = {
        "fillers": is_filler,
        "I and you": among(english.PERSONAL),
        "pronouns": among(english.POINTERS),
        "defining words": among(english.DEFINING),
        "reasoning words": among(english.REASONING),
        "names": lexicon.is_capitalised & ~lexicon.is_stop,
        "numbers": lexicon.flags(str.isdigit, lexicon.initials),
        "clauses": among(CLAUSE_MARKS),
        "quotation marks": among(_QUOTES),
        "symbols": ~lexicon.is_word & ~among(CLAUSE_MARKS | _END_MARKS | _QUOTES),
        "exclamation": among(frozenset("!！")),
        "question": among(frozenset("?？")),
    }
    owners = owners_of(bounds)
    counts = np.array(
        [
            np.bincount(owners[own[prose.types]], minlength=len(sentences))
            for own in classes.values()
        ],
        np.float32,
    ).T
    sizes = lengths_of(bounds)
    form = dict(zip(classes, np.sqrt(counts / sizes[:, None].astype(np.float32)).T))

    firsts, lasts = bounds[:-1], bounds[1:] - 1
    first = prose.types[firsts]
    # "But this …", "However, it …": the pointer may follow a connective and its comma.
    passed = is_connective | is_filler | classes["clauses"]
    subjects = firsts.copy()
    for _ in range(2):
        subjects += passed[prose.types[subjects]] & (subjects < lasts)
    stutters = np.append(prose.stems[1:] == prose.stems[:-1], False)
    opens_block = prose.block_bounds[sentences.blocks] == firsts
    starts_low = lexicon.flags(str.islower, lexicon.initials)
    return form | {
        "length": np.log(sentences.costs),
        "stutters": np.sqrt(np.bincount(owners, stutters, len(sizes)) / sizes),
        "opens on a pronoun": classes["pronouns"][prose.types[subjects]],
        "opens on a connective": is_connective[first],
        "opens in lower case": starts_low[first],
        "full stop": among(_END_MARKS)[prose.types[lasts]],
        "open quotation": counts[:, list(classes).index("quotation marks")] % 2 == 1,
        "breaks off": (lexicon.is_stop | is_filler)[prose.types[lasts]],
        "opens a paragraph": opens_block,
        "paragraph length": np.log(lengths_of(prose.block_bounds)[sentences.blocks].clip(max=300)),
        "names its speaker": sentences.has_label,
    }
