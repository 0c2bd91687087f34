"""The manual's examples run, and its links lead somewhere."""

import re
import shlex
from pathlib import Path

import pytest
from typer.testing import CliRunner

from spacy_qsum.cli import app as qsum
from spacy_toc.cli import app as toc

ROOT = Path(__file__).parent.parent
PAGES = [ROOT / "README.md", *sorted(ROOT.glob("docs/*.md"))]


def blocks(language):
    pattern = re.compile(rf"^```{language}\n(.*?)^```", re.MULTILINE | re.DOTALL)
    return [
        pytest.param(block, id=f"{page.stem}-{number}")
        for page in PAGES
        for number, block in enumerate(pattern.findall(page.read_text("utf-8")))
    ]


@pytest.fixture(autouse=True)
def from_the_root(monkeypatch):
    monkeypatch.chdir(ROOT)


@pytest.mark.parametrize("code", blocks("python"))
def test_python_examples_run_and_give_a_result(code, capsys):
    exec(code, {})
    assert capsys.readouterr().out.strip(" []\n") or "print(" not in code


@pytest.mark.parametrize("session", blocks("console"))
def test_commands_print_what_is_shown(session):
    command, shown = session.split("\n", 1)
    _, program, *arguments = shlex.split(command)
    result = CliRunner().invoke({"spacy-toc": toc, "spacy-qsum": qsum}[program], arguments)
    assert result.stdout == shown


@pytest.mark.parametrize("page", PAGES, ids=lambda page: page.stem)
def test_links_lead_to_files(page):
    targets = re.findall(r"\]\(([\w./-]+)[#)]", page.read_text("utf-8"))
    assert [target for target in targets if not (page.parent / target).exists()] == []
