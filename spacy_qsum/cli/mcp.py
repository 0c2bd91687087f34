"""`spacy-qsum mcp`."""

from importlib.util import find_spec
from typing import Annotated

from typer import Argument

from spacy_toc.cli.options import Encoding, Exclude, Lang, Model
from spacy_toc.common.runtime.errors import InputError
from spacy_toc.common.runtime.files import STDIN

from .commands import open_collection


def mcp(
    paths: Annotated[
        list[str], Argument(metavar="FILE_OR_FOLDER_OR_INDEX...", help="What to serve.")
    ],
    model: Model = None,
    lang: Lang = None,
    encoding: Encoding = None,
    exclude: Exclude = None,
) -> None:
    """Serve the documents to an agent, by the Model Context Protocol on standard streams."""
    if not find_spec("mcp"):
        raise InputError('the server needs an extra: in the checkout, run pip install ".[mcp]"')
    if STDIN in paths:
        raise InputError("standard input carries the protocol: name files or folders")
    from ..mcp_server import make_server

    if collection := open_collection(paths, model, lang, encoding, exclude or ()):
        make_server(collection, "accurate" if model == "accurate" else None, lang).run("stdio")
