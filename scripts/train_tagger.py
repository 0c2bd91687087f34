"""Train the small tagger on en_core_web_sm's tags for a sample of the training trees.

Usage: python scripts/train_tagger.py OUTPUT.msgpack TREES...
"""

import random
import sys
from collections import Counter, defaultdict
from collections.abc import Sequence

import numpy as np
import spacy
import srsly
from spacy.tokens import Doc
from thinc.api import Adam, fix_random_seed

from spacy_toc.common.readers.plain import plain_layout
from spacy_toc.common.text.prose import Prose, analyse
from spacy_toc.components.corpus import read_trees
from spacy_toc.titles.tagger import SUFFIX, UNKNOWN_WORD, Tagger, upstream_tags, windows
from spacy_toc.titles.tags import Tag

CHARACTERS_PER_SOURCE = 250_000
WORDS, SUFFIXES = 20_000, 2_000
EPOCHS, BATCH, LEARN_RATE = 4, 1024, 0.004
SURE_USES, SURE_SHARE, RARE_USES = 30, 0.98, 100
FORGET_WORD = 0.06  # So that endings and shapes learn to stand in for unknown words.


def sample(paths: Sequence[str]) -> list[str]:
    """Return as much text from each source, as paragraphs."""
    by_source: defaultdict[str, list[str]] = defaultdict(list)
    for source, document in read_trees(paths):
        by_source[source] += document.text.split("\n\n")
    chosen = []
    for paragraphs in by_source.values():
        random.shuffle(paragraphs)
        room = np.cumsum([len(paragraph) for paragraph in paragraphs]) < CHARACTERS_PER_SOURCE
        chosen += paragraphs[: room.sum()]
    random.shuffle(chosen)
    return chosen


def teacher_tags(paragraphs: list[str], prose: Prose) -> np.ndarray:
    teacher = spacy.load("en_core_web_sm", enable=["tok2vec", "tagger"])
    docs = teacher.pipe((f"{paragraph}\n\n" for paragraph in paragraphs), batch_size=32)
    return upstream_tags(Doc.from_docs(list(docs), ensure_whitespace=False), prose).astype(int)


def sole_tags(word_ids: np.ndarray, gold: np.ndarray, size: int) -> np.ndarray:
    counts = np.zeros((size, len(Tag)))
    np.add.at(counts, (word_ids, gold), 1)
    totals = counts.sum(axis=1)
    sure = (totals >= SURE_USES) & (counts.max(axis=1) >= SURE_SHARE * totals)
    return np.where(sure, counts.argmax(axis=1), -1).astype(np.int8)


def fit(tagger: Tagger, ids: np.ndarray, gold: np.ndarray) -> None:
    tagger.sole_tags = sole_tags(ids[0], gold, len(tagger.sole_tags))
    optimizer = Adam(LEARN_RATE)
    random_numbers = np.random.default_rng(0)
    # Rare words with one tag stay in, as examples of the unknown ones.
    rare = np.bincount(ids[0])[ids[0]] < RARE_USES
    lessons = np.flatnonzero((tagger.sole_tags[ids[0]] < 0) | rare)
    order = np.concatenate([random_numbers.permutation(lessons) for _ in range(EPOCHS)])
    for done, tokens in enumerate(batches := np.array_split(order, len(order) // BATCH)):
        optimizer.learn_rate = LEARN_RATE * (1 - done / len(batches))
        batch = ids[:, windows(tokens, len(gold)).ravel()]
        batch[0, random_numbers.random(batch.shape[1]) < FORGET_WORD] = UNKNOWN_WORD
        vectors, backprop_embed = tagger.embed.begin_update(batch.ravel())
        logits, backprop = tagger.classify.begin_update(vectors.reshape(3, len(tokens), -1).sum(0))
        gradient = tagger.classify.ops.softmax(logits)
        gradient[np.arange(len(tokens)), gold[tokens]] -= 1
        backprop_embed(
            np.tile(backprop(gradient / len(tokens)).reshape(batch.shape[1], -1), (3, 1))
        )
        tagger.embed.finish_update(optimizer)
        tagger.classify.finish_update(optimizer)


def main(output: str, *paths: str) -> None:
    fix_random_seed(0)
    paragraphs = sample(paths)
    text = "\n\n".join(paragraphs)
    prose = analyse(text, plain_layout(text), "en")
    gold = teacher_tags(paragraphs, prose)
    words = Counter(prose.lexicon.lowers[word] for word in prose.types.tolist())
    suffixes = Counter(word[-SUFFIX:] for word in words)
    tagger = Tagger(
        [word for word, _ in words.most_common(WORDS)],
        [suffix for suffix, _ in suffixes.most_common(SUFFIXES)],
    )
    held_out = len(gold) // 50
    fit(tagger, tagger.ids(prose.lexicon)[:, prose.types[held_out:]], gold[held_out:])
    agreement = np.mean(tagger.tag(prose.lexicon, prose.types[:held_out]) == gold[:held_out])
    print(f"{len(gold):,} tokens; agreement with the teacher on held-out text: {agreement:.1%}")
    srsly.write_msgpack(output, tagger.dump())


if __name__ == "__main__":
    main(*sys.argv[1:])
