"""The dialog that sets one of the user's limits."""

from dataclasses import replace
from math import ceil

from PySide6.QtCore import QRegularExpression, Qt
from PySide6.QtGui import QRegularExpressionValidator
from PySide6.QtWidgets import (
    QCheckBox,
    QDialog,
    QDialogButtonBox,
    QDoubleSpinBox,
    QFormLayout,
    QLineEdit,
    QWidget,
)

from roadjury.engine.errors import InputError
from roadjury.engine.roads.tags import HIGHEST_LIMIT_KMH, KMH_PER_MPH, LOWEST_LIMIT_KMH
from roadjury.engine.roads.user_limits import Correction, TripLimit, UserLimit, Zone
from roadjury.engine.text import clock
from roadjury.gui.state.workspace import Workspace
from roadjury.gui.widgets.basics import Choice, column, label, named, row
from roadjury.gui.widgets.notice import Notice

USUAL_KMH = 50.0
_ABOUT = {
    Zone: ("Limit in a zone", "It holds for every trip inside the zone, in place of the map's limits."),
    TripLimit: ("Limit for a trip", "It holds in place of the map's limits."),
    Correction: ("Correct a limit", "It holds for every trip on the highlighted piece of road, both ways."),
}


class LimitDialog(QDialog):
    """Starts from `limit`, and saves the result in the study, in place of `limit_id` if that is given."""

    def __init__(
        self, parent: QWidget, workspace: Workspace, limit: UserLimit, limit_id: int | None = None
    ) -> None:
        super().__init__(parent)
        self._trips = workspace.trips
        self._roads, self._limit, self._limit_id = workspace.study.roads, limit, limit_id
        title, about = _ABOUT[type(limit)]
        self.setWindowTitle(title)
        self.setAttribute(Qt.WidgetAttribute.WA_DeleteOnClose)
        self.setMinimumWidth(420)
        self.speed = named(
            QDoubleSpinBox(decimals=0, minimum=LOWEST_LIMIT_KMH, maximum=HIGHEST_LIMIT_KMH, singleStep=5),
            "Speed limit",
        )
        self.unit = Choice("Unit", [("km/h", 1.0), ("mph", KMH_PER_MPH)])
        self.unit.choose(KMH_PER_MPH if round(limit.limit_kmh / KMH_PER_MPH, 6).is_integer() else 1.0)
        self.speed.setValue(limit.limit_kmh / self.unit.value)
        self.notice = Notice()
        form = QFormLayout()
        if isinstance(limit, Zone):
            self.name = QLineEdit(limit.name, maxLength=80)
            form.addRow("Name", self.name)
        elif isinstance(limit, Correction):
            form.addRow("Road", label(limit.name))
        else:
            self._add_trip(form, limit)
        form.addRow("Speed limit", row((self.speed, 1), self.unit))
        buttons = QDialogButtonBox(
            QDialogButtonBox.StandardButton.Save | QDialogButtonBox.StandardButton.Cancel
        )
        buttons.accepted.connect(self.accept)
        buttons.rejected.connect(self.reject)
        explanation = label(f"{about} A limit in the log itself comes first.", "muted", wrap=True)
        self.setLayout(layout := column(explanation, form, self.notice, buttons, spacing=12))
        layout.setContentsMargins(16, 14, 16, 14)

    def accept(self) -> None:
        try:
            limit = replace(self._limit, limit_kmh=self.speed.value() * self.unit.value)
            if isinstance(limit, Zone):
                limit = replace(limit, name=self.name.text().strip() or limit.name)
            elif isinstance(limit, TripLimit):
                limit = TripLimit(
                    limit.limit_kmh,
                    self.trip.value,
                    (self.start.value(), self.end.value()) if self.is_stretch.isChecked() else None,
                )
            self._roads.set_limit(limit, self._limit_id)
        except InputError as error:
            self.notice.error(error)
        else:
            super().accept()

    def _add_trip(self, form: QFormLayout, limit: TripLimit) -> None:
        self.trip = Choice("Trip", on_choose=lambda trip_id: self._show_span(trip_id, None))
        self.trip.setSizeAdjustPolicy(Choice.SizeAdjustPolicy.AdjustToMinimumContentsLengthWithIcon)
        self.trip.set_options(((name, key) for key, name in self._trips.names().items()), limit.trip_id)
        self.is_stretch = QCheckBox("Only for a stretch of it")
        self.start, self.end = _ClockBox("From"), _ClockBox("To")
        for box in (self.start, self.end):
            self.is_stretch.toggled.connect(box.setEnabled)
        self._show_span(self.trip.value, limit.span_s)
        form.addRow("Trip", self.trip)
        form.addRow("", self.is_stretch)
        form.addRow("From", row((self.start, 1), label("to"), (self.end, 1)))

    def _show_span(self, trip_id: int, span_s: tuple[float, float] | None) -> None:
        duration_s = ceil(record.duration_s) if (record := self._trips.record(trip_id)) else 0
        self.is_stretch.setChecked(span_s is not None)
        for box, time_s in zip((self.start, self.end), span_s or (0, duration_s), strict=True):
            box.setMaximum(duration_s)
            box.setValue(time_s)
            box.setEnabled(span_s is not None)


class _ClockBox(QDoubleSpinBox):
    """A time in the trip, shown and typed as on the timeline: 12:30 or 1:05:00."""

    def __init__(self, name: str) -> None:
        super().__init__(decimals=0, singleStep=5)
        self.setAccessibleName(name)

    def textFromValue(self, value: float) -> str:
        return clock(value)

    def valueFromText(self, text: str) -> float:
        return sum(int(part or 0) * 60**place for place, part in enumerate(reversed(text.split(":"))))

    def validate(self, text: str, position: int) -> object:
        return QRegularExpressionValidator(QRegularExpression(r"\d{1,5}(:\d{1,2}){0,2}")).validate(
            text, position
        )


def ask_trip_limit(
    parent: QWidget, workspace: Workspace, trip_id: int | None, span_s: tuple[float, float] | None = None
) -> None:
    """Opens the dialog for a trip, or for a stretch of it."""
    span_s = (max(span_s[0], 0), span_s[1]) if span_s else None
    LimitDialog(parent, workspace, TripLimit(USUAL_KMH, trip_id or 0, span_s)).open()
