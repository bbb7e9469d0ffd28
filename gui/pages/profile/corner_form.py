"""One term's eight corners, to type."""

from functools import partial

from PySide6.QtCore import QSignalBlocker, Signal
from PySide6.QtWidgets import QDoubleSpinBox, QGridLayout, QWidget

from roadjury.engine.fuzzy import editing
from roadjury.engine.fuzzy.editing import BOUNDS, Corner
from roadjury.engine.fuzzy.sets import Variable
from roadjury.gui.widgets.basics import label

_POSITIONS = ("Starts", "Full from", "Full to", "Ends")
_LARGEST = 10_000


def number_field(name: str, least: float, most: float, unit: str = "", decimals: int = 1) -> QDoubleSpinBox:
    """It reports a value when typing has ended, not at each key."""
    field = QDoubleSpinBox(suffix=unit and f" {unit}", decimals=decimals, minimum=least, maximum=most)
    field.setAccessibleName(name)
    field.setKeyboardTracking(False)
    return field


class CornerForm(QWidget):
    typed = Signal(object, str)
    """The variable with the corner moved, and what held it back, if anything."""

    def __init__(self) -> None:
        super().__init__()
        self.fields: dict[tuple[str, int], QDoubleSpinBox] = {}
        grid = QGridLayout(self)
        grid.setContentsMargins(0, 0, 0, 0)
        for position, title in enumerate(_POSITIONS):
            grid.addWidget(label(title, "caption"), position + 1, 0)
        for place, bound in enumerate(BOUNDS, start=1):
            grid.addWidget(label(f"{'●○'[place - 1]} {bound.capitalize()}", "caption"), 0, place)
            grid.setColumnStretch(place, 1)
            for position, title in enumerate(_POSITIONS):
                field = number_field(f"{bound} set: {title}", 0, _LARGEST)
                field.setMinimumWidth(70)
                field.valueChanged.connect(partial(self._move, bound, position))
                grid.addWidget(field, position + 1, place)
                self.fields[bound, position] = field

    def show_term(self, variable: Variable, term: int) -> None:
        self._variable, self._term = variable, term
        decimals = editing.decimals(variable)
        for key, field in self.fields.items():
            corner = Corner(term, *key)
            with QSignalBlocker(field):
                field.setDecimals(decimals + 1)
                field.setSingleStep(10.0**-decimals)
                field.setValue(corner.value(variable))
            field.setEnabled(not editing.is_origin(corner))

    def _move(self, bound: str, position: int, value: float) -> None:
        corner, top = Corner(self._term, bound, position), editing.top_corners(self._variable)
        moved = top if corner in top else [corner]
        self.typed.emit(*editing.shift(self._variable, moved, value - corner.value(self._variable)))
