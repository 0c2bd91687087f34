"""The `spacy-qsum` command. Every `python -m spacy` imports this: keep its imports light."""

from spacy_toc.common.console import make_app, run

from .commands import batch, evaluate, summarize

app = make_app("qsum", "Summaries that answer a question.", [summarize, batch, evaluate])


def main() -> None:
    """Run the command line."""
    run(app)
