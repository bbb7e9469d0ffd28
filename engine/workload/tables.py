"""Models and traces as rows, for files and reports."""

from collections.abc import Iterable, Mapping, Sequence
from typing import Any

import numpy as np

from roadjury.engine.workload.fragments import Fragments
from roadjury.engine.workload.model import WorkloadModel, workload_trace

Models = Mapping[str, WorkloadModel]
"""By driver."""
_DIGITS = 6
_PREDICTION_COLUMNS = "trip driver time_s level workload level_number rating held_out_workload caveat"


def levels_table(models: Models) -> dict[str, list[Any]]:
    return _columns(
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


def clusterings_table(models: Models) -> dict[str, list[Any]]:
    """The silhouette curve of C-means, and DBSCAN's cluster count beside it."""
    rows: list[tuple[Any, ...]] = []
    for driver, model in models.items():
        for count, silhouette in zip(model.search.counts.tolist(), model.search.silhouettes, strict=True):
            rows.append((driver, "c-means", count, silhouette, count == len(model.levels)))
        rows.append((driver, "dbscan", model.dbscan_clusters, None, False))
    return _columns("driver method clusters silhouette used", rows)


def scores_table(models: Models) -> dict[str, list[Any]]:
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
                )
            )
    return _columns(
        "driver model used protocol test_s accuracy macro_precision macro_recall macro_f1 correlation "
        "chance_correlation mean_abs_error prediction_ms baseline_accuracy baseline_macro_f1 beats_baseline "
        "personal notes",
        rows,
    )


def confusion_table(models: Models) -> dict[str, list[Any]]:
    return _columns(
        "driver model rated_level inferred_level seconds",
        (
            (driver, scores.model, model.levels.names[rated], model.levels.names[inferred], int(seconds))
            for driver, model in models.items()
            for scores in model.scores
            for (rated, inferred), seconds in np.ndenumerate(scores.confusion)
        ),
    )


def predictions_table(trips: Sequence[tuple[str, Fragments, WorkloadModel]]) -> dict[str, Any]:
    """Every second of each (driver, trip, model). A gap in the log has empty cells."""
    parts = []
    for driver, trip, model in trips:
        trace = workload_trace(model, trip)
        level = trace.level
        parts.append(
            (
                np.full(len(trip), trip.name, object),
                np.full(len(trip), driver, object),
                np.arange(len(trip)),
                np.array([*trace.level_names, None], object)[level],
                trace.estimate.round(_DIGITS),
                np.where(level < 0, np.nan, level + 1),
                trip.rating,
                model.held_out_estimate(trip).round(_DIGITS),
                np.full(len(trip), trace.caveat or None, object),
            )
        )
    return {
        name: np.concatenate([part[i] for part in parts]) if parts else []
        for i, name in enumerate(_PREDICTION_COLUMNS.split())
    }


def describe(model: WorkloadModel) -> list[str]:
    """What a reader of the model's output should know, in sentences."""
    summary = (
        f"The {model.learner} model, with {len(model.levels)} levels, from {model.trained_s:,} rated seconds."
    )
    return [summary, *filter(None, [model.caveat]), *model.notes]


def _columns(names: str, rows: Iterable[Sequence[Any]]) -> dict[str, list[Any]]:
    rows = [
        [float(f"{cell:.{_DIGITS}g}") if isinstance(cell, float) else cell for cell in row] for row in rows
    ]
    return {name: [row[index] for row in rows] for index, name in enumerate(names.split())}
