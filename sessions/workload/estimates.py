"""Each trip's share of high workload, kept in the study for as long as its model stands."""

import json
from dataclasses import dataclass

from roadjury.engine.batch import run_batch
from roadjury.engine.progress import Progress
from roadjury.engine.workload.model import WorkloadModel, workload_trace
from roadjury.sessions.study import Study
from roadjury.sessions.trips.record import TripRecord


@dataclass(frozen=True)
class TripWorkload:
    high_share: float | None
    caveat: str


def kept_workload(record: TripRecord, model_keys: dict[str | None, str]) -> TripWorkload | None:
    key, *figures = json.loads(record.workload or "[null]")
    return TripWorkload(*figures) if key and key == workload_key(record, model_keys) else None


def estimate_workloads(study: Study, progress: Progress) -> dict[int, TripWorkload]:
    """Reads the files of the trips that have a model and no kept result. Returns theirs, by trip id."""
    trips, models = study.trips, study.workload
    keys = models.model_keys()
    records = [record for record in trips.records() if not kept_workload(record, keys)]
    tasks = [(record, model) for record in records if (model := models.model_for(record.driver))]
    results, by_id = [], {}
    try:
        for outcome in run_batch(_estimate, tasks, progress):
            record, found = outcome.item[0], outcome.result or TripWorkload(None, str(outcome.error))
            by_id[record.id] = found
            results.append((record, json.dumps([workload_key(record, keys), found.high_share, found.caveat])))
    finally:
        trips.keep("workload", results)
    return by_id


def workload_key(record: TripRecord, model_keys: dict[str | None, str]) -> str | None:
    """With the path, so that a relinked file is tried again."""
    model_key = model_keys.get(record.driver) or model_keys.get(None)
    return model_key and f"{model_key} {record.path}"


def _estimate(task: tuple[TripRecord, WorkloadModel]) -> TripWorkload:
    record, model = task
    trace = workload_trace(model, record.load())
    return TripWorkload(trace.high_share, trace.caveat)
