"""The score over any two inputs, with the other two held still."""

from collections.abc import Sequence

import numpy as np

from roadjury.engine.arrays import Floats
from roadjury.engine.fuzzy.inference import infer
from roadjury.engine.style.verdicts import Jury

_ANY_REFERENCE_KMH = 50.0


def response_surface(jury: Jury, across: int, up: int, held: Sequence[float], cells: int) -> Floats:
    """Shape (cells, cells), indexed [across, up]: the score at the middle of each cell of the two scales.

    `held` has a value for each input; those of `across` and `up` are not used.
    """
    profile, middles = jury.profile, (np.arange(cells) + 0.5) / cells
    grid = np.tile(np.asarray(held, float), (cells, cells, 1))
    grid[:, :, across] = middles[:, None] * profile.variables[across].top
    grid[:, :, up] = middles * profile.variables[up].top
    # By way of measured values, since a profile may let a harsh manoeuvre raise the speed input.
    reference_kmh = np.full(cells**2, _ANY_REFERENCE_KMH)
    inputs = profile.inputs(profile.measured(grid.reshape(cells**2, -1), reference_kmh), reference_kmh)
    return infer(inputs, profile.variables, jury.rule_base.styles).score.reshape(cells, cells)
