"""Dissolve the generated parents whose children have no more in common than any other sections."""

from collections.abc import Sequence
from itertools import pairwise

import numpy as np

from ..common.document.layout import Heading
from ..common.ml.vectors import unit_length
from ..common.text.prose import Prose

_WIDTH = 1024  # Stems share so many columns.
_NEARBY = 8  # Sections on either side that a parent's children are compared with.
_CLOSER = 1.25  # How much more a child must be like its siblings than like those.
_MOST_STRAYS = 0.34


def flattened(headings: Sequence[Heading]) -> list[Heading]:
    """Return only the leaves, at the top depth."""
    depth = min((heading.depth for heading in headings), default=1)
    return [Heading(start, depth, None) for start in sorted({h.start for h in headings})]


def without_loose_parents(prose: Prose, headings: Sequence[Heading], end: int) -> list[Heading]:
    """`headings` are generated, so that each parent starts with its first child."""
    starts = sorted({heading.start for heading in headings})
    if len(starts) == len(headings):
        return list(headings)
    vectors, leaf_at = _leaf_vectors(prose, [*starts, end]), dict(zip(starts, range(len(starts))))
    kept, dissolved = [], []  # type: ignore[var-annotated]
    for number, (start, depth, _) in enumerate(headings):
        while dissolved and dissolved[-1] >= depth:
            dissolved.pop()
        later = map(headings.__getitem__, range(number + 1, len(headings)))
        following = next((h.start for h in later if h.depth <= depth), None)
        first, last = leaf_at[start], len(starts) if following is None else leaf_at[following]
        if last - first > 1 and not _belong_together(vectors, first, last):
            dissolved.append(depth)
        else:
            kept.append(Heading(start, depth - len(dissolved), None))
    return kept


def _belong_together(vectors: np.ndarray, first: int, last: int) -> bool:
    own = vectors[first:last]
    others = np.vstack([vectors[max(0, first - _NEARBY) : first], vectors[last : last + _NEARBY]])
    if not len(others):
        return False
    to_siblings = (own @ own.sum(axis=0) - (own * own).sum(axis=1)) / (len(own) - 1)
    return bool((to_siblings < _CLOSER * (own @ others.mean(axis=0))).mean() <= _MOST_STRAYS)


def _leaf_vectors(prose: Prose, edges: list[int]) -> np.ndarray:
    """TF-IDF over the leaves."""
    bounds, lexicon = prose.starts.searchsorted(edges).tolist(), prose.lexicon
    is_content = lexicon.is_word & ~lexicon.is_stop
    leaves = (prose.types[first:last] for first, last in pairwise(bounds))
    bags = [
        np.unique(lexicon.stem_ids[types[is_content[types]]], return_counts=True)
        for types in leaves
    ]
    spread = np.bincount(np.concatenate([stems for stems, _ in bags]), minlength=1)
    # Signs, so that stems that share a column add no likeness.
    weights = np.log(len(edges) / spread.clip(1)) * (1 - 2 * (np.arange(len(spread)) // _WIDTH % 2))
    vectors = np.empty((len(bags), _WIDTH), np.float32)
    for vector, (stems, counts) in zip(vectors, bags):
        vector[:] = np.bincount(stems % _WIDTH, np.sqrt(counts) * weights[stems], _WIDTH)
    return unit_length(vectors)
