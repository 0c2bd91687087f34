"""`spacy-toc insert`."""

import os
import sys
from typing import Annotated

from typer import Option

from ..common.runtime.console import note, report
from ..common.runtime.errors import InputError
from . import options


def insert(
    files: options.Files,
    check: Annotated[bool, Option("--check", help="Change nothing; exit 1 if stale.")] = False,
    max_depth: options.MaxDepth = None,
    skip_unmarked: Annotated[
        bool, Option("--skip-unmarked", help="Pass over files that have no markers.")
    ] = False,
    encoding: options.Encoding = None,
    exclude: options.Exclude = None,
) -> None:
    """Write Markdown files' contents between <!-- toc --> and <!-- tocstop -->."""
    from ..common.readers.decoding import check_encoding
    from ..common.readers.folders import find_files
    from ..common.runtime.files import naming

    check_encoding(encoding)
    stale = failed = False
    for path in files:
        in_folder = os.path.isdir(path)  # noqa: PTH112 (`Path` raises on long names)
        for name in find_files(path, exclude or (), note, only="markdown"):
            try:
                with naming(name):
                    stale |= _update(name, max_depth, encoding, check, skip_unmarked or in_folder)
            except InputError as error:
                report(error)
                failed = True
    if check and stale and not failed:
        sys.exit(1)


def _update(
    name: str, max_depth: int | None, encoding: str | None, check: bool, skip_unmarked: bool
) -> bool:
    """Return whether the file was stale."""
    from ..common.runtime.files import STDIN, read_bytes
    from ..common.runtime.outputs import write_file
    from ..render.insertion import NoMarkersError, with_contents

    old = read_bytes(name)
    try:
        new = with_contents(old, max_depth, encoding)
    except NoMarkersError:
        if not skip_unmarked:
            raise
        new = old
    if not check and (new != old or name == STDIN):
        write_file(name, new)
    if new != old and (check or name != STDIN):
        note(f"{name}: the contents are stale" if check else f"{name}: updated")
    return new != old
