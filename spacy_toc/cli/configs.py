"""`spacy-toc configs`."""

from pathlib import Path
from typing import Annotated

from typer import Argument

from ..common.console import note, write

_CONFIGS = Path(__file__).parent.parent / "configs"  # A link to the checkout's, or a wheel's copy.


def configs(
    folder: Annotated[Path, Argument(metavar="DIR", help="Where to write them.")] = Path("configs"),
) -> None:
    """Copy out the configs for `spacy train`, keeping any that are already there."""
    originals = sorted(_CONFIGS.iterdir())
    folder.mkdir(parents=True, exist_ok=True)
    for original in originals:
        copy = folder / original.name
        if copy.exists():
            note(f"{copy}: already there, and kept")
        else:
            copy.write_bytes(original.read_bytes())
            write(str(copy))
