import os
from functools import partial
from itertools import count, islice

import pytest

from spacy_toc.common.batch import ordered_map
from spacy_toc.common.errors import InputError


def test_an_endless_stream_is_read_only_a_little_ahead():
    numbers = count()
    results = ordered_map(partial(partial, str), numbers, jobs=2)
    assert list(islice(results, 3000)) == list(map(str, range(3000)))
    results.close()
    assert next(numbers) < 5000


def test_a_dead_worker_is_one_error():
    with pytest.raises(InputError, match="worker was killed"):
        list(ordered_map(partial(partial, os._exit), [1], jobs=2))
