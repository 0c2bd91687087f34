import json
from pathlib import Path

import pytest
from typer.testing import CliRunner

import spacy_qsum
from spacy_qsum.cli import app

TESTS = Path(__file__).parents[1]
EXAMPLES = TESTS.parent / "examples"


@pytest.fixture(scope="session")
def default():
    return spacy_qsum.load()


@pytest.fixture(scope="session", params=[None, "paper"])
def summarizer(request):
    return spacy_qsum.load(request.param)


@pytest.fixture(scope="session")
def reports():
    return EXAMPLES / "reports"


@pytest.fixture(scope="session")
def bees():
    return (EXAMPLES / "beekeeping.txt").read_text("utf-8")


@pytest.fixture(scope="session")
def case():
    return lambda name: TESTS / "cases" / name


@pytest.fixture(scope="session")
def qsum():
    """Run `spacy-qsum` in this process."""
    return lambda *arguments: CliRunner().invoke(app, list(map(str, arguments)))


@pytest.fixture(scope="session")
def ask(qsum):
    """Return the row that `summarize --format json` prints."""

    def ask(*arguments):
        run = qsum("summarize", *arguments, "--format", "json")
        assert run.exit_code == 0, run.stderr
        return json.loads(run.stdout)

    return ask
