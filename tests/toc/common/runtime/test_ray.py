import json
import os
import signal
import sys
from functools import partial
from importlib.util import find_spec

import pytest

import spacy_qsum.cli
from spacy_toc.cli.job import Settings
from spacy_toc.cli.ray import make_record_job

needs_ray = pytest.mark.skipif(find_spec("ray") is None, reason="needs the ray extra")


@pytest.fixture(scope="module")
def ray_jobs():
    """A real Ray on loopback, without usage reports or a dashboard."""
    from spacy_toc.common.runtime import ray_jobs

    with ray_jobs.connected(None):
        yield ray_jobs


def lines_of(folder):
    return "".join(path.read_text("utf-8") for path in sorted(folder.iterdir())).splitlines()


@needs_ray
@pytest.mark.skipif(sys.platform == "win32", reason="needs SIGKILL")
def test_a_killed_worker_loses_and_doubles_nothing(
    ray_jobs, toc, tmp_path, paragraphs, monkeypatch
):
    records = [json.dumps({"id": i, "text": "\n\n".join(paragraphs[i % 20 :])}) for i in range(60)]
    (path := tmp_path / "a.jsonl").write_text("\n".join([*records, '{"id": "bad"}']))
    killed, alone = tmp_path / "killed", toc("generate", path, "--format", "json").out

    def make_dying_job(make_job):
        job = make_job()

        def dying_job(line):
            if line.where.endswith(":35") and not killed.exists():
                killed.touch()
                os.kill(os.getpid(), signal.SIGKILL)
            return job(line)

        return dying_job

    monkeypatch.setattr(ray_jobs, "_BLOCK_BYTES", 40_000)
    make_job = partial(make_dying_job, partial(make_record_job, Settings()))
    assert ray_jobs.run_on_ray(make_job, [str(path)], str(tmp_path / "out"), workers=2) == (61, 1)
    *rows, error = lines_of(tmp_path / "out")
    assert killed.exists()
    assert rows == alone.splitlines()
    assert json.loads(error)["id"] == "bad" and f"{path}:61" in json.loads(error)["error"]


@needs_ray
def test_summaries_from_parquet_to_parquet(ray_jobs, tmp_path, paragraphs, capsys):
    import pyarrow as pa
    from pyarrow import parquet

    queries = [{"id": word, "query": word, "max_words": 40} for word in ("swarm", "winter")]
    record = {"id": "bees", "documents": paragraphs, "queries": queries}
    parquet.write_table(pa.Table.from_pylist([record]), tmp_path / "a.parquet")
    (tmp_path / "a.jsonl").write_text(json.dumps(record))
    run = partial(spacy_qsum.cli.app, standalone_mode=False)
    run(["ray", f"{tmp_path}/a.parquet", "--output", f"{tmp_path}/out", "--parquet", "--workers=1"])
    capsys.readouterr()
    run(["batch", f"{tmp_path}/a.jsonl"])
    alone = [json.loads(line)["summary"] for line in capsys.readouterr().out.splitlines()]
    assert parquet.read_table(tmp_path / "out")["summary"].to_pylist() == alone
    assert all(alone)


@needs_ray
def test_earlier_results_are_never_overwritten(toc, tmp_path):
    (tmp_path / "a.jsonl").write_text("{}")
    result = toc("ray", tmp_path / "a.jsonl", "--output", tmp_path)
    assert result.status == 2 and "not empty" in result.err


def test_without_the_extra_one_line_says_what_to_install(toc, monkeypatch):
    monkeypatch.setitem(sys.modules, "ray", None)
    monkeypatch.delitem(sys.modules, "spacy_toc.common.runtime.ray_jobs", raising=False)
    result = toc("ray", "a.jsonl", "--output", "out")
    assert result.status == 2 and "[ray]" in result.err


@needs_ray
def test_a_binary_column_is_chunked_as_text(ray_jobs, toc, tmp_path, paragraphs):
    import pyarrow as pa
    from pyarrow import parquet

    table = pa.Table.from_pylist([{"id": "bees", "text": "\n\n".join(paragraphs).encode()}])
    parquet.write_table(table, tmp_path / "a.parquet")
    result = toc("ray", tmp_path / "a.parquet", "--output", tmp_path / "out", "--job", "chunks")
    texts = [json.loads(line)["text"] for line in lines_of(tmp_path / "out")]
    assert result.status == 0 and len(texts) > 1
    assert " ".join(texts).split() == " ".join(paragraphs).split()


@needs_ray
def test_merging_gives_what_the_command_does(ray_jobs, toc, tmp_path, paragraphs):
    documents = ["\n\n".join(paragraphs[start::2]) for start in (0, 1)]
    (path := tmp_path / "a.jsonl").write_text(json.dumps({"id": "bees", "documents": documents}))
    assert toc("ray", path, "--output", tmp_path / "out", "--job", "merge").status == 0
    assert lines_of(tmp_path / "out") == toc("merge", path, "--format", "json").out.splitlines()
