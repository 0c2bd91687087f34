"""One text saved in every format that the readers take."""

import html
import textwrap
from pathlib import Path

from .growth import json_lines
from .setting import Setting


def save_formats(setting: Setting, words: int) -> dict[str, Path]:
    """Return a file of so many words for each format, by the format's name."""
    from docx import Document
    from reportlab.lib.styles import ParagraphStyle
    from reportlab.platypus import Paragraph, SimpleDocTemplate

    paragraphs = setting.paragraphs(words)
    escaped = list(map(html.escape, paragraphs))
    text = "\n\n".join(paragraphs)
    cues = [
        f"{i + 1}\n{_time(3 * i)} --> {_time(3 * i + 3)}\n{line}\n\n"
        for i, line in enumerate(textwrap.wrap(" ".join(paragraphs), 45))
    ]
    texts = {
        "plain text": ("txt", text),
        "hard-wrapped text": ("text", "\n\n".join(map(textwrap.fill, paragraphs))),
        "Markdown": ("md", f"<!-- toc -->\n<!-- tocstop -->\n\n# Notes\n\n{text}"),
        "HTML": ("html", "".join(f"<p>{paragraph}</p>\n" for paragraph in escaped)),
        "SRT": ("srt", "".join(cues)),
        "WebVTT": ("vtt", "WEBVTT\n\n" + "".join(cues).replace(",000", ".000")),
        "JSON Lines": ("jsonl", json_lines([text])),
    }
    files = {name: setting.save(f"{words}.{suffix}", s) for name, (suffix, s) in texts.items()}

    files |= {kind: setting.scratch / f"{words}.{kind.lower()}" for kind in ("DOCX", "PDF")}
    document = Document()
    for paragraph in paragraphs:
        document.add_paragraph(paragraph)
    document.save(str(files["DOCX"]))
    style = ParagraphStyle("body", spaceAfter=8)
    SimpleDocTemplate(str(files["PDF"])).build([Paragraph(p, style) for p in escaped])
    return files


def _time(seconds: int) -> str:
    return f"{seconds // 3600:02}:{seconds // 60 % 60:02}:{seconds % 60:02},000"
