"""The demo: a simulated panel, weeks of simulated driving, and one driver who was coached."""

from collections.abc import Iterator
from datetime import date, datetime, timedelta
from pathlib import Path
from typing import NamedTuple

import numpy as np

from roadjury.engine.panel.check.simulated import Fault
from roadjury.engine.panel.owa import DEFAULT_QUANTIFIER, PRESETS
from roadjury.engine.panel.simulated import simulate_ratings
from roadjury.engine.progress import Progress, ignore_progress, part_of
from roadjury.engine.simulate.driver import Harsh
from roadjury.engine.simulate.drives import ALL_ROLES, Drive, simulate_drive, write_plain_csv
from roadjury.engine.trips.trip import Role
from roadjury.engine.workload.learners import TrainingSettings
from roadjury.engine.workload.model import Learner
from roadjury.engine.workload.simulated import simulate_workload
from roadjury.sessions.casework.reviews import REASONS, Decision
from roadjury.sessions.panel.simulated import simulate_check_round
from roadjury.sessions.roads.demo import add_simulated_town
from roadjury.sessions.storage.files import replacing
from roadjury.sessions.study import Study
from roadjury.sessions.trips.log_files import ImportRequest, import_file
from roadjury.sessions.video.simulated import attach_simulated_video
from roadjury.sessions.workload.summaries import summarise_workloads
from roadjury.sessions.workload.training import train_study

_EXPERTS = 8
_FIRST_MONDAY = datetime(2026, 3, 2)
_WEEKS = 8
COACHED_DRIVER, COACHED_ON = "Simulated driver 3", date(2026, 3, 27)
_RATED_S, _WEEKLY_S, _WEEKLY_HZ = 900, 1200, 2.0
_TRACKER_ROLES = (Role.SPEED, Role.HEADING, Role.SPEED_LIMIT)
"""The weekly logs have no positions, which makes them four times as quick to read."""
_FILMED_DRIVE, _FILMED_S = "commute", 5.0
"""Its harsh events have video, from this long before them to twice as long after."""
_RATED_DRIVES = (
    # Name, driver, briskness, harsh events, label.
    ("commute", 1, 0.05, (Harsh.BRAKING, Harsh.WEAVING, Harsh.SPEEDING), None),
    ("return trip", 1, 0.0, (), "normal"),
    ("errand", 2, -0.3, (), "normal"),
    ("delivery", 2, -0.2, (Harsh.BRAKING,), "normal"),
    ("rush", 3, 1.3, (Harsh.WEAVING,), "aggressive"),
    ("late run", 3, 1.2, (Harsh.SPEEDING,), "aggressive"),
)


class _Habit(NamedTuple):
    briskness: float
    harsh_per_trip: float


_HABITS = {
    1: _Habit(0, 0.5),
    2: _Habit(-0.3, 0.2),
    3: _Habit(0.8, 2.5),
    4: _Habit(0.1, 0.6),
    5: _Habit(1.1, 1.5),
}
_COACHED_HABIT = _Habit(0.05, 0.4)


class _Run(NamedTuple):
    name: str
    driver: int
    start: datetime
    drive: Drive
    tag: str


def create_demo(path: Path, progress: Progress = ignore_progress) -> None:
    """The logs go into a folder beside `path`. The study appears there only when it is complete."""
    study, folder = Study.untitled(path), path.with_name(f"{path.stem} logs")
    with study.transaction():
        _add_rated_drives(study, folder)
        _add_panel(study)
        study.workload.put(
            train_study(study, None, TrainingSettings(Learner.CONTEXT, 3), part_of(progress, 0, 4))
        )
        _add_town_rounds(study, folder, part_of(progress, 1, 4))
        for index, run in enumerate(_weekly_runs()):
            progress((2 + index / (_WEEKS * len(_HABITS))) / 4)
            _add(study, folder, run)
        summarise_workloads(study, part_of(progress, 3, 4))
        _add_casework(study)
    study.close()


