"""Let a model that reads the question beside each sentence correct the answer network."""

from collections.abc import Callable, Sequence

import numpy as np

from ..retrieval.inquiry import Inquiry

Reranker = Callable[[str, Sequence[str]], np.ndarray]


def rescored(
    reranker: Reranker, inquiry: Inquiry, logits: np.ndarray, verdict: np.ndarray
) -> tuple[np.ndarray, np.ndarray]:
    return logits, verdict
