"""All of the study's trips, their drivers, and the files that could not be read."""

from collections.abc import Iterator
from functools import partial
from itertools import pairwise
from pathlib import Path

import numpy as np
from PySide6.QtCore import QPoint, Qt
from PySide6.QtGui import QKeySequence, QShortcut, QShowEvent
from PySide6.QtWidgets import QLineEdit, QMenu, QTabWidget

from roadjury.engine.progress import Progress
from roadjury.engine.text import counted, natural_key, plural
from roadjury.gui.pages.fleet.actions import TripActions
from roadjury.gui.pages.fleet.columns import OPTIONAL_COLUMNS, driver_columns, trip_columns
from roadjury.gui.pages.fleet.not_loaded import NotLoaded
from roadjury.gui.pages.importing.dialog import choose_columns
from roadjury.gui.pages.page import Page
from roadjury.gui.state.workspace import Workspace
from roadjury.gui.widgets.basics import STRETCH, Figure, boxed, button, card, label, menu_button, row
from roadjury.gui.widgets.notice import Notice, cause_of
from roadjury.gui.widgets.share_bar import ShareBar
from roadjury.gui.widgets.table import RecordTable
from roadjury.sessions.fleet.totals import FleetRow, Totals, driver_totals, fleet_rows, totals
from roadjury.sessions.panel.store import PUBLISHED
from roadjury.sessions.trips.copies import copies
from roadjury.sessions.trips.store import NOT_REACHED
from roadjury.sessions.workload.estimates import estimate_workloads, workload_key

_JOB, _WORKLOAD_JOB = "fleet", "fleet workload"
_REFUSALS_TAB = 2
_FOOTNOTE = "* Not personal, untested, or no better than guessing. Point at the figure to see which."
_Tables = tuple[list[FleetRow], list[Totals], Totals]


