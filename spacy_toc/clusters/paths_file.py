"""wcluster's `paths` format: a line for each word, `bits<TAB>word<TAB>count`."""

import re
from collections.abc import Iterable
from pathlib import Path

from ..common.runtime.errors import InputError
from ..common.runtime.files import naming
from ..common.runtime.outputs import write_file

_LINE = re.compile(r"([01]*)\t([^\t]+)\t\d+\s*")


def read_paths(path: str | Path) -> dict[str, str]:
    """Return each word's bit string."""
    try:
        text = Path(path).read_text(encoding="utf-8-sig")
    except OSError as error:
        raise InputError(f"{path}: {error.strerror}") from None
    except UnicodeDecodeError:
        raise InputError(f"{path}: not UTF-8 text") from None
    clusters = {}
    for number, line in enumerate(text.split("\n"), 1):
        if match := _LINE.fullmatch(line):
            clusters[match[2]] = match[1]
        elif line.strip():
            raise InputError(f"{path}:{number}: expected bits, a word and a count, between tabs")
    return clusters


def write_paths(path: str | Path, entries: Iterable[tuple[str, str, int]]) -> None:
    """Write (bits, word, count) entries: cluster by cluster, the commonest word first."""
    ordered = sorted(entries, key=lambda entry: (entry[0], -entry[2]))
    text = "".join(f"{bits}\t{word}\t{count}\n" for bits, word, count in ordered)
    with naming(path):
        write_file(path, text.encode())
