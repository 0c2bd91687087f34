"""Open a segmenter's weights of format 1, which named no features."""

from typing import Any

_FEATURES = [
    "sizes", "place", "form", "speakers", "has vectors", "chains", "cohesion of stems",
    "cohesion of meanings", "generality",
]  # fmt: skip
_SHAPE = {"numbers": 220, "ids": 64, "outputs": 3}
_FLOW_LIMIT = 1.25


def upgrade(weights: dict[str, Any]) -> dict[str, Any]:
    """Return them as `BoundaryModel.load` takes them."""
    settings, parameters = weights["settings"], weights["network"]
    network = {
        "features": _FEATURES,
        "shape": _SHAPE | {"id_range": len(parameters[0])},
        "scaling": None,
        "sizes": {"width": settings["width"], "reaches": settings["reaches"], "id_width": 16},
        "parameters": parameters,
    }
    words = {"lang": settings["lang"], "cues": settings["cues"]}
    return words | {"network": network, "flow_limit": _FLOW_LIMIT, "tidy": False}
