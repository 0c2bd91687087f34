import io
import sys
from itertools import pairwise
from pathlib import Path
from types import SimpleNamespace

import pytest
from pypdf import PdfWriter
from pypdf.generic import DecodedStreamObject, DictionaryObject, NameObject

import spacy_toc
from spacy_toc.cli import main
from spacy_toc.common.document.layout import CONTENT_KINDS
from spacy_toc.common.document.sections import nest
from spacy_toc.common.readers.formats import parse_document
from spacy_toc.common.text.prose import analyse

EXAMPLES = Path(__file__).parents[2] / "examples"


@pytest.fixture(scope="session")
def nlp():
    return spacy_toc.load()


@pytest.fixture(scope="session")
def cases():
    return Path(__file__).parents[1] / "cases"


@pytest.fixture(scope="session")
def examples():
    return EXAMPLES


@pytest.fixture(scope="session")
def paragraphs():
    return (EXAMPLES / "beekeeping.txt").read_text("utf-8").strip().split("\n\n")


@pytest.fixture(scope="session")
def parse():
    """Read a file's content; the result has its headings as (depth, title) and its sentences."""

    def parse(content, name):
        document = parse_document(content.encode() if isinstance(content, str) else content, name)
        prose = analyse(document.text, document.layout, "en", CONTENT_KINDS)
        bounds = prose.sentence_bounds
        spans = [(prose.starts[a], prose.ends[b - 1]) for a, b in pairwise(bounds)]
        sections = nest(document.layout.headings, len(document.text))
        return SimpleNamespace(
            text=document.text,
            layout=document.layout,
            notes=document.notes,
            blocks=[(b.kind, document.text[b.start : b.end]) for b in document.layout.blocks],
            headings=[(section.depth, section.title) for section in sections],
            sentences=[prose.quote(*span) for span in spans],
            places=[next(iter(document.layout.locate(at).values()), None) for at, _ in spans],
        )

    return parse


@pytest.fixture
def toc(monkeypatch, capsys):
    """Run `spacy-toc` in this process."""

    def run(*arguments, stdin=b""):
        monkeypatch.setattr(sys, "argv", ["spacy-toc", *map(str, arguments)])
        monkeypatch.setattr(sys, "stdin", io.TextIOWrapper(io.BufferedReader(io.BytesIO(stdin))))
        with pytest.raises(SystemExit) as stop:
            main()
        out, err = capsys.readouterr()
        return SimpleNamespace(status=stop.value.code or 0, out=out, err=err)

    return run


@pytest.fixture(scope="session")
def make_pdf():
    """Write pages of lines. A line is a string, or (string, font, size[, height])."""

    def names(**entries):
        return DictionaryObject(
            {
                NameObject(f"/{k}"): NameObject(f"/{v}") if isinstance(v, str) else v
                for k, v in entries.items()
            }
        )

    def make_pdf(pages, bookmarks=(), password=None):
        writer = PdfWriter()
        faces = {"plain": "Helvetica", "bold": "Helvetica-Bold", "mono": "Courier"}
        faces["italic"] = "Helvetica-Oblique"
        fonts = {
            k: names(Type="Font", Subtype="Type1", BaseFont=v, Encoding="WinAnsiEncoding")
            for k, v in faces.items()
        }
        for lines in pages:
            page = writer.add_blank_page(595, 842)
            page[NameObject("/Resources")] = names(Font=names(**fonts))
            commands, y = [], 760
            for line in lines:
                text, font, size, *height = (line, "plain", 10) if isinstance(line, str) else line
                y -= 0 if height else 1.3 * size
                at = height[0] if height else y
                commands.append(f"BT /{font} {size} Tf 60 {at} Td <{text.encode().hex()}> Tj ET")
            stream = DecodedStreamObject()
            stream.set_data("\n".join(commands).encode())
            page.replace_contents(stream)
        parents = [None]
        for depth, title, page in bookmarks:
            parents[depth:] = [
                writer.add_outline_item(
                    title=title, page_number=page - 1, parent=parents[depth - 1]
                )
            ]
        if password:
            writer.encrypt(password)
        writer.write(output := io.BytesIO())
        return output.getvalue()

    return make_pdf
