"""What a local model hands to the global one."""

from typing import NamedTuple

import numpy as np


class Candidates(NamedTuple):
    """Titles as rows of tokens, by section, the best first."""

    sections: np.ndarray
    titles: np.ndarray
    scores: np.ndarray

    def take(self, rows: np.ndarray) -> "Candidates":
        """Return the chosen rows."""
        return Candidates(*(field[rows] for field in self))
