"""Choose, edit, calibrate, save and load the study's profile."""

from functools import partial

import numpy as np
from PySide6.QtCore import Qt
from PySide6.QtWidgets import QTabWidget

from roadjury.engine.arrays import Floats
from roadjury.engine.compare.pool import sample_rows
from roadjury.engine.errors import InputError
from roadjury.engine.kinematics.windows import Status
from roadjury.engine.messages import Message
from roadjury.engine.progress import Progress
from roadjury.engine.style.profile import BUILT_IN_PROFILES, load_profile
from roadjury.engine.style.verdicts import Jury, judge_all
from roadjury.gui.pages.page import Page
from roadjury.gui.pages.profile.calibration_tab import CalibrationTab
from roadjury.gui.pages.profile.choosing import choose_profile, profile_choices
from roadjury.gui.pages.profile.edits import ProfileEdits
from roadjury.gui.pages.profile.measuring_tab import MeasuringTab
from roadjury.gui.pages.profile.samples import load_measured, sample_records
from roadjury.gui.pages.profile.sets_tab import SetsTab
from roadjury.gui.pages.profile.surface_tab import SurfaceTab
from roadjury.gui.pages.profile.thresholds_tab import ThresholdsTab
from roadjury.gui.pages.profile.trip_strip import TripStrip
from roadjury.gui.plots.base import ask_to_save_picture
from roadjury.gui.state.workspace import Workspace
from roadjury.gui.widgets import dialogs
from roadjury.gui.widgets.basics import button, row, tip
from roadjury.gui.widgets.deferred import Deferred
from roadjury.sessions.storage.files import write_text
from roadjury.sessions.trips.store import TripStore

_PEAKS = "Speed is judged against the limit, and manoeuvres by their peak within five seconds."
_ORDINARY = "Speed is judged against the limit, and manoeuvres against ordinary driving at that speed."
_ABSOLUTE = "Values are judged as measured, so even smooth motorway driving can count as aggressive."
_NAME_PX = 130
_HISTOGRAM_TRIPS, _HISTOGRAM_WINDOWS = 300, 50_000


