"""Where workload levels are withheld, how good the rest are, and whether the scores' intervals hold."""

from collections.abc import Iterable, Iterator, Mapping
from dataclasses import replace
from itertools import permutations

import numpy as np
import pandas as pd

from benchmarks.timing import SHARED_DATA
from benchmarks.workload_accuracy import print_table, speed_only
from roadjury.engine.arrays import Bools
from roadjury.engine.simulate.drives import ALL_ROLES, simulate_drive
from roadjury.engine.trips.loading import load_trips
from roadjury.engine.workload.context import fit_context
from roadjury.engine.workload.examples import Examples, blocked_splits
from roadjury.engine.workload.experience import Experience
from roadjury.engine.workload.fragments import RATE_HZ, Fragments, fragments_of, has_data
from roadjury.engine.workload.history import History
from roadjury.engine.workload.learners import TrainingSettings
from roadjury.engine.workload.levels import find_levels
from roadjury.engine.workload.model import Learner, workload_trace
from roadjury.engine.workload.simulated import simulate_workload
from roadjury.engine.workload.training import train

CONTEXT = TrainingSettings(Learner.CONTEXT)
SIMULATED_DRIVERS = 60
RATED_S = 1500
HEADER = ("familiar", "right there", "guessing there", "right elsewhere", "guessing elsewhere")


def tested(training: Examples, test: Examples) -> pd.DataFrame:
    levels = find_levels(training.ratings)[0]
    rated = levels.classify(test.rating)
    return pd.DataFrame(
        {
            "familiar": Experience.of(training.history).covers(test.history),
            "right": levels.classify(fit_context(training).estimate(test.samples, test.history)) == rated,
            "guessed": levels.shares.argmax() == rated,
        }
    )


def figures(parts: Iterable[pd.DataFrame]) -> list[float]:
    seconds = pd.concat(parts)
    means = seconds.groupby("familiar").mean().reindex([True, False])
    return [seconds.familiar.mean(), *means.to_numpy().ravel()]


