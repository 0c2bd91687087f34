"""The `spacy-toc` command line. Every `python -m spacy` imports it, so it imports nothing heavy."""

from ..common.console import make_app, run
from .clusters import clusters
from .evaluate import evaluate

app = make_app("toc", "Nested, titled tables of contents.", [clusters, evaluate])


def main() -> None:
    """Run `spacy-toc`."""
    run(app)
