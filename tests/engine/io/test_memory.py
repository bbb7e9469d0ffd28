import numpy as np
import pytest

from roadjury.engine.errors import InputError
from roadjury.engine.io.memory import Field, MemoryTable


def test_signals_that_outlast_their_clock_are_damage():
    table = MemoryTable("log.mf4", "", [Field("time", "s", np.empty(0)), Field("speed", "m/s", np.ones(9))])
    with pytest.raises(InputError, match=r"log\.mf4: the file is damaged"):
        table.read([0, 1])
