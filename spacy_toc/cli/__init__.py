"""The `spacy-toc` command line. Every `python -m spacy` imports it, so it imports nothing heavy."""

from ..common.runtime.console import make_app, run
from .annotate import annotate
from .chunks import chunks
from .clusters import clusters
from .configs import configs
from .evaluate import evaluate
from .generate import generate
from .insert import insert
from .merge import merge
from .ray import ray
from .trees import trees

app = make_app(
    "toc",
    "Nested, titled tables of contents.",
    [generate, merge, chunks, insert, annotate, ray, trees, configs, clusters, evaluate],
)


def main() -> None:
    """Run `spacy-toc`."""
    run(app)
