"""Sharing one file's work among threads."""

import os
import sys
from collections.abc import Callable, Iterable
from concurrent.futures import ThreadPoolExecutor
from contextvars import copy_context
from threading import current_thread
from typing import TypeVar

Item = TypeVar("Item")
Result = TypeVar("Result")

_ROWS_FOR_THREADS = 300_000


def usable_cores() -> int:
    """A container or a job scheduler may allow fewer than the machine has."""
    return len(os.sched_getaffinity(0)) if sys.platform == "linux" else os.cpu_count() or 1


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
