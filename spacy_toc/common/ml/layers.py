"""The thinc layers that several models share."""

from collections.abc import Callable, Sequence
from typing import Any, NamedTuple

import numpy as np
from thinc.api import Linear, Model, NumpyOps, Relu, chain

from .vectors import multiply


class Rows(NamedTuple):
    """A network's input: for each item, some numbers and some ids in one shared range."""

    numbers: np.ndarray
    ids: np.ndarray

    def take(self, which: np.ndarray | slice) -> "Rows":
        """Return the chosen rows."""
        return Rows(self.numbers[which], self.ids[which])


class _SingleThreadOps(NumpyOps):
    """Works by NumPy, whose BLAS is three times as fast as thinc's BLIS."""

    def gemm(
        self, x: Any, y: Any, out: Any = None, trans1: bool = False, trans2: bool = False
    ) -> Any:
        return multiply(x.T if trans1 else x, y.T if trans2 else y, out)

    def relu(self, X: Any, inplace: bool = False) -> Any:
        return np.maximum(X, 0, out=X if inplace else None)


def on_one_core(model: Model) -> Model:
    """Run a model on one CPU core, also in a program that gives spaCy a GPU."""
    for node in model.walk():
        node.ops = _SingleThreadOps()
    return model


def id_table(ids: np.ndarray, width: int) -> Any:
    """Return a random vector for each id up to the highest of a sample."""
    return np.random.normal(0, 0.05, (ids.max() + 1, width)).astype(np.float32)  # noqa: NPY002


def build_row_network(hidden: Sequence[int], id_width: int) -> Model[Rows, np.ndarray]:
    """Embed the ids, set them beside the numbers, and apply layers of rectified units."""
    attrs = {"hidden": list(hidden), "id_width": id_width}
    return Model("rows", _forward, init=_initialize, params={"E": None}, attrs=attrs)


def _initialize(model: Model, X: Any = None, Y: Any = None) -> None:
    hidden, id_width = model.attrs["hidden"], model.attrs["id_width"]
    model.set_param("E", id_table(X.ids, id_width))
    widths = [X.numbers.shape[1] + X.ids.shape[1] * id_width, *hidden]
    layers: list[Any] = [Relu(width, before) for before, width in zip(widths, hidden)]
    layers.append(Linear(Y.shape[1], widths[-1]))
    for layer in layers:
        layer.initialize()
    layers[-1].set_param("b", Y[0].astype(np.float32))
    model.layers[:] = [chain(*layers) if hidden else layers[0]]


def _forward(model: Model, rows: Rows, is_train: bool) -> tuple[np.ndarray, Callable]:
    table: Any = model.get_param("E")
    size, numbers = rows.numbers.shape
    embedded = table.take(rows.ids, axis=0).reshape(size, rows.ids.shape[1] * table.shape[1])
    inputs = np.concatenate([rows.numbers, embedded], axis=1, dtype=np.float32)
    outputs, backprop_layers = model.layers[0](inputs, is_train)

    def backprop(d_outputs: np.ndarray) -> None:
        gradient = backprop_layers(d_outputs)
        values: Any = np.ascontiguousarray(gradient[:, numbers:]).reshape(-1, table.shape[1])
        ids: Any = rows.ids.ravel().astype(np.int32)
        d_table: Any = np.zeros_like(table)
        if len(ids):
            model.ops.scatter_add(d_table, ids, values)
        model.inc_grad("E", d_table)

    return outputs, backprop


def build_group(**parts: Model) -> Model:
    """Hold the networks of one component, by name, so that one optimizer trains them all."""
    return Model(
        "group", _no_forward, init=_no_initialize, layers=[*parts.values()], refs={**parts}
    )


def _no_forward(model: Model, inputs: Any, is_train: bool) -> tuple[Any, Callable]:
    raise NotImplementedError("call one of the group's networks, by `get_ref`")


def _no_initialize(model: Model, X: Any = None, Y: Any = None) -> None:
    """Each network is initialised on its own kind of rows."""
