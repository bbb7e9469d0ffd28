"""One trip's verdicts, which follow every change of the profile."""

from PySide6.QtWidgets import QComboBox, QWidget

from roadjury.engine.fuzzy.styles import NO_STYLE, STYLE_NAMES
from roadjury.engine.pipeline import Measured
from roadjury.engine.style.summary import summarise
from roadjury.engine.style.verdicts import Verdicts, judge
from roadjury.engine.text import counted
from roadjury.gui.plots.lanes import RibbonLane, ScoreLane
from roadjury.gui.plots.timeline import Timeline
from roadjury.gui.state.workspace import Workspace
from roadjury.gui.widgets.basics import STRETCH, Choice, card, column, label, row
from roadjury.gui.widgets.share_bar import ShareBar
from roadjury.gui.widgets.theme import style_palette

_MOST_LISTED = 500
"""The newest trips. Any other is listed once it is opened on another page."""


class TripStrip(QWidget):
    def __init__(self, workspace: Workspace) -> None:
        super().__init__()
        self._workspace = workspace
        self._trip: Measured | None = None
        self.verdicts: Verdicts | None = None
        self.trip = Choice("Trip to watch", on_choose=self._choose)
        self.trip.setSizeAdjustPolicy(QComboBox.SizeAdjustPolicy.AdjustToMinimumContentsLengthWithIcon)
        self.timeline, self.shares = Timeline("Score of the chosen trip"), ShareBar()
        self.timeline.time_picked.connect(self.timeline.set_cursor)
        self.answer = label(wrap=True)
        side = column(label("Effect on a trip", "heading"), self.trip, self.answer, STRETCH, self.shares)
        self.setLayout(column(card(row(side, (self.timeline, 1), spacing=14), margin=10)))
        self.setFixedHeight(156)

    def show_trips(self) -> None:
        store, current = self._workspace.trips, self._workspace.current_trip_id
        names = store.names()
        listed = {*list(names)[-_MOST_LISTED:], current}
        self.trip.set_options([(name, each) for each, name in names.items() if each in listed], current)
        record = store.record(self.trip.value)
        self._trip = store.measured(record) if record and store.is_measured(record.id) else None
        self.setVisible(self._trip is not None)
        self.show_verdicts()
        self.timeline.show_all()

    def show_verdicts(self) -> None:
        if not self._trip:
            return
        verdicts = self.verdicts = judge(self._trip.windows, self._workspace.jury)
        times = (verdicts.windows.start_s, verdicts.windows.end_s)
        lanes = [
            ScoreLane("Score, 0 to 1", *times, verdicts.score_low, verdicts.score_high),
            RibbonLane("Style", *times, verdicts.style, STYLE_NAMES, style_palette(), weight=0),
        ]
        self.timeline.set_lanes(lanes, self._trip.duration_s)
        summary = summarise(verdicts)
        self.shares.set_shares(summary.shares)
        percentile = "" if summary.style == NO_STYLE else f", percentile {summary.percentile:.0f}"
        self.answer.setText(
            f"{summary.style_name.capitalize()}{percentile}; {counted(summary.episodes, 'episode')}"
        )

    def _choose(self, trip_id: int) -> None:
        self._workspace.current_trip_id = trip_id
        self._workspace.current_trip_changed.emit()
