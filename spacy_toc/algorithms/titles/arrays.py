"""Operations on arrays whose rows fall into groups, such as the words of each section."""

import numpy as np

HASH_STEP = np.uint64(0x9E3779B97F4A7C15)  # Spreads small ids over all 64 bits.


def expand(starts: np.ndarray, ends: np.ndarray) -> tuple[np.ndarray, np.ndarray]:
    """List every index of every range, as (which range, index)."""
    sizes = ends - starts
    owners = np.arange(len(sizes)).repeat(sizes)
    return owners, np.arange(len(owners)) + (ends - sizes.cumsum())[owners]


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
    return np.concatenate([values, np.zeros((1, *values.shape[1:]), values.dtype)]).take(
        indices, axis=0
    )


def columns(*parts: np.ndarray) -> np.ndarray:
    """Set vectors and matrices side by side, as float32."""
    blocks = [part[:, None] if part.ndim == 1 else part for part in parts]
    return np.concatenate(blocks, axis=1, dtype=np.float32)
