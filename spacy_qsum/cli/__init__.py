"""The `spacy-qsum` command. Every `python -m spacy` imports this: keep its imports light."""

from spacy_toc.common.runtime.console import make_app, run

from .commands import batch, evaluate, summarize
from .index import index
from .mcp import mcp
from .ray import ray

app = make_app(
    "qsum", "Summaries that answer a question.", [summarize, index, batch, mcp, ray, evaluate]
)


def main() -> None:
    """Run the command line."""
    run(app)
