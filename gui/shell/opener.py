"""Opening whatever the user brings: studies, packs, rating tables, rules, maps, trips and folders."""

from collections.abc import Sequence
from enum import Enum, auto
from functools import partial
from pathlib import Path
from typing import TYPE_CHECKING, cast

from roadjury.engine.errors import InputError
from roadjury.engine.messages import Message
from roadjury.engine.progress import Progress
from roadjury.gui.shell.host import StudyHost
from roadjury.gui.widgets import dialogs, preferences
from roadjury.sessions.storage.files import PACK_SUFFIX, STUDY_SUFFIX, unused_path
from roadjury.sessions.storage.folders import studies_folder
from roadjury.sessions.study import Study

if TYPE_CHECKING:
    from roadjury.gui.pages.map.page import MapPage

_STUDY_KIND = {STUDY_SUFFIX: "RoadJury study"}
_JOB = "open"


class _Kind(Enum):
    MAP = auto()
    RULES = auto()
    RATINGS = auto()
    TRIPS = auto()


class Opener:
    def __init__(self, window: StudyHost) -> None:
        self._window = window

    def open(self, paths: Sequence[Path]) -> None:
        """A study opens first, and the other files then go into it."""
        study = next((path for path in paths if path.suffix.lower() == STUDY_SUFFIX), None)
        others = [path for path in paths if path.suffix.lower() != STUDY_SUFFIX]
        if study and not self._window.workspace.study.holds(study):
            self._window.workspace.jobs.run(
                _JOB,
                "Opening the study",
                lambda _: Study.open(study),
                lambda opened: self._show(opened, others),
            )
        elif others:
            self._window.workspace.jobs.run(f"sort {others}", "", lambda _: _sorted(others), self._add)
        elif study:
            self._window.show_page(_first_page(self._window.workspace.study))

    def new_study(self) -> None:
        if path := dialogs.ask_save_path(self._window, "New study", "Study", _STUDY_KIND):
            if self._window.workspace.study.holds(path):
                raise InputError(Message("storage.is_open"), path.name)
            self._window.switch_to(Study.create(path), "experts")

    def save_as(self) -> None:
        study = self._window.workspace.study
        if path := dialogs.ask_save_path(self._window, "Save the study as", study.name, _STUDY_KIND):
            self._window.workspace.jobs.run("save as", "Saving", partial(study.save_as, path), lambda _: None)

    def demo(self) -> None:
        """Made once; the user's changes to it are kept like those to any study."""
        path = _demo_path()

        def work(progress: Progress) -> Study:
            from roadjury.sessions.demo import create_demo

            if not path.exists():
                create_demo(path, progress)
            return Study.open(path)

        workspace = self._window.workspace
        if path == workspace.study.path and workspace.study.is_on_disk:
            workspace.show_trip(None)
        else:
            show = partial(self._window.switch_to, page="trip")
            workspace.jobs.run(_JOB, "Simulating a panel and its drives", work, show)

    def fresh_demo(self) -> None:
        """The demo as it stands is kept under another name, since it may hold the user's own work."""
        path, window = _demo_path(), self._window
        blank = path.with_stem("Untitled")
        if window.workspace.study.holds(path) and not window.switch_to(Study.untitled(blank), "start"):
            return
        if path.exists():
            kept = unused_path(path.with_stem("Earlier demo (simulated)"))
            try:
                path.rename(kept)
            except OSError as error:
                raise InputError(Message("storage.cannot_set_aside", cause=error.strerror), path) from error
            preferences.add_recent_study(kept)
        self.demo()

    def ask_study(self) -> None:
        filters = f"Studies and packs (*{STUDY_SUFFIX} *{PACK_SUFFIX})"
        path = dialogs.ask_file(self._window, "Open a study or a pack", filters)
        if path and path.suffix.lower() == PACK_SUFFIX:
            self._open_pack(path)
        elif path:
            self.open([path])

    def ask_trips(self) -> None:
        self.open(dialogs.ask_files(self._window, "Add trips"))

    def ask_folder(self) -> None:
        if folder := dialogs.ask_folder(self._window, "Add a folder of trips"):
            self.open([folder])

    def ask_trip_with_columns(self) -> None:
        if path := dialogs.ask_file(self._window, "Add a trip"):
            from roadjury.gui.pages.importing.dialog import choose_columns

            choose_columns(self._window, self._window.workspace, path)

    def ask_live_log(self) -> None:
        if path := dialogs.ask_file(self._window, "Follow a log that is being written"):
            self._window.workspace.follow(path)

    def _show(self, study: Study, others: Sequence[Path]) -> None:
        if self._window.switch_to(study, _first_page(study)):
            self.open(others)

    def _open_pack(self, path: Path) -> None:
        from roadjury.gui.pages.rating.desk import open_pack

        open_pack(self._window.workspace, path)

    def _add(self, files: dict[_Kind, list[Path]]) -> None:
        workspace, ratings = self._window.workspace, files[_Kind.RATINGS]
        if len(ratings) == 1 and ratings[0].suffix.lower() == PACK_SUFFIX and not workspace.panel.experts():
            self._open_pack(ratings[0])
        elif ratings or files[_Kind.RULES]:
            from roadjury.gui.pages.panel.exchange import import_ratings, import_rules

            for path in files[_Kind.RULES]:
                import_rules(workspace, path)
            if ratings:
                import_ratings(workspace, ratings)
        for path in files[_Kind.MAP]:
            workspace.go_to("map")
            cast("MapPage", self._window.view.page("map")).use_map(path)
        if files[_Kind.TRIPS]:
            workspace.importer.add(files[_Kind.TRIPS])


def _demo_path() -> Path:
    return studies_folder() / f"Demo (simulated){STUDY_SUFFIX}"


def _sorted(paths: Sequence[Path]) -> dict[_Kind, list[Path]]:
    from roadjury.engine.panel.rules_document import is_rules_file
    from roadjury.engine.roads.pieces import is_map_name
    from roadjury.sessions.panel.rating_sources import holds_ratings

    tests = {_Kind.MAP: is_map_name, _Kind.RULES: is_rules_file, _Kind.RATINGS: holds_ratings}
    files: dict[_Kind, list[Path]] = {kind: [] for kind in _Kind}
    for path in paths:
        files[next((kind for kind, test in tests.items() if test(path)), _Kind.TRIPS)].append(path)
    return files


def _first_page(study: Study) -> str:
    return "fleet" if len(study.trips) else "experts"
