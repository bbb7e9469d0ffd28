"""Who needs attention, the drivers, their trips and journeys, groups of those, and the files not read."""

from collections.abc import Callable, Iterator
from functools import partial
from itertools import pairwise
from pathlib import Path

import numpy as np
import pandas as pd
from PySide6.QtCore import QPoint, Qt
from PySide6.QtGui import QKeySequence, QShortcut, QShowEvent
from PySide6.QtWidgets import QLineEdit, QMenu, QTabWidget

from roadjury.engine.progress import Progress
from roadjury.engine.text import counted
from roadjury.gui.pages.fleet import columns, views
from roadjury.gui.pages.fleet.actions import TripActions
from roadjury.gui.pages.fleet.attention import AttentionCards
from roadjury.gui.pages.fleet.filter_bar import FilterBar
from roadjury.gui.pages.fleet.headline import Headline
from roadjury.gui.pages.fleet.not_loaded import NotLoaded
from roadjury.gui.pages.fleet.notices import DateNotice, LogCheck, LogNotice, check_logs
from roadjury.gui.pages.importing.dialog import choose_columns
from roadjury.gui.pages.page import Page
from roadjury.gui.state.workspace import Workspace
from roadjury.gui.widgets.basics import STRETCH, Choice, boxed, button, column, label, menu_button, row
from roadjury.gui.widgets.frame_table import FrameTable
from roadjury.gui.widgets.notice import Notice, cause_of
from roadjury.sessions.fleet.tables import GROUPINGS, Fleet
from roadjury.sessions.panel.store import PUBLISHED
from roadjury.sessions.trips.start_times import DateQuestion
from roadjury.sessions.trips.store import NOT_REACHED
from roadjury.sessions.workload.summaries import summarise_workloads, unsummarised_ids

_LOAD_JOB, _VIEW_JOB, _CHECK_JOB, _WORKLOAD_JOB = "fleet", "fleet view", "fleet logs", "fleet workload"
DRIVERS_TAB, TRIPS_TAB, JOURNEYS_TAB, GROUPS_TAB, REFUSALS_TAB = range(5)
_QUICK_TRIPS = 100
"""With more to judge, the page first shows the verdicts that the study kept."""
_MOST_NAME_PX, _MOST_TAGS_PX = 240, 100
_WORKLOAD_NOTE = "* The workload model is not personal, or knows little of this trip. Point at the figure."
_GROUPS_NOTE = "Groups differ in drivers and roads too, so a difference does not show its cause."
_Loaded = tuple[Fleet, list[DateQuestion]]


