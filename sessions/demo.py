"""The demo: a study with a simulated panel and simulated drives, rated for workload."""

from pathlib import Path

from roadjury.engine.panel.owa import DEFAULT_QUANTIFIER, PRESETS
from roadjury.engine.panel.simulated import simulate_ratings
from roadjury.engine.progress import Progress, ignore_progress, part_of
from roadjury.engine.simulate.driver import Harsh
from roadjury.engine.simulate.drives import simulate_drive, write_plain_csv
from roadjury.engine.workload.learners import TrainingSettings
from roadjury.engine.workload.model import Learner
from roadjury.engine.workload.simulated import simulate_workload
from roadjury.sessions.storage.files import replacing
from roadjury.sessions.study import Study
from roadjury.sessions.trips.log_files import ImportRequest, import_file
from roadjury.sessions.workload.training import train_study

_EXPERTS = 8
_DURATION_S = 900
_DRIVES = (
    # Name, driver, briskness, harsh events, label.
    ("commute", 1, 0.05, (Harsh.BRAKING, Harsh.WEAVING, Harsh.SPEEDING), None),
    ("return trip", 1, 0.0, (), "normal"),
    ("errand", 2, -0.3, (), "normal"),
    ("delivery", 2, -0.2, (Harsh.BRAKING,), "normal"),
    ("rush", 3, 0.5, (Harsh.WEAVING,), "aggressive"),
    ("late run", 3, 0.4, (Harsh.SPEEDING,), "aggressive"),
)


def create_demo(path: Path, progress: Progress = ignore_progress) -> None:
    """The logs go into a folder beside `path`. The study appears there only when it is complete."""
    study = Study.untitled(path)
    with study.transaction():
        panel = study.panel
        for number, ratings in enumerate(simulate_ratings(_EXPERTS), start=1):
            panel.add_expert(f"Simulated expert {number}", ratings, is_simulated=True)
        # The live rules equal the published ones, so only these give a comparison something to show.
        panel.quantifier = PRESETS["most"]
        panel.freeze("Simulated panel, most")
        panel.quantifier = DEFAULT_QUANTIFIER
        _add_drives(study, path.with_name(f"{path.stem} logs"), part_of(progress, 0, 2))
        trained = train_study(study, None, TrainingSettings(Learner.CONTEXT, 3), part_of(progress, 1, 2))
        study.workload.put(trained)
    study.close()


def _add_drives(study: Study, folder: Path, progress: Progress) -> None:
    trips = study.trips
    for seed, (name, driver, briskness, harsh, label) in enumerate(_DRIVES):
        progress(seed / len(_DRIVES))
        drive = simulate_drive(seed, _DURATION_S, briskness=briskness, harsh=harsh)
        log = folder / f"Simulated {name}.csv"
        with replacing(log) as draft:
            write_plain_csv(
                drive, draft, extra={"workload": simulate_workload(drive.truth, drive.time_s, driver, seed)}
            )
        ids = trips.put(import_file(ImportRequest(log, study.measure_settings)))
        trips.update(ids, driver=f"Simulated driver {driver}", label=label)
