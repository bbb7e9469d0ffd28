"""One update of a followed log at 100 Hz, as the log gets longer, with and without a workload model."""

import tempfile
from pathlib import Path

from benchmarks.timing import seconds, show
from roadjury.engine.live import LogFollower
from roadjury.engine.pipeline import MeasureSettings
from roadjury.engine.simulate.drives import simulate_drive, write_plain_csv
from roadjury.engine.trips.loading import load_trips
from roadjury.engine.trips.trip import ReadOptions
from roadjury.engine.workload.fragments import fragments_of
from roadjury.engine.workload.learners import TrainingSettings
from roadjury.engine.workload.model import WorkloadModel
from roadjury.engine.workload.simulated import simulate_workload
from roadjury.engine.workload.training import train

_UPDATES, _ROWS_PER_UPDATE = 20, 20


def trained_model(path: Path) -> WorkloadModel:
    drive = simulate_drive(1, 1800)
    write_plain_csv(drive, path, extra={"workload": simulate_workload(drive.truth, drive.time_s, 1)})
    return train("Simulated driver", [fragments_of(load_trips(path)[0])], TrainingSettings())


def update_s(path: Path, lines: list[bytes], model: WorkloadModel | None) -> float:
    unwritten = lines[-_UPDATES * _ROWS_PER_UPDATE :]
    path.write_bytes(b"".join(lines[: -len(unwritten)]))
    follower = LogFollower(path, ReadOptions(), MeasureSettings(), lambda _: model)
    follower.poll()

    def update() -> None:
        with path.open("ab") as file:
            file.writelines(unwritten.pop(0) for _ in range(_ROWS_PER_UPDATE))
        assert follower.poll()

    return seconds(update, _UPDATES)


if __name__ == "__main__":
    with tempfile.TemporaryDirectory() as scratch:
        log = Path(scratch) / "log.csv"
        models = {"style": None, "style and workload": trained_model(log)}
        for minutes in (15, 150):
            write_plain_csv(simulate_drive(2, 60 * minutes, rate_hz=100), log)
            rows = log.read_bytes().splitlines(keepends=True)
            for name, each in models.items():
                show(f"An update of {name} after {minutes} minutes", 1000 * update_s(log, rows, each), "ms")
