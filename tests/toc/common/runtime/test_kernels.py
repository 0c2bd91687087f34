import os
import subprocess
import sys

PROGRAM = """
from spacy_toc.common.runtime.kernels import kernel

@kernel
def double(number):
    return 2 * number

print(double(21))
"""


def test_a_damaged_cache_means_compiling_again(tmp_path):
    (program := tmp_path / "program.py").write_text(PROGRAM)
    environment = os.environ | {"NUMBA_CACHE_DIR": str(tmp_path / "cache")}
    for _ in range(2):
        assert subprocess.check_output([sys.executable, program], env=environment).strip() == b"42"
        cached = list((tmp_path / "cache").rglob("*.nb?"))
        assert cached and all(file.read_bytes() != b"cut" for file in cached)
        for file in cached:
            file.write_bytes(b"cut")
