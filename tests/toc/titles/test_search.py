"""The beams against exhaustive search, and the perceptron against hand-worked steps."""

from itertools import permutations, product

import numpy as np
import pytest

from spacy_toc.common.text.ragged import best_first
from spacy_toc.titles import free_search, ranking
from spacy_toc.titles.free_search import Vocabulary
from spacy_toc.titles.global_model import Lattice
from spacy_toc.titles.language_models import BOUNDARY_TAG, WordModel, fit_tag_model
from spacy_toc.titles.local_features import GROUPS, LocalFeatures, id_weights
from spacy_toc.titles.perceptron import Perceptron, score
from spacy_toc.titles.text import LONGEST_TITLE
from spacy_toc.titles.word_features import tfidf

PAPER = [group for group in GROUPS if group != "proposals"]


def paper_features(titler, words, groups=PAPER):
    return LocalFeatures(words, groups, titler.prefixes, words.text.clusters, titler.tag_model)


def title_score(weights, features, section, tokens):
    tokens = np.array([[*tokens, features.text.end]])
    return sum(
        score(weights, features(np.array([section]), tokens[:, :i], tokens[:, i]))[0]
        for i in range(tokens.shape[1])
    )


def test_a_wide_local_beam_equals_exhaustive_search(shortlist, titler, randomise):
    words = shortlist(3)
    text = words.text
    text.function_words = text.function_words[:1]
    features = paper_features(titler, words)
    weights = randomise(titler.local.averaged)
    beam = free_search.search(weights, Vocabulary(words), features, width=500)
    for section in range(words.tree.size):
        vocabulary = [*words.firsts[words.sections == section], text.and_]
        titles = [t for n in range(1, 5) for t in permutations(vocabulary, n) if t[-1] != text.and_]
        expected = sorted(
            (title_score(weights, features, section, t) for t in titles), reverse=True
        )
        assert beam.scores[beam.sections == section] == pytest.approx(expected, abs=1e-4)


def test_a_given_length_is_kept(shortlist, titler, randomise):
    words, lengths = shortlist(6), np.array([1, 4, 2, 3])
    features = paper_features(titler, words)
    weights = randomise(titler.local.averaged)
    beam = free_search.search(weights, Vocabulary(words, lengths), features, width=5)
    assert set(beam.sections) == {0, 1, 2, 3}
    assert ((beam.titles != words.text.end).sum(axis=1) == lengths[beam.sections]).all()


def test_whole_titles_score_as_their_words_do_one_by_one(shortlist, titler, randomise):
    features, weights = paper_features(titler, shortlist(4)), randomise(titler.local.averaged)
    beam = free_search.search(weights, Vocabulary(features.words), features, width=5)
    again = ranking.with_word_scores(beam._replace(scores=0 * beam.scores), weights, features)
    assert again.scores == pytest.approx(beam.scores, abs=1e-4)


def test_a_laso_update_is_the_gold_prefix_less_the_beam(shortlist, titler):
    words = shortlist(3)
    first, second, last = words.firsts[words.sections == 0]
    gold = np.full((words.tree.size, LONGEST_TITLE), words.text.end)
    gold[0, 0] = last
    perceptron = Perceptron(id_weights(titler.prefixes))
    features = paper_features(titler, words, ["tfidf"])
    words.text.function_words = words.text.function_words[:0]
    # All scores tie, so a beam of two keeps the first two words and loses the gold one. From the
    # gold word, it then keeps the two longer titles and loses the one that ends.
    assert free_search.learn(perceptron, Vocabulary(words), features, 2, gold) == 2
    rows = tfidf(words)[words.rows_of(np.zeros(3, int), np.array([first, second, last]))]
    assert perceptron.current["tfidf"] == pytest.approx(rows[2] - rows[0] - rows[1], abs=1e-6)
    assert perceptron.current["length"][2] == 1


@pytest.fixture
def lattice(shortlist, titler, randomise):
    words = shortlist(4)
    features = paper_features(titler, words)
    weights = randomise(titler.local.averaged)
    return Lattice(
        words.text, words.tree, free_search.search(weights, Vocabulary(words), features, 4)
    )


def test_a_wide_global_beam_equals_exhaustive_search(lattice, titler, randomise):
    for _ in range(5):
        weights = randomise(titler.global_.averaged)
        own, linked = lattice.score_tables(weights)

        def total(choices, own=own, linked=linked):
            return sum(
                own[node, choice] + linked[links, np.array(choices)[others], choice].sum()
                for node, choice in enumerate(choices)
                for links, others in [lattice.links_of(node)]
            )

        best = max(map(total, product(range(4), repeat=lattice.size)))
        assert total(lattice.search(weights, width=256)) == pytest.approx(best)


def test_the_global_model_learns_the_oracle(lattice):
    merits = np.zeros(lattice.is_real.shape)
    merits[:, 2] = 1
    perceptron = Perceptron({})
    errors = [lattice.learn(perceptron, 2, merits) for _ in range(30)]
    assert errors[0] > 0 and errors[-1] == 0
    assert lattice.search(perceptron.current, 2).tolist() == [2] * lattice.size


def test_the_average_is_the_mean_of_the_weights_after_each_step():
    perceptron, history = Perceptron({"values": np.zeros(2), "ids": np.zeros(3)}), []
    for amount in (1.0, 0.0, -2.0, 0.5):
        features = {"values": np.array([[1.0, 3.0]]), "ids": np.array([[2, 2]])}
        perceptron.add(features, np.array([amount]))
        perceptron.step()
        history.append(perceptron.current["values"].copy())
    assert perceptron.averaged["values"] == pytest.approx(np.mean(history, axis=0))
    assert perceptron.current["ids"].tolist() == [0, 0, -1]


def test_ngram_counts_equal_a_scan():
    words = np.random.default_rng(0).integers(0, 3, 60)
    model = WordModel(words)
    for gram in (gram for n in (2, 3) for gram in product(range(3), repeat=n)):
        uses = [i for i in range(10, 40) if tuple(words[i : i + len(gram)]) == gram]
        assert model.count([np.array([word]) for word in gram], 10, 40)[0] == len(uses)


def test_the_tag_model_is_a_distribution_that_prefers_what_it_saw():
    model = fit_tag_model(np.array([[5, 2, BOUNDARY_TAG]] * 3))
    assert np.exp(model).sum(axis=2) == pytest.approx(1, abs=1e-5)
    assert model[BOUNDARY_TAG, 5].argmax(axis=0).tolist() == [2, 2]


def test_best_first_equals_a_plain_sort():
    random = np.random.default_rng(0)
    groups, scores = random.integers(0, 5, 200), random.integers(-9, 9, 200) / 4
    order = sorted(range(200), key=lambda row: (groups[row], -scores[row]))
    expected = [row for group in range(5) for row in [r for r in order if groups[r] == group][:7]]
    assert best_first(groups, scores, 7)[0].tolist() == expected
