"""The list of a log's columns, from which any can be plotted beside the verdicts."""

from functools import partial
from typing import TYPE_CHECKING

from PySide6.QtCore import QSignalBlocker, Qt, Signal
from PySide6.QtGui import QShowEvent
from PySide6.QtWidgets import QLineEdit, QListWidget, QListWidgetItem, QWidget

from roadjury.engine.errors import InputError
from roadjury.engine.progress import Progress
from roadjury.engine.trips.trip import Trip
from roadjury.gui.pages.trip.channel_lanes import NO_CHANNELS, channel_lanes
from roadjury.gui.state.jobs import Jobs
from roadjury.gui.widgets.basics import column, label, named, tip
from roadjury.gui.widgets.theme import Colours, colours
from roadjury.sessions.trips.record import TripRecord

if TYPE_CHECKING:
    from roadjury.engine.trips.raw_columns import LogColumn
    from roadjury.gui.pages.trip.channel_lanes import ChannelLanes

MOST_CHANNELS = 5
"""More lanes would leave none of them readable."""
_JOB = "trip channels"
_ABOUT = "Tick a column to plot it. Those that RoadJury uses appear raw beside cleaned."
_Found = tuple[Trip, list["LogColumn"], "ChannelLanes"]


class ChannelPicker(QWidget):
    """The ticks stay from trip to trip, for the logs that have those columns."""

    changed = Signal()

    def __init__(self, jobs: Jobs) -> None:
        super().__init__()
        self._jobs = jobs
        self._record: TripRecord | None = None
        self._log: Trip | None = None
        self._columns: list[LogColumn] = []
        self._ticked: set[str] = set()
        self.lanes = NO_CHANNELS
        self.status = label(role="caption", wrap=True)
        self.search = named(
            QLineEdit(placeholderText="Find a column", clearButtonEnabled=True), "Find a column"
        )
        self.list = named(QListWidget(), "The log's columns")
        self.list.setHorizontalScrollBarPolicy(Qt.ScrollBarPolicy.ScrollBarAlwaysOff)
        self.setLayout(column(self.status, self.search, (self.list, 1), spacing=6))
        self.search.textChanged.connect(self._filter)
        self.list.itemChanged.connect(self._toggle)

    def set_record(self, record: TripRecord | None) -> None:
        """None stands for a log that is being followed."""
        self._jobs.cancel(_JOB)
        self._record, self._log, self._columns, self.lanes = record, None, [], NO_CHANNELS
        self.list.clear()
        self.status.setText("" if record else "Stop following the log to plot its other columns.")
        if self._ticked or self.isVisible():
            self._read()

    def showEvent(self, event: QShowEvent) -> None:
        if self._log is None and _JOB not in self._jobs.running:
            self._read()

    def _read(self) -> None:
        if record := self._record:
            work = partial(_find, record, self._log, frozenset(self._ticked), colours())
            self._jobs.run(_JOB, "Reading the log's columns", work, self._show, self._refuse)

    def _show(self, found: _Found) -> None:
        is_new = self._log is None
        self._log, self._columns, self.lanes = found
        if is_new:
            self.status.setText(_ABOUT)
            self._fill_list()
        self.changed.emit()

    def _fill_list(self) -> None:
        with QSignalBlocker(self.list):
            for each in self._columns:
                use = f"  ·  used as {each.role.replace('_', ' ')}" if each.role else ""
                item = QListWidgetItem(each.label + use, self.list)
                item.setToolTip(tip(each.label))
                is_ticked = each.label in self._ticked
                item.setCheckState(Qt.CheckState.Checked if is_ticked else Qt.CheckState.Unchecked)
        self._filter()

    def _filter(self) -> None:
        wanted = self.search.text().strip().casefold()
        for index in range(self.list.count()):
            self.list.setRowHidden(index, wanted not in self.list.item(index).text().casefold())

    def _toggle(self, item: QListWidgetItem) -> None:
        ticked = self._ticked ^ {self._columns[self.list.row(item)].label}
        if sum(each.label in ticked for each in self._columns) > MOST_CHANNELS and ticked > self._ticked:
            self.status.setText(f"Up to {MOST_CHANNELS} columns fit at once. Untick one first.")
            with QSignalBlocker(self.list):
                item.setCheckState(Qt.CheckState.Unchecked)
        else:
            self._ticked = ticked
            self.status.setText(_ABOUT)
            self._read()

    def _refuse(self, error: InputError) -> None:
        self.status.setText(f"The columns cannot be read: {error.cause}")


def _find(
    record: TripRecord, log: Trip | None, ticked: frozenset[str], palette: Colours, progress: Progress
) -> _Found:
    from roadjury.engine.trips.raw_columns import numeric_columns, read_raw_columns

    log, options = log or record.load(progress), record.read_options
    columns = numeric_columns(log, options)
    chosen = [each for each in columns if each.label in ticked]
    raw = read_raw_columns(log, options, ticked, progress) if chosen else {}
    return log, columns, channel_lanes(log, chosen, raw, palette)
