"""`spacy-toc annotate`."""

import gzip
from collections.abc import Callable
from functools import partial
from typing import Annotated, Any

from typer import Argument, Option

from ..common.runtime.console import note
from ..common.runtime.errors import InputError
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
    encoding: options.Encoding = None,
    force: options.Force = False,
) -> None:
    """Copy a text or Markdown file with generated headings in place, or a PDF with bookmarks."""
    from ..common.readers.decoding import check_encoding
    from ..common.readers.formats import detect_format, parse_document
    from ..common.readers.sources import told
    from ..common.runtime.files import STDIN, naming, read_bytes, unzipped
    from ..common.runtime.outputs import check_output, write_file

    check_encoding(encoding)
    check_output(output, [file], force=force)
    with naming(file):
        data = unzipped(read_bytes(file))
        annotated, read = _writer(detect_format(data, file, encoding)[0], data, encoding)
        document = told(parse_document(data, file, encoding, times=False, read=read))
    settings = Settings(model, lang, ignore_headings, max_depth, sections, min_words, max_words)
    outliner = Outliner(settings)
    with naming(file):
        contents = outliner(document)
        copy = annotated(contents)
    check_output(output, [file], force=force)  # It may have been made meanwhile.
    with naming(output):
        write_file(output, gzip.compress(copy) if output.endswith(".gz") else copy, original=file)
    if output != STDIN:
        generated = sum(section.generated for section in contents.sections)
        note(f"{output}: {generated} of {len(contents.sections)} headings are generated")


def _writer(kind: str, data: bytes, encoding: str | None) -> tuple[Callable[[Any], bytes], Any]:
    """Also return the document, if the writer has had to read it."""
    from ..render import annotation
    from ..render.editing import TextFile

    if kind == "pdf":
        from ..common.readers.pdf import read_with_lines
        from ..render.bookmarks import annotate_pdf

        document, lines = read_with_lines(data)
        return partial(annotate_pdf, data, document, lines), document
    writers: dict[str, Callable[..., bytes]] = {
        "plain": annotation.annotate_plain,
        "markdown": annotation.annotate_markdown,
        "mdx": partial(annotation.annotate_markdown, mdx=True),
        "rst": annotation.annotate_restructured,
    }
    if kind not in writers:
        raise InputError("only plain text, Markdown, reStructuredText and PDF can be annotated")
    return partial(writers[kind], TextFile(data, encoding)), None
