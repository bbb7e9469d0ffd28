"""How many processor cores there are, and how many linear algebra may use."""

import os
import sys
from contextlib import AbstractContextManager
from functools import cache

from threadpoolctl import ThreadpoolController


def usable_cores() -> int:
    """The cores that this process may use, which in a container may be fewer than the machine has."""
    return len(os.sched_getaffinity(0)) if sys.platform == "linux" else os.cpu_count() or 1


def one_thread() -> AbstractContextManager[object]:
    """Keeps linear algebra on one thread. Our matrices are small, so more threads would only spin."""
    return _thread_pools().limit(limits=1)


@cache
def _thread_pools() -> ThreadpoolController:
    # The controller finds only the libraries that are loaded.
    import numpy  # noqa: F401

    return ThreadpoolController()
