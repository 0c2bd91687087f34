"""Run a pretrained BERT or XLM-RoBERTa model in 8 bits, with CTranslate2."""

import json
from collections.abc import Iterator, Sequence
from functools import cached_property
from tempfile import TemporaryDirectory
from typing import Any, NamedTuple

import numpy as np

from ..runtime.cores import CORES
from ..runtime.errors import InputError
from .encoders import Encoder
from .hub import model_folder, require_libraries
from .vectors import unit_length

_BATCH = 8
_KINDS = {"bert": 0, "roberta": 2, "xlm-roberta": 2}  # Each with its first position.
_Weights = dict[str, np.ndarray]


class _Loaded(NamedTuple):
    tokenizer: Any
    model: Any
    classifier: tuple[np.ndarray, np.ndarray] | None


class Transformer:
    """A model by its name on Hugging Face or its folder. It is loaded at first use."""

    def __init__(
        self, name: str, revision: str | None, max_tokens: int, threads: int, layers: int = 0
    ) -> None:
        """`layers` runs only so many of the first ones."""
        require_libraries()
        self.name, self.revision, self.layers = name, revision, layers
        self.max_tokens, self.threads = max_tokens, threads

    def __getstate__(self) -> dict[str, Any]:
        return {name: value for name, value in vars(self).items() if name != "_loaded"}

    def run(self, inputs: Sequence[Any]) -> Iterator[tuple[list[int], list[Any], Any]]:
        """Yield, batch by batch: which inputs, their encodings, and the output.

        An input is a text, a tuple of two, or a list of words.
        """
        tokenizer, model, _ = self._loaded
        encodings = [
            tokenizer.encode(*given)
            if isinstance(given, tuple)
            else tokenizer.encode(given, is_pretokenized=isinstance(given, list))
            for given in inputs
        ]
        order = sorted(range(len(inputs)), key=lambda i: len(encodings[i]))  # To pad little.
        for first in range(0, len(order), _BATCH):
            batch = [encodings[i] for i in order[first : first + _BATCH]]
            output = model.forward_batch(
                [e.ids for e in batch], token_type_ids=[e.type_ids for e in batch]
            )
            yield order[first : first + _BATCH], batch, output

    @cached_property
    def _loaded(self) -> _Loaded:
        import ctranslate2
        from safetensors.numpy import load_file
        from tokenizers import Tokenizer

        folder = model_folder(self.name, self.revision)
        try:
            config = json.loads((folder / "config.json").read_bytes())
            if config.get("model_type") not in _KINDS:
                raise InputError(f"{self.name}: only {', '.join(_KINDS)} models can be run")
            stored = load_file(folder / "model.safetensors")
            weights = {
                name.removeprefix("bert.").removeprefix("roberta."): w for name, w in stored.items()
            }
            tokenizer = Tokenizer.from_file(str(folder / "tokenizer.json"))
            spec = _specify(config, weights, self.layers)
        except (InputError, MemoryError):
            raise
        except Exception as error:  # These libraries raise bare exceptions for a damaged file.
            raise InputError(f"{folder}: the model is damaged ({error!r}): delete it") from None
        tokenizer.no_padding()
        tokenizer.enable_truncation(min(self.max_tokens, config["max_position_embeddings"] - 2))
        with TemporaryDirectory() as converted:
            spec.save(converted)
            threads = max(self.threads, CORES.get())
            model = ctranslate2.Encoder(converted, compute_type="auto", intra_threads=threads)
        head = next(
            (h for h in ("classifier.out_proj", "classifier") if f"{h}.weight" in weights), None
        )
        return _Loaded(
            tokenizer, model, (weights[f"{head}.weight"], weights[f"{head}.bias"]) if head else None
        )


class CrossEncoder(Transformer):
    """Reads a question beside each passage."""

    def __call__(self, question: str, passages: Sequence[str]) -> np.ndarray:
        """Return the logit that each passage answers the question."""
        if self._loaded.classifier is None:
            raise InputError(f"{self.name}: not a cross-encoder, since it has no classifier")
        (weights, biases), logits = self._loaded.classifier, np.zeros(len(passages))
        for which, _, output in self.run([(question, passage) for passage in passages]):
            logits[which] = np.asarray(output.pooler_output) @ weights[-1] + biases[-1]
        return logits


