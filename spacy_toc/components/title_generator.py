"""The `toc_title_generator` component."""

from collections.abc import Callable, Iterable, Sequence
from dataclasses import replace
from pathlib import Path
from typing import TYPE_CHECKING, Any

import numpy as np
import srsly
from spacy.language import Language
from spacy.tokens import Doc
from spacy.training import Example

from .. import PIPELINE
from ..clusters.paths_file import read_paths
from ..common.bridge.docs import profile_of, prose_of
from ..common.bridge.outline import TITLED, get_sections, has_outline, set_sections
from ..common.bridge.pipe import LearningPipe
from ..common.bridge.weights import WEIGHTS_FILE
from ..common.document.sections import Section
from ..common.lang.profile import NEUTRAL
from ..common.ml.layers import build_group, build_row_network
from ..common.runtime.errors import InputError
from ..common.text.prose import Prose
from ..titles import format_1
from ..titles.local_features import GROUPS, ClusterPrefixes
from ..titles.parts import MOST_TOKENS, parts_of
from ..titles.perceptron import Perceptron
from ..titles.roles import role_titles
from ..titles.shortlist import Shortlist
from ..titles.spelling import distinct_titles
from ..titles.tagger import Tagger, upstream_tags
from ..titles.text import TitleText
from ..titles.titler import Settings, Titled, Titler
from ..titles.tree import Tree
from .cluster_tagger import BrownClusterTagger
from .corpus import source_of

if TYPE_CHECKING:
    from ..titles.training.gold import GoldTree
    from ..titles.training.trainer import TitleTrainer

_NETWORK_EPOCHS = 8
_LATER_STAGES = "networks", "ratings", "global"


