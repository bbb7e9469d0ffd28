"""Array types, and helpers that several steps share."""

import numpy as np
from numpy.typing import NDArray

Floats = NDArray[np.floating]
Ints = NDArray[np.integer]
Bools = NDArray[np.bool_]


def steps(values: np.ndarray) -> np.ndarray:
    return values[1:] - values[:-1]


def large_steps(values: Floats | Ints, least: float) -> Ints:
    """The rows after which the value changes by more than `least`, either way."""
    changes = steps(values)
    return np.flatnonzero((changes > least) | (changes < -least))


def runs(mask: Bools) -> tuple[Ints, Ints]:
    """Start and stop (exclusive) of each stretch where `mask` holds."""
    padded = np.zeros(len(mask) + 2, bool)
    padded[1:-1] = mask
    [edges] = (padded[1:] != padded[:-1]).nonzero()
    return edges[::2], edges[1::2]


def last_known(known: Bools) -> Ints:
    """For each row, the latest row that is `known`; before the first such row, that one."""
    return np.maximum.accumulate(np.where(known, np.arange(len(known)), known.argmax()))


def step_at(starts: Floats, ends: Floats, points: Floats) -> Ints:
    """For each point, which of the ordered, disjoint steps [start, end) holds it; -1 for none."""
    index = np.searchsorted(ends, points, side="right")
    return np.where(np.append(starts, np.inf)[index] <= points, index, -1)