class ProfilePage(Page):
    def __init__(self, workspace: Workspace) -> None:
        super().__init__(workspace, "Profile")
        self.edits = ProfileEdits(self, workspace)
        self.choices = [
            button("", partial(self._choose, index)) for index in range(len(BUILT_IN_PROFILES) + 1)
        ]
        for choice in self.choices:
            choice.setCheckable(True)
        self.open_file, self.save_file = button("Open…", self._open), button("Save as…", self._save)
        self.tools.addLayout(row(row(*self.choices, spacing=2), 12, self.open_file, self.save_file))

        self.sets = SetsTab(self.edits, workspace.jury.profile)
        self.thresholds = Deferred(partial(ThresholdsTab, self.edits))
        self.surface = Deferred(lambda: SurfaceTab(workspace.jury))
        self.calibration = Deferred(partial(CalibrationTab, workspace))
        self.measuring = Deferred(partial(MeasuringTab, workspace))
        self.tabs, self.strip = QTabWidget(), TripStrip(workspace)
        self.tabs.addTab(self.sets, "Sets")
        self.tabs.addTab(self.thresholds, "Episodes")
        self.tabs.addTab(self.surface, "Response surface")
        self.tabs.addTab(self.calibration, "Calibrate")
        self.tabs.addTab(self.measuring, "Measuring")
        self.body.addWidget(self.tabs, 1)
        self.body.addWidget(self.strip)

        self._scales: tuple | None = None
        """What the histograms were counted under; None once the trips have changed."""
        for signal in (workspace.trips_changed, workspace.current_trip_changed):
            signal.connect(self._forget_trips)
        self.watch(workspace.jury_changed, workspace.trips_changed, workspace.current_trip_changed)

    def refresh(self) -> None:
        store, jury = self.workspace.trips, self.workspace.jury
        self.sets.show_profile(jury.profile)
        if self._scales is None:
            self.strip.show_trips()
        else:
            self.strip.show_verdicts()
        if self.edits.is_previewing:
            return
        profile = jury.profile
        self.subtitle.setText(_ORDINARY if profile.ordinary else _PEAKS if profile.uses_peaks else _ABSOLUTE)
        self._offer_default()
        self.thresholds.fill(lambda tab: tab.show_thresholds(profile.thresholds))
        self.surface.fill(lambda tab: tab.show_jury(jury))
        self.measuring.fill(MeasuringTab.show_limit)
        self._show_choices()
        if self._scales != (scales := (profile.uses_peaks, profile.ordinary, jury.speed_limit_kmh)):
            self._scales = scales
            self.sets.show_inputs(np.empty((0, len(jury.profile.variables))))
            self.workspace.jobs.run("histograms", "", partial(_inputs, store, jury), self.sets.show_inputs)

    def undo(self) -> None:
        self.edits.undo()

    def redo(self) -> None:
        self.edits.redo()

    def save_picture(self) -> None:
        if not self.surface.isVisible():
            self.tabs.setCurrentWidget(self.sets)
        tab = self.surface.content if self.surface.isVisible() else self.sets
        ask_to_save_picture(tab.picture, self.tabs.tabText(self.tabs.currentIndex()))

    def _forget_trips(self) -> None:
        self._scales = None

    def _offer_default(self) -> None:
        """A study keeps the profile that its experts rated under, until the user takes the present one."""
        offer = str(Message("style.earlier_profile"))
        if self.workspace.jury.profile.ordinary:
            self.notice.say(offer, "info", ("Use the road profile", partial(self._choose, 0)))
        elif self.notice.text == offer:
            self.notice.clear()

    def _show_choices(self) -> None:
        profiles = profile_choices(self.workspace.study)
        self.choices[-1].setVisible(len(profiles) == len(self.choices))
        for choice, profile in zip(self.choices, profiles, strict=False):
            # A study made by an earlier release keeps that release's profile of the same name.
            is_namesake = choice is self.choices[-1] and profile.name in BUILT_IN_PROFILES
            name = f"this study's {profile.name}" if is_namesake else profile.name
            name = choice.fontMetrics().elidedText(name, Qt.TextElideMode.ElideMiddle, _NAME_PX)
            choice.setText(name.replace("&", "&&"))
            choice.setToolTip(tip(f"Use the profile “{profile.name}”"))
            choice.setChecked(profile == self.workspace.jury.profile)

    def _choose(self, index: int) -> None:
        choose_profile(self, self.workspace, profile_choices(self.workspace.study)[index])
        self._show_choices()

    def _open(self) -> None:
        if path := dialogs.ask_file(self, "Open a profile", "Profiles (*.json);;All files (*)"):
            self.notice.clear()
            try:
                choose_profile(self, self.workspace, load_profile(path))
            except InputError as error:
                self.notice.error(error)

    def _save(self) -> None:
        profile = self.workspace.jury.profile
        if path := dialogs.ask_save_path(self, "Save the profile", profile.name, {".json": "Profile"}):
            write_text(path, profile.to_json())
            self.workspace.message.emit(f"Saved {path}")


def _inputs(store: TripStore, jury: Jury, progress: Progress) -> Floats:
    """The inputs of a sample of the study's moving windows. NaN where the log did not show one."""
    trips = load_measured(store, sample_records(store, list(store.names()), _HISTOGRAM_TRIPS), progress)
    parts = [
        np.where(np.isnan(each.values), np.nan, each.inputs)[each.windows.status == Status.MOVING]
        for each in judge_all([trip.windows for trip in trips], jury)
    ]
    inputs = np.concatenate([np.empty((0, len(jury.profile.variables))), *parts])
    return inputs[sample_rows(len(inputs), _HISTOGRAM_WINDOWS)]
