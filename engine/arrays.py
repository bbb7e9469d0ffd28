"""Array types, and helpers that several steps share."""

from collections.abc import Callable

import numpy as np
from numpy.typing import NDArray

Floats = NDArray[np.floating]
Ints = NDArray[np.integer]
Bools = NDArray[np.bool_]
_BLOCK = 32_768


def steps(values: Floats) -> Floats:
    return values[1:] - values[:-1]


def blockwise(function: Callable[..., np.ndarray], *arrays: np.ndarray, overlap: int = 0) -> np.ndarray:
    """`function(*arrays)`, for one whose every result depends on its own row and the next `overlap` rows.

    Millions of rows go a block at a time, so that what is computed on the way stays in the cache.
    """
    count, first = len(arrays[0]) - overlap, function(*(array[: _BLOCK + overlap] for array in arrays))
    if count <= _BLOCK:
        return first
    result = np.empty(count, first.dtype)
    result[:_BLOCK] = first
    for start in range(_BLOCK, count, _BLOCK):
        rows = slice(start, start + _BLOCK + overlap)
        result[start : start + _BLOCK] = function(*(array[rows] for array in arrays))
    return result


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
