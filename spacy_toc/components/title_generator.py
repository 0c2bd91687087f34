"""The `toc_title_generator` component."""

from collections.abc import Callable, Iterable, Sequence
from pathlib import Path
from typing import TYPE_CHECKING, Any

import numpy as np
import srsly
from spacy.language import Language
from spacy.tokens import Doc
from spacy.training import Example
from spacy.vocab import Vocab

from .. import PIPELINE
from ..clusters.paths_file import read_paths
from ..common.bridge.docs import prose_of, span_of
from ..common.bridge.outline import get_sections, set_sections
from ..common.bridge.pipe import WeightedPipe
from ..common.document.sections import Section
from ..common.runtime.errors import InputError
from ..titles.local_features import GROUPS, ClusterPrefixes
from ..titles.tagger import Tagger
from ..titles.titler import Settings, Titler
from ..titles.tree import Tree
from .cluster_tagger import BrownClusterTagger

if TYPE_CHECKING:
    from ..titles.training.trainer import TitleTrainer


class TitleGenerator(WeightedPipe):
    """Titles the sections that lack a title, and sets `doc.spans["toc"]`."""

    bundled = PIPELINE / "toc_title_generator"

    def __init__(self, vocab: Vocab, name: str, *, pretrained: bool, settings: Settings) -> None:
        super().__init__(vocab, name, pretrained=pretrained)
        if unknown := set(settings.features) - set(GROUPS):
            raise InputError(f"{name}: unknown features {sorted(unknown)}; choose from {GROUPS}")
        if min(settings.shortlist, settings.local_beam, settings.global_beam + 1) < 1:
            raise InputError(f"{name}: shortlist and local_beam start at 1, global_beam at 0")
        self.settings = settings
        self.titler: Titler
        self._trainer: TitleTrainer | None = None

    def annotate(self, doc: Doc, lengths: Sequence[int] | None = None) -> None:
        """`lengths` fixes each title's number of words, as the paper's evaluation does."""
        prose, sections = prose_of(doc), get_sections(doc)
        if not sections and doc._.toc_sections is None and len(prose.types):
            sections = [Section(0, len(prose.text), 1)]  # No segmenter ran: title the whole.
        given = [None if section.generated else section.title for section in sections]
        if None in given:
            wanted = None if lengths is None else np.array(lengths)
            titled = self.titler.title(
                prose, Tree.over(prose, sections), given, self.settings, wanted
            )
            for section, (title, candidates) in zip(sections, titled):
                section.title, section.candidates = title, candidates
        set_sections(doc, sections)
        doc.spans["toc"] = [span_of(doc, s.start, s.end, s.title or "") for s in sections]

    def initialize(
        self,
        get_examples: Callable[[], Iterable[Example]],
        *,
        nlp: Language | None = None,
        stage: str = "local",
        start_from: str | None = None,
        clusters: str | None = None,
        tagger: str | None = None,
        network_epochs: int = 8,
    ) -> None:
        """Prepare to train one perceptron. A pretrained component stays as it is.

        stage: "local", or "global" once `start_from` has a trained local model.
        start_from: a saved pipeline's folder, or "spacy_toc"; its networks are fine-tuned.
        clusters: a `paths` file. tagger: a tagger's file. Both default to the bundled ones.
        """
        if self.pretrained:
            return
        if stage not in ("local", "global") or (stage == "global" and not start_from):
            raise InputError(f'{self.name}: stage is "local", or "global" with start_from')
        if start_from:
            self.from_disk(
                self.bundled if start_from == "spacy_toc" else Path(start_from, self.name)
            )
        else:
            table = (
                read_paths(clusters) if clusters else BrownClusterTagger(self.vocab, "").clusters
            )
            self.titler = Titler(self._load_tagger(tagger), ClusterPrefixes(table))
        self.has_weights = True
        self._trainer = self.new_trainer(stage)
        self._trainer.start(get_examples(), network_epochs)

    def _load_tagger(self, path: str | None) -> Tagger:
        if path:
            return Tagger.load(srsly.read_msgpack(path))
        self.from_disk(self.bundled)
        return self.titler.tagger

    def update(
        self,
        examples: Iterable[Example],
        *,
        drop: float = 0.0,
        sgd: Any = None,
        losses: dict[str, float] | None = None,
    ) -> dict[str, float]:
        """Take one perceptron step a tree. The loss is the number of search errors."""
        losses = {} if losses is None else losses
        self.require_weights()
        self._trainer = self._trainer or self.new_trainer("local")
        errors = sum(map(self._trainer.update, examples))
        losses[self.name] = losses.get(self.name, 0.0) + errors
        return losses

    def new_trainer(self, stage: str) -> "TitleTrainer":
        """Return what trains the "local" or the "global" perceptron of this component."""
        from ..titles.training.trainer import TitleTrainer

        return TitleTrainer(self.titler, self.settings, stage)

    def score(self, examples: Iterable[Example], **kwargs: Any) -> dict[str, Any]:
        """Score the examples whose tree was given, averaging over sources."""
        from ..sections.scores import average_scores
        from ..titles.scores import score_titles

        rows = []
        for example in examples:
            gold, predicted = get_sections(example.reference), get_sections(example.predicted)
            if [(s.start, s.depth) for s in gold] == [(s.start, s.depth) for s in predicted]:
                source = example.reference.user_data.get("source", "")
                rows += [(source, scores) for scores in score_titles(gold, predicted)]
        return {f"toc_{metric}": value for metric, value in average_scores(rows).items()}

    def dump_weights(self) -> dict[str, Any]:
        return self.titler.dump()

    def load_weights(self, weights: dict[str, Any]) -> None:
        self.titler, self._trainer = Titler.load(weights), None
