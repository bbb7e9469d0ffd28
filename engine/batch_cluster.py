"""A Dask cluster that is checked before it gets work, and watched while it works."""

import logging
import pkgutil
import time
from collections.abc import Callable, Iterator, Sequence
from contextlib import contextmanager, suppress
from queue import Empty, SimpleQueue
from typing import Any

from roadjury.engine.errors import InputError
from roadjury.engine.messages import Message
from roadjury.resources import __version__

_PATIENCE_S = 5.0
"""How long a cluster may take to answer, or be without workers."""
_LOADING_S = 30.0
"""How long a busy machine may take to import RoadJury."""
_CHECK_EVERY_S = 0.5
_VERSION = "roadjury.resources:__version__"


class Cluster:
    def __init__(self, client: Any) -> None:
        self._client = client

    def map(self, function: Callable[[Any], Any], items: Sequence[Any]) -> Iterator[tuple[int, Any]]:
        """As they finish, each item's index with its result or the `Message` that says why it has none."""
        finished: SimpleQueue[Any] = SimpleQueue()
        waiting = {}
        for at, item in enumerate(items):
            task = self._client.submit(function, item, pure=False)
            waiting[task] = at
            task.add_done_callback(finished.put)
        alive_at = time.monotonic()
        while waiting and time.monotonic() - alive_at < _PATIENCE_S:
            try:
                task = finished.get(timeout=_CHECK_EVERY_S)
            except Empty:
                alive_at = time.monotonic() if self._has_workers() else alive_at
                continue
            if task.status == "error":
                yield waiting.pop(task), Message("batch.task_failed", reason=task.exception())
            elif task.status != "cancelled":
                try:
                    result = task.result(timeout=_PATIENCE_S)
                except Exception:
                    # The worker went before it handed the result over. Another may do the work again.
                    task.add_done_callback(finished.put)
                    continue
                yield waiting.pop(task), result
                alive_at = time.monotonic()
        for at in waiting.values():
            yield at, Message("batch.cluster_lost")

    def _has_workers(self) -> bool:
        with suppress(Exception):
            return bool(self._client.sync(self._client.scheduler.ncores, callback_timeout=_PATIENCE_S))
        return False


@contextmanager
def connect(scheduler: str) -> Iterator[Cluster]:
    """The cluster at this address, if it has workers and every machine has this version of RoadJury."""
    try:
        from distributed import Client
    except ImportError as error:
        raise InputError(Message("batch.needs_dask")) from error
    # Dask reports to the console, with tracebacks, what the messages here already say.
    for logger in ("distributed", "distributed.client", "tornado.application"):
        logging.getLogger(logger).setLevel(logging.CRITICAL)
    try:
        client = Client(scheduler, timeout=_PATIENCE_S, set_as_default=False)
    except (OSError, ValueError) as error:
        raise InputError(Message("batch.no_scheduler", reason=error), scheduler) from error
    try:
        _check(client, scheduler)
        yield Cluster(client)
    finally:
        with suppress(Exception):
            client.close(timeout=_PATIENCE_S)


def _check(client: Any, scheduler: str) -> None:
    try:
        client.wait_for_workers(1, timeout=_PATIENCE_S)
    except TimeoutError as error:
        raise InputError(Message("batch.no_workers"), scheduler) from error
    try:
        versions = client.run(pkgutil.resolve_name, _VERSION, on_error="return", callback_timeout=_LOADING_S)
    except OSError as error:
        raise InputError(Message("batch.no_scheduler", reason=error), scheduler) from error
    lacking = sum(version != __version__ for version in versions.values())
    machines = [Message("batch.workers", count=lacking)] if lacking else []
    try:
        client.run_on_scheduler(pkgutil.resolve_name, _VERSION)  # It unpickles each task too.
    except ImportError:
        machines.insert(0, Message("batch.the_scheduler"))
    if machines:
        raise InputError(Message("batch.not_installed", version=__version__, machines=machines), scheduler)
