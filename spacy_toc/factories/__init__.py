"""spaCy's entry points. Every spaCy program imports these, so they import nothing heavy."""

from . import attributes as attributes
from . import registries as registries
from .components import (
    make_brown_cluster_tagger,
    make_toc_merger,
    make_toc_segmenter,
    make_toc_title_generator,
)

__all__ = [
    "make_brown_cluster_tagger",
    "make_toc_merger",
    "make_toc_segmenter",
    "make_toc_title_generator",
]