def _add_panel(study: Study) -> None:
    panel = study.panel
    for number, ratings in enumerate(simulate_ratings(_EXPERTS), start=1):
        panel.add_expert(f"Simulated expert {number}", ratings, is_simulated=True)
    simulate_check_round(study, {_EXPERTS - 1: Fault.BLIND_IN_CLIPS})
    # The live rules equal the published ones, so only these give a comparison something to show.
    panel.quantifier = PRESETS["most"]
    panel.freeze("Simulated panel, most")
    panel.quantifier = DEFAULT_QUANTIFIER


def _add_rated_drives(study: Study, folder: Path) -> None:
    """Those with workload ratings and labels, in the first days."""
    for seed, (name, driver, briskness, harsh, label) in enumerate(_RATED_DRIVES):
        drive = simulate_drive(seed, _RATED_S, briskness=briskness, harsh=harsh)
        run = _Run(name, driver, _FIRST_MONDAY + timedelta(days=seed % 2, hours=8 + seed), drive, "day")
        ratings = simulate_workload(drive.truth, drive.time_s, driver, seed)
        study.trips.update([trip_id := _add(study, folder, run, workload=ratings)], label=label)
        if name == _FILMED_DRIVE:
            spans_s = [(event.start_s - _FILMED_S, event.start_s + 2 * _FILMED_S) for event in drive.events]
            attach_simulated_video(study, trip_id, drive.truth, folder, spans_s)


def _add_town_rounds(study: Study, folder: Path, progress: Progress) -> None:
    for index, trip_id in enumerate(add_simulated_town(study, folder, progress)):
        study.trips.set_start_time(trip_id, _FIRST_MONDAY + timedelta(weeks=1 + index % 3, hours=7 + index))
        study.trips.tag([trip_id], "town round")


def _weekly_runs() -> Iterator[_Run]:
    rng = np.random.default_rng(_WEEKS)
    for week in range(_WEEKS):
        for driver, usual in _HABITS.items():
            is_night = (week + driver) % 3 == 0
            day = _FIRST_MONDAY + timedelta(weeks=week, days=int(rng.integers(4)))
            start = day + timedelta(hours=21 if is_night else 9, minutes=int(rng.integers(120)))
            is_coached = _driver_name(driver) == COACHED_DRIVER and day.date() > COACHED_ON
            habit = _COACHED_HABIT if is_coached else usual
            harsh = [
                list(Harsh)[kind] for kind in rng.integers(len(Harsh), size=rng.poisson(habit.harsh_per_trip))
            ]
            drive = simulate_drive(
                int(rng.integers(2**31)),
                _WEEKLY_S,
                briskness=habit.briskness,
                harsh=harsh,
                rate_hz=_WEEKLY_HZ,
            )
            yield _Run(f"run {driver}-{week + 1}", driver, start, drive, "night" if is_night else "day")


def _add(study: Study, folder: Path, run: _Run, **more_columns: np.ndarray) -> int:
    with replacing(log := folder / f"Simulated {run.name}.csv") as draft:
        write_plain_csv(run.drive, draft, ALL_ROLES if more_columns else _TRACKER_ROLES, more_columns)
    [trip_id] = study.trips.put(import_file(ImportRequest(log, study.measure_settings)))
    study.trips.update([trip_id], driver=_driver_name(run.driver), vehicle=f"Van {run.driver % 3 + 1}")
    study.trips.set_start_time(trip_id, run.start)
    study.trips.tag([trip_id], run.tag)
    return trip_id


def _add_casework(study: Study) -> None:
    """The coached driver's worst episodes were discussed, and one of another's was dismissed."""
    casework, episodes = study.casework, study.fleet.load().episodes
    discussed = episodes[(episodes.driver == COACHED_DRIVER) & (episodes.start.dt.date < COACHED_ON)]
    for episode in discussed.head(3).itertuples():
        casework.review(
            episode.trip_id, episode, decision=Decision.CONFIRMED, coached=True, note="Simulated review"
        )
    for episode in episodes[episodes.trip == "Simulated delivery"].head(1).itertuples():
        casework.review(
            episode.trip_id, episode, decision=Decision.DISMISSED, reason=REASONS[1], note="Simulated review"
        )
    casework.mark_coaching(
        COACHED_DRIVER, COACHED_ON, "Simulated coaching: keep to the limit, and brake earlier."
    )
    study.fleet.catch_up()


def _driver_name(number: int) -> str:
    return f"Simulated driver {number}"
