"""Pretrained transformers: a tiny one built here, and the real ones where they can be had."""

import json
from pathlib import Path

import numpy as np
import pytest
from spacy.cli.train import train

import spacy_qsum
import spacy_toc
from spacy_toc.common.ml import hub
from spacy_toc.common.runtime.errors import InputError
from spacy_toc.common.runtime.processes import ordered_map

pytest.importorskip("ctranslate2")

WORDS = "[UNK] [CLS] [SEP] the dam failed was built in why".split()  # noqa: SIM905
WIDTH = 16
ROOT = Path(__file__).parents[1]
BEES = (ROOT / "examples/beekeeping.txt").read_text("utf-8")
MODEL = "components.sentence_ranker.reranker.model.name"
TEXTS = ["The dam was built in 1931.", "The dam failed when its pipe leaked.", "Lunch is at noon."]


@pytest.fixture(scope="module")
def tiny(tmp_path_factory):
    from safetensors.numpy import save_file
    from tokenizers import Tokenizer, models, normalizers, pre_tokenizers, processors

    folder, random = tmp_path_factory.mktemp("tiny"), np.random.default_rng(0)
    tokenizer = Tokenizer(models.WordLevel({word: i for i, word in enumerate(WORDS)}, "[UNK]"))
    tokenizer.normalizer, tokenizer.pre_tokenizer = (
        normalizers.Lowercase(),
        pre_tokenizers.Whitespace(),
    )
    tokenizer.post_processor = processors.BertProcessing(("[SEP]", 2), ("[CLS]", 1))
    tokenizer.save(str(folder / "tokenizer.json"))
    tables = {"word": len(WORDS), "token_type": 2, "position": 64}
    shapes = {f"embeddings.{name}_embeddings.weight": (n, WIDTH) for name, n in tables.items()}
    parts = [f"attention.self.{name}" for name in ("query", "key", "value")]
    parts += ["attention.output.dense", "intermediate.dense", "output.dense"]
    norms = "embeddings", "encoder.layer.0.attention.output", "encoder.layer.0.output"
    for name in *(f"encoder.layer.0.{part}" for part in parts), "pooler.dense":
        shapes |= {f"{name}.weight": (WIDTH, WIDTH), f"{name}.bias": (WIDTH,)}
    shapes |= {
        f"{name}.LayerNorm.{kind}": (WIDTH,) for name in norms for kind in ("weight", "bias")
    }
    shapes |= {"classifier.weight": (1, WIDTH), "classifier.bias": (1,)}
    weights = {
        name: random.normal(0, 0.5, shape).astype(np.float32) for name, shape in shapes.items()
    }
    save_file(weights, folder / "model.safetensors")
    config = {"model_type": "bert", "num_hidden_layers": 1, "num_attention_heads": 2}
    config |= {"hidden_act": "gelu", "layer_norm_eps": 1e-12, "max_position_embeddings": 64}
    (folder / "config.json").write_text(json.dumps(config))
    return folder


def test_a_folder_can_be_the_cross_encoder(tiny, tmp_path):
    summarizer = spacy_qsum.load("accurate", config={MODEL: str(tiny)})
    found = summarizer.index(TEXTS).summarize("Why did the dam fail?")
    assert found.confidence != spacy_qsum.load().index(TEXTS).summarize(found.query).confidence
    summarizer.nlp.to_disk(tmp_path)
    assert spacy_qsum.load(tmp_path).index(TEXTS).summarize(found.query) == found


def test_a_texts_vector_does_not_depend_on_its_batch(tiny):
    from spacy_toc.common.ml.transformer import TransformerEncoder

    encoder = TransformerEncoder(str(tiny), None, 32, 1)
    together = encoder.encode(["the dam " * 40, "why", "built in"])
    assert together.shape == (3, encoder.width) == (3, WIDTH)
    np.testing.assert_allclose(together[1], encoder.encode(["why"])[0], atol=0.02)


def test_what_is_lacking_is_named(tmp_path, monkeypatch):
    with pytest.raises(InputError, match=r"lacks config\.json"):
        hub.model_folder(str(tmp_path))
    monkeypatch.setattr("huggingface_hub.constants.HF_HUB_OFFLINE", True)
    with pytest.raises(InputError, match="cannot download"):
        hub.model_folder("example/not-a-model")
    monkeypatch.setattr(hub, "find_spec", lambda _: None)
    with pytest.raises(InputError, match=r"\[accurate\]"):
        spacy_qsum.load("accurate")


def test_the_real_cross_encoder_understands_other_words():
    texts = [*TEXTS, "The dam has a footpath.", "Nobody lost their life in the flood."]
    try:
        found = spacy_qsum.load("accurate").index(texts).summarize("Why did the dam break?")
    except InputError as error:
        if "cannot download" not in str(error):
            raise
        pytest.skip("the hub cannot be reached")
    assert found.sentences[0].text == TEXTS[1]


def test_both_outline_models_learn_to_read_a_context_encoder(tiny, tmp_path):
    paragraphs = BEES.strip().split("\n\n")
    children = [
        {"title": title, "text": "\n\n".join(paragraphs[3 * n : 3 * n + 3])}
        for n, title in enumerate(["Colony", "Hive site", "Clothing", "Swarming", "Mites"])
    ]
    (trees := tmp_path / "trees.jsonl").write_text(json.dumps({"children": children}))
    overrides = {"paths.train": str(trees), "paths.dev": str(trees), "training.max_steps": 3}
    train(
        ROOT / "configs/accurate.cfg",
        tmp_path,
        overrides=overrides | {"paths.transformer": str(tiny)},
    )
    nlp = spacy_toc.load(tmp_path / "model-last")
    word = nlp.get_pipe("toc_title_generator").titler.proposer.networks["word"]
    assert "in context" in word.features
    assert "in context" in nlp.get_pipe("toc_segmenter").boundaries.network.features
    assert "Swarming" in [section["title"] for section in nlp(BEES)._.toc_sections]
    assert spacy_toc.merge(paragraphs, nlp).sections
    with pytest.raises(InputError, match="another width"):
        name = "components.toc_title_generator.context.name"
        spacy_toc.load("accurate", config={name: str(tiny)})(BEES)


def test_the_real_encoder_outlines():
    try:
        doc = spacy_toc.load("accurate")(BEES)
    except InputError as error:
        if "cannot download" not in str(error):
            raise
        pytest.skip("the hub cannot be reached")
    assert "Honey harvest" in [span.label_ for span in doc.spans["toc"]]


def test_a_lone_job_gives_its_cores_to_the_transformer(tiny, monkeypatch):
    import ctranslate2

    from spacy_toc.common.ml.transformer import TransformerEncoder

    threads, real = [], ctranslate2.Encoder

    def spy(*arguments, **options):
        threads.append(options["intra_threads"])
        return real(*arguments, **options)

    monkeypatch.setattr(ctranslate2, "Encoder", spy)
    for jobs in 1, 2:
        encoder = TransformerEncoder(str(tiny), None, 32, 1)
        (vectors,) = ordered_map(lambda encoder=encoder: encoder.encode, [["why"]], jobs)
        assert vectors.shape == (1, WIDTH)
    assert threads == [1, 2]
