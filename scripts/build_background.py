"""Make the English background table: each common stem's IDF and its vector.

Usage: python scripts/build_background.py DATA OUTPUT.npz

A stem's vector is all-MiniLM-L6-v2's embedding of its commonest word, reduced by PCA.
Needs `pip install huggingface_hub onnxruntime "tokenizers<1"`.
"""

import sys
from collections import Counter, defaultdict
from collections.abc import Iterator
from pathlib import Path

import numpy as np
import onnxruntime
import srsly
from huggingface_hub import hf_hub_download
from tokenizers import Tokenizer

from spacy_toc.common.lang.profile import get_profile
from spacy_toc.common.lang.table import VECTOR_SCALE, WIDTH
from spacy_toc.common.text.lexicon import Lexicon
from spacy_toc.common.text.scanning import scan
from spacy_toc.components.corpus import read_trees

TEACHER = "Xenova/all-MiniLM-L6-v2"
TEACHER_WIDTH = 384
STEMS = 40_000
PASSAGE_TOKENS = 300
BATCH = 256


def training_texts(data: Path) -> Iterator[str]:
    yield from (document.text for _, document in read_trees(data / "toc" / "train"))
    for name in ("qmsum", "squality", "mediqa"):
        for topic in srsly.read_gzip_jsonl(data / "qsum" / name / "train.jsonl.gz"):
            yield from topic["documents"]


def count_stems(data: Path) -> tuple[list[str], list[str], np.ndarray]:
    """Return the commonest stems, the commonest word of each, and IDF (unknown first)."""
    passages: Counter[str] = Counter()
    words: defaultdict[str, Counter[str]] = defaultdict(Counter)
    total = 0
    for text in training_texts(data):
        tokens = scan(text)
        lexicon = Lexicon(tokens.words, get_profile("en"))
        stems = lexicon.stem_ids[tokens.types]
        for start in range(0, len(stems), PASSAGE_TOKENS):
            total += 1
            seen = np.unique(stems[start : start + PASSAGE_TOKENS])
            passages.update(lexicon.stems[stem] for stem in seen.tolist())
        for word, stem, uses in zip(lexicon.lowers, lexicon.stem_ids, np.bincount(tokens.types)):
            if word.replace("-", "").replace("'", "").isalpha():
                words[lexicon.stems[stem]][word] += uses
    # A rare compound is served by the vector of its last part.
    kept = (s for s, n in passages.most_common() if s in words and ("-" not in s or n >= 5))
    common = list(kept)[:STEMS]
    idf = np.log(total / np.array([0.5] + [passages[stem] for stem in common]))
    return common, [words[stem].most_common(1)[0][0] for stem in common], idf


def embed(words: list[str]) -> np.ndarray:
    tokenizer = Tokenizer.from_file(hf_hub_download(TEACHER, "tokenizer.json"))
    session = onnxruntime.InferenceSession(hf_hub_download(TEACHER, "onnx/model.onnx"))
    pieces = [word.ids[: sum(word.attention_mask)] for word in map(tokenizer.encode, words)]
    lengths = np.array([len(ids) for ids in pieces])
    vectors = np.zeros((len(words), TEACHER_WIDTH), np.float32)
    for length in np.unique(lengths):
        alike = np.flatnonzero(lengths == length)
        for batch in np.array_split(alike, 1 + len(alike) // BATCH):
            ids = np.array([pieces[word] for word in batch])
            inputs = {"input_ids": ids, "attention_mask": 0 * ids + 1, "token_type_ids": 0 * ids}
            vectors[batch] = session.run(None, inputs)[0].mean(axis=1)
    return unit(vectors)


def unit(vectors: np.ndarray) -> np.ndarray:
    return vectors / np.linalg.norm(vectors, axis=1, keepdims=True)


def main(data: str, output: str) -> None:
    stems, words, idf = count_stems(Path(data))
    vectors = embed(words)
    vectors -= vectors.mean(axis=0)
    axes = np.linalg.eigh(vectors.T @ vectors)[1][:, ::-1][:, :WIDTH]
    reduced = np.vstack([np.zeros(WIDTH), unit(vectors @ axes)])
    np.savez(
        output,
        stems=np.frombuffer("\n".join(stems).encode(), np.uint8),
        vectors=np.clip(np.rint(reduced * VECTOR_SCALE), -127, 127).astype(np.int8),
        idf=idf.astype(np.float16),
    )


if __name__ == "__main__":
    main(*sys.argv[1:])
