"""A study's workload ratings and estimates, as tables for exports and scripts."""

from collections.abc import Collection, Iterator

import pandas as pd

from roadjury.engine.errors import InputError
from roadjury.engine.progress import Progress, ignore_progress
from roadjury.engine.workload.fragments import Fragments, fragments_of
from roadjury.engine.workload.model import WorkloadModel
from roadjury.engine.workload.tables import predictions_table
from roadjury.sessions.study import Study
from roadjury.sessions.workload.store import RECORDED

_RATING_COLUMNS = ["trip", "driver", "start_s", "end_s", "workload_rating", "rating_source"]


def ratings_table(study: Study, trip_ids: Collection[int] | None = None) -> pd.DataFrame:
    """The ratings that exist only in the study: a row for each stretch through which one stood."""
    rows = []
    for trip_id in study.workload.rated_ids():
        record, stored = study.trips.record(trip_id), study.workload.ratings(trip_id)
        if record and stored and (trip_ids is None or trip_id in trip_ids):
            time_s = stored.ratings.time_s.round(3)
            source = RECORDED if stored.source == RECORDED else "file"
            steps = zip(time_s, time_s[1:], stored.ratings.values, strict=False)
            rows += [(record.name, record.driver, *step, source) for step in steps]
    return pd.DataFrame(rows, columns=_RATING_COLUMNS).dropna(subset="workload_rating", ignore_index=True)


def seconds_table(
    study: Study, trip_ids: Collection[int] | None = None, progress: Progress = ignore_progress
) -> tuple[pd.DataFrame, list[InputError]]:
    """The table of `predictions.csv` for the trips that have a model, and why any log could not be read.

    It reads every log, and takes about 0.4 MB for each hour of driving.
    """
    ids = list(study.trips.names() if trip_ids is None else trip_ids)
    refusals: list[InputError] = []

    def trips() -> Iterator[tuple[str, Fragments, WorkloadModel]]:
        for index, trip_id in enumerate(ids):
            progress(index / len(ids))
            if (record := study.trips.record(trip_id)) and (model := study.workload.model_for(record.driver)):
                stored = study.workload.ratings(trip_id)
                try:
                    fragments = fragments_of(record.load())
                except InputError as error:
                    refusals.append(error)
                else:
                    yield record.driver, fragments.rated_by(stored.ratings if stored else None), model

    return predictions_table(trips()), refusals
