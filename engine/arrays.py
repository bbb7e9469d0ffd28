"""Array types, and helpers that several steps share."""

from collections.abc import Callable
from typing import Any

import numpy as np
from numpy.typing import NDArray

from roadjury.engine.cores import side_by_side

Floats = NDArray[np.floating]
Ints = NDArray[np.integer]
Bools = NDArray[np.bool_]
_BLOCK = 65_536


def steps(values: np.ndarray) -> np.ndarray:
    return values[1:] - values[:-1]


def blockwise(
    function: Callable[..., np.ndarray], *arrays: Any, overlap: int = 0, rows: int = _BLOCK
) -> np.ndarray:
    """`function(*arrays)`, for one whose every result depends on its own row and the next `overlap` rows.

    Long arrays go some `rows` at a time, so that what is computed on the way stays in the cache.
    """
    count = len(arrays[0]) - overlap
    if count <= rows:
        return function(*arrays)
    trial = function(*(array[: 1 + overlap] for array in arrays))
    result = np.empty((*trial.shape[:-1], count), trial.dtype)

    def fill(starts: Ints) -> None:
        for start in starts:
            block = slice(start, start + rows + overlap)
            result[..., start : start + rows] = function(*(array[block] for array in arrays))

    side_by_side(fill, np.array_split(np.arange(0, count, rows), 2), count)
    return result


def large_steps(values: Floats | Ints, least: float) -> Ints:
    """The rows after which the value changes by more than `least`, either way."""
    return blockwise(lambda block: np.abs(steps(block)) > least, values, overlap=1).nonzero()[0]


def runs(mask: Bools) -> tuple[Ints, Ints]:
    """Start and stop (exclusive) of each stretch where `mask` holds."""
    padded = np.zeros(len(mask) + 2, bool)
    padded[1:-1] = mask
    [edges] = (padded[1:] != padded[:-1]).nonzero()
    return edges[::2], edges[1::2]


def step_at(starts: Floats, ends: Floats, points: Floats) -> Ints:
    """For each point, which of the ordered, disjoint steps [start, end) holds it; -1 for none."""
    index = np.searchsorted(ends, points, side="right")
    return np.where(np.append(starts, np.inf)[index] <= points, index, -1)
