"""Run a job over JSON Lines or Parquet on Ray Data. Importing this module imports Ray."""

import json
import logging
import os
import re
from collections.abc import Callable, Iterable, Iterator, Sequence
from contextlib import contextmanager
from pathlib import Path
from typing import Any
from unittest.mock import patch

from .console import json_line
from .errors import InputError
from .files import naming
from .records import Line, read_lines

try:
    import pyarrow as pa
    import ray
    from pyarrow import fs, parquet
    from ray.data.datasource import BlockBasedFileDatasink
except ImportError:
    raise InputError('Ray is not installed: in the checkout, run pip install ".[ray]"') from None

Row = dict[str, Any]
MakeJob = Callable[[], Callable[[Line], Iterable[Row]]]

_BLOCK_BYTES = 1 << 19  # A second or so of work: what one actor takes, or does again, at a time.
_RECORD_FILE = re.compile(r"\.(?:parquet|(?:jsonl|ndjson)(?:\.gz)?)$", re.I)
_ROWS_PER_FILE = 10_000
_LOCAL = {
    "RAY_USAGE_STATS_ENABLED": "0",
    "RAY_ENABLE_WINDOWS_OR_OSX_CLUSTER": "0",
    "RAY_BACKEND_LOG_LEVEL": "fatal",
    "RAY_worker_niceness": "0",
}


def run_on_ray(
    make_job: MakeJob,
    inputs: Sequence[str],
    output: str,
    *,
    parquet_row: Row | None = None,
    address: str | None = None,
    workers: int | None = None,
) -> tuple[int, int]:
    """Write each record's rows, in order, to files in `output`; return the rows and the errors.

    Each actor calls `make_job` once. Given a `parquet_row` with every field, write Parquet.
    """
    files = [file for path in inputs for file in _record_files(path)]
    output = _absolute(output)
    if _listing(output):
        raise InputError(f"{output}: the output folder is not empty")
    make_job()  # Bad options fail here, in one line, and not in every actor.
    with connected(address):
        context = ray.data.DataContext.get_current()
        context.execution_options.preserve_order = True
        context.target_max_block_size = _BLOCK_BYTES
        context.enable_progress_bars = os.isatty(2)
        cpus = max(1, int(ray.cluster_resources().get("CPU", 1)))
        sink = _Sink(output, parquet_row)
        # Reading and writing are light, and must not wait for a CPU that an actor holds.
        (
            ray.data.from_items([{"file": file} for file in files], override_num_blocks=len(files))
            .flat_map(_read, num_cpus=0.01)
            .flat_map(
                _Actor,
                fn_constructor_args=(make_job,),
                compute=ray.data.ActorPoolStrategy(size=min(workers or cpus, cpus)),
                num_cpus=0.9,
            )
            .write_datasink(sink, ray_remote_args={"num_cpus": 0.02})
        )
    return sink.rows, sink.errors


@contextmanager
def connected(address: str | None) -> Iterator[None]:
    """Join the cluster at `address`, or start a Ray on this machine, unless one is running."""
    if ray.is_initialized():
        yield
        return
    logging.getLogger("ray.data").setLevel(logging.ERROR)
    quiet: dict[str, Any] = {"logging_level": logging.ERROR, "log_to_driver": False}
    try:
        if address:
            ray.init(address, **quiet)
        else:
            # Ray's API server asks cloud metadata addresses even with reporting and the dashboard
            # off, and it has no switch. Nothing here needs it. The rest keeps Ray on loopback.
            with (
                patch("ray._private.node.Node.start_api_server"),
                patch("ray._private.ray_constants.ENABLE_RAY_CLUSTER", False),
                patch.dict(os.environ, _LOCAL),
            ):
                ray.init("local", include_dashboard=False, **quiet)
    except (ConnectionError, ValueError) as error:
        raise InputError(f"{address or 'local'}: cannot connect to Ray: {error}") from None
    try:
        yield
    finally:
        ray.shutdown()


def _absolute(path: str) -> str:
    return path if "://" in path else str(Path(path).absolute())


