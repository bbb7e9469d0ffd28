"""The controls for the period, driver, tag and vehicle that a page shows."""

from dataclasses import replace
from datetime import date, timedelta
from typing import TYPE_CHECKING, Any

from PySide6.QtCore import QDate, QSignalBlocker, Signal
from PySide6.QtWidgets import QDateEdit, QWidget

from roadjury.engine.text import natural_key
from roadjury.gui.widgets.basics import Choice, button, label, named, row
from roadjury.sessions.fleet.selection import EVERYTHING, Selection

if TYPE_CHECKING:
    from roadjury.sessions.fleet.tables import Fleet

_RECENT_DAYS = {"Latest 7 days": 7, "Latest 4 weeks": 28, "Latest 13 weeks": 91}
"""They end with the latest trip, since logs reach a study late."""
_OWN_DATES = "own dates"
_EVERY = {"driver": "All drivers", "tag": "All tags", "vehicle": "All vehicles"}
_MOST_OPTIONS = 500
"""Trips that name no driver are each their own, and a list of thousands helps nobody."""
_MOST_CHOICE_PX = 220


def date_edit(name: str) -> QDateEdit:
    """A field for a day, written year first, with a calendar."""
    edit = named(QDateEdit(), name)
    edit.setCalendarPopup(True)
    edit.setDisplayFormat("yyyy-MM-dd")
    edit.setKeyboardTracking(False)
    return edit


def day_in(edit: QDateEdit) -> date:
    return date(edit.date().year(), edit.date().month(), edit.date().day())


def show_day(edit: QDateEdit, day: date) -> None:
    with QSignalBlocker(edit):
        edit.setDate(QDate(day.year, day.month, day.day))


def name_options(names: list[str], chosen: str | None) -> list[tuple[str, Any]]:
    """Options for a `Choice`: the first of the names and the chosen one, in the order that people expect."""
    return [
        (name, name) for name in sorted({*names[:_MOST_OPTIONS], *filter(None, [chosen])}, key=natural_key)
    ]


class FilterBar(QWidget):
    """A control shows only while the fleet has something to choose with it."""

    changed = Signal(object)
    """The user has made this `Selection`."""

    def __init__(self, fields: tuple[str, ...] = tuple(_EVERY)) -> None:
        super().__init__()
        self.selection = EVERYTHING
        self._days: tuple[date, date] | None = None
        self._names: dict[str, list[str]] = {field: [] for field in fields}
        self._has_own_dates = False
        self.period = Choice("Period", on_choose=self._choose_period)
        self.first_day, self.last_day = date_edit("First day"), date_edit("Last day")
        self._to = label("to", "muted")
        self.choices = {field: self._choice(field) for field in fields}
        self._clear = button("Show all", self._clear_all, "quiet")
        self.setLayout(
            row(self.period, self.first_day, self._to, self.last_day, *self.choices.values(), self._clear)
        )
        self.first_day.dateChanged.connect(lambda: self._choose_days(max(self._entered()), first=True))
        self.last_day.dateChanged.connect(lambda: self._choose_days(min(self._entered()), first=False))
        self.show_selection(EVERYTHING)

    def offer(self, fleet: "Fleet") -> None:
        """Offers the days and names that the fleet's study has."""
        self._days, self._names = fleet.days, {field: fleet.choices[field] for field in self.choices}
        self.show_selection(self.selection)

    def show_selection(self, selection: Selection) -> None:
        """Shows a selection that was made elsewhere."""
        self.selection, days = selection, (selection.first_day, selection.last_day)
        periods: dict[str, Any] = {"All dates": (None, None)}
        if self._days:
            latest = self._days[1]
            periods |= {name: (latest - timedelta(count - 1), latest) for name, count in _RECENT_DAYS.items()}
        is_own = selection.has_period and (self._has_own_dates or days not in periods.values())
        self.period.set_options([*periods.items(), ("Between…", _OWN_DATES)], _OWN_DATES if is_own else days)
        self.period.setVisible(bool(self._days or selection.has_period))
        for edit, day, limit in zip((self.first_day, self.last_day), days, self._days or days, strict=True):
            show_day(edit, day or limit or date.today())
        for widget in (self.first_day, self._to, self.last_day):
            widget.setVisible(is_own)
        for field, choice in self.choices.items():
            names, chosen = self._names[field], getattr(selection, field)
            choice.set_options([(_EVERY[field], None), *name_options(names, chosen)], chosen)
            choice.setVisible(bool(chosen) or len(names) > (field != "tag"))
        self._clear.setVisible(selection != self._cleared())

    def _choice(self, field: str) -> Choice:
        choice = Choice(field.capitalize(), on_choose=lambda value: self._change(**{field: value}))
        choice.setMaximumWidth(_MOST_CHOICE_PX)
        return choice

    def _entered(self) -> tuple[date, date]:
        return day_in(self.first_day), day_in(self.last_day)

    def _choose_period(self, period: Any) -> None:
        self._has_own_dates = period == _OWN_DATES
        first_day, last_day = self._entered() if self._has_own_dates else period
        self._change(first_day=first_day, last_day=last_day)

    def _choose_days(self, other_day: date, *, first: bool) -> None:
        """The other end gives way, so that the period never runs backward."""
        days = (day_in(self.first_day), other_day) if first else (other_day, day_in(self.last_day))
        self._change(first_day=days[0], last_day=days[1])

    def _cleared(self) -> Selection:
        return replace(self.selection, first_day=None, last_day=None, **dict.fromkeys(self.choices))

    def _clear_all(self) -> None:
        self._change(**vars(self._cleared()))

    def _change(self, **fields: Any) -> None:
        self.show_selection(replace(self.selection, **fields))
        self.changed.emit(self.selection)
