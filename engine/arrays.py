"""Array types, and helpers that several steps share."""

from collections.abc import Callable, Iterable
from concurrent.futures import ThreadPoolExecutor
from contextvars import copy_context
from threading import current_thread
from typing import Any, TypeVar

import numpy as np
from numpy.typing import NDArray

Floats = NDArray[np.floating]
Ints = NDArray[np.integer]
Bools = NDArray[np.bool_]
Item = TypeVar("Item")
Result = TypeVar("Result")

_BLOCK = 65_536
_ROWS_FOR_THREADS = 500_000


def steps(values: Floats) -> Floats:
    return values[1:] - values[:-1]


def side_by_side(function: Callable[[Item], Result], items: Iterable[Item], rows: int) -> list[Result]:
    """`map`, on two threads if the job has enough `rows`. NumPy and Arrow release the interpreter's lock.

    More threads would need more memory, and would wait for it. A thread's own jobs stay on that thread.
    """
    if rows < _ROWS_FOR_THREADS or current_thread().name.startswith(__name__):
        return list(map(function, items))
    with ThreadPoolExecutor(2, __name__) as pool:
        # NumPy's error state belongs to the context.
        jobs = [pool.submit(copy_context().run, function, item) for item in items]
        return [job.result() for job in jobs]


def blockwise(function: Callable[..., np.ndarray], *arrays: Any, overlap: int = 0) -> np.ndarray:
    """`function(*arrays)`, for one whose every result depends on its own row and the next `overlap` rows.

    Millions of rows go a block at a time, so that what is computed on the way stays in the cache.
    """
    count = len(arrays[0]) - overlap
    if count <= _BLOCK:
        return function(*arrays)
    trial = function(*(array[: 1 + overlap] for array in arrays))
    result = np.empty((*trial.shape[:-1], count), trial.dtype)

    def fill(starts: Ints) -> None:
        for start in starts:
            rows = slice(start, start + _BLOCK + overlap)
            result[..., start : start + _BLOCK] = function(*(array[rows] for array in arrays))

    side_by_side(fill, np.array_split(np.arange(0, count, _BLOCK), 2), count)
    return result


def large_steps(values: Floats, least: float) -> Ints:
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
