"""Open a ranker's weights of format 1, which named only its groups of features."""

import json
from pathlib import Path
from typing import Any

import numpy as np

from spacy_toc.common.ml.format_1 import row_network

_PAIR_FEATURES = "uses", "kind of pair", "first word", "second word"


def upgrade(weights: dict[str, Any]) -> dict[str, Any]:
    """Return them as the component stores them now."""
    if not weights:
        return {"features": [], "networks": {}}
    groups = json.loads(Path(__file__).with_suffix(".json").read_text("utf-8"))
    names = {
        "sentences": [n for g in weights["features"] for n in groups[g]],
        "pairs": _PAIR_FEATURES,
    }
    networks = {
        name: row_network(
            stored["shape"],
            stored["parameters"],
            features,
            np.array([stored["means"], stored["scales"]]),
        )
        for name, features in names.items()
        if (stored := weights[name])
    }
    return {"features": weights["features"], "networks": networks}
