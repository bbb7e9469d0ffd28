"""What the user can do with the selected trips."""

from collections.abc import Callable
from functools import partial
from pathlib import Path

from roadjury.engine.text import counted
from roadjury.gui.pages.importing.dialog import choose_columns
from roadjury.gui.pages.page import Page
from roadjury.gui.widgets import dialogs
from roadjury.sessions.trips.record import LABELS, TripRecord
from roadjury.sessions.trips.relinking import find_moved, relink


class TripActions:
    def __init__(self, page: Page, selected: Callable[[], list[TripRecord]]) -> None:
        self._page, self._workspace, self._selected = page, page.workspace, selected

    def menu(self) -> dict[str, Callable[[], object]]:
        return {
            "Assign to a driver…": self.assign_driver,
            **{f"Label as {label}": partial(self._update, label=label) for label in LABELS},
            "Clear the label": partial(self._update, label=None),
            "Choose columns and units…": self.choose_columns,
            "Read the file again": lambda: self._workspace.importer.reread(
                [r.file for r in self._selected()]
            ),
            "Remove from the study…": self.remove_selected,
        }

    def assign_driver(self) -> None:
        if name := dialogs.ask_text(
            self._page, "Assign to a driver", "Driver's name:", self._selected()[0].driver
        ):
            self._update(driver=name)

    def choose_columns(self) -> None:
        record = self._selected()[0]
        choose_columns(self._page, self._workspace, record.file, record.read_options)

    def remove_selected(self) -> None:
        self.remove(self._selected())

    def remove(self, records: list[TripRecord]) -> None:
        which = f"“{records[0].name}”" if len(records) == 1 else counted(len(records), "trip")
        text = f"Remove {which} from the study? The log files stay where they are."
        if rated := len(self._workspace.trips.rated_ids() & {record.id for record in records}):
            text += f"\n\nThe workload ratings of {counted(rated, 'trip')} will be lost."
        if records and dialogs.confirm(self._page, "Remove trips", text, "Remove"):
            if self._workspace.followed_path in {record.file for record in records}:
                self._workspace.unfollow_requested.emit()
            self._workspace.trips.remove(record.id for record in records)

    def relink(self, missing: list[TripRecord]) -> None:
        def found(paths: dict[int, Path]) -> None:
            with self._workspace.study.transaction():
                relink(self._workspace.trips, paths)
            self._workspace.message.emit(f"Found {len(paths)} of {counted(len(missing), 'missing trip')}.")

        if folder := dialogs.ask_folder(self._page, "The folder that holds the moved files"):
            self._workspace.jobs.run(
                "relink", "Looking for files", partial(find_moved, missing, folder), found
            )

    def _update(self, **fields: str | None) -> None:
        self._workspace.trips.update([record.id for record in self._selected()], **fields)
