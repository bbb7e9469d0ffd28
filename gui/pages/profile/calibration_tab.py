"""Calibrating to the study's own trips, and how well each profile separates labelled ones."""

from collections.abc import Callable, Sequence
from dataclasses import dataclass, replace

from PySide6.QtWidgets import QWidget

from roadjury.engine.errors import InputError
from roadjury.engine.progress import Progress, part_of
from roadjury.engine.style.calibration import Separation, calibrate, held_out_separation, separation
from roadjury.engine.style.profile import BUILT_IN_PROFILES, Profile
from roadjury.engine.style.summary import Summary, summarise, total
from roadjury.engine.style.verdicts import Jury, judge
from roadjury.gui.pages.profile.choosing import choose_profile, profile_choices
from roadjury.gui.state.workspace import Workspace
from roadjury.gui.widgets.basics import STRETCH, button, card, column, label, row
from roadjury.gui.widgets.notice import Notice
from roadjury.gui.widgets.table import Column, RecordTable
from roadjury.sessions.trips.store import TripStore

_JOB = "calibrate"
_ABOUT = (
    "Moves the sets to where this study's own driving lies, so that “strong” means strong for your "
    "vehicles and roads. It needs no labels. Nothing changes until you choose to use the result."
)
_UNLABELLED = "To see how well each profile tells trips apart, label some of each kind on the Fleet page."
_LABELLED = (
    "Separation is the chance that a trip labelled aggressive scores above one labelled normal (AUC); 0.5 "
    "is a coin toss. For the new calibration, each labelled trip is judged by a profile fitted without it."
)


@dataclass(frozen=True)
class Trial:
    title: str
    profile: Profile
    summary: Summary
    separation: Separation | None


def _try_profiles(store: TripStore, jury: Jury, known: Sequence[Profile], progress: Progress) -> list[Trial]:
    """A new calibration first, then the known profiles."""
    records = store.records()
    trips = [store.measured(record).windows for record in records]
    labels = [record.label == "aggressive" if record.label else None for record in records]
    fitted = calibrate(trips, speed_limit_kmh=jury.speed_limit_kmh)
    trials = []
    for index, profile in enumerate([fitted, *known]):
        step, tried = part_of(progress, index, len(known) + 1), replace(jury, profile=profile)
        summaries: list[Summary] = []
        for windows in trips:
            step(len(summaries) / len(trips))
            summaries.append(summarise(judge(windows, tried)))
        scored_labels = {label for label, each in zip(labels, summaries, strict=True) if each.scored}
        if not {True, False} <= scored_labels:
            apart = None
        elif profile is fitted:
            apart = held_out_separation(trips, labels, jury, step)
        else:
            apart = separation(trips, labels, tried)
        own = " (may be fitted to these trips)" * (profile.name not in BUILT_IN_PROFILES)
        trials.append(
            Trial(profile.name + own if index else "New calibration", profile, total(summaries), apart)
        )
    return trials


def _columns() -> list[Column]:
    def labelled(figure: Callable[[Separation], float]) -> Callable[[Trial], float | None]:
        return lambda trial: figure(trial.separation) if trial.separation else None

    return [
        Column("Profile", lambda trial: trial.title),
        Column("Aggressive windows,\nall trips", lambda trial: trial.summary.shares[-1], "{:.1%}", 150),
        Column("In trips labelled\nnormal", labelled(lambda each: each.normal_share), "{:.1%}", 140),
        Column("In trips labelled\naggressive", labelled(lambda each: each.aggressive_share), "{:.1%}", 140),
        Column("Separation,\n0.5 to 1", labelled(lambda each: each.auc), "{:.2f}", 120),
    ]


class CalibrationTab(QWidget):
    def __init__(self, workspace: Workspace) -> None:
        super().__init__()
        self._workspace = workspace
        self._trials: list[Trial] = []
        self.start = button("Calibrate to this fleet", self._start)
        self.use = button("Use the new calibration", self._use, "primary")
        self.notice, self.note = Notice(), label(role="caption", wrap=True)
        self.table = RecordTable("Profiles on this study's trips", _columns())
        self.table.setMaximumHeight(170)
        buttons = row(self.start, self.use, STRETCH)
        about = label(_ABOUT, "muted", wrap=True)
        self.setLayout(column(card(about, buttons, self.notice, self.table, self.note, STRETCH)))
        self._show([])
        self._jury = workspace.jury
        workspace.trips_changed.connect(self._forget)
        workspace.jury_changed.connect(self._follow_jury)

    def _follow_jury(self) -> None:
        before, self._jury = self._jury, self._workspace.jury
        if replace(before, profile=self._jury.profile) != self._jury:
            self._forget()

    def _forget(self) -> None:
        """Figures for other trips, labels, rules or limits would mislead."""
        self._workspace.jobs.cancel(_JOB)
        self._show([])

    def _start(self) -> None:
        workspace = self._workspace
        store, jury, known = workspace.trips, workspace.jury, profile_choices(workspace.study)
        self.notice.clear()
        workspace.jobs.run(
            _JOB,
            "Calibrating",
            lambda progress: _try_profiles(store, jury, known, progress),
            self._show,
            self._refuse,
        )

    def _refuse(self, error: InputError) -> None:
        self.notice.say(str(error), "warning", ("Add trips…", self._workspace.command("add_trips")))

    def _show(self, trials: list[Trial]) -> None:
        self._trials = trials
        self.table.set_records(trials)
        for widget in (self.use, self.table, self.note):
            widget.setVisible(bool(trials))
        if trials and (apart := trials[0].separation):
            counts = f"Labelled trips: {apart.normal_trips:,} normal, {apart.aggressive_trips:,} aggressive."
            self.note.setText(f"{counts} {_LABELLED}")
        else:
            self.note.setText(_UNLABELLED)

    def _use(self) -> None:
        if choose_profile(self, self._workspace, self._trials[0].profile):
            self._workspace.message.emit("The study now uses the calibrated profile.")
