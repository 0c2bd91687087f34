"""How the two packages plug into spaCy."""

import ast
import subprocess
import sys
from importlib.metadata import distribution
from pathlib import Path

import pytest
from spacy.cli._util import app, setup_cli
from typer.testing import CliRunner

ROOT = Path(__file__).parent.parent
CONFIGS = sorted([*ROOT.glob("configs/*.cfg"), *ROOT.glob("spacy_qsum/*.cfg")])
# A module imports only from its own layer and those before it.
LAYERS = ("common", "algorithms", "data", "render", "training", "components", "api", "cli")
HEAVY = {
    "numba",
    "scipy",
    "rouge_score",
    "nltk",
    "lxml",
    "docx",
    "pypdf",
    "pypdfium2",
    "ray",
    "Stemmer",
}


def imported_modules(path):
    package = path.relative_to(ROOT).parts[:-1]
    for node in ast.walk(ast.parse(path.read_text(encoding="utf-8"))):
        if isinstance(node, ast.Import):
            yield from (tuple(alias.name.split(".")) for alias in node.names)
        elif isinstance(node, ast.ImportFrom):
            base = package[: len(package) - node.level + 1] if node.level else ()
            module = tuple(node.module.split(".")) if node.module else ()
            yield from ((*base, *module, alias.name) for alias in node.names)


def test_every_entry_point_resolves():
    points = distribution("spacy-toc").entry_points
    assert len(points.select(group="spacy_factories")) == 6
    assert all(callable(point.load()) for point in points)


def test_other_spacy_programs_import_nothing_heavy():
    program = """
import sys, spacy
before = set(sys.modules)
spacy.blank("en")
spacy.util.registry.cli.get_all()
print(*set(sys.modules) - before)
"""
    run = subprocess.run(
        [sys.executable, "-c", program], capture_output=True, text=True, check=True
    )
    modules = run.stdout.split()
    assert "spacy_toc.cli" in modules and "spacy_qsum.factories" in modules
    assert not HEAVY.intersection(modules)
    assert not [name for name in modules if ".algorithms" in name or ".components" in name]
