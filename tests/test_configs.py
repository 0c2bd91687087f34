"""spaCy's own commands on our configs."""

from pathlib import Path

import pytest
import spacy
from spacy.cli import app as spacy_app
from spacy.cli.debug_config import debug_config
from spacy.cli.package import package
from typer.testing import CliRunner

from spacy_toc.cli import app

ROOT = Path(__file__).parent.parent
CONFIGS = sorted(ROOT.glob("configs/*.cfg"))


@pytest.mark.parametrize(
    "config", [*CONFIGS, *ROOT.glob("spacy_*/*.cfg")], ids=lambda p: f"{p.parent.name}/{p.name}"
)
def test_debug_config_accepts(config, capsys):
    if config.stem == "accurate":
        pytest.importorskip("ctranslate2")
    debug_config(config)
    assert "Config is valid" in capsys.readouterr().out


def test_an_assembled_pipeline_can_be_packaged(tmp_path):
    arguments = ["assemble", str(ROOT / "configs/toc.cfg"), str(tmp_path / "toc")]
    assert CliRunner().invoke(spacy_app, arguments).exit_code == 0
    package(tmp_path / "toc", tmp_path, name="mine", create_sdist=False)
    (packaged,) = tmp_path.glob("en_mine-*/en_mine/en_mine-*")
    nlp = spacy.load(packaged)
    assert "spacy-toc>=" in (packaged.parents[1] / "meta.json").read_text()
    assert nlp((ROOT / "examples/beekeeping.txt").read_text("utf-8"))._.toc_sections


def test_an_installation_has_the_configs_and_keeps_edited_copies(tmp_path):
    (tmp_path / "toc.cfg").write_text("mine")
    assert CliRunner().invoke(app, ["configs", str(tmp_path)]).exit_code == 0
    assert sorted(path.name for path in tmp_path.iterdir()) == [path.name for path in CONFIGS]
    assert (tmp_path / "toc.cfg").read_text() == "mine"
