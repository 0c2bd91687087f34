import os
import subprocess
import sys
from functools import partial
from itertools import count, islice

import pytest

from spacy_toc.common.runtime.errors import InputError
from spacy_toc.common.runtime.processes import ordered_map


def test_an_endless_stream_is_read_only_a_little_ahead():
    numbers = count()
    results = ordered_map(partial(partial, str), numbers, jobs=2)
    assert list(islice(results, 3000)) == list(map(str, range(3000)))
    results.close()
    assert next(numbers) < 5000


def test_a_killed_worker_or_lack_of_memory_costs_one_item():
    items = ["1", "__import__('os')._exit(1)", "3", "bytes(1 << 62)", "5"]
    first, killed, third, starved, last = ordered_map(partial(partial, eval), items, jobs=2)
    assert (first, third, last) == (1, 3, 5)
    assert isinstance(killed, InputError) and "worker was killed" in str(killed)
    assert isinstance(starved, InputError) and "out of memory" in str(starved)


@pytest.mark.skipif(os.name != "posix", reason="needs signals")
def test_workers_end_with_their_parent():
    program = """
import functools, time
from spacy_toc.common.runtime.processes import ordered_map
for _ in ordered_map(functools.partial(functools.partial, time.sleep), [0, 600, 600], jobs=2):
    print("started", flush=True)
"""
    with subprocess.Popen([sys.executable, "-c", program], stdout=subprocess.PIPE) as parent:
        assert parent.stdout.readline() == b"started\n"
        parent.terminate()
        # The workers share this pipe, so it closes only when they have all gone.
        assert parent.communicate(timeout=60)[0] == b""
