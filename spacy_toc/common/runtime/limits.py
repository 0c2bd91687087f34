"""Sizes past which input is refused. Each lies well above a long book."""

from .errors import InputError

MAX_CHARACTERS = 100_000_000
MAX_INDEXED_CHARACTERS = 400_000_000  # In one stored index.
MAX_FILE_BYTES = 500_000_000  # PDFs and Word files are mostly pictures.
MAX_TEXT_BYTES = 100_000_000  # A text file, a JSON Lines record, or a Word file's unpacked XML.
MAX_PAGES = 50_000
MAX_NESTING = 100
MAX_HTML_NESTING = 2048


def check_limit(amount: int, limit: int, unit: str) -> None:
    """Refuse an amount past its limit."""
    if amount > limit:
        raise InputError(f"over the limit of {limit:,} {unit}")