def _listing(folder: str) -> list[str]:
    """The names of the files at any depth, from the folder down."""
    with naming(folder):
        system, root = fs.FileSystem.from_uri(_absolute(folder))
        found = system.get_file_info(fs.FileSelector(root, allow_not_found=True, recursive=True))
    return sorted(entry.path[len(root) :].lstrip("/") for entry in found if entry.is_file)


def _record_files(path: str) -> list[tuple[str, str]]:
    """Each file's name as given, and where workers find it."""
    with naming(path):
        system, inner = fs.FileSystem.from_uri(_absolute(path))
        kind = system.get_file_info(inner).type
        if kind == fs.FileType.NotFound:
            raise InputError("no such file or directory")
    folder = path.rstrip("/")
    names = [path] if kind == fs.FileType.File else [f"{folder}/{n}" for n in _listing(folder)]
    names = [n for n in names if _RECORD_FILE.search(n)]
    if not names:
        raise InputError(f"{path}: Ray reads .jsonl, .jsonl.gz and .parquet files")
    return [(name, _absolute(name)) for name in names]


def _read(row: Row) -> Iterator[Row]:
    name, location = map(str, row["file"])
    system, path = fs.FileSystem.from_uri(location)
    read = _parquet_lines if name.endswith(".parquet") else read_lines
    for line in read(name, lambda _: system.open_input_file(path)):
        if isinstance(line, InputError):
            yield {"where": name, "source": b"", "error": str(line)}
        else:
            yield {
                "where": line.where,
                "source": line.source.encode(errors="surrogatepass"),
                "error": "",
            }


def _parquet_lines(name: str, open_file: Callable[[str], Any]) -> Iterator[Line | InputError]:
    try:
        with open_file(name) as file:
            batches = parquet.ParquetFile(file).iter_batches(batch_size=256)
            records = (record for batch in batches for record in batch.to_pylist())
            for number, record in enumerate(records, 1):
                yield Line(
                    f"{name}:{number}", json.dumps(record, default=_as_text, ensure_ascii=False)
                )
    except (OSError, ValueError):
        yield InputError(f"{name}: damaged, or not a Parquet file")


def _as_text(value: Any) -> str:
    """A binary column holds UTF-8. What is not shows as an error when its record is parsed."""
    return value.decode(errors="surrogateescape") if isinstance(value, bytes) else str(value)


class _Actor:
    def __init__(self, make_job: MakeJob) -> None:
        self.job = make_job()

    def __call__(self, row: Row) -> list[Row]:
        line = Line(row["where"], row["source"].decode(errors="surrogatepass"))
        error = row["error"]
        if not error:
            try:
                return [{"json": json_line(result), "failed": False} for result in self.job(line)]
            except InputError as refusal:
                error = str(refusal)
            except Exception as fault:  # One record must not end hours of work.
                error = f"{line.where}: {fault!r}"
        return [{"json": json_line({"id": _record_id(line), "error": error}), "failed": True}]


def _record_id(line: Line) -> Any:
    try:
        return line.parse().get("id", line.where)
    except InputError:
        return line.where


class _Sink(BlockBasedFileDatasink):
    """Writes the lines as the actors made them, so they equal those of one process."""

    def __init__(self, folder: str, parquet_row: Row | None) -> None:
        suffix = "parquet" if parquet_row else "jsonl"
        super().__init__(folder, file_format=suffix, min_rows_per_file=_ROWS_PER_FILE)
        self.parquet_row = parquet_row
        self.rows = self.errors = 0

    def write(self, blocks: Iterable[Any], ctx: Any) -> Any:
        tables = [table for table in blocks if len(table)]
        super().write(tables, ctx)
        return sum(sum(table["failed"].to_pylist()) for table in tables)

    def write_block_to_file(self, block: Any, file: Any) -> None:
        lines = block.to_arrow()["json"].to_pylist()
        if self.parquet_row is None:
            file.write("".join(f"{line}\n" for line in lines).encode())
            return
        schema = pa.Table.from_pylist([self.parquet_row | {"error": ""}]).schema
        rows = [row | {"id": str(row["id"])} for row in map(json.loads, lines)]
        parquet.write_table(pa.Table.from_pylist(rows, schema), file)

    def on_write_complete(self, write_result: Any) -> None:
        self.rows, self.errors = write_result.num_rows, sum(write_result.write_returns)
