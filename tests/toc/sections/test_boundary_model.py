import itertools
import json
from pathlib import Path

import numpy as np
import pytest
import spacy
from spacy.cli.train import train
from thinc.api import fix_random_seed

from spacy_toc.common.bridge.outline import get_sections
from spacy_toc.common.document.sections import Section
from spacy_toc.common.ml.layers import Rows
from spacy_toc.sections import cohesion, features
from spacy_toc.sections.decoding import LevelDecoder, Policy
from spacy_toc.sections.network import build_boundary_network
from spacy_toc.sections.scores import average_scores, score_sections
from spacy_toc.sections.stretches import word_starts

CONFIG = Path(__file__).parents[3] / "configs" / "segmenter.cfg"


@pytest.mark.parametrize("seed", range(12))
def test_choice_equals_exhaustive_search(seed):
    rng = np.random.default_rng(seed)
    size, fewest, policy = 11, 25, Policy(1.0, 0.2, 0.5)
    chances = rng.uniform(0.3, 1, size) * rng.choice([0.2, 0.4, 0.9])
    positions = np.append(0, rng.integers(5, 40, size).cumsum())
    chooser = LevelDecoder(chances, positions[:-1], policy)
    window = chooser.window

    def value(cuts):
        if np.diff(positions[[0, *cuts, size]]).min() < fewest:
            return -np.inf
        total = sum(policy.exactness * window * (chances[cut] - policy.threshold) for cut in cuts)
        for gaps in (range(i + 1, i + window + 1) for i in range(size - window)):
            unbroken = np.prod(1 - chances[gaps])
            total += 1 - unbroken if set(gaps) & set(cuts) else unbroken
        return total

    subsets = (c for n in range(size) for c in itertools.combinations(range(1, size), n))
    chosen = chooser.choose(0, size, (0, positions[-1]), fewest)
    assert value(chosen) == pytest.approx(max(map(value, subsets)))


def test_window_cosines_equal_those_of_summed_vectors():
    vectors = np.random.default_rng(0).uniform(size=(9, 5)).astype(np.float32) * 10
    lefts, rights = spans = cohesion.windows(np.arange(10) * 100)
    found = cohesion.Cosines.of(np.array([vectors] * 2)).across_gaps(spans)
    across = found[:, 4]
    for cosine, left, right in zip(across, lefts[:, 4], rights[:, 4]):
        before, after = vectors[left:4].sum(0), vectors[4:right].sum(0)
        expected = before @ after / np.linalg.norm(before) / np.linalg.norm(after)
        assert cosine == pytest.approx(expected, abs=1e-3)


def test_gradient_equals_finite_differences_and_passages_stay_apart():
    fix_random_seed(0)
    rng = np.random.default_rng(0)
    network = build_boundary_network(4, [1, 3], 16)
    columns = features.OPENING + features.CLOSING + features.SAMPLE
    passages = [
        Rows(rng.normal(size=(size, 9)), rng.integers(6, size=(size, columns)))
        for size in (5, 1, 7)
    ]
    network.initialize(X=passages, Y=np.zeros((1, 3), np.float32))
    logits, backprop = network.begin_update(passages)
    np.testing.assert_allclose(logits[6:], network.predict(passages[2:]), atol=1e-4)
    direction = rng.normal(size=logits.shape).astype(np.float32)
    backprop(direction)
    table = network.get_param("E")
    step = 1e-3 * rng.normal(size=table.shape).astype(np.float32)
    losses = []
    for sign in 1, -1:
        network.set_param("E", table + sign * step)
        losses.append((network.predict(passages) * direction).sum())
    expected = (network.get_grad("E") * step).sum()
    assert (losses[0] - losses[1]) / 2 == pytest.approx(expected, rel=0.05)


def test_words_are_those_of_split_or_ideographs():
    assert word_starts(" a\u3000bc,\n\n🐝 蜜蜂。").tolist() == [1, 3, 8, 10, 11]


def test_scores_worked_by_hand():
    text = "word\n\n" * 8
    gold = [Section(0, 24, 1), Section(24, 48, 1)]
    predicted = [Section(0, 31, 1), Section(0, 24, 2), Section(24, 31, 2), Section(31, 48, 1)]
    scores = score_sections(gold, predicted, text)
    # Six windows of two gaps each; cuts before paragraphs 4 and 5, where only 4 is right.
    assert scores == pytest.approx({"pk": 1 / 6, "windowdiff": 2 / 6, "f1": 2 / 3, "pk_top": 2 / 6})
    assert score_sections(gold[:1], predicted, text) == {}
    rows = [("a", {"pk": 0.0}), ("a", {"pk": 0.5}), ("a", {}), ("b", {"pk": 0.75})]
    assert average_scores(rows) == {"pk": 0.5}


def test_spacy_train_overfits_a_tiny_corpus(tmp_path, parts):
    # Sections that ignore the subjects: only learning can find them.
    paragraphs = "\n\n".join(parts).split("\n\n")[:24]
    starts = [0, 3, 9, 11, 16, 20, 24]
    leaves = [{"text": "\n\n".join(paragraphs[a:b])} for a, b in itertools.pairwise(starts)]
    children = [{"text": "", "children": leaves[:2]}, {"text": "", "children": leaves[2:]}]
    trees = tmp_path / "trees.jsonl"
    trees.write_text(json.dumps({"id": "t", "text": "", "children": children}))
    overrides = {"paths.train": str(trees), "paths.dev": str(trees), "training.dropout": 0.0}
    overrides |= {"training.max_steps": 200, "training.eval_frequency": 199}
    train(CONFIG, tmp_path, overrides=overrides)

    text = "\n\n".join(paragraphs)
    nlp = spacy.load(tmp_path / "model-best", config={"components.toc_segmenter.tidy": False})
    sections = get_sections(nlp(text))
    assert [section.depth for section in sections] == [1, 2, 2, 1, 2, 2, 2, 2]
    found = [text[s.start : s.end].strip() for s in sections if s.depth == 2]
    assert found == [leaf["text"] for leaf in leaves]

    blank = spacy.blank("en")
    segmenter = blank.add_pipe("toc_segmenter", config={"tidy": False})
    segmenter.from_bytes(nlp.get_pipe("toc_segmenter").to_bytes())
    assert [s.start for s in get_sections(blank(text))] == [s.start for s in sections]


def test_initialize_keeps_the_bundled_weights(segment, parts):
    nlp = spacy.blank("en")
    nlp.add_pipe("toc_segmenter")
    nlp.initialize()
    text = "\n\n".join(parts)
    assert get_sections(nlp(text)) == segment(text)
