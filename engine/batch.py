"""One function over many files, on every core or on a cluster. One bad file never stops the rest."""

import logging
import os
import sys
import threading
import time
from collections import deque
from collections.abc import Callable, Generator, Iterator, Sequence
from concurrent.futures import FIRST_COMPLETED, BrokenExecutor, Future, wait
from dataclasses import dataclass
from functools import partial
from itertools import islice
from typing import Any, Generic, TypeVar

from roadjury.engine.batch_cluster import connect
from roadjury.engine.cores import one_thread, usable_cores
from roadjury.engine.errors import InputError
from roadjury.engine.messages import Message
from roadjury.engine.progress import Progress, ignore_progress

Item = TypeVar("Item")
Result = TypeVar("Result")

_WORKER_START_S = 0.5
"""About what a worker needs to start. Less work than twice this is quicker without any."""
_CHUNK_S = 0.1
_CANCEL_CHECK_S = 0.05
_MOST_WORKERS = 61
"""Windows allows no more."""


@dataclass(frozen=True)
class Outcome(Generic[Item, Result]):
    """`result` is None where `error` says why."""

    index: int
    item: Item
    result: Result | None = None
    error: InputError | None = None


def run_batch(
    function: Callable[[Item], Result],
    items: Sequence[Item],
    progress: Progress = ignore_progress,
    *,
    workers: int | None = None,
) -> Iterator[Outcome[Item, Result]]:
    """Yields outcomes as they finish. `function` and the items must be importable and picklable.

    Work starts in this process, and moves to one process per core when enough is left to pay for
    starting them. Giving `workers` starts that many at once.
    """
    waiting = deque(enumerate(items))
    done, seconds_each, since = 0, _CHUNK_S, time.perf_counter()
    cores = workers or min(usable_cores(), _MOST_WORKERS)
    while waiting and not workers:
        progress(done / len(items))
        yield from _attempt(function, [waiting.popleft()])
        done += 1
        if done == 1:
            since = time.perf_counter()  # The first file also paid for imports.
            continue
        seconds_each = (time.perf_counter() - since) / (done - 1)
        if cores > 1 and len(waiting) > 1 and seconds_each * len(waiting) > 2 * _WORKER_START_S:
            break
    chunk = max(1, int(_CHUNK_S / seconds_each))
    # A script's own thread has nothing else to do, and has done its imports. A window must stay free.
    joins_in = not workers and chunk > 1 and threading.current_thread() is threading.main_thread()
    for outcome in _on_processes(
        function, waiting, max(min(cores - joins_in, len(waiting)), 1), chunk, joins_in
    ):
        done += outcome is not None
        progress(done / len(items))
        if outcome:
            yield outcome


def run_on_cluster(
    function: Callable[[Item], Result], items: Sequence[Item], scheduler: str
) -> Iterator[Outcome[Item, Result]]:
    """As `run_batch`, on Dask workers that have RoadJury and see the files under the same paths.

    A cluster that is not ready is refused. If it fails later, each unfinished item gets an error.
    """
    with connect(scheduler) as cluster:
        entries = list(enumerate(items))
        for at, result in cluster.map(partial(_attempt, function), [[entry] for entry in entries]):
            yield _failure(*entries[at], result) if isinstance(result, Message) else result[0]


def _attempt(function: Callable[[Any], Any], entries: list[tuple[int, Any]]) -> list[Outcome]:
    outcomes: list[Outcome] = []
    for index, item in entries:
        try:
            with one_thread():
                outcomes.append(Outcome(index, item, function(item)))
        except InputError as error:
            outcomes.append(Outcome(index, item, error=error))
        except Exception as error:
            logging.getLogger(__name__).info("Unexpected error on %s", item, exc_info=True)
            cause = Message("batch.failed", kind=type(error).__name__, reason=error)
            outcomes.append(_failure(index, item, cause))
    return outcomes


def _give_way() -> None:
    """With every core busy, the window must still get its turn."""
    if sys.platform != "win32":
        os.nice(10)


def _failure(index: int, item: Any, cause: Message) -> Outcome:
    return Outcome(index, item, error=InputError(cause, item))


def _on_processes(
    function: Callable[[Any], Any], waiting: deque[tuple[int, Any]], workers: int, chunk: int, joins_in: bool
) -> Iterator[Outcome | None]:
    """Yields None while it waits, so that the caller can cancel."""
    while waiting:
        suspects = yield from _until_a_worker_dies(function, waiting, workers, chunk, joins_in)
        # One file can kill a worker, by exhausting memory say. Alone, it takes no others with it.
        while suspects:
            for entry in (yield from _until_a_worker_dies(function, suspects, 1, 1, False)):
                yield _failure(*entry, Message("batch.crashed"))


def _until_a_worker_dies(
    function: Callable[[Any], Any], waiting: deque[tuple[int, Any]], workers: int, chunk: int, joins_in: bool
) -> Generator[Outcome | None, None, deque[tuple[int, Any]]]:
    """Works through `waiting`, and returns the entries that were under way if a worker dies."""
    import multiprocessing

    import loky

    # loky cannot start its own kind of worker from a frozen program. Both kinds start afresh, since
    # forking a process that has threads, as the window does, can deadlock.
    context = multiprocessing.get_context("spawn") if getattr(sys, "frozen", False) else None
    pool = loky.ProcessPoolExecutor(workers, context=context, initializer=_give_way)
    running: dict[Future, list[tuple[int, Any]]] = {}
    try:
        while waiting or running:
            while waiting and len(running) < 2 * workers - 1 + joins_in:
                entries = list(islice(waiting, chunk))
                running[pool.submit(_attempt, function, entries)] = entries
                for _ in entries:
                    waiting.popleft()
            if joins_in and waiting:
                yield from _attempt(function, [waiting.popleft()])
            patience_s = 0 if joins_in and waiting else _CANCEL_CHECK_S
            for future in wait(running, timeout=patience_s, return_when=FIRST_COMPLETED).done:
                yield from future.result()
                del running[future]
            yield None
    except BrokenExecutor:
        return deque(entry for entries in running.values() for entry in entries)
    finally:
        pool.shutdown(kill_workers=bool(running))
    return deque()
