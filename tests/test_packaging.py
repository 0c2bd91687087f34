"""How the two packages plug into spaCy."""

import ast
import subprocess
import sys
from importlib.metadata import distribution
from pathlib import Path

import pytest
import spacy

ROOT = Path(__file__).parent.parent
# A module may import only from its own folder and from those listed after it.
LAYERS = {
    "spacy_toc": "cli langchain factories components render chunking merging titles sections"
    " clusters common",
    "spacy_toc/common": "bridge readers ml text lang document runtime",
    "spacy_qsum": "cli mcp_server langchain factories batch render collection storage components "
    "ranking paper sources retrieval index",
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
    "ctranslate2",
    "pypdf",
    "pypdfium2",
    "ray",
    "py3langid",
    "mcp",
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


@pytest.mark.parametrize("folder", LAYERS)
def test_imports_go_one_way(folder):
    order, prefix = LAYERS[folder].split(), tuple(folder.split("/"))
    paths = sorted((ROOT / folder).rglob("*.py"))
    assert paths
    for path in paths:
        own = path.relative_to(ROOT / folder).parts[0].removesuffix(".py")
        for module in imported_modules(path):
            assert prefix[0] == "spacy_qsum" or module[0] != "spacy_qsum", path
            if own in order and module[: len(prefix)] == prefix and module[len(prefix)] in order:
                assert order.index(module[len(prefix)]) >= order.index(own), (path, module)


@pytest.mark.parametrize("package", ["spacy_toc", "spacy_qsum"])
def test_spacy_info_describes_the_bundled_pipelines(package):
    info = spacy.info(package)
    assert info["version"] == distribution("spacy-toc").version
    assert info["pipeline"] == spacy.load(ROOT / package / "pipeline").pipe_names


def test_every_entry_point_resolves():
    points = distribution("spacy-toc").entry_points
    assert len(points.select(group="spacy_factories")) == 8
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
    assert not [
        name
        for name in modules
        if name.startswith(("spacy_toc.components", "spacy_qsum.components"))
    ]


def test_the_parent_of_workers_starts_them_without_importing_spacy():
    program = (
        "import sys, spacy_qsum.cli, spacy_qsum.batch, spacy_toc.cli, spacy_toc.common.readers;"
        "sys.exit('spacy' in sys.modules)"
    )
    assert subprocess.run([sys.executable, "-c", program], check=False).returncode == 0
