"""What English stems mean and how common they are: a fixed table that the models build on.

Saved models depend on these exact numbers, so the file never changes: a new table gets a new name.
"""

from dataclasses import dataclass
from functools import cache
from itertools import repeat
from pathlib import Path

import numpy as np

PATH = Path(__file__).parent / "data" / "english-v1.npz"
WIDTH = 96
VECTOR_SCALE = 254  # Components of unit vectors are stored as int8, clipped at ±0.5.
_USUAL_IDF = 3


@dataclass(frozen=True)
class StemTable:
    """Row 0 stands for every unknown stem: its vector is zero and its IDF the highest."""

    index: dict[str, int]  # Commonest stems first.
    quantised: np.ndarray
    idf: np.ndarray  # Natural logarithm, over sections of the training texts.

    def rows(self, stems: list[str]) -> np.ndarray:
        """Return each stem's row. An unknown compound stands in by its last part."""
        if not self.index:
            return np.zeros(len(stems), np.int32)
        get = self.index.get
        rows = np.fromiter(map(get, stems, repeat(0)), np.int32, len(stems))
        unknown = np.flatnonzero(rows == 0)
        rows[unknown] = [get(stems[i].rpartition("-")[2], 0) for i in unknown.tolist()]
        return rows

    def vectors(self, rows: np.ndarray, width: int = WIDTH) -> np.ndarray:
        """Return unit vectors. Their columns are principal components, so a prefix will do."""
        return self.quantised[rows, :width].astype(np.float32) / np.float32(VECTOR_SCALE)


NO_TABLE = StemTable({}, np.zeros((1, WIDTH), np.int8), np.full(1, _USUAL_IDF, np.float32))


@cache
def english_table() -> StemTable:
    """Load the table, once per process."""
    with np.load(PATH) as stored:
        stems = stored["stems"].tobytes().decode().split("\n")
        index = dict(zip(stems, range(1, len(stems) + 1)))
        return StemTable(index, stored["vectors"], stored["idf"].astype(np.float32))
