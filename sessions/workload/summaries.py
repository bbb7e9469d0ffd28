"""Each trip's share of high workload, kept in the study for as long as its model stands."""

from collections.abc import Collection
from typing import TYPE_CHECKING

from roadjury.engine.batch import run_batch
from roadjury.engine.messages import Message
from roadjury.engine.progress import Progress, ignore_progress
from roadjury.engine.workload.model import WorkloadModel, sentences, trip_caveats, workload_trace
from roadjury.sessions.storage.file_format import Topic
from roadjury.sessions.study import Study
from roadjury.sessions.trips.record import TripRecord

if TYPE_CHECKING:
    import pandas as pd

_TRIPS_PER_COMMIT = 500
_TRIPS_WITH_A_MODEL = """
    SELECT trip.id, model.driver, high_share, trusted_share, summary.trip_id IS NULL AS is_pending
    FROM trip
    LEFT JOIN workload_model AS own ON own.driver = trip.driver
    JOIN (SELECT rowid AS id, driver, key FROM workload_model) AS model
        ON model.id = coalesce(own.rowid, (SELECT rowid FROM workload_model WHERE driver IS NULL))
    LEFT JOIN workload_summary AS summary ON summary.trip_id = trip.id AND model_key = model.key
        AND summary.sha256 = trip.sha256 AND summary.options = trip.options
        AND coalesce(unreadable_path, trip.path) = trip.path
"""


def workload_summaries(study: Study) -> "pd.DataFrame":
    """A row for each trip that has been summarised, indexed by trip id. No log is read.

    `high_workload_share` is NaN where the model has no skill or under half of the trip is familiar to it.
    `workload_trusted_share` is the part of the trip that has a level, and `workload_caveat` what to show
    beside them, or "".
    """
    import pandas as pd

    rows = study.database.query(f"{_TRIPS_WITH_A_MODEL} WHERE NOT is_pending")
    models = {driver: study.workload.model_of(driver) for driver in {row["driver"] for row in rows}}
    caveats: dict[tuple[str | None, float | None], str] = {}
    cells = []
    for trip_id, driver, high_share, trusted_share, _ in rows:
        if model := models[driver]:
            kind = driver, trusted_share and round(trusted_share, 2)
            if kind not in caveats:
                caveats[kind] = _caveat(model, kind[1])
            cells.append((trip_id, high_share, trusted_share, caveats[kind]))
    types = {
        "trip_id": int,
        "high_workload_share": float,
        "workload_trusted_share": float,
        "workload_caveat": str,
    }
    return pd.DataFrame(cells, columns=list(types)).astype(types).set_index("trip_id")


def unsummarised_ids(study: Study) -> list[int]:
    """Of the trips that are new, or whose log or model has changed."""
    rows = study.database.query(f"{_TRIPS_WITH_A_MODEL} WHERE is_pending")
    usable = {driver for driver in {row["driver"] for row in rows} if study.workload.model_of(driver)}
    return [row["id"] for row in rows if row["driver"] in usable]


def summarise_workloads(
    study: Study, progress: Progress = ignore_progress, trip_ids: Collection[int] | None = None
) -> int:
    """Applies the stored models to the trips, or those of `trip_ids`, that need it. Returns their number.

    It reads their logs, so it suits a job. What is done survives a cancellation.
    """
    store, wanted = study.workload, None if trip_ids is None else set(trip_ids)
    keys = store.model_keys()
    models = {driver: store.model_of(driver) for driver in keys}
    tasks, task_keys = [], []
    for trip_id in unsummarised_ids(study):
        if (wanted is None or trip_id in wanted) and (record := study.trips.record(trip_id)):
            driver = record.driver if record.driver in keys else None
            if model := models.get(driver):
                tasks.append((record, model))
                task_keys.append(keys[driver])
    # A model without skill gives no level whatever the log holds.
    rows = [_row(r, key, (None, 0.0)) for (r, m), key in zip(tasks, task_keys, strict=True) if m.fault]
    to_read = [index for index, (_, model) in enumerate(tasks) if not model.fault]
    try:
        for outcome in run_batch(_shares, [tasks[index] for index in to_read], progress):
            rows.append(_row(outcome.item[0], task_keys[to_read[outcome.index]], outcome.result))
            if len(rows) >= _TRIPS_PER_COMMIT:
                _keep(study, rows)
                rows = []
    finally:
        _keep(study, rows)
    return len(tasks)


def _shares(task: tuple[TripRecord, WorkloadModel]) -> tuple[float | None, float]:
    record, model = task
    trace = workload_trace(model, record.load())
    return trace.high_share, trace.trusted_share


def _row(record: TripRecord, model_key: str, shares: tuple[float | None, float] | None) -> tuple[object, ...]:
    result = (None, *shares) if shares else (record.path, None, None)
    return model_key, record.sha256, record.options, *result, record.id


def _keep(study: Study, rows: list[tuple[object, ...]]) -> None:
    sql = "INSERT OR REPLACE INTO workload_summary SELECT id, ?, ?, ?, ?, ?, ? FROM trip WHERE id = ?"
    with study.database.transaction() as changes:
        changes.executemany(sql, rows, Topic.CACHE)


def _caveat(model: WorkloadModel, trusted_share: float | None) -> str:
    if trusted_share is None:
        return str(Message("workload.unreadable"))
    return sentences(trip_caveats(model, trusted_share))
