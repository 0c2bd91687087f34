"""The `brown_cluster_tagger` component."""

from collections.abc import Callable, Iterable, Iterator
from pathlib import Path
from typing import Any

import numpy as np
from spacy.attrs import ORTH
from spacy.language import Language
from spacy.pipeline import Pipe
from spacy.tokens import Doc
from spacy.training import Example

from .. import PIPELINE
from ..clusters.paths_file import read_paths
from ..clusters.table import pack_clusters, unpack_clusters
from ..common.bridge.docs import prose_of
from ..common.bridge.weights import StoredWeights


class BrownClusterTagger(StoredWeights, Pipe):
    """Looks each token up as it is written, and then in lower case.

    Clusters are counted, not fitted, so `initialize` makes them and there is no `update`.
    """

    bundled = PIPELINE / "brown_cluster_tagger"

    def __init__(self, name: str = "brown_cluster_tagger", *, pretrained: bool = True) -> None:
        self.name, self.pretrained = name, pretrained
        self._clusters: dict[str, str] = {}

    @property
    def clusters(self) -> dict[str, str]:
        """Each known word's bit string."""
        self.require_weights()
        return self._clusters

    @clusters.setter
    def clusters(self, clusters: dict[str, str]) -> None:
        self._clusters, self.has_weights = dict(clusters), True

    def __call__(self, doc: Doc) -> Doc:
        get = self.clusters.get
        words: Iterable[Any] = map(
            doc.vocab.strings.__getitem__, np.unique(doc.to_array(ORTH)).tolist()
        )
        doc._.brown_clusters = {w: bits for w in words if (bits := get(w) or get(w.lower()))}
        return doc

    def initialize(
        self,
        get_examples: Callable[[], Iterable[Example]],
        *,
        nlp: Language | None = None,
        paths: str | Path | None = None,
        clusters: int = 512,
        vocabulary: int = 30_000,
    ) -> None:
        """Read a `paths` file, or else cluster the examples and keep their commonest words."""
        if paths is not None:
            self._clusters = read_paths(paths)
        elif self.pretrained:
            return
        else:
            from ..clusters.bigrams import count_bigrams
            from ..clusters.brown import brown_paths

            bigrams = count_bigrams(_lower_case_prose(get_examples()))
            self._clusters = dict(zip(bigrams.words[:vocabulary], brown_paths(bigrams, clusters)))
        self.has_weights = True

    def dump_weights(self) -> dict[str, Any]:
        return {"members": pack_clusters(self._clusters)}

    def load_weights(self, weights: dict[str, Any]) -> None:
        self._clusters = unpack_clusters(weights["members"])


def _lower_case_prose(examples: Iterable[Example]) -> Iterator[list[str]]:
    for example in examples:
        prose = prose_of(example.predicted)
        yield np.array(prose.lexicon.lowers, object)[prose.types].tolist()
