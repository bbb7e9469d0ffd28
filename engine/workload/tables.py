"""Models and traces as tables, for files and reports."""

from collections.abc import Iterable, Mapping, Sequence
from typing import Any

import numpy as np
import pandas as pd

from roadjury.engine.messages import Message
from roadjury.engine.workload.fragments import Fragments
from roadjury.engine.workload.model import WorkloadModel, sentences, workload_trace

Models = Mapping[str, WorkloadModel]
"""By driver."""
_DIGITS = 6
_PREDICTION_COLUMNS = "trip driver time_s level workload level_number rating held_out_workload caveat trusted"


def levels_table(models: Models) -> pd.DataFrame:
    return _table(
        "driver level level_number mean std share lower upper silhouette personal",
        (
            (
                driver,
                name,
                rank + 1,
                model.levels.means[rank],
                model.levels.spreads[rank],
                model.levels.shares[rank],
                model.levels.cuts[rank - 1] if rank else None,
                model.levels.cuts[rank] if rank < len(model.levels.cuts) else None,
                model.search.silhouettes[model.search.counts == len(model.levels)][0],
                model.is_personal,
            )
            for driver, model in models.items()
            for rank, name in enumerate(model.levels.names)
        ),
    )


def clusterings_table(models: Models) -> pd.DataFrame:
    """The silhouette curve of C-means, and DBSCAN's cluster count beside it."""
    rows: list[tuple[Any, ...]] = []
    for driver, model in models.items():
        for count, silhouette in zip(model.search.counts.tolist(), model.search.silhouettes, strict=True):
            rows.append((driver, "c-means", count, silhouette, count == len(model.levels)))
        rows.append((driver, "dbscan", model.dbscan_clusters, None, False))
    return _table("driver method clusters silhouette used", rows)


def scores_table(models: Models) -> pd.DataFrame:
    """Held-out scores. A driver's first row is the model in use, and the last is the baseline."""
    rows: list[tuple[Any, ...]] = []
    for driver, model in models.items():
        for each in model.scores:
            used, baseline = each is model.scores[0], model.scores[-1]
            rows.append(
                (
                    *(driver, each.model, used, str(model.protocol), int(each.confusion.sum())),
                    *(each.accuracy, each.precision, each.recall, each.f1, each.correlation),
                    *(each.correlation and each.chance_correlation, each.mean_error),
                    *(each.prediction_ms, baseline.accuracy, baseline.f1, model.beats_baseline(each)),
                    *(model.is_personal, " ".join(describe(model)) if used else None),
                    *(each.correlation_interval or (None, None)),
                    *(each.accuracy_interval or (None, None)),
                )
            )
    return _table(
        "driver model used protocol test_s accuracy macro_precision macro_recall macro_f1 correlation "
        "chance_correlation mean_abs_error prediction_ms baseline_accuracy baseline_macro_f1 beats_baseline "
        "personal notes correlation_low correlation_high accuracy_low accuracy_high",
        rows,
    )


def confusion_table(models: Models) -> pd.DataFrame:
    return _table(
        "driver model rated_level inferred_level seconds",
        (
            (driver, scores.model, model.levels.names[rated], model.levels.names[inferred], int(seconds))
            for driver, model in models.items()
            for scores in model.scores
            for (rated, inferred), seconds in np.ndenumerate(scores.confusion)
        ),
    )


def predictions_table(trips: Iterable[tuple[str, Fragments, WorkloadModel]]) -> pd.DataFrame:
    """Every second of each (driver, trip, model), trusted or not. A gap in the log has empty cells."""
    parts = [_predictions(*each) for each in trips]
    return pd.concat(parts, ignore_index=True) if parts else _table(_PREDICTION_COLUMNS, [])


def _predictions(driver: str, trip: Fragments, model: WorkloadModel) -> pd.DataFrame:
    trace = workload_trace(model, trip)
    level = model.levels.classify(trace.estimate)
    is_unfamiliar = (level >= 0) & ~trace.familiar & (model.experience is not None)
    caveats = [model.caveat or None, sentences((*model.caveats, Message("workload.unfamiliar")))]
    columns = (
        trip.name,
        driver,
        np.arange(len(trip)),
        np.array([*trace.level_names, None], object)[level],
        trace.estimate.round(_DIGITS),
        np.where(level < 0, np.nan, level + 1),
        trip.rating,
        model.held_out_estimate(trip).round(_DIGITS),
        np.array(caveats, object)[is_unfamiliar.astype(int)],
        trace.trusted,
    )
    return pd.DataFrame(dict(zip(_PREDICTION_COLUMNS.split(), columns, strict=True)))


def _table(names: str, rows: Iterable[Sequence[Any]]) -> pd.DataFrame:
    rounded = [[float(f"{c:.{_DIGITS}g}") if isinstance(c, float) else c for c in row] for row in rows]
    return pd.DataFrame(rounded, columns=names.split())


def describe(model: WorkloadModel) -> list[str]:
    """What a reader of the model's output should know, in sentences."""
    return [str(each) for each in (model.summary, *model.caveats, *model.notes)]
