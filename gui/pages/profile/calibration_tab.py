"""Calibrating to the study's own trips, and how well each profile separates labelled ones."""

from collections import Counter
from collections.abc import Callable, Sequence
from dataclasses import dataclass, replace

from PySide6.QtWidgets import QWidget

from roadjury.engine.errors import InputError
from roadjury.engine.fuzzy.styles import AGGRESSIVE, CALM, NO_STYLE
from roadjury.engine.pipeline import Measured
from roadjury.engine.progress import Progress, part_of
from roadjury.engine.style.calibration import Separation, calibrate, held_out_separation, separation
from roadjury.engine.style.profile import Profile
from roadjury.engine.style.summary import summarise
from roadjury.engine.style.verdicts import Jury, judge
from roadjury.gui.pages.profile.choosing import choose_profile, profile_choices
from roadjury.gui.pages.profile.samples import load_measured, sample_records
from roadjury.gui.state.workspace import Workspace
from roadjury.gui.widgets.basics import STRETCH, button, card, column, label, row
from roadjury.gui.widgets.notice import Notice
from roadjury.gui.widgets.table import Column, RecordTable
from roadjury.sessions.trips.store import TripStore

_JOB = "calibrate"
_ABOUT = (
    "Ranks trips and drivers against this study's own driving, in place of the built-in everyday driving. "
    "The words keep their meaning. It needs no labels, and nothing changes until you use the result."
)
_UNLABELLED = "To see how well each profile tells trips apart, label some of each kind on the Fleet page."
_LABELLED = (
    "Separation is the chance that a trip labelled aggressive ranks above one labelled normal (AUC); 0.5 "
    "is a coin toss. For the new calibration, each labelled trip is ranked by a profile fitted without it."
)
_MOST_TRIPS = 1000
"""Of the trips with each label, and of those with none."""
_LABELS = {"normal": False, "aggressive": True, None: None}
_BETTER = "The calibration did better than the present profile on your labelled trips."
_NO_BETTER = "The calibration did no better than the present profile on your labelled trips."


@dataclass(frozen=True)
class Trial:
    title: str
    profile: Profile
    styles: Counter[int]
    """How many trips are ranked in each style."""
    separation: Separation | None

    def share(self, style: int) -> float | None:
        ranked = self.styles.total() - self.styles[NO_STYLE]
        return self.styles[style] / ranked if ranked else None


def _sample(store: TripStore, progress: Progress) -> tuple[list[Measured], list[bool | None]]:
    """Trips, and their labels."""
    records, trips, labels = store.records(), [], []
    for index, (word, is_aggressive) in enumerate(_LABELS.items()):
        trip_ids = [record.id for record in records if record.label == word]
        sampled = sample_records(store, trip_ids, _MOST_TRIPS)
        group = load_measured(store, sampled, part_of(progress, index, len(_LABELS)))
        trips += group
        labels += [is_aggressive] * len(group)
    return trips, labels


def _try_profiles(store: TripStore, jury: Jury, known: Sequence[Profile], progress: Progress) -> list[Trial]:
    """A new calibration first, then the known profiles."""
    trips, labels = _sample(store, part_of(progress, 0, len(known) + 2))
    fitted = calibrate(trips, jury.profile)
    trials = []
    for index, profile in enumerate([fitted, *known]):
        step, tried = part_of(progress, index + 1, len(known) + 2), replace(jury, profile=profile)
        styles: list[int] = []
        for trip in trips:
            step(len(styles) / len(trips))
            styles.append(summarise(judge(trip.windows, tried)).style)
        if not {True, False} <= {
            label for label, style in zip(labels, styles, strict=True) if style != NO_STYLE
        }:
            apart = None
        elif profile is fitted:
            apart = held_out_separation(trips, labels, jury, step)
        else:
            apart = separation(trips, labels, tried)
        title = profile.name + " (may be fitted to these trips)" * (profile.fleet is not None)
        trials.append(Trial(title if index else "New calibration", profile, Counter(styles), apart))
    return trials


def _columns() -> list[Column]:
    def labelled(figure: Callable[[Separation], float]) -> Callable[[Trial], float | None]:
        return lambda trial: figure(trial.separation) if trial.separation else None

    normal = labelled(lambda each: each.normal_flagged / each.normal_trips)
    aggressive = labelled(lambda each: each.aggressive_flagged / each.aggressive_trips)
    return [
        Column("Profile", lambda trial: trial.title),
        Column("Trips ranked\ncalm", lambda trial: trial.share(CALM), "{:.0%}", 110),
        Column("Trips ranked\naggressive", lambda trial: trial.share(AGGRESSIVE), "{:.0%}", 110),
        Column("Aggressive, of those\nlabelled normal", normal, "{:.0%}", 160),
        Column("Aggressive, of those\nlabelled aggressive", aggressive, "{:.0%}", 160),
        Column("Separation,\n0.5 to 1", labelled(lambda each: each.auc), "{:.2f}", 110),
    ]


class CalibrationTab(QWidget):
    def __init__(self, workspace: Workspace) -> None:
        super().__init__()
        self._workspace = workspace
        self._trials: list[Trial] = []
        self.start = button("Calibrate to this fleet", self._start)
        self.use = button("Use the new calibration", self._use)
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
        if replace(before, profile=self._jury.profile) != self._jury or not self._was_tried(
            self._jury.profile
        ):
            self._forget()

    def _was_tried(self, profile: Profile) -> bool:
        return any(trial.profile == profile for trial in self._trials)

    def _forget(self) -> None:
        """Figures for other trips, labels, sets, rules or limits would mislead."""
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
        apart = trials[0].separation if trials else None
        present = [each.separation for each in trials[1:] if each.profile == self._workspace.jury.profile]
        is_better = bool(apart and present and present[0] and apart.is_better_than(present[0]))
        self.use.setProperty("role", "primary" if is_better else "")
        self.use.style().polish(self.use)
        if apart:
            counts = f"Labelled trips: {apart.normal_trips:,} normal, {apart.aggressive_trips:,} aggressive."
            self.note.setText(f"{_BETTER if is_better else _NO_BETTER} {counts} {_LABELLED}")
        else:
            self.note.setText(_UNLABELLED)

    def _use(self) -> None:
        if choose_profile(self, self._workspace, self._trials[0].profile):
            self._workspace.message.emit("The study now uses the calibrated profile.")
