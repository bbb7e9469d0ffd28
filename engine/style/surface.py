"""The score over any two inputs, with the other two held still."""

from collections.abc import Sequence

import numpy as np

from roadjury.engine.arrays import Floats
from roadjury.engine.style.verdicts import Jury


def response_surface(jury: Jury, across: int, up: int, held: Sequence[float], cells: int) -> Floats:
    """Shape (cells, cells), indexed [across, up]: the score at the middle of each cell of the two scales.

    `held` has a value for each input; those of `across` and `up` are not used.
    """
    variables, middles = jury.profile.variables, (np.arange(cells) + 0.5) / cells
    grid = np.tile(np.asarray(held, float), (cells, cells, 1))
    grid[:, :, across] = middles[:, None] * variables[across].top
    grid[:, :, up] = middles * variables[up].top
    return jury.score(grid.reshape(cells**2, -1)).score.reshape(cells, cells)
