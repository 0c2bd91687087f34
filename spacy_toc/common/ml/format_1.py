"""Open a network over rows that was saved in format 1."""

from collections.abc import Sequence
from typing import Any


def row_network(
    shape: dict[str, Any], parameters: list[Any], features: Sequence[str], scaling: Any = None
) -> dict[str, Any]:
    """Return it as `Network.load` takes it."""
    return {
        "features": list(features),
        "shape": {name: shape[name] for name in ("numbers", "ids", "id_range", "outputs")},
        "scaling": scaling,
        "sizes": {"hidden": list(shape["hidden"]), "id_width": shape["id_width"]},
        "parameters": parameters,
    }
