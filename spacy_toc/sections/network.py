"""The network that says, for each unit, how likely a section is to start there, and how deep."""

from collections.abc import Callable, Sequence
from typing import Any

import numpy as np
from thinc.api import Dropout, Linear, Model, Relu, chain

from ..common.ml.layers import Rows, id_table
from .features import CLOSING, OPENING, SAMPLE

# Columns of ids whose vectors are summed: three first tokens, two last ones, and three bags.
_GROUPS = [
    *(slice(i, i + 1) for i in (0, 1, 2, OPENING, OPENING + 1)),
    slice(0, OPENING),
    slice(OPENING, OPENING + CLOSING),
    slice(OPENING + CLOSING, OPENING + CLOSING + SAMPLE),
]


def build_boundary_network(
    width: int, reaches: Sequence[int], id_width: int
) -> Model[Sequence[Rows], Any]:
    """Map passages to logits. Each layer sees the mean of `reach` units on either side."""
    attrs = {"width": width, "reaches": list(reaches), "id_width": id_width}
    return Model("sections", _forward, init=_initialize, params={"E": None}, attrs=attrs)


def _initialize(model: Model, X: Any = None, Y: Any = None) -> None:
    width, id_width = model.attrs["width"], model.attrs["id_width"]
    model.set_param("E", id_table(X[0].ids, id_width))
    inputs = X[0].numbers.shape[1] + len(_GROUPS) * id_width
    reader: Model = chain(Dropout(0.0), Relu(2 * width, inputs), Linear(width, 2 * width))
    mixers: list[Model] = [
        chain(Relu(width, 3 * width), Linear(width, width)) for _ in model.attrs["reaches"]
    ]
    output: Model = Linear(Y.shape[1], width)
    model.layers[:] = [reader, *mixers, output]
    for node in model.walk():
        if node.name in {"relu", "linear"}:
            node.initialize()
    for last in output, *(mixer.layers[-1] for mixer in mixers):
        last.set_param("W", 0.3 * last.get_param("W"))
    output.set_param("b", Y[0])


def _forward(model: Model, passages: Sequence[Rows], is_train: bool) -> tuple[Any, Callable]:
    reader, *mixers, output = model.layers
    ops: Any = model.ops
    table: Any = model.get_param("E")
    ids = np.vstack([rows.ids for rows in passages], dtype=np.int32)
    groups = [np.ascontiguousarray(ids[:, group]) for group in _GROUPS]
    cues = [ops.gather_add(table, group) * group.shape[1] ** -0.5 for group in groups]
    numbers = np.vstack([rows.numbers for rows in passages], dtype=np.float32)
    state, backprop_reader = reader(np.hstack([numbers, *cues]), is_train)

    lengths = np.array([len(rows.ids) for rows in passages])
    ends = np.repeat(lengths.cumsum(), lengths)
    starts = ends - np.repeat(lengths, lengths)
    steps = []
    for mixer, reach in zip(mixers, model.attrs["reaches"]):
        context, backprop_context = _with_neighbours(state, starts, ends, reach)
        change, backprop_mixer = mixer(context, is_train)
        state = state + change
        steps.append((backprop_mixer, backprop_context))
    logits, backprop_output = output(state, is_train)

    def backprop(d_logits: np.ndarray) -> None:
        gradient = backprop_output(d_logits)
        for backprop_mixer, backprop_context in reversed(steps):
            gradient = gradient + backprop_context(backprop_mixer(gradient))
        d_cues = np.hsplit(backprop_reader(gradient)[:, numbers.shape[1] :], len(groups))
        d_table = np.zeros_like(table)
        for group, d_cue in zip(groups, d_cues):
            size = group.shape[1]
            ops.scatter_add(d_table, group.ravel(), np.repeat(d_cue * size**-0.5, size, axis=0))
        model.inc_grad("E", d_table)

    return logits, backprop


def _with_neighbours(
    state: np.ndarray, starts: np.ndarray, ends: np.ndarray, reach: int
) -> tuple[np.ndarray, Callable]:
    """Set beside each row the means of the rows before and after it in its own passage."""
    here = np.arange(len(state))
    lefts, rights = np.maximum(here - reach, starts), np.minimum(here + 1 + reach, ends)
    counts = np.array([here - lefts, rights - here - 1], np.float32)[:, :, None]
    left_share, right_share = (counts > 0) / np.maximum(counts, 1)

    def running(rows: np.ndarray) -> np.ndarray:
        sums = np.zeros((len(rows) + 1, rows.shape[1]), np.float32)
        np.cumsum(rows, axis=0, out=sums[1:])
        return sums

    def backprop(gradient: np.ndarray) -> np.ndarray:
        d_left, d_own, d_right = np.hsplit(gradient, 3)
        later, earlier = running(d_left * left_share), running(d_right * right_share)
        return d_own + later[rights] - later[1:] + earlier[:-1] - earlier[lefts]

    sums = running(state)
    left, right = (sums[:-1] - sums[lefts]) * left_share, (sums[rights] - sums[1:]) * right_share
    return np.hstack([left, state, right]), backprop
