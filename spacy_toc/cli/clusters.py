"""`spacy-toc clusters`."""

import codecs
from collections.abc import Iterator
from functools import partial
from pathlib import Path
from typing import Annotated

from typer import Argument, Option

from ..common.runtime.console import progress
from ..common.runtime.errors import InputError
from . import options

_BLOCK = 1 << 20  # Bytes read at a time: a corpus may be one line.
_MOST_CLUSTERS = 10_000  # Memory grows with the square of this, and time with its cube.


def clusters(
    corpus: Annotated[Path, Argument(help="Tokens between white space; may be gzipped.")],
    output: Annotated[Path, Option(help="The `paths` file to write.")],
    clusters: Annotated[int, Option(min=2, max=_MOST_CLUSTERS, help="Leaves of the tree.")] = 1000,
    min_count: Annotated[int, Option(min=1, help="Leave rarer words out of the file.")] = 1,
    encoding: options.Encoding = None,
    force: options.Force = False,
) -> None:
    """Find Brown clusters, and write each word's path as wcluster does."""
    from ..clusters.bigrams import count_bigrams
    from ..clusters.brown import brown_paths
    from ..clusters.paths_file import write_paths
    from ..common.readers.decoding import check_encoding
    from ..common.runtime.outputs import check_output

    check_output(output, [corpus], force=force)
    tokens = _read_tokens(corpus, check_encoding(encoding) or "utf-8-sig")
    bigrams = count_bigrams(progress(tokens, "Megabytes"))
    if not bigrams.words:
        raise InputError(f"{corpus}: no tokens")
    entries = zip(brown_paths(bigrams, clusters), bigrams.words, bigrams.frequencies.tolist())
    check_output(output, [corpus], force=force)  # It may have been made meanwhile.
    write_paths(output, (entry for entry in entries if entry[2] >= min_count))


def _read_tokens(corpus: Path, encoding: str) -> Iterator[list[str]]:
    from ..common.runtime.files import naming, open_binary, unzipping

    with naming(corpus), open_binary(corpus) as file, unzipping(file) as stream:
        unfinished = ""
        try:
            for block in codecs.iterdecode(iter(partial(stream.read, _BLOCK), b""), encoding):
                tokens = (unfinished + block).split()
                unfinished = "" if block[-1].isspace() else tokens.pop()
                if "\0" in block or len(unfinished) > _BLOCK:
                    raise InputError("not text with white space between tokens")
                yield tokens
        except UnicodeError:
            raise InputError("not UTF-8 text: name its encoding with --encoding") from None
        yield unfinished.split()
