"""Small thinc networks over rows of numbers and ids, and how their weights are stored."""

from collections.abc import Callable, Sequence
from typing import Any, NamedTuple

import numpy as np
from thinc.api import Linear, Model, NumpyOps, Relu, chain

_CHUNK = 2048  # Rows predicted at a time, so that activations stay in the processor's cache.
_ONE_THREAD = 1 << 18  # OpenBLAS shares out larger products, which costs more than it saves.


class _SingleThreadOps(NumpyOps):
    """Multiplies by NumPy, which is faster than thinc's BLIS, in pieces too small for threads."""

    def gemm(
        self, x: Any, y: Any, out: Any = None, trans1: bool = False, trans2: bool = False
    ) -> Any:
        if trans1:  # A gradient's sum over all rows, which cannot be cut up by rows.
            return super().gemm(x, y, out=out, trans1=True, trans2=trans2)
        y = np.ascontiguousarray(y.T if trans2 else y)
        out = np.empty((len(x), y.shape[1]), np.float32) if out is None else out
        step = max(8, _ONE_THREAD // max(y.size, 1))
        whole = len(x) - len(x) % step
        np.matmul(
            x[:whole].reshape(-1, step, len(y)), y, out=out[:whole].reshape(-1, step, y.shape[1])
        )
        np.matmul(x[whole:], y, out=out[whole:])
        return out


def on_one_core(network: Model) -> Model:
    """Run a network on one CPU core, also in a program that gives spaCy a GPU."""
    for node in network.walk():
        node.ops = _SingleThreadOps()
    return network


class Rows(NamedTuple):
    """A network's input: for each item, some numbers and some ids in one shared range."""

    numbers: np.ndarray
    ids: np.ndarray

    def take(self, which: np.ndarray | slice) -> "Rows":
        """Return the chosen rows."""
        return Rows(self.numbers[which], self.ids[which])


def build_network(
    *, numbers: int, ids: int, id_range: int, id_width: int, hidden: Sequence[int], outputs: int
) -> Model[Rows, np.ndarray]:
    """Embed the ids, set them beside the numbers, and apply layers of rectified units."""
    table: Any = np.random.normal(0, 0.05, (id_range, id_width)).astype(np.float32)  # noqa: NPY002
    widths = [numbers + ids * id_width, *hidden]
    layers = [Relu(width, before) for before, width in zip(widths, hidden)]
    above: Model = chain(*layers, Linear(outputs, widths[-1]))
    network = on_one_core(chain(Model("embed_rows", _embed_rows, params={"E": table}), above))
    for layer in above.layers:
        layer.initialize()
    return network


def _embed_rows(model: Model, rows: Rows, is_train: bool) -> tuple[np.ndarray, Callable]:
    table: Any = model.get_param("E")
    size, numbers = rows.numbers.shape
    embedded = table.take(rows.ids, axis=0).reshape(size, rows.ids.shape[1] * table.shape[1])

    def backprop(gradient: np.ndarray) -> None:
        values: Any = np.ascontiguousarray(gradient[:, numbers:]).reshape(-1, table.shape[1])
        ids: Any = rows.ids.ravel().astype(np.int32)
        table_gradient: Any = np.zeros_like(table)
        if len(ids):
            model.ops.scatter_add(table_gradient, ids, values)
        model.inc_grad("E", table_gradient)

    return np.concatenate([rows.numbers, embedded], axis=1, dtype=np.float32), backprop


def predict(network: Model, rows: Rows) -> np.ndarray:
    """Apply a network to any number of rows, none included."""
    outputs = np.empty((len(rows.ids), network.get_dim("nO")), np.float32)
    for start in range(0, len(outputs), _CHUNK):
        chunk = slice(start, start + _CHUNK)
        outputs[chunk] = network.predict(rows.take(chunk))
    return outputs


def sigmoid(logits: np.ndarray) -> np.ndarray:
    """The logistic function, safe from overflow."""
    return 0.5 + 0.5 * np.tanh(0.5 * logits)


def dump_network(network: Model) -> list[np.ndarray]:
    """Return the parameters in half precision."""
    return [node.get_param(name).astype(np.float16) for node, name in _parameters(network)]


def load_network(network: Model, parameters: Sequence[np.ndarray]) -> None:
    """Fill a network of the same shape with what `dump_network` returned."""
    for (node, name), values in zip(_parameters(network), parameters, strict=True):
        node.set_param(name, values.astype(np.float32))  # type: ignore[arg-type]


def _parameters(network: Model) -> list[tuple[Any, str]]:
    return [(node, name) for node in network.walk() for name in node.param_names]
