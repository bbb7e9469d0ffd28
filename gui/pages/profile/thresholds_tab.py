"""The sizes from which a manoeuvre or speeding is an episode."""

from collections.abc import Callable
from dataclasses import replace
from functools import partial

from PySide6.QtCore import QSignalBlocker
from PySide6.QtWidgets import QGridLayout, QWidget

from roadjury.engine.kinematics.motion import KMH_PER_MS
from roadjury.engine.style.thresholds import LEAST_THRESHOLD, Thresholds
from roadjury.gui.pages.profile.corner_form import number_field
from roadjury.gui.pages.profile.edits import ProfileEdits
from roadjury.gui.widgets.basics import STRETCH, button, card, column, label, row

_ABOUT = (
    "An episode is a stretch that the panel's rules call aggressive, or one that passes a threshold below, "
    "whatever the rules call it. Thresholds change no word's meaning, so the experts' ratings hold."
)
_TOWN_MS = 50 / KMH_PER_MS
_FIELDS: dict[str, tuple[str, str, float, Callable[[float], str]]] = {
    "braking_ms2": ("Hard braking", "m/s²", 15, lambda a: f"Like 50 km/h to a stop in {_TOWN_MS / a:.1f} s."),
    "acceleration_ms2": (
        "Hard acceleration",
        "m/s²",
        15,
        lambda a: f"Like 0 to 50 km/h in {_TOWN_MS / a:.1f} s.",
    ),
    "cornering_ms2": (
        "Hard cornering or swerving",
        "m/s²",
        15,
        lambda a: f"Like a bend of {_TOWN_MS**2 / a:.0f} m radius at 50 km/h, or as much from side to side.",
    ),
    "speeding_kmh": ("Speeding: over the limit by", "km/h", 100, lambda _: "Only where the limit is known."),
    "speeding_s": ("Speeding: for at least", "s", 600, lambda _: ""),
}
"""For each threshold: its name, its unit, its greatest value, and a comparison for a given value."""


class ThresholdsTab(QWidget):
    def __init__(self, edits: ProfileEdits) -> None:
        super().__init__()
        self._edits, self._thresholds = edits, Thresholds()
        self.fields, self._comparisons, grid = {}, {}, QGridLayout()
        for at, (key, (name, unit, most, _)) in enumerate(_FIELDS.items()):
            is_fine = key.endswith("ms2")
            field = self.fields[key] = number_field(name, LEAST_THRESHOLD, most, unit, decimals=int(is_fine))
            field.setSingleStep(0.5 if is_fine else 5)
            field.setFixedWidth(130)
            field.valueChanged.connect(partial(self._set, key))
            self._comparisons[key] = label(role="muted")
            for place, widget in enumerate((label(name), field, self._comparisons[key])):
                grid.addWidget(widget, at, place)
        grid.setHorizontalSpacing(16)
        grid.setColumnStretch(2, 1)
        self.reset = button("Restore the defaults", lambda: edits.set_thresholds(Thresholds()))
        self.setLayout(
            column(card(label(_ABOUT, "muted", wrap=True), grid, row(self.reset, STRETCH), STRETCH))
        )

    def show_thresholds(self, thresholds: Thresholds) -> None:
        self._thresholds = thresholds
        for key, value in vars(thresholds).items():
            with QSignalBlocker(self.fields[key]):
                self.fields[key].setValue(value)
            self._comparisons[key].setText(_FIELDS[key][3](value))
        self.reset.setEnabled(thresholds != Thresholds())

    def _set(self, key: str, value: float) -> None:
        self._edits.set_thresholds(replace(self._thresholds, **{key: value}))
