"""The open study, and the signals through which pages keep up with it and with one another."""

from collections import deque
from collections.abc import Callable
from dataclasses import replace
from pathlib import Path

from PySide6.QtCore import QObject, Signal

from roadjury.engine.arrays import Ints
from roadjury.engine.style.profile import Profile
from roadjury.engine.style.verdicts import Jury
from roadjury.gui.state.importer import Importer
from roadjury.gui.state.jobs import Jobs
from roadjury.sessions.fleet.selection import EVERYTHING, Selection
from roadjury.sessions.panel.store import LIVE
from roadjury.sessions.storage.file_format import Topic
from roadjury.sessions.study import JURY_TOPICS, Study


class Workspace(QObject):
    # The study announces its own changes, so no page emits these. They follow at once on a change that the
    # window makes, and in the next turn of the event loop on one that a job makes.
    panel_changed = Signal()
    trips_changed = Signal()
    workload_changed = Signal()
    roads_changed = Signal()
    video_changed = Signal()
    casework_changed = Signal()
    profile_changed = Signal()
    storage_changed = Signal()
    jury_changed = Signal()
    """`jury` has another profile, rule base or speed limit."""

    current_trip_changed = Signal()
    selection_changed = Signal()

    # Requests to the window.
    page_requested = Signal(str)
    command_requested = Signal(str)
    open_requested = Signal(list)
    inbox_requested = Signal(object)
    driver_requested = Signal(str)
    follow_requested = Signal(object)
    unfollow_requested = Signal()
    rating_mode_changed = Signal(bool)
    message = Signal(str)
    """For the status bar."""

    _study_changed = Signal()

    def __init__(self, study: Study) -> None:
        super().__init__()
        self.study, self.trips, self.panel = study, study.trips, study.panel
        self.jobs = Jobs(self)
        self.importer = Importer(study, self.jobs, self)
        self.current_trip_id: int | None = None
        self.wanted_moment_s: float | None = None
        """Where the Trip page is to open the current trip. It takes and clears this."""
        self.selection = EVERYTHING
        """The period, driver, tag and vehicle that the Fleet page, the inbox and exports share."""
        self.followed_path: Path | None = None
        self.in_rating_mode = False
        self._previewed: Profile | None = None
        self._unannounced: deque[frozenset[Topic]] = deque()
        self._study_changed.connect(self._announce)
        self.importer.message.connect(self.message)
        self.importer.started.connect(lambda: self.go_to("fleet"))
        self.importer.single_trip_read.connect(self._show_new_trip)
        study.tolerate_problems()
        self._unsubscribe = study.subscribe(self._hear)

    @property
    def jury(self) -> Jury:
        return replace(self.study.jury, profile=self._previewed) if self._previewed else self.study.jury

    @property
    def has_news(self) -> bool:
        """Whether the study has changed in a way that the pages have yet to hear of."""
        return bool(self._unannounced)

    def go_to(self, page: str) -> None:
        """Shows a page, by its key in `gui.shell.page_list.PAGES`."""
        self.page_requested.emit(page)

    def command(self, key: str) -> Callable[[], None]:
        """A menu command, for a button: new_study, open_study, demo, add_trips, add_folder, ..."""
        return lambda: self.command_requested.emit(key)

    def select(self, selection: Selection) -> None:
        if selection != self.selection:
            self.selection = selection
            self.selection_changed.emit()

    def show_inbox(self, driver: str | None = None) -> None:
        self.go_to("inbox")
        self.inbox_requested.emit(driver)

    def show_driver(self, driver: str) -> None:
        self.go_to("driver")
        self.driver_requested.emit(driver)

    def show_trip(self, trip_id: int | None, at_s: float | None = None) -> None:
        self.current_trip_id, self.wanted_moment_s = trip_id, at_s
        self.current_trip_changed.emit()
        self.go_to("trip")

    def follow(self, path: Path) -> None:
        self.go_to("trip")
        self.follow_requested.emit(path)

    def set_profile(self, profile: Profile, *, store: bool = True) -> None:
        """`store=False` previews it, as during a drag."""
        self._previewed = None if store or profile == self.study.profile else profile
        if store:
            self.study.profile = profile
        else:
            self._hear(frozenset({Topic.PROFILE}))

    def use_rule_base(self, key: str) -> None:
        self.panel.use_rule_base(key)

    def set_speed_limit(self, limit_kmh: float | None) -> None:
        self.study.speed_limit_kmh = limit_kmh

    def set_rating_mode(self, on: bool) -> None:
        """Hides everything but the Rate page."""
        self.in_rating_mode = on
        self.rating_mode_changed.emit(on)

    def votes(self) -> Ints | None:
        """The votes behind the rules in use, shape (135, 9). Published and frozen rules have none."""
        return self.panel.panel().votes if self.panel.in_use()[0] == LIVE else None

    def leave(self) -> None:
        """Stops work and listening, and leaves the study open."""
        self.jobs.cancel_all()
        self._unsubscribe()
        self._unsubscribe = lambda: None
        self._unannounced.clear()

    def close(self) -> None:
        self.leave()
        if self.followed_path:
            self.trips.note_not_reached([self.followed_path])
        self.study.close()

    def _hear(self, topics: frozenset[Topic]) -> None:
        if topics != {Topic.CACHE}:
            self._unannounced.append(topics)
            self._study_changed.emit()

    def _announce(self) -> None:
        topics: set[Topic] = set()
        while self._unannounced:
            topics |= self._unannounced.popleft()
        for topic in Topic:
            if topic in topics and topic not in (Topic.SETTINGS, Topic.CACHE):
                getattr(self, f"{topic}_changed").emit()
        if not topics.isdisjoint(JURY_TOPICS):
            self.jury_changed.emit()

    def _show_new_trip(self, path: Path, trip_id: int) -> None:
        if path == self.followed_path:
            self.follow(path)
        else:
            self.show_trip(trip_id)
