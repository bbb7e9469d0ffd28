"""What the user can do with the selected trips."""

from collections.abc import Callable, Sequence
from functools import partial
from pathlib import Path

from roadjury.engine.errors import InputError
from roadjury.engine.text import counted
from roadjury.gui.pages.importing.dialog import choose_columns
from roadjury.gui.pages.page import Page
from roadjury.gui.widgets import dialogs
from roadjury.sessions.trips.identities import (
    NamePattern,
    Rule,
    driver_from_folder,
    split_tags,
    vehicle_from_folder,
)
from roadjury.sessions.trips.record import LABELS, TripRecord
from roadjury.sessions.trips.relinking import find_moved, relink
from roadjury.sessions.trips.roster import Roster

_PATTERN_PROMPT = (
    "What the end of each log's path says. Use {driver}, {vehicle}, {tag} and {date}, and * for anything.\n"
    "For example, {vehicle}_{driver}_* reads “van7_Ann_0412.csv”, and {driver}/*/* reads “Ann/March/log.csv”."
)
_START_PROMPT = (
    "When the trip began, year first, as in 2026-03-14 08:30.\nLeave it empty to use the log's own time."
)


class TripActions:
    def __init__(self, page: Page, selected: Callable[[], list[int]], shown: Callable[[], list[int]]) -> None:
        self._page, self._workspace, self._trips = page, page.workspace, page.workspace.trips
        self._selected, self._shown = selected, shown

    def menu(self) -> dict[str, Callable[[], object]]:
        return {
            "Assign to a driver…": self.assign_driver,
            "Assign to a vehicle…": self.assign_vehicle,
            "Tags…": self.edit_tags,
            "Start time…": self.enter_start_time,
            **{f"Label as {label}": partial(self._update, label=label) for label in LABELS},
            "Clear the label": partial(self._update, label=None),
            "Choose columns and units…": self.choose_columns,
            "Read the file again": lambda: self.reread(self._selected()),
            "Remove from the study…": self.remove_selected,
        }

    def naming_menu(self) -> dict[str, Callable[[], object]]:
        """These work on the selected trips, or with none selected, on all that are shown."""
        return {
            "Each log's folder names its driver": lambda: self._identify(lambda: driver_from_folder),
            "Each log's folder names its vehicle": lambda: self._identify(lambda: vehicle_from_folder),
            "From a pattern in the names…": self.identify_by_pattern,
            "From a roster table…": self.identify_by_roster,
        }

    def assign_driver(self) -> None:
        if name := dialogs.ask_text(self._page, "Assign to a driver", "Driver's name:", self._first().driver):
            self._trips.assign_driver(self._selected(), name)

    def assign_vehicle(self) -> None:
        name = dialogs.ask_text(self._page, "Assign to a vehicle", "Vehicle:", self._first().vehicle or "")
        if name is not None:
            self._update(vehicle=name or None)

    def edit_tags(self) -> None:
        """A tag that only some of the trips have stays theirs alone, unless it is deleted."""
        before = self._trips.tags_of(trip_ids := self._selected())
        text = dialogs.ask_text(self._page, "Tags", "Tags, with commas between:", ", ".join(sorted(before)))
        if text is not None:
            after = set(split_tags(text))
            with self._workspace.study.transaction():
                self._trips.untag(trip_ids, *before - after)
                self._trips.tag(trip_ids, *after - before)

    def enter_start_time(self) -> None:
        record = self._first()
        text = dialogs.ask_text(
            self._page, "Start time", _START_PROMPT, (record.start_time or "").replace("T", " ")
        )
        try:
            if text is not None:
                self._trips.set_start_time(record.id, text)
        except InputError as error:
            self._page.notice.error(error)

    def identify_by_pattern(self) -> None:
        if pattern := dialogs.ask_text(self._page, "A pattern in the names", _PATTERN_PROMPT, "{driver}_*"):
            self._identify(partial(NamePattern, pattern))

    def identify_by_roster(self) -> None:
        if path := dialogs.ask_file(self._page, "A roster: trip or vehicle, driver, from and to"):
            self._identify(partial(Roster, path))

    def choose_columns(self) -> None:
        record = self._first()
        choose_columns(self._page, self._workspace, record.file, record.read_options)

    def reread(self, trip_ids: Sequence[int]) -> None:
        self._workspace.importer.reread_trips(trip_ids)

    def remove_selected(self) -> None:
        self.remove(self._trips.records(self._selected()))

    def remove(self, records: list[TripRecord]) -> None:
        which = f"“{records[0].name}”" if len(records) == 1 else counted(len(records), "trip")
        text = f"Remove {which} from the study? The log files stay where they are."
        study, trip_ids = self._workspace.study, {record.id for record in records}
        for work, ids in (
            ("workload ratings", study.workload.rated_ids()),
            ("reviews", study.casework.reviewed_ids()),
        ):
            if count := len(trip_ids.intersection(ids)):
                text += f"\n\nThe {work} of {counted(count, 'trip')} will be lost."
        if records and dialogs.confirm(self._page, "Remove trips", text, "Remove"):
            if self._workspace.followed_path in {record.file for record in records}:
                self._workspace.unfollow_requested.emit()
            self._trips.remove(trip_ids)

    def relink(self, missing_ids: Sequence[int]) -> None:
        def found(paths: dict[int, Path]) -> None:
            with self._workspace.study.transaction():
                relink(self._trips, paths)
            self._workspace.message.emit(
                f"Found {len(paths)} of {counted(len(missing_ids), 'missing trip')}."
            )

        if folder := dialogs.ask_folder(self._page, "The folder that holds the moved files"):
            self._workspace.jobs.run(
                "relink",
                "Looking for files",
                lambda progress: find_moved(self._trips.records(missing_ids), folder, progress),
                found,
            )

    def _identify(self, make_rule: Callable[[], Rule]) -> None:
        """Says what the rule would do before it does, since it replaces names that may have been typed."""
        trip_ids = self._selected() or self._shown()

        def preview(_: object) -> tuple[Rule, list[str]]:
            rule = make_rule()
            said = ((record, rule(record)) for record in self._trips.records(trip_ids))
            return rule, [f"{record.name}: {identity}" for record, identity in said if identity]

        def ask(found: tuple[Rule, list[str]]) -> None:
            rule, lines = found
            if not lines:
                self._page.notice.say(
                    f"That says nothing of these {counted(len(trip_ids), 'trip')}.", "warning"
                )
                return
            text = f"Change {len(lines):,} of {counted(len(trip_ids), 'trip')}? For example:\n\n" + "\n".join(
                lines[:5]
            )
            if dialogs.confirm(self._page, "Who drove what", text, "Change"):
                self._workspace.jobs.run(
                    "identify", "Naming trips", lambda _: self._trips.identify(trip_ids, rule), lambda _: None
                )

        self._workspace.jobs.run("identify", "Naming trips", preview, ask)

    def _first(self) -> TripRecord:
        return self._trips.records(self._selected()[:1])[0]

    def _update(self, **fields: str | None) -> None:
        self._trips.update(self._selected(), **fields)