class TransformerEncoder(Transformer, Encoder):
    """A text's vector is the mean of its word pieces' last states."""

    @cached_property
    def fingerprint(self) -> str:
        return f"{self.name}@{self.revision}:{self.layers}"

    def encode(self, texts: Sequence[str]) -> np.ndarray:
        vectors: list[Any] = [None] * len(texts)
        for which, encodings, output in self.run(texts):
            for i, encoding, states in zip(which, encodings, np.asarray(output.last_hidden_state)):
                vectors[i] = states[: len(encoding)].mean(axis=0)
        return unit_length(np.array(vectors, np.float32))

    def encode_words(self, texts: Sequence[Sequence[str]]) -> list[np.ndarray]:
        vectors: list[Any] = [None] * len(texts)
        for which, encodings, output in self.run(list(map(list, texts))):
            for i, encoding, states in zip(which, encodings, np.asarray(output.last_hidden_state)):
                sums = np.zeros((len(texts[i]) + 1, states.shape[1]), np.float32)
                owners = [-1 if word is None else word for word in encoding.word_ids]
                np.add.at(sums, owners, states[: len(owners)])
                vectors[i] = unit_length(sums[:-1])
        return vectors


def _specify(config: dict[str, Any], weights: _Weights, layers: int) -> Any:
    """Hand the weights to CTranslate2 under its own names. Its converter would need PyTorch."""
    from ctranslate2 import specs
    from ctranslate2.specs.common_spec import Activation, EmbeddingsMerge

    def fill(part: Any, *names: str) -> None:
        fields = ("gamma", "beta") if "LayerNorm" in names[0] else ("weight", "bias")
        for field, stored in zip(fields, ("weight", "bias")):
            setattr(part, field, np.concatenate([weights[f"{name}.{stored}"] for name in names]))

    pooler = next(
        (name for name in ("classifier.dense", "pooler.dense") if f"{name}.weight" in weights), None
    )
    encoder = specs.TransformerEncoderSpec(
        min(layers or config["num_hidden_layers"], config["num_hidden_layers"]),
        config["num_attention_heads"],
        pre_norm=False,
        activation=Activation.RELU if config["hidden_act"] == "relu" else Activation.GELU,
        layernorm_embedding=True,
        num_source_embeddings=2,
        embeddings_merge=EmbeddingsMerge.ADD,
    )
    spec = specs.TransformerEncoderModelSpec(encoder, pooling_layer=bool(pooler))
    encoder.scale_embeddings = False
    words, types = (
        weights[f"embeddings.{kind}_embeddings.weight"] for kind in ("word", "token_type")
    )
    encoder.embeddings[0].weight, encoder.embeddings[1].weight = words, types[[0, -1]]
    positions = weights["embeddings.position_embeddings.weight"]
    encoder.position_encodings.encodings = positions[_KINDS[config["model_type"]] :]
    fill(encoder.layernorm_embedding, "embeddings.LayerNorm")
    if pooler:
        fill(spec.pooler_dense, pooler)
    for number, layer in enumerate(encoder.layer):
        own, attention = f"encoder.layer.{number}", layer.self_attention
        fill(
            attention.linear[0],
            *(f"{own}.attention.self.{part}" for part in ("query", "key", "value")),
        )
        fill(attention.linear[1], f"{own}.attention.output.dense")
        fill(attention.layer_norm, f"{own}.attention.output.LayerNorm")
        fill(layer.ffn.linear_0, f"{own}.intermediate.dense")
        fill(layer.ffn.linear_1, f"{own}.output.dense")
        fill(layer.ffn.layer_norm, f"{own}.output.LayerNorm")
    spec.register_vocabulary(list(map(str, range(len(words)))))  # It is given ids, never tokens.
    spec.config.unk_token, spec.config.layer_norm_epsilon = "0", config["layer_norm_eps"]
    spec.validate()
    spec.optimize(quantization="int8")
    return spec
