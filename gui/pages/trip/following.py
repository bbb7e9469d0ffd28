"""Starts and stops following a log, and says whether rows are still arriving."""

from functools import partial

from PySide6.QtWidgets import QWidget

from roadjury.engine.errors import InputError
from roadjury.engine.kinematics.motion import HORIZON_S
from roadjury.gui.pages.importing.dialog import choose_columns
from roadjury.gui.pages.trip.source import TripSource
from roadjury.gui.state.workspace import Workspace
from roadjury.gui.widgets.notice import Notice, cause_of
from roadjury.sessions.report.wording import duration_text


class Following:
    def __init__(self, workspace: Workspace, source: TripSource, parent: QWidget) -> None:
        self._workspace, self._source, self._parent = workspace, source, parent

    @property
    def status(self) -> str:
        """A sentence on the followed log. It is "Live" only while the log is seen to grow."""
        if not self._workspace.followed_path:
            return ""
        if self._source.silent_s:
            return f"Silent: no new row for {duration_text(self._source.silent_s)}."
        if self._source.has_grown:
            return f"Live: the last {HORIZON_S / 60:g} minutes are provisional."
        return "Following: waiting for new rows."

    def start(self) -> None:
        if record := self._workspace.trips.record(self._workspace.current_trip_id):
            self._source.follow(record.file)

    def stop(self) -> None:
        """Puts the log, as it now stands, into the study."""
        if path := self._workspace.followed_path:
            self._source.stop_following()
            self._workspace.importer.add([path])

    def leave(self) -> None:
        """Keeps the log in the study without turning to it, since another trip was asked for."""
        if (path := self._workspace.followed_path) and self._source.trip:
            self._workspace.importer.add_quietly(path)
        self._source.stop_following()

    def show_refusal(self, notice: Notice, refusal: InputError | None) -> None:
        """For a followed log that cannot be read, it offers to choose the columns."""
        if refusal is None:
            notice.clear()
            return
        text, action = refusal.without_advice, None
        if path := self._workspace.followed_path:
            text = f"{path.name}: {cause_of(refusal)}"
            action = "Choose columns and units…", partial(choose_columns, self._parent, self._workspace, path)
        if text != notice.text:
            notice.say(text, "warning", action)
