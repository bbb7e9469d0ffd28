"""The style paper's comparison, on the study's trips."""

from functools import partial

from roadjury.engine.compare.comparison import Comparison, compare
from roadjury.engine.compare.filters import in_random_order
from roadjury.engine.compare.tables import comparison_tables
from roadjury.engine.progress import Progress, part_of
from roadjury.engine.text import counted
from roadjury.engine.trips.trip import Trip
from roadjury.gui.pages.compare.results import Results
from roadjury.gui.pages.page import Page
from roadjury.gui.pages.profile.samples import load_measured, sample_records
from roadjury.gui.plots.base import ask_to_save_picture
from roadjury.gui.state.workspace import Workspace
from roadjury.gui.widgets import dialogs
from roadjury.gui.widgets.basics import button
from roadjury.sessions.export.table_files import write_workbook
from roadjury.sessions.trips.store import TripRecord

_JOB = "compare"
_MOST_TRIPS = 300
_STEPS = 10
_ABOUT = (
    "Sets RoadJury's verdicts on this study's trips beside those of a type-1 system, of each expert alone, "
    "of the other filters and of four clustering methods."
)


class ComparePage(Page):
    def __init__(self, workspace: Workspace) -> None:
        super().__init__(workspace, "Compare", "Do other methods reach the same verdicts?")
        self.results = Results()
        self.export = button("Export the comparison…", self._export)
        self.tools.addWidget(self.export)
        self.body.addWidget(self.results, 1)
        self._outdated = True
        changes = (workspace.trips_changed, workspace.jury_changed, workspace.panel_changed)
        for signal in changes:
            signal.connect(self._forget)
        self.watch(*changes)
        workspace.jobs.ended.connect(self._after_job)

    def refresh(self) -> None:
        if self._outdated and len(self.workspace.trips) and not self.workspace.importer.is_busy:
            self.start()
        else:
            self._show_state()

    def start(self) -> None:
        workspace = self.workspace
        store, jury, settings = workspace.trips, workspace.jury, workspace.study.measure_settings
        panel = workspace.panel.panel()

        def work(progress: Progress) -> Comparison:
            records = sample_records(store, list(store.names()), _MOST_TRIPS)
            trips = load_measured(store, records, part_of(progress, 0, _STEPS))
            logs = in_random_order([partial(_read, record) for record in records])
            return compare(
                trips, logs, settings, jury, panel, lambda done: progress((1 + (_STEPS - 1) * done) / _STEPS)
            )

        self.notice.clear()
        workspace.jobs.run(_JOB, "Comparing methods", work, self._show, self.notice.error)
        self._show_state()

    def save_picture(self) -> None:
        ask_to_save_picture(self.results.plot, "Comparison")

    def _forget(self) -> None:
        self._outdated = True
        self.workspace.jobs.cancel(_JOB)

    def _show(self, comparison: Comparison) -> None:
        self._outdated = False
        self.results.show_comparison(comparison)
        jury, compared, count = comparison.jury, len(comparison.trip_names), len(self.workspace.trips)
        trips = (
            counted(count, "trip") if compared == count else f"A sample of {compared:,} of {count:,} trips"
        )
        self.subtitle.setText(
            f"{trips}, judged by {jury.rule_base.label} with the {jury.profile.name} profile."
        )

    def _after_job(self, key: str) -> None:
        if key == _JOB:
            self._show_state()

    def _show_state(self) -> None:
        self.export.setVisible(not self._outdated)
        if not self._outdated:
            self.show_content()
        elif not len(self.workspace.trips):
            self.show_empty(
                "No trips to compare", _ABOUT, {"Add trips…": self.workspace.command("add_trips")}
            )
        elif _JOB in self.workspace.jobs.running:
            self.show_empty("Comparing…", _ABOUT, {"Cancel": lambda: self.workspace.jobs.cancel(_JOB)})
        else:
            self.show_empty("Compare methods", _ABOUT, {"Run the comparison": self.start})

    def _export(self) -> None:
        comparison = self.results.comparison
        path = dialogs.ask_save_path(self, "Export the comparison", "Comparison", {".xlsx": "Excel workbook"})
        if path and comparison:
            self.workspace.jobs.run(
                "export comparison",
                "Writing tables",
                lambda progress: write_workbook(path, comparison_tables(comparison), progress),
                lambda _: self.workspace.message.emit(f"Saved {path}"),
            )


def _read(record: TripRecord) -> list[Trip]:
    return [record.load()]