class TitleGenerator(LearningPipe):
    """Titles the sections that lack a title, and sets `doc.spans["toc"]`."""

    def __init__(self, *arguments: Any, settings: Settings, **shared: Any) -> None:
        super().__init__(*arguments, **shared)
        if unknown := set(settings.features) - set(GROUPS):
            raise InputError(
                f"{self.name}: unknown features {sorted(unknown)}; choose from {GROUPS}"
            )
        if min(settings.shortlist, settings.local_beam, settings.global_beam + 1) < 1:
            raise InputError(f"{self.name}: shortlist and local_beam start at 1, global_beam at 0")
        self.settings = settings
        self.bundled = PIPELINE / "accurate_titles" if self.context else self._base(english=True)
        self.titler: Titler
        self._others: dict[Path, Titler] = {}  # Bundled, for the languages that `titler` lacks.
        self._trainer: TitleTrainer | None = None
        # By content, since `spacy train` reads the corpus once to initialise and once to train.
        self._gold_trees: dict[tuple, GoldTree | None] = {}

    def predict(self, docs: Iterable[Doc]) -> list[list[Section]]:
        """Return each `Doc`'s sections, titled."""
        return [self.titled(doc) for doc in docs]

    def set_annotations(self, docs: Iterable[Doc], outlines: Iterable[list[Section]]) -> None:
        """Set `doc.spans["toc"]`."""
        for doc, sections in zip(docs, outlines):
            set_sections(doc, sections)

    def titled(self, doc: Doc, lengths: Sequence[int] | None = None) -> list[Section]:
        """`lengths` fixes each title's number of words, as the paper's evaluation does."""
        self.require_weights()
        prose, sections = prose_of(doc, self.upstream), get_sections(doc)
        if not sections and not has_outline(doc) and len(prose.types):
            sections = [Section(0, len(prose.text), 1)]  # No segmenter ran: title the whole.
        given = [None if section.generated else section.title for section in sections]
        if None not in given:
            return sections
        if self.settings.roles:
            given = [own or role for own, role in zip(given, role_titles(prose, sections))]
        tags = self._tags(doc, prose)
        titler, titled = self._titler_for(prose.lexicon.language.code), []
        is_long = len(prose.types) > MOST_TOKENS
        whole = [(range(len(sections)), slice(None))]
        for nodes, tokens in parts_of(Tree.over(prose, sections)) if is_long else whole:
            own = slice(nodes.start, nodes.stop)
            if None not in given[own] or not len(prose.types[tokens]):
                titled += [Titled(title or "", []) for title in given[own]]
                continue
            part = prose.part(tokens) if is_long else prose
            words = self._shortlist(
                doc, part, tags if tags is None else tags[tokens], sections[own]
            )
            words.text.context = self.context if titler is self.titler else None
            wanted = None if lengths is None else np.array(lengths[own])
            titled += titler.title(words, given[own], self.settings, wanted)
        if is_long or not len(prose.types):
            options = [[t.title] * bool(t.title) + [c for c, _ in t.candidates] for t in titled]
            titles = distinct_titles(
                Tree.over(prose, sections), options, given, prose.lexicon.language
            )
            titled = [found._replace(title=title) for found, title in zip(titled, titles)]
        return [replace(section, **found._asdict()) for section, found in zip(sections, titled)]

    def _base(self, *, english: bool) -> Path:
        if not self.settings.proposes:
            return PIPELINE / "paper_titles"
        return PIPELINE / ("toc_title_generator" if english else "multilingual_titles")

    def _titler_for(self, code: str) -> Titler:
        if self.titler.knows(code) or not self.settings.proposes:
            return self.titler
        if (folder := self._base(english=code == "en")) not in self._others:
            weights = self.unpack((folder / WEIGHTS_FILE).read_bytes())
            networks = {name: build_row_network([], 0) for name in weights["proposer"]["networks"]}
            self._others[folder] = Titler.load(build_group(**networks), weights)
        return self._others[folder]

    def shortlist(self, doc: Doc, sections: Sequence[Section]) -> Shortlist:
        """Read the `Doc`'s prose, with any tags and clusters, and choose each section's words."""
        prose = prose_of(doc, self.upstream)
        return self._shortlist(doc, prose, self._tags(doc, prose), sections)

    def _tags(self, doc: Doc, prose: Prose) -> np.ndarray | None:
        return upstream_tags(doc, prose) if "tags" in self.upstream else None

    def _shortlist(
        self, doc: Doc, prose: Prose, tags: np.ndarray | None, sections: Sequence[Section]
    ) -> Shortlist:
        text = TitleText(prose, self.titler.tagger if tags is None else tags, self.encoder)
        text.clusters, text.context = _lower_case(doc._.brown_clusters or {}), self.context
        return Shortlist(text, Tree.over(prose, sections), self.settings.shortlist)

    def is_annotated(self, reference: Doc) -> bool:
        is_titled = any(span.label for span in reference.spans.get(TITLED, ()))
        return is_titled or "ratings" in reference.user_data

    def initialize(
        self,
        get_examples: Callable[[], Iterable[Example]],
        *,
        nlp: Language | None = None,
        stage: str = "local",
        start_from: str | None = None,
        clusters: str | None = None,
        tagger: str | None = None,
        network_epochs: int = _NETWORK_EPOCHS,
    ) -> None:
        """Prepare to train one stage. A pretrained component stays as it is.

        stage: "local". Once `start_from` has a local model: "networks" trains those alone,
            "ratings" the local perceptron alone, and "global" the global one.
        start_from: a saved pipeline's folder, or "spacy_toc"; its weights are fine-tuned.
        clusters: a `paths` file, for a pipeline that has no `brown_cluster_tagger`.
        tagger: a tagger's file, in place of the bundled one.
        """
        if self.pretrained:
            return
        if stage != "local" and not (start_from and stage in _LATER_STAGES):
            raise InputError(f'{self.name}: stage is "local", or with start_from {_LATER_STAGES}')
        is_saved = start_from and start_from != "spacy_toc"
        sizes = [dict(network.attrs) for network in self.model.layers]
        examples = self.annotated(get_examples())
        is_english = 2 * sum(profile_of(e.predicted).code == "en" for e in examples) >= len(
            examples
        )
        base = self._base(english=is_english or not start_from)
        self.from_disk(Path(start_from or "", self.name) if is_saved else base)
        if not start_from:  # Only the tagger is kept, and the config's sizes hold.
            for network, own_sizes in zip(self.model.layers, sizes):
                network.attrs.update(own_sizes)
            own = Tagger.load(srsly.read_msgpack(tagger)) if tagger else self.titler.tagger
            self.titler = Titler(own, ClusterPrefixes.of({}), None, reach=self.titler.reach)
        if stage == "global":
            self.titler.global_ = Perceptron({})
        elif "clusters" in self.settings.features and (
            clusters or not self.titler.prefixes.has_any
        ):
            self._use_clusters(clusters, nlp)
        self._trainer = self._new_trainer(stage, network_epochs)
        if stage == "local":  # One model learns English, or else any other languages.
            self.titler.language = "en" if is_english else NEUTRAL
        if stage in ("local", "networks"):
            if not (trees := self._trees(examples)):
                raise InputError("the training corpus has no titled section with any text")
            self._trainer.start(self.model, trees)

    def learn(self, examples: list[Example], drop: float) -> float:
        trainer = self._trainer = self._trainer or self._new_trainer("local", _NETWORK_EPOCHS)
        return sum(trainer.update(tree, drop) for tree in self._trees(examples))

    def _use_clusters(self, paths: str | None, nlp: Language | None) -> None:
        pipes = [pipe for _, pipe in (nlp.pipeline if nlp else ())]
        tagger = next((pipe for pipe in pipes if isinstance(pipe, BrownClusterTagger)), None)
        table = read_paths(paths) if paths else (tagger or BrownClusterTagger()).clusters
        self.titler.use_clusters(table, keep=bool(paths) or tagger is None)

    def _new_trainer(self, stage: str, network_epochs: int) -> "TitleTrainer":
        from ..titles.training.trainer import TitleTrainer

        return TitleTrainer(self.titler, self.settings, stage, network_epochs)

    def _trees(self, examples: Iterable[Example]) -> list["GoldTree"]:
        known = (e for e in examples if self.titler.knows(profile_of(e.predicted).code))
        return [tree for tree in map(self._gold_tree, known) if tree and tree.words.size]

    def _gold_tree(self, example: Example) -> "GoldTree | None":
        from ..titles.training.gold import GoldTree

        doc, sections = example.predicted, get_sections(example.reference)
        content = doc.to_array(["ORTH", "SENT_START", "TAG", "POS"]).tobytes()
        key = hash(content), *((s.start, s.depth, s.title) for s in sections)
        if key not in self._gold_trees:
            titles = [section.title or "" for section in sections]
            words = len(prose_of(doc, self.upstream).types) and self.shortlist(doc, sections)
            known = titles, example.reference.user_data.get("ratings", {})
            self._gold_trees[key] = GoldTree(source_of(example), words, *known) if words else None
        if (tree := self._gold_trees[key]) and doc._.brown_clusters:
            tree.words.text.clusters = _lower_case(doc._.brown_clusters)
        return tree

    def dump_weights(self) -> dict[str, Any]:
        return self.titler.dump()

    def load_weights(self, weights: dict[str, Any]) -> None:
        self.titler, self._trainer, self._gold_trees = Titler.load(self.model, weights), None, {}

    def from_format_1(self, weights: dict[str, Any]) -> dict[str, Any]:
        return format_1.upgrade(weights)


def _lower_case(clusters: dict[str, str]) -> dict[str, str]:
    return {word.lower(): bits for word, bits in clusters.items()} | clusters