class FleetPage(Page):
    def __init__(self, workspace: Workspace) -> None:
        super().__init__(workspace, "Fleet")
        self._outdated = False
        self._rows: list[FleetRow] = []
        self._whole = totals("", [])
        self.trips = RecordTable("Trips", trip_columns(), key=lambda row: row.record.id)
        self.drivers = RecordTable("Drivers", driver_columns(), key=lambda row: row.name)
        self.not_loaded = NotLoaded(workspace)
        for table in (self.trips, self.drivers):
            table.setTextElideMode(Qt.TextElideMode.ElideMiddle)  # Logs' names often differ only at the end.
        self.trip_actions = TripActions(self, lambda: [row.record for row in self.trips.selected()])
        self.search = QLineEdit(placeholderText="Filter by trip or driver", clearButtonEnabled=True)
        self.search.setAccessibleName("Filter")
        self.search.setFixedWidth(220)
        self._open = button("Open", lambda: workspace.show_trip(self.trips.selected()[0].record.id))
        self._edit = menu_button("Selected", self.trip_actions.menu())
        self._menu = self._edit.findChildren(QMenu)[0]
        self.figures = [
            Figure(name)
            for name in ("trips", "drivers", "driven", "mean score, 0 to 1", "aggressive episodes")
        ]
        self._shares, self._footnote = ShareBar(), label(_FOOTNOTE, "caption", wrap=True)
        self.file_notice, self.rules_notice = Notice(), Notice()

        self.tabs = QTabWidget()
        self.tabs.addTab(self.trips, "Trips")
        self.tabs.addTab(self.drivers, "Drivers")
        self.tabs.addTab(self.not_loaded, "")
        self.tabs.setCornerWidget(boxed(row(self.search, self._open, self._edit)))
        exports = {
            "Tables…": workspace.command("export_tables"),
            "Report…": workspace.command("export_report"),
        }
        self._export = menu_button("Export", exports)
        self.tools.addLayout(
            row(
                self._export,
                button("Add a folder…", workspace.command("add_folder")),
                button("Add trips…", workspace.command("add_trips"), "primary"),
            )
        )
        self.body.addWidget(self.file_notice)
        self.body.addWidget(self.rules_notice)
        self.body.addWidget(card(row(*self.figures, STRETCH, self._shares, spacing=32)))
        self.body.addWidget(self.tabs, 1)
        self.body.addWidget(self._footnote)

        for before, after in pairwise((self.tabs.tabBar(), self.search, self._open, self._edit)):
            self.setTabOrder(before, after)
        self.search.textChanged.connect(self._filter)
        self.trips.opened.connect(lambda row: workspace.show_trip(row.record.id))
        self.trips.setContextMenuPolicy(Qt.ContextMenuPolicy.CustomContextMenu)
        self.trips.customContextMenuRequested.connect(self._pop_up_menu)
        self.drivers.opened.connect(self._show_trips_of)
        for signal in (self.trips.selection_changed, self.tabs.currentChanged):
            signal.connect(self._enable_buttons)
        shortcut = QShortcut(QKeySequence.StandardKey.Delete, self.trips, self.trip_actions.remove_selected)
        shortcut.setContext(Qt.ShortcutContext.WidgetShortcut)
        workspace.importer.refused.connect(self._announce_refusals)
        workspace.importer.refused.connect(self.mark_stale)
        self._announce_refusals(
            [path for path, cause in workspace.trips.not_loaded().items() if cause == NOT_REACHED]
        )
        self._enable_buttons()
        self.watch(workspace.trips_changed, workspace.jury_changed, workspace.workload_changed)

    def refresh(self) -> None:
        workspace, jury = self.workspace, self.workspace.jury
        self.subtitle.setText(f"Judged by {jury.rule_base.label}, with the {jury.profile.name} profile.")
        self._show_refusals()
        self._warn_of_unrated_rules()
        self._export.setEnabled(len(workspace.trips) > 0)
        if not len(workspace.trips) and not workspace.trips.not_loaded():
            self.show_empty(
                "No trips yet",
                "Drop log files or a whole folder on this window. CSV, Excel, Parquet, GPX, NMEA, VBO, "
                "MDF4 and phone exports all open as they are.",
                {
                    "Add trips…": workspace.command("add_trips"),
                    "Add a folder…": workspace.command("add_folder"),
                },
            )
            return
        self.show_content()
        # While trips pour in, starting again for each would never get to the end.
        self._outdated = _JOB in workspace.jobs.running and workspace.importer.is_busy
        if self._outdated:
            return

        def work(progress: Progress) -> Iterator[_Tables]:
            for rows in fleet_rows(workspace.study, jury, progress):
                trips = sorted(rows, key=lambda row: natural_key(row.record.name))
                drivers = sorted(driver_totals(rows), key=lambda driver: natural_key(driver.name))
                yield trips, drivers, totals("", rows)

        workspace.jobs.stream(_JOB, "", work, lambda tables: self._show(*tables[-1]), on_done=self._catch_up)

    def showEvent(self, event: QShowEvent) -> None:
        self.refresh()  # Files may have changed while the page was hidden.

    def _catch_up(self) -> None:
        workspace = self.workspace
        models = workspace.study.workload.model_keys()
        if self._outdated:
            self.mark_stale()
        elif not (
            workspace.importer.is_busy or workspace.study.problem or _WORKLOAD_JOB in workspace.jobs.running
        ) and any(not row.workload and workload_key(row.record, models) for row in self._rows):
            work = partial(estimate_workloads, workspace.study)
            workspace.jobs.run(_WORKLOAD_JOB, "Estimating workload", work, lambda _: self.mark_stale())

    def _show(self, rows: list[FleetRow], drivers: list[Totals], whole: Totals) -> None:
        self._rows = rows
        for table, records in ((self.trips, rows), (self.drivers, drivers)):
            table.set_records(records)
            table.hide_if_empty(*OPTIONAL_COLUMNS)
        self._whole = whole
        self._show_figures()
        self._show_file_problems(rows)
        self._footnote.setVisible(bool(whole.workload and whole.workload.caveat))

    def _filter(self, text: str) -> None:
        self.trips.set_filter(text)
        self.drivers.set_filter(text)
        self._show_figures()

    def _show_figures(self) -> None:
        """Of the trips that the filter lets through."""
        rows = self.trips.rows
        is_filtered = len(rows) < len(self._rows)
        whole = totals("", rows) if is_filtered else self._whole
        drivers = len({row.record.driver for row in rows})
        trips = f"of {counted(len(self._rows), 'trip')}" if is_filtered else plural(len(rows), "trip")
        self.figures[0].caption.setText(trips)
        self.figures[1].caption.setText(plural(drivers, "driver"))
        self.figures[4].caption.setText(plural(whole.summary.episodes, "aggressive episode"))
        summary = whole.summary
        score = f"{summary.score:.2f}" if summary.scored else "–"
        texts = (
            f"{whole.trips:,}",
            f"{drivers:,}",
            f"{whole.distance_km:,.1f} km",
            score,
            f"{summary.episodes:,}",
        )
        for figure, text in zip(self.figures, texts, strict=True):
            figure.value.setText(text)
        self._shares.set_shares(summary.shares)

    def _warn_of_unrated_rules(self) -> None:
        if unrated := int(np.isnan(self.workspace.jury.rule_base.values).sum()):
            text = f"{counted(unrated, 'rule')} still unrated: driving that needs them is left out here."
            published = partial(self.workspace.use_rule_base, PUBLISHED)
            self.rules_notice.say(text, "warning", ("Use the published rules", published))
        else:
            self.rules_notice.clear()

    def _show_refusals(self) -> None:
        refusals = self.workspace.trips.not_loaded()
        self.not_loaded.refresh()
        self.tabs.setTabText(_REFUSALS_TAB, f"⚠ Not loaded ({len(refusals)})")
        self.tabs.setTabVisible(_REFUSALS_TAB, bool(refusals))

    def _announce_refusals(self, paths: list[Path]) -> None:
        causes = self.workspace.trips.not_loaded()
        if unread := [path for path in paths if causes.get(path) == NOT_REACHED]:
            text = f"Reading was stopped with {counted(len(unread), 'file')} to go."
            self.notice.say(text, "warning", ("Read the rest", lambda: self._read_the_rest(unread)))
        elif len(paths) == 1:
            fix = ("Choose columns and units…", lambda: choose_columns(self, self.workspace, paths[0]))
            self.notice.say(f"{paths[0].name}: {cause_of(causes[paths[0]], paths[0])}", "error", fix)
        elif paths:
            show = ("Show why", lambda: self.tabs.setCurrentIndex(_REFUSALS_TAB))
            self.notice.say(f"{len(paths):,} files could not be loaded.", "warning", show)
        else:
            self.notice.clear()

    def _read_the_rest(self, paths: list[Path]) -> None:
        self.notice.clear()
        self.workspace.importer.add(paths)

    def _show_file_problems(self, rows: list[FleetRow]) -> None:
        missing = [row.record for row in rows if row.file_problem == "missing"]
        changed = [row.record.file for row in rows if row.file_problem == "changed"]
        if missing:
            text = f"The log is missing for {counted(len(missing), 'trip')}. The verdicts are kept."
            self.file_notice.say(text, "warning", ("Relink…", lambda: self.trip_actions.relink(missing)))
        elif changed:
            text = f"The log has changed for {counted(len(changed), 'trip')}. The verdicts are older."
            self.file_notice.say(
                text, "warning", ("Read again", lambda: self.workspace.importer.reread(changed))
            )
        elif repeated := copies((row.record for row in rows), self.workspace.trips.rated_ids()):
            text = f"Identical logs: the totals count {counted(len(repeated), 'trip')} too many."
            remove = ("Remove the copies…", lambda: self.trip_actions.remove(repeated))
            self.file_notice.say(text, "warning", remove)
        else:
            self.file_notice.clear()

    def _show_trips_of(self, driver: Totals) -> None:
        self.search.setText(driver.name)
        self.tabs.setCurrentWidget(self.trips)

    def _pop_up_menu(self, position: QPoint) -> None:
        if self._edit.isEnabled():
            self._menu.popup(self.trips.viewport().mapToGlobal(position))

    def _enable_buttons(self) -> None:
        chosen = self.tabs.currentWidget() is self.trips and self.trips.selectionModel().hasSelection()
        self._open.setEnabled(chosen)
        self._edit.setEnabled(chosen)
