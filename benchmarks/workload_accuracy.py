"""Held-out scores of the workload models on the hciLab drivers, as the Markdown tables of the docs."""

from collections.abc import Iterable, Mapping
from dataclasses import replace

import numpy as np

from benchmarks.timing import SHARED_DATA
from roadjury.engine.trips.loading import load_trips
from roadjury.engine.trips.trip import Role, Trip
from roadjury.engine.workload.examples import Protocol
from roadjury.engine.workload.fragments import Fragments, fragments_of
from roadjury.engine.workload.learners import TrainingSettings
from roadjury.engine.workload.model import Learner, WorkloadModel, workload_trace
from roadjury.engine.workload.training import train, train_pooled

MEASURES = ("correlation", "accuracy", "precision", "recall", "f1")


def print_table(title: str, header: Iterable[str], rows: Mapping[str, Iterable[float | None]]) -> None:
    names = list(header)
    print(f"\n{title}\n\n| | {' | '.join(names)} |\n|---|{'--:|' * len(names)}")
    for name, cells in rows.items():
        print(
            f"| {name} | {' | '.join('' if cell is None else f'{cell:z.2f}' for cell in cells)} |", flush=True
        )


def mean_scores(models: Iterable[WorkloadModel]) -> dict[str, list[float | None]]:
    """A constant estimate counts as a correlation of zero."""
    rows: dict[str, list[list[float]]] = {}
    for model in models:
        for scores in model.scores:
            rows.setdefault(scores.model, []).append([getattr(scores, name) or 0.0 for name in MEASURES])
    return {name: np.mean(each, axis=0).tolist() for name, each in rows.items()}


def with_mean(values: Iterable[float | None]) -> list[float]:
    known = [value or 0.0 for value in values]
    return [*known, float(np.mean(known))]


def speed_only(trip: Trip) -> Fragments:
    return fragments_of(
        replace(trip, channels={role: trip.channels[role] for role in (Role.SPEED, Role.WORKLOAD)})
    )


def delayed(trip: Fragments, shift_s: int) -> Fragments:
    """With empty seconds in front, so that the validation blocks fall elsewhere."""
    samples, ratings = (
        np.insert(each, [0] * shift_s, np.nan, axis=0) for each in (trip.samples, trip.ratings)
    )
    return replace(trip, samples=samples, ratings=ratings)


def pooled_correlation(driver: str, drivers: Mapping[str, Fragments]) -> float:
    model, own = (
        train_pooled({name: [each] for name, each in drivers.items() if name != driver}),
        drivers[driver],
    )
    return np.corrcoef(workload_trace(model, own).estimate[own.rated], own.rating[own.rated])[0, 1]


def main() -> None:
    paths = (SHARED_DATA / "workload").glob("participant_*.csv")
    trips = {path.stem.split("_")[1]: load_trips(path)[0] for path in paths}
    trips = dict(sorted(trips.items(), key=lambda pair: int(pair[0])))
    drivers = {driver: fragments_of(trip) for driver, trip in trips.items()}

    blocked = [train(driver, [trip]) for driver, trip in drivers.items()]
    print_table("Blocked validation, mean of the drivers", MEASURES, mean_scores(blocked))
    halves = TrainingSettings(protocol=Protocol.HALVES)
    halved = [train(driver, [trip], halves) for driver, trip in drivers.items()]
    print_table("First half, second half", MEASURES, mean_scores(halved))

    context = TrainingSettings(Learner.CONTEXT)
    rows = {
        f"{title}, {blocked[0].scores[index].model}": with_mean(
            getattr(m.scores[index], measure) for m in blocked
        )
        for title, measure, indexes in (
            ("Correlation", "correlation", (0, 2)),
            ("Macro F1", "f1", (0, 2)),
            ("Accuracy", "accuracy", (0, -1)),
        )
        for index in indexes
    }
    for shift_s in (20, 40):
        rows[f"Correlation, blocks moved by {shift_s} s"] = with_mean(
            train(d, [delayed(t, shift_s)], context).scores[0].correlation for d, t in drivers.items()
        )
    rows["Correlation, from speed alone"] = with_mean(
        train(d, [speed_only(t)], context).scores[0].correlation for d, t in trips.items()
    )
    rows["Correlation, pooled from the others"] = with_mean(pooled_correlation(d, drivers) for d in drivers)
    print_table("Driver by driver", [*drivers, "mean"], rows)
    print(
        "\nBeat the baseline:",
        *(driver for driver, m in zip(drivers, blocked, strict=True) if m.beats_baseline(m.scores[0])),
    )
    print("DBSCAN clusters:", *(model.dbscan_clusters for model in blocked))
    for driver, count in (("1", 3), ("9", 4)):
        model = train(driver, [drivers[driver]], replace(halves, learner=Learner.CONTEXT, level_count=count))
        print(f"Level means of driver {driver}, first half:", *(f"{mean:.2f}" for mean in model.levels.means))


if __name__ == "__main__":
    main()
