"""Readers: files, folders and standard input in, `Document`s out."""

from .registry import readers
from .sources import Source, find_sources, read_all, read_document, read_documents, read_source

__all__ = [
    "Source",
    "find_sources",
    "read_all",
    "read_document",
    "read_documents",
    "read_source",
    "readers",
]
