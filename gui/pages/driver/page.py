"""One driver's verdict, episodes, trend and coaching."""

from dataclasses import replace
from datetime import date
from typing import NamedTuple

import pandas as pd
from PySide6.QtWidgets import QSizePolicy

from roadjury.engine.progress import Progress
from roadjury.gui.pages.driver.cards import CoachingDialog, Comparison, KindsCard, VerdictCard
from roadjury.gui.pages.driver.trend import Trend
from roadjury.gui.pages.fleet.filter_bar import FilterBar, name_options
from roadjury.gui.pages.page import Page
from roadjury.gui.state.workspace import Workspace
from roadjury.gui.widgets import dialogs
from roadjury.gui.widgets.basics import STRETCH, Choice, boxed, button, card, column, label, row, scrolled
from roadjury.sessions.casework.driver_case import Coaching, DriverCase, driver_case
from roadjury.sessions.fleet.tables import Fleet
from roadjury.sessions.report.wording import day_text, ranked_against

_JOB = "driver"
_SIDE_PX, _MOST_CHOICE_PX = 440, 220
_NO_COACHING = (
    "Mark the day on which you talked, and this shows whether the driving changed by more than chance."
)
_NO_DATES = "These trips have no dates. Enter them on the Fleet page, under Selected > Start time."


class _Shown(NamedTuple):
    whole: Fleet
    case: DriverCase
    weeks: pd.DataFrame
    coaching: Coaching | None


class DriverPage(Page):
    def __init__(self, workspace: Workspace) -> None:
        super().__init__(workspace, "Driver")
        self.driver: str | None = None
        self._coached_on: date | None = None
        self.title.setSizePolicy(QSizePolicy.Policy.Ignored, QSizePolicy.Policy.Preferred)
        self.choice = Choice("Driver", on_choose=self.show_driver)
        self.choice.setMaximumWidth(_MOST_CHOICE_PX)
        self.filters = FilterBar(("tag", "vehicle"))
        self.verdict, self.kinds, self.comparison = VerdictCard(), KindsCard(), Comparison()
        self.trends = [
            Trend("Episodes per 100 km", ("rate_low", "episodes_per_100km", "rate_high")),
            Trend("Percentile", ("percentile_low", "percentile", "percentile_high"), is_rank=True),
        ]
        self.dates = Choice("Coaching date", on_choose=self._choose_coaching)
        self.mark = button("Mark a date…", self._ask_for_date, "quiet")
        self.unmark = button("Remove", self._remove_date, "quiet")
        self._no_coaching, self._no_dates = (
            label(_NO_COACHING, "muted", wrap=True),
            label(_NO_DATES, "muted", wrap=True),
        )
        self._buttons = [
            button("Review episodes", lambda: workspace.show_inbox(self.driver)),
            button("Driver's report…", self._write_report, "primary"),
        ]
        self._lay_out()
        self.filters.changed.connect(workspace.select)
        workspace.driver_requested.connect(self.show_driver)
        self.watch(workspace.trips_changed, workspace.jury_changed, workspace.workload_changed)
        self.watch(workspace.casework_changed, workspace.roads_changed, workspace.selection_changed)

    def _lay_out(self) -> None:
        self.tools.addLayout(row(*self._buttons))
        heading = row(label("Coaching", "heading"), self.dates, STRETCH, self.unmark, self.mark, spacing=6)
        side = scrolled(column(self.kinds, (card(heading, self._no_coaching, self.comparison, STRETCH), 1)))
        side.setFixedWidth(_SIDE_PX)
        trends = card(
            self._no_dates, *((each, 1) for each in self.trends), title="Week by week, with 90% intervals"
        )
        self._figures = boxed(column(self.verdict, (row((trends, 1), side), 1)))
        self._figures.hide()
        self.body.addLayout(row(self.choice, self.filters, STRETCH))
        self.body.addWidget(self._figures, 1)
        self.body.addStretch(0)

    def show_driver(self, driver: str) -> None:
        self.driver, self._coached_on = driver, None
        self.mark_stale()

    def refresh(self) -> None:
        workspace, study, selection = self.workspace, self.workspace.study, self.workspace.selection
        self.filters.show_selection(selection)
        for each in self._buttons:
            each.setEnabled(len(workspace.trips) > 0)
        if not len(workspace.trips):
            self.title.setText("Driver")
            self.subtitle.clear()
            text = (
                "Add trips, and each driver gets a page with their verdict, their trend and their coaching."
            )
            self.show_empty("No drivers yet", text, {"Add trips…": workspace.command("add_trips")})
            return
        self.show_content()
        wanted, coached_on = self.driver or selection.driver, self._coached_on

        def work(progress: Progress) -> _Shown | None:
            whole = study.fleet.load(progress)
            if not (names := whole.choices["driver"]):
                return None
            name = wanted if wanted and wanted in names else next(iter(whole.attention.index), names[0])
            case = driver_case(whole, name, selection)
            dates = case.coaching_dates
            marked = next((each for each in dates if each.day == coached_on), dates[-1] if dates else None)
            return _Shown(whole, case, case.weeks, marked and case.coaching(marked))

        workspace.jobs.run(_JOB, "", work, lambda shown: self._show(*shown) if shown else None)

    def _show(self, whole: Fleet, case: DriverCase, weeks: pd.DataFrame, coaching: Coaching | None) -> None:
        self.driver, days = case.name, [each.day for each in case.coaching_dates]
        self.title.setText(case.name)
        omissions = " ".join(map(str, case.fleet.omissions))
        self.subtitle.setText(f"Ranked against {ranked_against(whole.jury.profile)}. {omissions}")
        self.choice.set_options(name_options(whole.choices["driver"], case.name), case.name)
        self.filters.offer(whole)
        self.verdict.show_figures(case.figures, case.fleet.workload_caveats.get(case.name, ""))
        self.kinds.show_rates(case.rates, case.figures)
        self._no_dates.setVisible(weeks.empty and case.figures.trips > 0)
        for trend in self.trends:
            trend.show_weeks(weeks, days)
        self.dates.set_options([(day_text(day), day) for day in days], coaching and coaching.day)
        for widget in (self.dates, self.unmark, self.comparison):
            widget.setVisible(coaching is not None)
        self._no_coaching.setVisible(coaching is None)
        if coaching:
            self.comparison.show_coaching(coaching)
        self._figures.show()

    def _choose_coaching(self, day: date) -> None:
        self._coached_on = day
        self.refresh()

    def _ask_for_date(self) -> None:
        dialog, driver = CoachingDialog(self, date.today()), str(self.driver)

        def mark() -> None:
            self._coached_on = dialog.day
            self.workspace.study.casework.mark_coaching(driver, dialog.day, dialog.note.text())

        dialog.accepted.connect(mark)
        dialog.open()

    def _remove_date(self) -> None:
        day = self.dates.value
        if dialogs.confirm(
            self, "Remove the coaching date", f"Remove {day_text(day)} and its note?", "Remove"
        ):
            self.workspace.study.casework.remove_coaching(str(self.driver), day)

    def _write_report(self) -> None:
        """The command reports on the selection, so that is narrowed to the driver while its dialog opens."""
        workspace, selection = self.workspace, self.workspace.selection
        workspace.select(replace(selection, driver=self.driver))
        workspace.command("export_report")()
        workspace.select(selection)
