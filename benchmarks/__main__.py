"""Measure spacy-toc beside its peers, and write a Markdown page with a plot."""

import argparse
import os
import platform
import sys
import tempfile
from importlib.metadata import version
from pathlib import Path

from spacy_toc.common.runtime.console import ONE_THREAD

from . import growth, quality, targets, width
from .setting import Setting

PARTS = {
    "targets": targets.measure,
    "quality": quality.measure,
    "growth": growth.measure,
    "width": width.measure,
}


def main() -> None:
    parser = argparse.ArgumentParser(prog="python -m benchmarks", description=__doc__)
    parser.add_argument("data", type=Path, help="folder with toc/, qsum/ and brown/")
    parser.add_argument("tools", type=Path, help="folder with the scorers and bm25_baseline.py")
    parser.add_argument("--output", type=Path, default=Path("docs/benchmarks.md"))
    parser.add_argument("--wcluster", type=Path, help="its binary; takes about 20 minutes")
    parser.add_argument("--only", nargs="+", choices=PARTS, default=list(PARTS))
    parser.add_argument("--quick", action="store_true", help="small inputs, from the dev splits")
    options = parser.parse_args()

    os.environ.update(ONE_THREAD)  # Every measurement runs in a process that inherits this.
    sys.path.append(str(options.tools))
    page = [
        "# Benchmarks",
        f"Written by `python -m benchmarks DATA TOOLS` on {_processor()}, {os.cpu_count()} cores, "
        f"Python {platform.python_version()}, spaCy {version('spacy')}. Times are CPU time on one "
        "thread, each in a new process, unless a row says otherwise.",
    ]
    with tempfile.TemporaryDirectory() as scratch:
        setting = Setting(
            options.data, Path(scratch), options.output, options.wcluster, options.quick
        )
        for part in options.only:
            for block in PARTS[part](setting):
                print(block, end="\n\n", flush=True)
                page.append(block)
    options.output.write_text("\n\n".join(page) + "\n", encoding="utf-8")


def _processor() -> str:
    info = Path("/proc/cpuinfo")
    lines = info.read_text().splitlines() if info.exists() else []
    names = (line.partition(":")[2].strip() for line in lines if line.startswith("model name"))
    return next(names, platform.machine())


if __name__ == "__main__":
    main()
