"""Ragged arrays: runs of values laid end to end."""

from dataclasses import dataclass
from functools import cached_property

import numpy as np
from scipy.sparse import csr_array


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
    lengths = bounds[runs + 1] - starts
    packed = bounds_of(lengths)
    return (starts - packed[:-1]).repeat(lengths) + np.arange(packed[-1]), packed


def renumber(ids: np.ndarray) -> tuple[np.ndarray, np.ndarray]:
    """Return the distinct ids in rising order, and each id's place among them."""
    bits = len(ids).bit_length()  # Sorting ids with their places is quicker than `argsort`.
    keys = np.sort(ids.astype(np.int64) << bits | np.arange(len(ids)))
    ordered = keys >> bits
    runs = runs_of(ordered)
    places = np.empty(len(ids), np.int64)
    places[keys & (1 << bits) - 1] = owners_of(runs)
    return ordered[runs[:-1]], places


def best_within(scores: np.ndarray, costs: np.ndarray, budget: float) -> np.ndarray:
    """Return, in rising order, the best items up to the first that reaches the budget."""
    most = min(len(scores), 16 + int(2 * budget * len(costs) / costs.sum()))
    contenders = (scores >= np.partition(scores, -most)[-most]).nonzero()[0]
    if costs[contenders].sum() < budget:  # The best are unusually short: sort them all.
        contenders = np.arange(len(scores))
    order = contenders[(-scores[contenders]).argsort(kind="stable")]
    return np.sort(order[: costs[order].cumsum().searchsorted(budget) + 1])


def by_highest(values: np.ndarray) -> np.ndarray:
    """Divide each row by its highest value."""
    return values / np.maximum(values.max(axis=-1, keepdims=True, initial=0), 1e-9)


def unit_length(vectors: np.ndarray) -> np.ndarray:
    """Scale each row to length one. Zeros stay zeros."""
    return vectors / np.sqrt(np.einsum("...i,...i", vectors, vectors) + 1e-12)[..., None]


def project(vectors: np.ndarray, direction: np.ndarray) -> np.ndarray:
    """Multiply rows by a vector. `@` would wake BLAS's threads, which cost more than they save."""
    return np.einsum("ij,j->i", vectors, direction.astype(vectors.dtype))


@dataclass
class Bags:
    """Rows of term counts, each term once in a row: a sparse matrix without SciPy's overhead."""

    bounds: np.ndarray
    terms: np.ndarray
    counts: np.ndarray
    width: int

    @classmethod
    def count(cls, rows: np.ndarray, terms: np.ndarray, height: int, width: int) -> "Bags":
        """Count the occurrences of terms in rows."""
        cells = np.sort(rows.astype(np.int64) * width + terms)
        runs = runs_of(cells)
        rows, terms = np.divmod(cells[runs[:-1]], max(width, 1))
        bounds = bounds_of(np.bincount(rows, minlength=height))
        return cls(bounds, terms, lengths_of(runs), width)

    def __len__(self) -> int:
        return len(self.bounds) - 1

    @cached_property
    def rows(self) -> np.ndarray:
        """The row of each entry."""
        return owners_of(self.bounds)

    def row(self, row: int) -> np.ndarray:
        """Return one row's terms."""
        return self.terms[self.bounds[row] : self.bounds[row + 1]]

    def row_sums(self, entries: np.ndarray) -> np.ndarray:
        """Add up a value of each entry, row by row."""
        return np.bincount(self.rows, entries, len(self)).astype(
            float, copy=False
        )  # Also if empty.

    def take(self, rows: np.ndarray) -> "Bags":
        """Return the chosen rows."""
        entries, bounds = gather(self.bounds, rows)
        return Bags(bounds, self.terms[entries], self.counts[entries], self.width)

    def compact(self) -> tuple["Bags", np.ndarray]:
        """Drop the terms that occur in no row. Also return the former ids of the others."""
        used, terms = renumber(self.terms)
        return Bags(self.bounds, terms, self.counts, len(used)), used

    def merge(self, groups: np.ndarray, height: int) -> "Bags":
        """Add the rows up by their groups."""
        rows = groups[self.rows].repeat(self.counts)
        return Bags.count(rows, self.terms.repeat(self.counts), height, self.width)

    def spread(self) -> np.ndarray:
        """Return the number of rows that each term occurs in."""
        return np.bincount(self.terms, minlength=self.width)

    def matrix(self) -> csr_array:
        """Return the counts as a SciPy matrix."""
        counts = self.counts.astype(np.float32)
        return csr_array((counts, self.terms, self.bounds), shape=(len(self), self.width))
