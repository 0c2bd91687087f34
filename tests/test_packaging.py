"""How the two packages plug into spaCy."""

import ast
import subprocess
import sys
from importlib.metadata import distribution
from pathlib import Path

import pytest

ROOT = Path(__file__).parent.parent
# What each of these folders may not import from. The two packages have the same shape.
ABOVE = {
    "common": {"algorithms", "training", "components", "render", "cli", "outline"},
    "algorithms": {"training", "components", "render", "cli", "outline"},
    "render": {"training", "components", "cli"},
    "training": {"render", "cli"},
    "components": {"render", "cli"},
}
HEAVY = {
    "numba",
    "scipy",
    "rouge_score",
    "nltk",
    "lxml",
    "chardet",
    "selectolax",
    "docutils",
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


@pytest.mark.parametrize("package", ["spacy_toc", "spacy_qsum"])
def test_imports_go_one_way(package):
    paths = sorted((ROOT / package).rglob("*.py"))
    assert paths
    for path in paths:
        folder = path.relative_to(ROOT).parts[1]
        for root, *rest in imported_modules(path):
            if root == package:
                assert rest[0] not in ABOVE.get(folder, ()), f"{path} imports {rest}"
            elif root in ("spacy_toc", "spacy_qsum"):
                assert root == "spacy_toc", f"{path} imports {root}"
            elif folder == "algorithms":
                assert root != "spacy", f"{path} imports spaCy"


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
