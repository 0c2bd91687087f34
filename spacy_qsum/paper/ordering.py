"""The shortest path through a few sentences, by Held and Karp's dynamic programme."""

import numpy as np

MOST_STOPS = 14  # The table doubles with each.


def shortest_path(distances: np.ndarray) -> list[int]:
    """Return the order that starts at 0 and visits every stop over the least distance."""
    size = len(distances)
    bits = 1 << np.arange(size)
    subsets = np.arange(1, 1 << size, 2)  # All hold the start.
    sizes = np.bitwise_count(subsets)
    lengths = np.full((1 << size, size), np.inf)  # By the stops visited, and the last of them.
    lengths[1, 0] = 0
    for visited in range(2, size + 1):
        layer = subsets[sizes == visited]
        # A stop outside the subset leads to a larger subset, whose lengths are still infinite.
        lengths[layer] = (lengths[layer[:, None] ^ bits] + distances.T).min(axis=2)
    subset = (1 << size) - 1
    path = [int(lengths[subset].argmin())]
    while path[-1]:
        subset ^= 1 << path[-1]
        path.append(int((lengths[subset] + distances[:, path[-1]]).argmin()))
    return path[::-1]
