"""Sentences, passages and documents as bags of terms."""

from dataclasses import dataclass
from functools import cached_property

import numpy as np

from spacy_toc.common.text.ragged import bounds_of, gather, lengths_of, owners_of, renumber, runs_of

_BATCH = 1024  # Entries.


@dataclass
class Bags:
    """Rows of term counts, each term once in a row: a sparse matrix."""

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
        return cls(bounds, terms.astype(np.int32), lengths_of(runs).astype(np.int32), width)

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

    def weighted_sums(self, weights: np.ndarray, vectors: np.ndarray) -> np.ndarray:
        """Add up each row's terms' `vectors`, each times a weight of its entry."""
        sums, lengths = np.zeros((len(self), vectors.shape[1]), np.float32), lengths_of(self.bounds)
        # Rows of like length are padded to one, so that a batch is one product of matrices.
        order = lengths.argsort(kind="stable")
        order = order[lengths[order] > 0]
        for rows in np.split(order, runs_of(lengths[order].cumsum() // _BATCH)[1:-1]):
            steps = np.arange(lengths[rows].max(initial=0))
            entries = self.bounds[rows, None] + steps
            own = weights.take(entries, mode="clip") * (steps < lengths[rows, None])
            meanings = vectors.take(self.terms.take(entries, mode="clip"), axis=0)
            sums[rows] = (own[:, None] @ meanings)[:, 0]
        return sums