class FleetPage(Page):
    def __init__(self, workspace: Workspace) -> None:
        super().__init__(workspace, "Fleet")
        self.whole: Fleet | None = None
        self._fleet: Fleet | None = None
        self._file_problems: dict[int, str] = {}
        self._is_outdated = False
        self.drivers = FrameTable("Drivers", columns.driver_columns())
        self.trips = FrameTable("Trips", columns.trip_columns())
        self.journeys = FrameTable("Journeys", columns.journey_columns())
        self.groups = FrameTable("Groups", columns.group_columns())
        self._tables = [self.drivers, self.trips, self.journeys, self.groups]
        self.trip_actions = TripActions(self, self._selected_ids, self._shown_ids)
        self.filters, self.headline, self.attention = (
            FilterBar(),
            Headline(workspace),
            AttentionCards(workspace),
        )
        self.not_loaded = NotLoaded(workspace)
        self.file_notice, self.date_notice = LogNotice(self.trip_actions), DateNotice(workspace)
        self.rules_notice, self.omission_notice = Notice(), Notice()
        self.search = QLineEdit(placeholderText="Find in the table", clearButtonEnabled=True)
        self.grouping = Choice(
            "Groups", [(f"By {name}", name) for name in GROUPINGS], lambda _: self._fill_tab()
        )
        self._open = button("Open", lambda: self._table.opened.emit(self._table.selected()[0]))
        self._edit = menu_button("Selected", self.trip_actions.menu())
        self._footnote = label(_WORKLOAD_NOTE, "caption", wrap=True)
        self.tabs = QTabWidget()
        self._lay_out()
        self._connect()
        self._announce_refusals(
            [p for p, cause in workspace.trips.not_loaded().items() if cause == NOT_REACHED]
        )
        self._enable_controls()

    def _lay_out(self) -> None:
        workspace = self.workspace
        self.search.setAccessibleName("Find in the table")
        self.search.setFixedWidth(180)
        self._footnote.hide()
        for table in self._tables:
            table.setTextElideMode(Qt.TextElideMode.ElideMiddle)  # Logs' names often differ only at the end.
        self.tabs.addTab(boxed(column(self.attention, (self.drivers, 1))), "Drivers")
        self.tabs.addTab(boxed(column((self.trips, 1), self._footnote)), "Trips")
        self.tabs.addTab(self.journeys, "Journeys")
        self.tabs.addTab(boxed(column((self.groups, 1), label(_GROUPS_NOTE, "caption"))), "Compare")
        self.tabs.addTab(self.not_loaded, "")
        self.tabs.setTabVisible(JOURNEYS_TAB, False)
        self.tabs.setCornerWidget(boxed(row(self.grouping, self.search, self._open, self._edit)))
        exports = {
            "Tables…": workspace.command("export_tables"),
            "Report…": workspace.command("export_report"),
        }
        self._export, self._naming = (
            menu_button("Export", exports),
            menu_button("Who drove", self.trip_actions.naming_menu()),
        )
        add_folder = button("Add a folder…", workspace.command("add_folder"))
        add_trips = button("Add trips…", workspace.command("add_trips"), "primary")
        self.tools.addLayout(row(self._naming, self._export, add_folder, add_trips))
        notices = self.file_notice, self.date_notice, self.rules_notice, self.omission_notice
        self.body.addLayout(column(*notices, row(self.filters, STRETCH), self.headline, (self.tabs, 1)))
        for before, after in pairwise(
            (self.tabs.tabBar(), self.grouping, self.search, self._open, self._edit)
        ):
            self.setTabOrder(before, after)

    def _connect(self) -> None:
        workspace = self.workspace
        self.filters.changed.connect(workspace.select)
        workspace.selection_changed.connect(self._select)
        self.search.textChanged.connect(lambda text: self._table.set_filter(text))
        self.drivers.opened.connect(lambda row: workspace.show_driver(row.driver))
        self.trips.opened.connect(lambda row: workspace.show_trip(int(row.Index)))
        self.journeys.opened.connect(lambda row: workspace.show_trip(int(row.trip_id), float(row.start_s)))
        self.trips.setContextMenuPolicy(Qt.ContextMenuPolicy.CustomContextMenu)
        self.trips.customContextMenuRequested.connect(self._pop_up_menu)
        for signal in (*(table.selection_changed for table in self._tables), self.tabs.currentChanged):
            signal.connect(self._enable_controls)
        self.tabs.currentChanged.connect(self._fill_tab)
        shortcut = QShortcut(QKeySequence.StandardKey.Delete, self.trips, self.trip_actions.remove_selected)
        shortcut.setContext(Qt.ShortcutContext.WidgetShortcut)
        workspace.importer.refused.connect(self._announce_refusals)
        workspace.importer.started.connect(lambda: self.tabs.setCurrentIndex(TRIPS_TAB))
        self.watch(workspace.trips_changed, workspace.jury_changed, workspace.workload_changed)
        self.watch(workspace.casework_changed, workspace.roads_changed, workspace.importer.refused)

    def showEvent(self, event: QShowEvent) -> None:
        self.refresh()  # Files may have changed while the page was hidden.

    def refresh(self) -> None:
        workspace, jury = self.workspace, self.workspace.jury
        self.subtitle.setText(f"Judged by {jury.rule_base.label}, with the {jury.profile.name} profile.")
        self._show_refusals()
        self._warn_of_unrated_rules()
        for each in (self._export, self._naming):
            each.setEnabled(len(workspace.trips) > 0)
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
        self._is_outdated = _LOAD_JOB in workspace.jobs.running and workspace.importer.is_busy
        if not self._is_outdated:
            workspace.jobs.cancel(_CHECK_JOB)
            workspace.jobs.stream(
                _LOAD_JOB,
                "Judging trips",
                self._load,
                lambda loaded: self._show(*loaded[-1]),
                on_done=self._catch_up,
            )

    def _load(self, progress: Progress) -> Iterator[_Loaded]:
        study = self.workspace.study
        if study.fleet.waiting() > _QUICK_TRIPS:
            yield study.fleet.kept(), []
        yield study.fleet.load(progress), study.trips.date_questions()

    def _catch_up(self) -> None:
        """Once the verdicts are shown, checks the logs and applies the workload models to new trips."""
        workspace = self.workspace
        if self._is_outdated:
            self.mark_stale()
        elif not workspace.importer.is_busy:
            self._show_omissions()
            workspace.jobs.run(_CHECK_JOB, "", partial(check_logs, workspace.trips), self._show_check)

    def _show_check(self, check: LogCheck) -> None:
        workspace, study = self.workspace, self.workspace.study
        self.file_notice.show_check(check)
        if check.problems != self._file_problems:
            self._file_problems = check.problems
            self._fill_tab()
        if not (study.problem or _WORKLOAD_JOB in workspace.jobs.running) and unsummarised_ids(study):
            work = partial(summarise_workloads, study)
            workspace.jobs.run(
                _WORKLOAD_JOB, "Estimating workload", work, lambda count: self.mark_stale() if count else None
            )

    def _show(self, whole: Fleet, questions: list[DateQuestion]) -> None:
        is_first, self.whole = self.whole is None, whole
        self.filters.offer(whole)
        self.date_notice.show_questions([] if self.workspace.importer.is_busy else questions)
        self.tabs.setTabVisible(JOURNEYS_TAB, bool((whole.sums.journey > 1).any()))
        if is_first and (whole.sums.driver == whole.sums.trip).all():
            self.tabs.setCurrentIndex(TRIPS_TAB)
        self._select()

    def _select(self) -> None:
        self.filters.show_selection(self.workspace.selection)
        if self.whole and self.isVisible():
            self._fleet = self.whole.select(self.workspace.selection)
            self._fill_tab()
            self._show_omissions()

    def _fill_tab(self) -> None:
        """Makes only the table that is seen, in a job: a fleet's year has 50,000 trips."""
        if not (fleet := self._fleet):
            return
        tab, problems = self.tabs.currentIndex(), self._file_problems
        makers: dict[int, Callable[[Fleet], pd.DataFrame]] = {
            DRIVERS_TAB: views.drivers_view,
            TRIPS_TAB: partial(views.trips_view, file_problems=problems),
            JOURNEYS_TAB: views.journeys_view,
            GROUPS_TAB: partial(views.groups_view, grouping=self.grouping.value),
        }

        def work(_: Progress) -> tuple[pd.Series, pd.DataFrame | None]:
            return fleet.total, makers[tab](fleet) if tab in makers else None

        self.workspace.jobs.run(_VIEW_JOB, "", work, lambda made: self._show_tab(fleet, tab, *made))

    def _show_tab(self, fleet: Fleet, tab: int, total: pd.Series, frame: pd.DataFrame | None) -> None:
        self.headline.show_total(total, is_filtered=fleet is not self.whole)
        if frame is None:
            return
        table = self._tables[tab]
        table.set_frame(frame, self.search.text())
        table.hide_if_empty(*columns.OPTIONAL_COLUMNS)
        if tab == DRIVERS_TAB:
            self.attention.show_drivers(fleet.attention)
            self.attention.setVisible(len(fleet.attention) > 0 or (len(frame) > 0 and fleet.is_complete))
        elif tab != GROUPS_TAB:
            table.fit_to_texts(columns.DRIVER, _MOST_NAME_PX)
        if tab == TRIPS_TAB:
            for title in (columns.VEHICLE, columns.TAGS):
                table.fit_to_texts(title, _MOST_TAGS_PX)
            self._footnote.setVisible(
                bool((frame.high_workload_share.notna() & (frame.workload_caveat > "")).any())
            )

    def _show_omissions(self) -> None:
        is_final = not (_LOAD_JOB in self.workspace.jobs.running or self.workspace.importer.is_busy)
        if (fleet := self._fleet) and is_final and fleet.omissions:
            lost_ids = fleet.trips.index[~fleet.trips.is_judged].tolist() if fleet.lost else []
            action = ("Read again", partial(self.trip_actions.reread, lost_ids)) if lost_ids else None
            self.omission_notice.say(
                " ".join(map(str, fleet.omissions)), "warning" if action else "info", action
            )
        else:
            self.omission_notice.clear()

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
        self.tabs.setTabText(REFUSALS_TAB, f"⚠ Not loaded ({len(refusals)})")
        self.tabs.setTabVisible(REFUSALS_TAB, bool(refusals))

    def _announce_refusals(self, paths: list[Path]) -> None:
        causes = self.workspace.trips.not_loaded()
        if unread := [path for path in paths if causes.get(path) == NOT_REACHED]:
            text = f"Reading was stopped with {counted(len(unread), 'file')} to go."
            self.notice.say(text, "warning", ("Read the rest", lambda: self._read_the_rest(unread)))
        elif len(paths) == 1:
            fix = ("Choose columns and units…", lambda: choose_columns(self, self.workspace, paths[0]))
            self.notice.say(f"{paths[0].name}: {cause_of(causes[paths[0]])}", "error", fix)
        elif paths:
            show = ("Show why", lambda: self.tabs.setCurrentIndex(REFUSALS_TAB))
            self.notice.say(f"{len(paths):,} files could not be loaded.", "warning", show)
        else:
            self.notice.clear()

    def _read_the_rest(self, paths: list[Path]) -> None:
        self.notice.clear()
        self.workspace.importer.add(paths)

    @property
    def _table(self) -> FrameTable:
        return self._tables[min(self.tabs.currentIndex(), GROUPS_TAB)]

    def _selected_ids(self) -> list[int]:
        return self.trips.selected_frame().index.tolist() if self._table is self.trips else []

    def _shown_ids(self) -> list[int]:
        if self._table is self.trips:
            return self.trips.shown_frame().index.tolist()
        return self._fleet.sums.trip_id.unique().tolist() if self._fleet else []

    def _pop_up_menu(self, position: QPoint) -> None:
        if self._edit.isEnabled():
            self._edit.findChildren(QMenu)[0].popup(self.trips.viewport().mapToGlobal(position))

    def _enable_controls(self) -> None:
        tab, is_chosen = self.tabs.currentIndex(), self._table.selectionModel().hasSelection()
        self._open.setEnabled(is_chosen and tab < GROUPS_TAB)
        self._edit.setEnabled(is_chosen and tab == TRIPS_TAB)
        self.grouping.setVisible(tab == GROUPS_TAB)
        self._edit.setVisible(tab != GROUPS_TAB)
