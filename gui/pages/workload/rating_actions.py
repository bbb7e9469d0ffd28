"""Giving the shown trip its ratings: recorded, or from a file."""

from collections.abc import Callable

from PySide6.QtCore import Qt
from PySide6.QtWidgets import QInputDialog

from roadjury.engine.text import clock
from roadjury.engine.workload.ratings import Ratings
from roadjury.engine.workload.recording import scale_top
from roadjury.gui.pages.page import Page
from roadjury.gui.pages.workload.recorder import Recorder
from roadjury.gui.pages.workload.shown import ShownWorkload
from roadjury.gui.widgets import dialogs
from roadjury.sessions.workload.store import RECORDED

_LARGEST_OFFSET_S = 1e6


class RatingActions:
    def __init__(self, page: Page, shown: Callable[[], ShownWorkload | None]) -> None:
        self._page, self._workspace, self._shown = page, page.workspace, shown
        self._store = page.workspace.study.workload
        self.recorder: Recorder | None = None

    def menu(self) -> dict[str, Callable[[], object]]:
        return {
            "Record with the video and a slider…": self.record,
            "Take from a file…": self.take_from_file,
            "Remove recorded or imported ratings…": self.remove,
        }

    def record(self) -> None:
        if not (shown := self._shown()):
            return
        trip, before = shown.record, self._store.ratings(shown.record.id)
        model = shown.inferred.model if shown.inferred else None
        top = self._store.scale_top(trip.driver) or scale_top(
            shown.ratings, model.levels if model and model.is_personal else None
        )
        recorder = self.recorder = Recorder(self._page, self._workspace, shown, top)

        def save(ratings: Ratings) -> None:
            with self._workspace.study.transaction():
                self._store.set_ratings(trip.id, ratings, RECORDED)
                self._store.set_scale_top(trip.driver, recorder.top.value())

        def restore() -> None:
            if before:
                self._store.set_ratings(trip.id, before.ratings, before.source)
            else:
                self._store.remove_ratings(trip.id)

        recorder.recorded.connect(save)
        recorder.discarded.connect(restore)
        recorder.finished.connect(self._end_recording)
        recorder.setAttribute(Qt.WidgetAttribute.WA_DeleteOnClose)
        recorder.open()

    def _end_recording(self) -> None:
        self.recorder = None
        self._page.refresh()

    def take_from_file(self) -> None:
        if not (shown := self._shown()) or not self._may_drop(shown, "Replace"):
            return
        if not (path := dialogs.ask_file(self._page, "A table with a time and a rating in each row")):
            return
        prompt = (
            "Seconds into the trip at which the file's time starts\n(negative if it starts before the trip):"
        )
        offset_s, accepted = QInputDialog.getDouble(
            self._page, "Time offset", prompt, 0, -_LARGEST_OFFSET_S, _LARGEST_OFFSET_S, 1
        )
        trip = shown.record

        def read(_: object) -> Ratings:
            from roadjury.engine.workload.rating_file import read_ratings

            return read_ratings(path, offset_s, trip.duration_s)

        def store(ratings: Ratings) -> None:
            self._store.set_ratings(trip.id, ratings, path.name)
            self._workspace.message.emit(
                f"{path.name} rates {clock(ratings.rated_s(trip.duration_s))} of the trip."
            )

        if accepted:
            self._page.notice.clear()
            self._workspace.jobs.run(
                f"workload ratings {trip.id}", "Reading ratings", read, store, self._page.notice.error
            )

    def remove(self) -> None:
        if not (shown := self._shown()):
            return
        if not self._store.ratings(shown.record.id):
            self._page.notice.say(
                "This trip has no recorded or imported ratings. Those in a log stay in its file."
            )
        elif self._may_drop(shown, "Remove"):
            self._store.remove_ratings(shown.record.id)

    def _may_drop(self, shown: ShownWorkload, verb: str) -> bool:
        question = (
            f"{verb} the {clock(shown.rated_s)} of ratings ({shown.rating_source}) for {shown.record.name}?"
        )
        return not self._store.ratings(shown.record.id) or dialogs.confirm(
            self._page, f"{verb} ratings", question, verb
        )
