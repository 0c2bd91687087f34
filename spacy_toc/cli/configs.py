"""`spacy-toc configs`."""

from pathlib import Path
from typing import Annotated

from typer import Argument

from ..common.runtime.console import note, write

_PACKAGE = Path(__file__).parent.parent


def configs(
    folder: Annotated[Path, Argument(metavar="DIR", help="Where to write them.")] = Path("configs"),
) -> None:
    """Copy out the configs for `spacy train`, keeping any that are already there."""
    # A wheel has them inside the package, and a checkout beside it.
    originals = sorted(_PACKAGE.glob("configs/*.cfg")) or sorted(
        _PACKAGE.parent.glob("configs/*.cfg")
    )
    folder.mkdir(parents=True, exist_ok=True)
    for original in originals:
        copy = folder / original.name
        if copy.exists():
            note(f"{copy}: already there, and kept")
        else:
            copy.write_bytes(original.read_bytes())
            write(str(copy))
