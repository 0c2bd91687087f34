"""From a document to its contents: the one job behind `generate`, `annotate` and `ray`."""

from __future__ import annotations

from contextlib import ExitStack
from dataclasses import dataclass, replace
from typing import TYPE_CHECKING

from .. import contents, load
from ..common.runtime.errors import InputError

if TYPE_CHECKING:
    from ..common.document.layout import Document
    from ..render.contents import Contents


@dataclass(frozen=True)
class Settings:
    """A command's options. None leaves a setting as the pipeline has it."""

    model: str | None = None
    lang: str | None = None
    ignore_headings: bool = False
    max_depth: int | None = None
    sections: int | None = None
    min_words: int | None = None
    max_words: int | None = None


class Outliner:
    """Loads the pipeline once."""

    def __init__(self, settings: Settings) -> None:
        if (settings.min_words or 0) > (settings.max_words or float("inf")):
            raise InputError("--min-words is more than --max-words")
        overrides = {
            f"components.toc_segmenter.{name}": value
            for name in ("max_depth", "sections", "min_words", "max_words")
            if (value := getattr(settings, name)) is not None
        }
        self.settings = settings
        self.nlp = load(settings.model, lang=settings.lang, config=overrides)
        if "toc_title_generator" not in self.nlp.pipe_factories.values():
            raise InputError(f"{settings.model}: the pipeline has no toc_title_generator")

    def __call__(self, document: Document) -> Contents:
        from ..common.bridge.docs import make_doc, profile_of
        from ..common.readers.trees import without_headings

        bare = without_headings(document) if self.settings.ignore_headings else document
        doc = self.nlp(make_doc(bare, self.nlp))
        found = contents(doc, document.id)
        if any(section.generated for section in found.sections):
            document.notes[:] = dict.fromkeys(document.notes + profile_of(doc).caveats)
        return found

    def chapters(self, document: Document) -> str:
        """Return video chapters. A recording with too few topics is still cut in three."""
        from ..render.chapters import FEWEST_CHAPTERS, even_chapters, find_chapters

        find_chapters([], document.layout)  # Refuses a short recording before any work.
        found = self(document)
        if not find_chapters(found.sections, document.layout):
            found = self._in_sections(document, FEWEST_CHAPTERS)
        if not find_chapters(found.sections, document.layout):
            layout = replace(
                document.layout, headings=even_chapters(document.layout), whole_tree=True
            )
            found = self(replace(document, layout=layout))
        return found.to_chapters()

    def _in_sections(self, document: Document, sections: int) -> Contents:
        segmenters = [pipe for _, pipe in self.nlp.pipeline if hasattr(pipe, "limits")]
        with ExitStack() as undo:
            for pipe in segmenters:
                undo.callback(setattr, pipe, "limits", pipe.limits)
                pipe.limits = replace(pipe.limits, sections=sections)
            return self(document)
