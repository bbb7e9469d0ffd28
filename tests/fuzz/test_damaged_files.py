import random
from contextlib import suppress

import pytest

from fuzz.mutations import mutate
from fuzz.targets import TARGETS
from roadjury.engine.errors import InputError


@pytest.mark.parametrize("name", TARGETS)
def test_a_damaged_file_is_read_or_refused(name, tmp_path):
    target, rng = TARGETS[name](tmp_path), random.Random(0)
    path = tmp_path / f"case{target.suffix}"
    for seed in target.seeds:
        path.write_bytes(seed)
        target.read(path)
    for _ in range(60):
        path.write_bytes(mutate(rng.choice(target.seeds), rng))
        with suppress(InputError):
            target.read(path)
