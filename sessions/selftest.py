"""The self-test's steps that need no window. They build one study from simulated data, and check it."""

import os
from collections.abc import Callable
from pathlib import Path

import numpy as np

from roadjury.engine.batch import run_batch
from roadjury.engine.compare.comparison import compare
from roadjury.engine.compare.methods import Group
from roadjury.engine.fuzzy.rules import RULE_COUNT
from roadjury.engine.panel.simulated import simulate_ratings
from roadjury.engine.simulate.drives import simulate_drive, write_plain_csv
from roadjury.engine.simulate.samples import SAMPLES, write_sample
from roadjury.engine.style.verdicts import judge
from roadjury.engine.workload.model import workload_trace
from roadjury.engine.workload.simulated import simulate_workload
from roadjury.sessions.export.study_tables import write_tables
from roadjury.sessions.export.table_files import TABLE_SUFFIXES
from roadjury.sessions.panel.packs import Pack, export_pack, merge_packs, read_returned_pack
from roadjury.sessions.panel.rating_session import RatingSession
from roadjury.sessions.report.writing import write_report
from roadjury.sessions.roads.selftest import match_simulated_drive
from roadjury.sessions.storage.files import PACK_SUFFIX, STUDY_SUFFIX
from roadjury.sessions.study import Study
from roadjury.sessions.trips.log_files import Imported, ImportRequest, import_file
from roadjury.sessions.workload.training import train_study

Step = Callable[[], str]
"""Says what it found, or raises."""

_DRIVER = "Simulated driver Zoë (زوي)"
_LOGS = 4
_WORKERS = 2
_DISTANCE_TOLERANCE = 0.03


def expect(condition: object, failure: str) -> None:
    if not condition:
        raise AssertionError(failure)


class SelfTest:
    def __init__(self, folder: Path) -> None:
        self._folder = folder
        self.study = Study.create(folder / f"Self-test{STUDY_SUFFIX}")
        self._panel, self._trips = self.study.panel, self.study.trips
        self._pack = folder / f"Expert{PACK_SUFFIX}"
        self._ratings = simulate_ratings(3)

    def steps(self) -> dict[str, Step]:
        return {
            "rate": self.rate,
            "merge": self.merge,
            "formats": self.read_formats,
            "cores": self.analyse_on_workers,
            "map": lambda: match_simulated_drive(self._folder),
            "workload": self.train,
            "compare": self.compare,
            "report": self.report,
        }

    def rate(self) -> str:
        export_pack(self._panel, self._panel.add_expert("Simulated expert 1", is_simulated=True), self._pack)
        pack = Pack.open(self._pack)
        session = RatingSession(pack.panel, pack.expert)
        with pack.transaction():
            session.begin(is_short=False)
            while session.rule is not None:
                session.rate(int(self._ratings[0, session.rule]))
        expect(not pack.problem, str(pack.problem))
        pack.close()
        return f"{RULE_COUNT} rules rated in an expert's pack"

    def merge(self) -> str:
        for number, ratings in enumerate(self._ratings[1:], start=2):
            self._panel.add_expert(f"Simulated expert {number}", ratings, is_simulated=True)
        merge_packs(self._panel, [read_returned_pack(self.study, self._pack)])
        saved = Study.read(self.study.path).panel.panel().ratings
        expect(np.array_equal(saved, self._ratings), "the saved study's ratings are not those given")
        return f"the pack merged into a panel of {len(saved)}, and saved"

    def read_formats(self) -> str:
        drive = simulate_drive(1, 120, roads=("country",))
        failures = []
        for kind in SAMPLES:
            try:
                [trip] = import_file(self._request(write_sample(drive, kind, self._folder))).trips
                error = abs(trip.distance_km * 1000 / drive.truth.distance_m - 1)
                expect(error < _DISTANCE_TOLERANCE, f"the distance is {error:.0%} off")
            except Exception as failure:
                failures.append(f"{kind}: {failure}")
        expect(not failures, "; ".join(failures))
        return ", ".join(SAMPLES)

    def analyse_on_workers(self) -> str:
        requests = [self._request(self._write_rated_log(seed)) for seed in range(_LOGS)]
        jury = self.study.jury
        for outcome in sorted(
            run_batch(_import_on_worker, requests, workers=_WORKERS), key=lambda o: o.index
        ):
            if not outcome.result:
                raise AssertionError(outcome.error)
            process, imported = outcome.result
            expect(process != os.getpid(), "no worker process was started")
            here, there = (
                judge(e.trips[0].windows, jury).score for e in (import_file(outcome.item), imported)
            )
            expect(np.isfinite(there).any(), "no window was scored")
            expect(np.allclose(here, there, equal_nan=True), "a worker's scores differ from this process's")
            self._trips.update(self._trips.put(imported), driver=_DRIVER)
        return f"{len(self._trips)} logs analysed by {_WORKERS} worker processes"

    def train(self) -> str:
        trained = train_study(self.study)
        expect(not trained.problems, " ".join(trained.problems))
        store = self.study.workload
        store.put(trained)
        model = store.personal_models()[_DRIVER]
        estimate = workload_trace(model, self._trips.records()[0].load()).estimate
        expect(np.nanstd(estimate) > 0, "the model's estimate never changes")
        return f"a personal model with {len(model.levels.names)} levels, trained and applied"

    def compare(self) -> str:
        records = self._trips.records()
        trips, logs = [self._trips.measured(record) for record in records], [records[0].load()]
        jury = self.study.jury
        comparison = compare(trips, logs, self.study.measure_settings, jury, self._panel.panel())
        expect(all(map(comparison.group, Group)), "a group of methods is missing")
        return f"{len(comparison.methods)} methods compared"

    def report(self) -> str:
        write_report(self.study, pdf := self._folder / "report.pdf")
        expect(pdf.read_bytes().startswith(b"%PDF"), "the report is no PDF file")
        write_report(self.study, page := self._folder / "report.html")
        expect(_DRIVER in page.read_text("utf-8"), "the report does not name the driver")
        for suffix in TABLE_SUFFIXES:
            write_tables(self.study, self._folder / f"tables{suffix}")
        return "PDF and HTML reports; CSV, Excel and Parquet tables"

    def _request(self, path: Path) -> ImportRequest:
        return ImportRequest(path, self.study.measure_settings)

    def _write_rated_log(self, seed: int) -> Path:
        drive, path = simulate_drive(seed, 240), self._folder / f"Simulated drive {seed + 1}.csv"
        write_plain_csv(
            drive, path, extra={"workload": simulate_workload(drive.truth, drive.time_s, 1, seed)}
        )
        return path


def _import_on_worker(request: ImportRequest) -> tuple[int, Imported]:
    return os.getpid(), import_file(request)
