"""`spacy-toc annotate`."""

import sys
from pathlib import Path
from typing import Annotated

from typer import Argument, Option

from ..common.console import note
from ..common.errors import InputError
from . import options
from .job import Outliner, Settings


def annotate(
    file: Annotated[str, Argument(metavar="FILE", help='Text, Markdown or PDF, or "-".')],
    output: Annotated[str, Option(metavar="NEW", help='Where to write the copy, or "-".')],
    max_depth: options.MaxDepth = None,
    sections: options.Sections = None,
    min_words: options.MinWords = None,
    max_words: options.MaxWords = None,
    ignore_headings: options.IgnoreHeadings = False,
    model: options.Model = None,
    lang: options.Lang = None,
) -> None:
    """Copy a text or Markdown file with generated headings in place, or a PDF with bookmarks."""
    from ..common.readers.files import STDIN, naming, read_bytes
    from ..common.readers.formats import detect_format, parse_document
    from ..render import annotation
    from ..render.editing import replace_file

    writers = {
        "plain": annotation.annotate_plain,
        "markdown": annotation.annotate_markdown,
        "pdf": annotation.annotate_pdf,
    }
    with naming(file):
        data = read_bytes(file)
        if STDIN not in (file, output) and Path(output).exists() and Path(output).samefile(file):
            raise InputError("--output is the input itself: name a new file")
        kind, _ = detect_format(data, file)
        if kind not in writers:
            raise InputError("only plain text, Markdown and PDF can be annotated")
        document = parse_document(data, file)
    settings = Settings(model, lang, ignore_headings, max_depth, sections, min_words, max_words)
    contents = Outliner(settings)(document)
    with naming(file):
        copy = writers[kind](data, contents)
    if output == STDIN:
        sys.stdout.buffer.write(copy)
        return
    with naming(output):
        replace_file(Path(output), copy)
    generated = sum(section.generated for section in contents.sections)
    note(f"{output}: {generated} of {len(contents.sections)} headings are generated")
