"""The open study, and the signals through which pages keep up with it and with one another."""

from collections.abc import Callable
from dataclasses import replace
from pathlib import Path

from PySide6.QtCore import QObject, Signal

from roadjury.engine.arrays import Ints
from roadjury.engine.style.profile import Profile
from roadjury.engine.style.verdicts import Jury
from roadjury.gui.state.importer import Importer
from roadjury.gui.state.jobs import Jobs
from roadjury.sessions.panel.store import LIVE, PanelStore
from roadjury.sessions.study import Study
from roadjury.sessions.trips.store import TripStore


class Workspace(QObject):
    # A page emits these after it has changed the study.
    panel_changed = Signal()
    trips_changed = Signal()
    workload_changed = Signal()

    jury_changed = Signal()
    """`jury` has another profile, rule base or speed limit."""
    profile_changed = Signal()
    current_trip_changed = Signal()

    # Requests to the window.
    page_requested = Signal(str)
    command_requested = Signal(str)
    open_requested = Signal(list)
    follow_requested = Signal(object)
    unfollow_requested = Signal()
    rating_mode_changed = Signal(bool)
    message = Signal(str)
    """For the status bar."""

    def __init__(self, study: Study) -> None:
        super().__init__()
        self.study = study
        self.trips = TripStore(study)
        self.panel = PanelStore(study)
        self.jobs = Jobs(self)
        self.importer = Importer(self)
        self.jury = Jury(study.profile, self.panel.rule_base(), study.speed_limit_kmh)
        self.current_trip_id: int | None = None
        self.followed_path: Path | None = None
        self.in_rating_mode = False
        self.panel_changed.connect(self._take_rules)

    def go_to(self, page: str) -> None:
        """By its key in `gui.pages.PAGES`."""
        self.page_requested.emit(page)

    def command(self, key: str) -> Callable[[], None]:
        """A menu command, for a button: new_study, open_study, demo, add_trips, add_folder, ..."""
        return lambda: self.command_requested.emit(key)

    def show_trip(self, trip_id: int | None) -> None:
        self.current_trip_id = trip_id
        self.current_trip_changed.emit()
        self.go_to("trip")

    def follow(self, path: Path) -> None:
        self.go_to("trip")
        self.follow_requested.emit(path)

    def set_profile(self, profile: Profile, *, store: bool = True) -> None:
        """`store=False` previews it, as during a drag."""
        if store:
            self.study.profile = profile
        self.jury = replace(self.jury, profile=profile)
        self.profile_changed.emit()
        self.jury_changed.emit()

    def use_rule_base(self, key: str) -> None:
        self.panel.use_rule_base(key)
        self.panel_changed.emit()

    def set_speed_limit(self, limit_kmh: float | None) -> None:
        self.study.speed_limit_kmh = limit_kmh
        self.jury = replace(self.jury, speed_limit_kmh=limit_kmh)
        self.jury_changed.emit()

    def set_rating_mode(self, on: bool) -> None:
        """Hides everything but the Rate page."""
        self.in_rating_mode = on
        self.rating_mode_changed.emit(on)

    def votes(self) -> Ints | None:
        """The votes behind the rules in use, shape (135, 9). Published and frozen rules have none."""
        return self.panel.panel().votes if self.panel.in_use()[0] == LIVE else None

    def close(self) -> None:
        self.jobs.cancel_all()
        if self.followed_path:
            self.importer.leave_unread([self.followed_path])
        self.study.close()

    def _take_rules(self) -> None:
        self.jury = replace(self.jury, rule_base=self.panel.rule_base())
        self.jury_changed.emit()
