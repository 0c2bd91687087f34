"""spaCy's entry points. Every spaCy program imports these, so they import nothing heavy."""

from . import registries as registries
from .clusters import make_brown_cluster_tagger
from .segmenter import make_toc_segmenter
from .titles import make_toc_title_generator

__all__ = ["make_brown_cluster_tagger", "make_toc_segmenter", "make_toc_title_generator"]
