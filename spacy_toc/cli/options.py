"""Options that several commands take."""

from enum import Enum
from typing import Annotated

from typer import Argument, Option


class Format(str, Enum):
    """How to print a result. `generate` has one more, for video chapters."""

    text = "text"
    markdown = "markdown"
    json = "json"
    html = "html"


Files = Annotated[list[str], Argument(metavar="FILE...", help='Files, folders, or "-".')]
MaxDepth = Annotated[int | None, Option(min=1, metavar="N", help="Deepest level to keep.")]
Sections = Annotated[int | None, Option(min=1, metavar="N", help="Top-level sections to make.")]
MinWords = Annotated[int | None, Option(min=1, metavar="N", help="Smallest generated section.")]
MaxWords = Annotated[int | None, Option(min=1, metavar="N", help="Largest undivided section.")]
IgnoreHeadings = Annotated[
    bool, Option("--ignore-headings", help="Generate everything; drop the author's headings.")
]
Model = Annotated[
    str | None, Option(metavar="NAME", help='"paper", "accurate", or a trained pipeline.')
]
Encoding = Annotated[
    str | None, Option(metavar="NAME", help="The encoding of text files, such as cp1252.")
]
Exclude = Annotated[
    list[str] | None, Option(metavar="PATTERN", help="Files of a folder to leave out; may repeat.")
]
Jobs = Annotated[int, Option(min=1, metavar="N", help="Cores to use.")]
Force = Annotated[bool, Option("--force", help="Let --output replace a file.")]
Lang = Annotated[
    str | None, Option(metavar="CODE", help="The text's language; found if not given.")
]
Candidates = Annotated[
    int, Option(min=0, metavar="N", help="In JSON, list each section's N best titles and scores.")
]
