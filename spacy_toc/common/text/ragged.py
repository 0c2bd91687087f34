"""Ragged arrays: runs of values laid end to end, and rows that fall into groups."""

from typing import NamedTuple

import numpy as np

HASH_STEP = np.uint64(0x9E3779B97F4A7C15)  # Spreads small ids over all 64 bits.


class Tally(NamedTuple):
    """The distinct ids of an array, in rising order."""

    ids: np.ndarray
    places: np.ndarray  # Of each of the array's among them.
    counts: np.ndarray
    firsts: np.ndarray  # Where each first stands in the array.


def bounds_of(lengths: np.ndarray) -> np.ndarray:
    """Return where each run starts, then the total length."""
    bounds = np.zeros(len(lengths) + 1, np.int64)
    lengths.cumsum(out=bounds[1:])
    return bounds


def lengths_of(bounds: np.ndarray) -> np.ndarray:
    """Return each run's length."""
    return bounds[1:] - bounds[:-1]


def owners_of(bounds: np.ndarray) -> np.ndarray:
    """Return the run that each position belongs to."""
    return np.arange(len(bounds) - 1).repeat(lengths_of(bounds))


def runs_of(*labels: np.ndarray) -> np.ndarray:
    """Return the bounds of the stretches over which no label changes."""
    opens = np.zeros(len(labels[0]) + 1, bool)
    opens[0] = opens[-1] = True
    for label in labels:
        opens[1:-1] |= label[1:] != label[:-1]
    return opens.nonzero()[0]


def gather(bounds: np.ndarray, runs: np.ndarray) -> tuple[np.ndarray, np.ndarray]:
    """Return the positions of the chosen runs, and the bounds of the runs among those."""
    starts = bounds[runs]
    return _indices(starts, bounds[runs + 1] - starts)


def _indices(starts: np.ndarray, lengths: np.ndarray) -> tuple[np.ndarray, np.ndarray]:
    packed = bounds_of(lengths)
    return (starts - packed[:-1]).repeat(lengths) + np.arange(packed[-1]), packed


def renumber(ids: np.ndarray) -> tuple[np.ndarray, np.ndarray]:
    """Return the distinct ids in rising order, and each id's place among them."""
    return tally(ids)[:2]


def tally(ids: np.ndarray) -> Tally:
    """Like `np.unique`, in half the time. An id and a place must fit in 63 bits together."""
    bits = len(ids).bit_length()  # Sorting ids with their places is quicker than `argsort`.
    keys = ids.astype(np.int64) << bits | np.arange(len(ids))
    keys.sort()
    ordered, order = keys >> bits, keys & (1 << bits) - 1
    runs = runs_of(ordered)
    places = np.empty(len(ids), np.int64)
    places[order] = owners_of(runs)
    return Tally(ordered[runs[:-1]], places, lengths_of(runs), order[runs[:-1]])


def pair_keys(groups: np.ndarray, ids: np.ndarray) -> np.ndarray:
    """Return one number for each pair, which sorts by group and then by id."""
    return (groups.astype(np.int64) << 32) + ids


def traced_bounds(origins: list[int]) -> list[int]:
    """Return the bounds of the runs up to the last place, from where the run to each one starts."""
    found = [len(origins) - 1]
    while found[-1]:
        found.append(origins[found[-1]])
    return found[::-1]


def best_within(scores: np.ndarray, costs: np.ndarray, budget: float) -> np.ndarray:
    """Return, in rising order, the best items up to the first that reaches the budget."""
    most = min(len(scores), 16 + int(2 * budget * len(costs) / costs.sum()))
    contenders = (scores >= np.partition(scores, -most)[-most]).nonzero()[0]
    if costs[contenders].sum() < budget:  # The best are unusually short: sort them all.
        contenders = np.arange(len(scores))
    order = contenders[(-scores[contenders]).argsort(kind="stable")]
    return np.sort(order[: costs[order].cumsum().searchsorted(budget) + 1])


def expand(starts: np.ndarray, ends: np.ndarray) -> tuple[np.ndarray, np.ndarray]:
    """List every index of every range, as (which range, index)."""
    indices, packed = _indices(starts, ends - starts)
    return owners_of(packed), indices


def bounds(groups: np.ndarray, count: int) -> np.ndarray:
    """Return where each of `count` sorted groups starts, then the number of rows."""
    return groups.searchsorted(np.arange(count + 1))


def best_first(groups: np.ndarray, scores: np.ndarray, most: int) -> tuple[np.ndarray, np.ndarray]:
    """Return the `most` best rows of each group, by group and then by score, and their ranks."""
    # One sort of packed integers is several times faster than a lexsort. Ties keep their order.
    bits = scores.astype(np.float32).view(np.int32).astype(np.int64)
    falling = np.where(bits < 0, bits & 0x7FFFFFFF, -bits)
    order = ((groups.astype(np.int64) << 33) + falling).argsort(kind="stable")
    sizes = np.bincount(groups)
    ranks = np.arange(len(order)) - (sizes.cumsum() - sizes).repeat(sizes)
    kept = ranks < most
    return order[kept], ranks[kept]


def group_max(groups: np.ndarray, values: np.ndarray, count: int) -> np.ndarray:
    """Return each group's highest value; 0 where that would be negative or missing."""
    highest = np.zeros(count, values.dtype)
    np.maximum.at(highest, groups, values)
    return highest


def group_min(groups: np.ndarray, values: np.ndarray, count: int) -> np.ndarray:
    """Return each group's lowest whole number."""
    lowest = np.full(count, np.iinfo(values.dtype).max, values.dtype)
    np.minimum.at(lowest, groups, values)
    return lowest


def shares(groups: np.ndarray, kinds: np.ndarray, count: int, kind_count: int) -> np.ndarray:
    """Return, for each group, the share of its rows that are of each kind."""
    table = np.bincount(groups * kind_count + kinds, minlength=count * kind_count)
    totals = np.maximum(np.bincount(groups, minlength=count), 1)
    return table.reshape(count, kind_count).astype(np.float32) / totals[:, None].astype(np.float32)


def find(keys: np.ndarray, wanted: np.ndarray) -> np.ndarray:
    """Return each wanted key's index in the sorted `keys`, or -1."""
    if not len(keys):
        return np.full(wanted.shape, -1)
    indices = keys.searchsorted(wanted)
    return np.where(keys.take(indices, mode="clip") == wanted, indices, -1)


def pick(values: np.ndarray, indices: np.ndarray) -> np.ndarray:
    """Return `values[indices]`, with zeros where an index is -1."""
    padded = np.zeros((len(values) + 1, *values.shape[1:]), values.dtype)
    padded[:-1] = values
    return padded.take(indices, axis=0)


def columns(*parts: np.ndarray) -> np.ndarray:
    """Set vectors and matrices side by side, as float32."""
    blocks = [part[:, None] if part.ndim == 1 else part for part in parts]
    return np.concatenate(blocks, axis=1, dtype=np.float32)
