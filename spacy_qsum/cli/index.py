"""`spacy-qsum index`."""

from typing import Annotated

from typer import Argument, Option

from spacy_toc.cli.options import Encoding, Exclude, Jobs, Lang
from spacy_toc.common.runtime.console import note, report


def index(
    paths: Annotated[
        list[str], Argument(metavar="FILE_OR_FOLDER...", help="All that it is to hold.")
    ],
    output: Annotated[str, Option("--output", "-o", metavar="NAME.qsum", help="The index.")],
    lang: Lang = None,
    encoding: Encoding = None,
    exclude: Exclude = None,
    jobs: Jobs = 1,
    force: Annotated[
        bool, Option("--force", help="Read everything again, and replace any file.")
    ] = False,
) -> None:
    """Store the documents for quick questions. Run again, it reads only what has changed."""
    from ..storage.writing import Options, write_index

    options = Options(lang, encoding, exclude or (), jobs, force)
    read, kept, dropped = write_index(paths, output, options, note, report)
    note(f"{output}: {read:,} read, {kept:,} unchanged, {dropped:,} dropped")
