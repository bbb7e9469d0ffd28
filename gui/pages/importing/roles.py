"""The form that gives each role its column and unit."""

from collections.abc import Callable, Mapping, Sequence
from functools import partial
from typing import Any

from PySide6.QtCore import Qt, Signal
from PySide6.QtGui import QWheelEvent
from PySide6.QtWidgets import QComboBox, QGridLayout, QWidget

from roadjury.engine.trips.columns.units import unit_names
from roadjury.engine.trips.trip import ColumnChoice, Role
from roadjury.gui.widgets.basics import Choice, label

_GROUPS = {
    "Time, and speed or position": {
        Role.TIME: "Time",
        Role.SPEED: "Speed",
        Role.LATITUDE: "Latitude",
        Role.LONGITUDE: "Longitude",
        Role.X: "X position",
        Role.Y: "Y position",
    },
    "Road and driver": {
        Role.SPEED_LIMIT: "Speed limit",
        Role.WORKLOAD: "Workload rating",
        Role.DRIVER: "Driver",
        Role.VEHICLE: "Vehicle",
        Role.TRACK: "Track or trip",
    },
    "The vehicle's own sensors": {
        Role.HEADING: "Heading",
        Role.STEERING: "Steering angle",
        Role.YAW_RATE: "Yaw rate",
        Role.ACCEL_LONG: "Forward acceleration",
        Role.ACCEL_LAT: "Lateral acceleration",
    },
    "A phone's or logger's axes": {
        Role.ACCEL_X: "Acceleration X",
        Role.ACCEL_Y: "Acceleration Y",
        Role.ACCEL_Z: "Acceleration Z",
        Role.GYRO_X: "Gyroscope X",
        Role.GYRO_Y: "Gyroscope Y",
        Role.GYRO_Z: "Gyroscope Z",
    },
}
TITLES = {role: title for titles in _GROUPS.values() for role, title in titles.items()}
_FRAME_RATES = ("10Hz", "20Hz", "25Hz", "30Hz", "50Hz", "100Hz")


class RoleForm(QWidget):
    chosen = Signal(object, object)
    """The user gave this `Role` this `ColumnChoice`."""

    def __init__(self) -> None:
        super().__init__()
        self.columns: dict[Role, Choice] = {}
        self.units: dict[Role, Choice] = {}
        self._labels: Sequence[str] | None = None
        grid = QGridLayout(self)
        grid.setContentsMargins(0, 0, 8, 0)
        grid.setVerticalSpacing(4)
        grid.setColumnStretch(1, 1)
        for heading, titles in _GROUPS.items():
            caption = label(heading, "caption")
            caption.setContentsMargins(0, 8 if self.columns else 0, 0, 0)
            grid.addWidget(caption, grid.rowCount(), 0, 1, 3)
            for role, title in titles.items():
                at = grid.rowCount()
                grid.addWidget(label(title), at, 0)
                self.columns[role] = _Box(f"{title} column", 14, partial(self._choose_column, role))
                grid.addWidget(self.columns[role], at, 1)
                if unit_names(role):
                    self.units[role] = _Box(f"{title} unit", 8, partial(self._choose_unit, role))
                    grid.addWidget(self.units[role], at, 2)

    def show_columns(
        self, labels: Sequence[str], columns: Mapping[Role, ColumnChoice], undecided: Role | None
    ) -> None:
        for role, box in self.columns.items():
            if labels != self._labels:
                box.set_options([("Not used", ""), *((name, name) for name in labels)])
            choice = columns.get(role, ColumnChoice(""))
            box.choose(choice.name)
            box.setEnabled(bool(labels))
            if role in self.units:
                names = [*unit_names(role), *(_FRAME_RATES if role is Role.TIME else ()), choice.unit]
                blank = "Choose…" if role is undecided else "Automatic" if choice.name else ""
                options = [(name.replace("s2", "s²"), name) for name in dict.fromkeys(names) if name]
                self.units[role].set_options([(blank, None), *options], choice.unit)
                self.units[role].setEnabled(bool(choice.name))
        self._labels = labels

    def _choose_column(self, role: Role, name: str) -> None:
        self.chosen.emit(role, ColumnChoice(name))

    def _choose_unit(self, role: Role, unit: str | None) -> None:
        self.chosen.emit(role, ColumnChoice(self.columns[role].value, unit))


class _Box(Choice):
    """Long names must not widen the dialog, and scrolling the form must not change a choice."""

    def __init__(self, name: str, letters: int, on_choose: Callable[[Any], object]) -> None:
        super().__init__(name, (), on_choose)
        self.setSizeAdjustPolicy(QComboBox.SizeAdjustPolicy.AdjustToMinimumContentsLengthWithIcon)
        self.setMinimumContentsLength(letters)
        self.setFocusPolicy(Qt.FocusPolicy.StrongFocus)

    def wheelEvent(self, event: QWheelEvent) -> None:
        event.ignore()
