"""Open a title model's weights of format 1, which named no features and had fixed style costs."""

from typing import Any

import numpy as np

from ..clusters.table import unpack_clusters
from ..common.ml.format_1 import row_network
from .global_model import LOCAL_SCALE
from .local_features import ClusterPrefixes
from .proposer import EXACT, ROUGE
from .style import UNIT

_CONTEXT = "place in the tree", "genre"
_FEATURES = {
    "word": [
        "position", "tfidf", "relatives", *_CONTEXT, "rank", "spread", "contexts",
        "weighty neighbours", "spelling", "typical meaning", "meaning", "section's meaning",
        "record",
    ],
    "stock": [*_CONTEXT, "opening tags", "meaning", "own meaning"],
    "title": [
        "form", "expectations", "competition", "stock score", "uses", "joining", "first phrase",
        "second phrase", *_CONTEXT, "head's meaning",
    ],
}  # fmt: skip
_STYLE_COSTS = {
    "vague word": 0.1, "chance link by of": 0.02, "chance link": 0.04, "only a modifier": 0.06,
    "never whole": 0.06, "ambiguous gerund": 0.06, "part of a name": 0.06, "joined by of": 0.03,
    "joined by and": 0.02, "unrelated pair": 0.1, "stray article": 0.08,
    "stock title in speech": 1, "stock title in writing": 0.1, "stock title at the opening": 0.25,
}  # fmt: skip
_EXACT_BONUS, _SCORE_UNIT = 0.4, 20_000.0


def upgrade(weights: dict[str, Any]) -> dict[str, Any]:
    """Return them as `Titler.load` takes them."""
    local, global_ = dict(weights["local"]), dict(weights["global"])
    trust: np.ndarray = local.pop("proposals")
    local |= {ROUGE: trust, EXACT: _EXACT_BONUS * trust}
    local |= {name: -cost / UNIT * trust for name, cost in _STYLE_COSTS.items()}
    global_["local"] = global_["local"] / LOCAL_SCALE
    return weights | {
        "prefixes": ClusterPrefixes.of(unpack_clusters(weights["clusters"])).names,
        "proposer": weights["proposer"] and _proposer(weights["proposer"]),
        "local": local,
        "global": global_,
        "score_unit": _SCORE_UNIT,
        "reach": 0,
    }


def _proposer(stored: dict[str, Any]) -> dict[str, Any]:
    networks = {
        name: row_network(shape, stored["networks"][name], _FEATURES[name])
        for name, shape in stored["shapes"].items()
    }
    phrasebook = stored["phrasebook"] | {"joins_phrases": True}
    return {"record": stored["record"], "phrasebook": phrasebook, "networks": networks}
