"""`spacy-toc insert`."""

import sys
from pathlib import Path
from typing import Annotated

from typer import Option

from ..common.console import note, report
from ..common.errors import InputError
from . import options


def insert(
    files: options.Files,
    check: Annotated[bool, Option("--check", help="Change nothing; exit 1 if stale.")] = False,
    max_depth: options.MaxDepth = None,
    skip_unmarked: Annotated[
        bool, Option("--skip-unmarked", help="Pass over files that have no markers.")
    ] = False,
) -> None:
    """Write Markdown files' contents between <!-- toc --> and <!-- tocstop -->."""
    from ..common.readers.files import naming
    from ..common.readers.formats import suffix_format
    from ..common.readers.sources import find_files

    stale = failed = False
    for path in files:
        for name in find_files(path):
            in_folder = name != path
            if in_folder and suffix_format(name) != "markdown":
                continue
            try:
                with naming(name):
                    stale |= _update(name, max_depth, check, skip_unmarked or in_folder)
            except InputError as error:
                report(error)
                failed = True
    if check and stale and not failed:
        sys.exit(1)


def _update(name: str, max_depth: int | None, check: bool, skip_unmarked: bool) -> bool:
    """Return whether the file was stale."""
    from ..common.readers.files import STDIN, read_bytes
    from ..render.editing import replace_file
    from ..render.insertion import NoMarkersError, with_contents

    old = read_bytes(name)
    try:
        new = with_contents(old, max_depth)
    except NoMarkersError:
        if not skip_unmarked:
            raise
        new = old
    if name == STDIN and not check:
        sys.stdout.buffer.write(new)
    elif new != old:
        if not check:
            replace_file(Path(name), new)
        note(f"{name}: the contents are stale" if check else f"{name}: updated")
    return new != old
