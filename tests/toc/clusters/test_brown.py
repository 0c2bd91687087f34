import itertools
from collections import Counter
from math import log

import numpy as np
import pytest

from spacy_toc.clusters import bigrams as counting
from spacy_toc.clusters.bigrams import count_bigrams
from spacy_toc.clusters.brown import assign_classes, brown_paths, merges


def random_tokens(seed, words=14, size=400):
    rng = np.random.default_rng(seed)
    transitions = rng.dirichlet(np.full(words, 0.3), words)
    tokens = [0]
    for _ in range(size):
        tokens.append(rng.choice(words, p=transitions[tokens[-1]]))
    return [f"w{token}" for token in tokens]


def mutual_information(tokens, class_of):
    labels = [class_of[token] for token in tokens]
    sizes, total = Counter(labels), len(labels)
    pairs = Counter(zip(labels, labels[1:] + labels[:1]))
    return sum(n / total * log(n * total / (sizes[a] * sizes[b])) for (a, b), n in pairs.items())


def merged(class_of, kept, absorbed):
    return {word: kept if label == absorbed else label for word, label in class_of.items()}


@pytest.mark.parametrize(("seed", "repeats"), [(0, 1), (1, 1), (2, 1), (3, 1), (4, 10_000)])
def test_each_merge_is_the_best_one(seed, repeats):
    tokens = random_tokens(seed)
    bigrams = count_bigrams([tokens])
    bigrams.counts *= repeats  # Takes the counts past the table of logarithms.
    classes = assign_classes(bigrams, 11)
    class_of = dict(zip(bigrams.words, classes.tolist()))
    for kept, absorbed in merges(bigrams, classes):
        pairs = itertools.combinations(set(class_of.values()), 2)
        best = max(mutual_information(tokens, merged(class_of, *pair)) for pair in pairs)
        class_of = merged(class_of, kept, absorbed)
        assert mutual_information(tokens, class_of) == pytest.approx(best, abs=1e-9)
    assert len(set(class_of.values())) == 1


@pytest.mark.parametrize("seed", range(4))
def test_no_single_move_improves_the_classes(seed):
    tokens = random_tokens(seed)
    bigrams = count_bigrams([tokens])
    class_of = dict(zip(bigrams.words, assign_classes(bigrams, 4).tolist()))
    found = mutual_information(tokens, class_of)
    assert set(class_of.values()) == set(range(4))
    for word, label in itertools.product(class_of, range(4)):
        assert mutual_information(tokens, class_of | {word: label}) <= found + 1e-9


def test_words_used_alike_share_a_leaf():
    groups = [["the", "a"], ["cat", "dog", "fox"], ["ran", "slept", "ate"], ["."]]
    bigrams = count_bigrams(itertools.product(*groups))
    paths = dict(zip(bigrams.words, brown_paths(bigrams, 4)))
    assert [len({paths[word] for word in group}) for group in groups] == [1, 1, 1, 1]
    assert sum(0.5 ** len(path) for path in set(paths.values())) == 1  # A full binary tree.


@pytest.mark.parametrize(("tokens", "paths"), [("", []), ("a a", ["0"]), ("a b a", ["0", "1"])])
def test_fewer_words_than_clusters(tokens, paths):
    assert brown_paths(count_bigrams([tokens.split()]), 10) == paths


def test_counts_do_not_depend_on_the_chunks(monkeypatch):
    monkeypatch.setattr(counting, "_LEAST_BATCH", 10)
    tokens = random_tokens(0)
    bigrams = count_bigrams([[], *(tokens[i : i + 7] for i in range(0, len(tokens), 7)), []])
    words = np.array(bigrams.words)
    pairs = dict(zip(zip(words[bigrams.firsts], words[bigrams.seconds]), bigrams.counts))
    assert pairs == Counter(zip(tokens, tokens[1:] + tokens[:1]))
    assert list(zip(bigrams.words, bigrams.frequencies)) == Counter(tokens).most_common()
