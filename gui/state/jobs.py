"""The one job runner: snapshot on the UI thread, compute on another, apply on the UI thread."""

import sys
import threading
from collections import deque
from collections.abc import Callable, Iterable
from dataclasses import dataclass, field
from typing import Any, TypeVar

from PySide6.QtCore import QObject, QTimer, Signal

from roadjury.engine.errors import Cancelled, InputError
from roadjury.engine.progress import Progress

Result = TypeVar("Result")
_POLL_MS = 15
_ITEMS_PER_DELIVERY = 200


@dataclass
class Job:
    title: str
    on_done: Callable[[Any], object]
    on_error: Callable[[InputError], object]
    on_items: Callable[[list[Any]], object] | None = None
    on_end: Callable[[], object] = lambda: None
    share: float = 0.0
    cancelled: bool = False
    items: deque[Any] = field(default_factory=deque)
    result: Any = None
    error: Exception | None = None
    finished: threading.Event = field(default_factory=threading.Event)

    def progress(self, share: float) -> None:
        if self.cancelled:
            raise Cancelled
        self.share = share


class Jobs(QObject):
    """A new job cancels the one of the same key, and a cancelled job delivers nothing.

    Work must not touch Qt objects. A job with an empty title stays out of the status bar.
    """

    changed = Signal()
    """A job began, advanced or ended."""
    ended = Signal(str)
    """With the job's key, whether it succeeded, failed or was cancelled."""
    failed = Signal(str)
    """With the message of a refusal that the job's owner does not show itself."""

    def __init__(self, parent: QObject | None = None) -> None:
        super().__init__(parent)
        self.running: dict[str, Job] = {}
        self._timer = QTimer(self, interval=_POLL_MS)
        self._timer.timeout.connect(self._deliver)

    def run(
        self,
        key: str,
        title: str,
        work: Callable[[Progress], Result],
        on_done: Callable[[Result], object],
        on_error: Callable[[InputError], object] | None = None,
    ) -> None:
        job = Job(title, on_done, on_error or self._report)
        self._start(key, job, lambda: work(job.progress))

    def stream(
        self,
        key: str,
        title: str,
        work: Callable[[Progress], Iterable[Result]],
        on_items: Callable[[list[Result]], object],
        on_error: Callable[[InputError], object] | None = None,
        on_done: Callable[[], object] = lambda: None,
        on_end: Callable[[], object] = lambda: None,
    ) -> None:
        """For work that yields its results one by one. They arrive in small batches.

        `on_end` comes just before `ended`, so after a failure or `cancel` too.
        """
        job = Job(title, lambda _: on_done(), on_error or self._report, on_items, on_end)
        self._start(key, job, lambda: job.items.extend(work(job.progress)))

    def cancel(self, key: str) -> None:
        if key in self.running:
            job = self.running.pop(key)
            job.cancelled = True
            self._end(key, job)
            self.changed.emit()

    def cancel_all(self) -> None:
        for key in list(self.running):
            self.cancel(key)

    def _report(self, error: InputError) -> None:
        self.failed.emit(error.without_advice)

    def _start(self, key: str, job: Job, work: Callable[[], Any]) -> None:
        def body() -> None:
            try:
                job.result = work()
            except Exception as error:
                job.error = error
            job.finished.set()

        if key in self.running:
            self.running[key].cancelled = True
        self.running[key] = job
        threading.Thread(target=body, name=f"job {key}", daemon=True).start()
        self._timer.start()
        self.changed.emit()

    def _deliver(self) -> None:
        for key, job in list(self.running.items()):
            finished = job.finished.is_set()
            if job.items and job.on_items and not job.cancelled:
                job.on_items([job.items.popleft() for _ in range(min(len(job.items), _ITEMS_PER_DELIVERY))])
            if finished and not job.items and self.running.get(key) is job:
                del self.running[key]
                self._conclude(job)
                self._end(key, job)
        if not self.running:
            self._timer.stop()
        self.changed.emit()

    def _end(self, key: str, job: Job) -> None:
        job.on_end()
        self.ended.emit(key)

    def _conclude(self, job: Job) -> None:
        if job.error is None:
            job.on_done(job.result)
        elif isinstance(job.error, InputError):
            job.on_error(job.error)
        else:
            sys.excepthook(type(job.error), job.error, job.error.__traceback__)
