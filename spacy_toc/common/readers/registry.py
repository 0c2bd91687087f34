"""Readers that users add, each under the suffix of its files.

A reader takes a file's bytes, and returns plain text or a `Document`. Register one with
`@readers.register(".log")`, or as an entry point of the group `spacy_toc_readers`.
"""

from collections.abc import Callable
from functools import cache

import catalogue

from ..document.layout import Document

Reader = Callable[[bytes], Document | str]

readers = catalogue.create("spacy_toc", "readers")


def added_reader(suffix: str) -> Reader | None:
    """Return the user's reader for a suffix in lower case. It comes before any of ours."""
    return readers.get(suffix) if suffix in readers else _installed(suffix)


@cache
def _installed(suffix: str) -> Reader | None:
    return readers.get_entry_point(suffix) if suffix else None
