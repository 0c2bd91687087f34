"""`spacy-toc clusters`."""

import gzip
import sys
import zlib
from collections.abc import Callable, Iterator
from pathlib import Path
from typing import Annotated, Any

from typer import Argument, Option

from ..common.console import announce_compiling, progress
from ..common.errors import InputError

_BLOCK = 1 << 20  # Characters read at a time: a corpus may be one line.
_MOST_CLUSTERS = 10_000  # Memory grows with the square of this, and time with its cube.


def clusters(
    corpus: Annotated[Path, Argument(help="UTF-8 tokens between white space; may be gzipped.")],
    output: Annotated[Path, Option(help="The `paths` file to write.")],
    clusters: Annotated[int, Option(min=2, max=_MOST_CLUSTERS, help="Leaves of the tree.")] = 1000,
    min_count: Annotated[int, Option(min=1, help="Leave rarer words out of the file.")] = 1,
) -> None:
    """Find Brown clusters, and write each word's path as wcluster does."""
    from ..algorithms.bigrams import count_bigrams
    from ..algorithms.brown import brown_paths
    from ..paths_file import write_paths

    if output.is_dir() or not output.parent.is_dir():
        raise InputError(f"{output}: not a file in a folder that exists")
    if output.exists() and corpus.exists() and output.samefile(corpus):
        raise InputError(f"{output}: the output would overwrite the corpus")
    announce_compiling()
    bigrams = count_bigrams(progress(_read_tokens(corpus), "Millions of characters"))
    if not bigrams.words:
        raise InputError(f"{corpus}: no tokens")
    entries = zip(brown_paths(bigrams, clusters), bigrams.words, bigrams.frequencies.tolist())
    write_paths(output, (entry for entry in entries if entry[2] >= min_count))


def _read_tokens(corpus: Path) -> Iterator[list[str]]:
    opener: Callable[..., Any] = gzip.open if corpus.suffix == ".gz" else open
    piped = str(corpus) == "-"
    try:
        with opener(sys.stdin.fileno() if piped else corpus, "rt", encoding="utf-8-sig") as stream:
            unfinished = ""
            while block := stream.read(_BLOCK):
                tokens = (unfinished + block).split()
                unfinished = "" if block[-1].isspace() else tokens.pop()
                if "\0" in block or len(unfinished) > _BLOCK:
                    raise InputError(f"{corpus}: not UTF-8 text with white space between tokens")
                yield tokens
            yield unfinished.split()
    except UnicodeDecodeError:
        raise InputError(f"{corpus}: not UTF-8 text") from None
    except (gzip.BadGzipFile, EOFError, zlib.error):
        raise InputError(f"{corpus}: not a whole gzip file") from None