def held_out_rows(full: list[Examples], bare: list[Examples]) -> dict[str, list[float]]:
    def fifths(each: Examples) -> Iterator[Bools]:
        return (np.arange(len(each)) * 5 // len(each) == part for part in range(5))

    return {
        "Held-out minutes": figures(tested(e[a], e[b]) for e in full for a, b in blocked_splits(e)),
        "Held-out fifths": figures(tested(e[~test], e[test]) for e in full for test in fifths(e)),
        "Fast roads, then town": figures(tested(e[e.first_half], e[~e.first_half]) for e in full),
        "Town, then fast roads": figures(tested(e[~e.first_half], e[e.first_half]) for e in full),
        "Held-out minutes, accelerometer gone": figures(
            tested(e[a], other[b]) for e, other in zip(full, bare, strict=True) for a, b in blocked_splits(e)
        ),
    }


def familiar_shares(training: Fragments, trips: Iterable[Fragments]) -> pd.DataFrame:
    experience = Experience.of(History().advance(training.samples)[has_data(training.samples)])
    seconds = pd.concat(
        pd.DataFrame(
            {
                "kmh": 3.6 * trip.samples[:, :, 0].mean(axis=1),
                "familiar": experience.covers(History().advance(trip.samples)),
            }
        )
        for trip in trips
    )
    return seconds.dropna()


def by_speed(parts: Iterable[pd.DataFrame]) -> list[float]:
    seconds = pd.concat(parts)
    bands = pd.cut(seconds.kmh, [-1, 50, 100, 130, 400])
    return [seconds.familiar.mean(), *seconds.groupby(bands, observed=False).familiar.mean()]


def other_roads(drivers: Mapping[str, Fragments]) -> dict[str, list[float]]:
    folder = SHARED_DATA / "roads" / "everyday"
    places = {
        place: [fragments_of(load_trips(path)[0]) for path in sorted(folder.glob(f"{place}*"))]
        for place in ("chicago", "karlsruhe", "quito")
    }
    rows = {
        f"hciLab to {place}": by_speed(familiar_shares(each, trips) for each in drivers.values())
        for place, trips in places.items()
    }
    pairs = permutations(drivers.values(), 2)
    rows["hciLab to the same route, another driver"] = by_speed(familiar_shares(a, [b]) for a, b in pairs)
    return rows


def unrelated_ratings(drivers: Mapping[str, Fragments]) -> list[float]:
    """Models of ratings that cannot depend on the driving: another driver's, reversed and moved in time."""
    random, outcomes = np.random.default_rng(1), []
    for own, other in list(permutations(drivers.values(), 2)) * 3:
        ratings = np.roll(other.ratings[:RATED_S][::-1], random.integers(RATED_S), axis=0)
        model = train("", [Fragments("", own.samples[:RATED_S], ratings)], CONTEXT)
        outcomes.append([model.scores[0].correlation, model.beats_baseline(model.scores[0]), not model.fault])
    return np.mean(outcomes, axis=0).tolist()


def simulated(driver: int, trip: int, duration_s: int) -> Fragments:
    drive = simulate_drive(100 * driver + trip, duration_s)
    fragments = fragments_of(drive.trip(ALL_ROLES, "simulated"))
    time_s = np.arange(fragments.ratings.size) / RATE_HZ
    return replace(
        fragments, ratings=simulate_workload(drive.truth, time_s, driver, trip).reshape(-1, RATE_HZ)
    )


def interval_coverage() -> list[float]:
    """The share of 90% intervals from 25 minutes that hold the model's score on two further hours."""
    held = []
    for driver in range(SIMULATED_DRIVERS):
        model, later = train("", [simulated(driver, 0, RATED_S)], CONTEXT), simulated(driver, 1, 7200)
        trace, scores = workload_trace(model, later), model.scores[0]
        estimate, rating = trace.estimate[later.rated], later.rating[later.rated]
        accuracy = np.mean(model.levels.classify(estimate) == model.levels.classify(rating))
        pairs = (
            (scores.correlation_interval, np.corrcoef(estimate, rating)[0, 1]),
            (scores.accuracy_interval, accuracy),
        )
        held.append(
            [
                *(low <= later_score <= high for (low, high), later_score in pairs),
                trace.familiar.mean(),
                not model.fault,
                scores.correlation - pairs[0][1],
            ]
        )
    return np.mean(held, axis=0).tolist()


def main() -> None:
    trips = {path.stem: load_trips(path)[0] for path in sorted((SHARED_DATA / "workload").glob("*.csv"))}
    drivers = {name: fragments_of(trip) for name, trip in trips.items()}
    full = [Examples.of([each]) for each in drivers.values()]
    bare = [
        replace(e, history=History().advance(speed_only(t).samples)[e.second])
        for e, t in zip(full, trips.values(), strict=True)
    ]
    print_table("Share of seconds, and of levels right", HEADER, held_out_rows(full, bare))
    print_table("Share familiar", ("all", "to 50 km/h", "to 100", "to 130", "above"), other_roads(drivers))
    rows = {}
    for name, each in drivers.items():
        own = (model := train(name, [each], CONTEXT)).scores[0]
        rows[name] = [
            own.correlation,
            *own.correlation_interval,
            own.accuracy,
            *own.accuracy_interval,
            not model.fault,
        ]
    print_table("Intervals", ("correlation", "from", "to", "accuracy", "from", "to", "has skill"), rows)
    header = ("correlation", "beat the baseline", "give levels")
    print_table("Unrelated ratings", header, {"90 models": unrelated_ratings(drivers)})
    header = ("correlation held", "accuracy held", "next trip familiar", "give levels", "drop in correlation")
    print_table("Simulated drivers", header, {"90% intervals": interval_coverage()})


if __name__ == "__main__":
    main()
