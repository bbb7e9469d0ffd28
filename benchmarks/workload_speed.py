"""Training and live prediction, beside the paper's pipeline written directly with its libraries."""

from dataclasses import replace

import numpy as np
from skfuzzy import cmeans
from sklearn.metrics import silhouette_score
from sklearn.model_selection import GridSearchCV
from sklearn.pipeline import make_pipeline
from sklearn.preprocessing import StandardScaler
from sklearn.svm import SVC

from benchmarks.timing import SHARED_DATA, seconds, show
from roadjury.engine.trips.loading import load_trips
from roadjury.engine.trips.trip import Channel, Trip
from roadjury.engine.workload.examples import Protocol
from roadjury.engine.workload.fragments import fragments_of
from roadjury.engine.workload.learners import TrainingSettings
from roadjury.engine.workload.levels import DEFAULT_MOST_LEVELS
from roadjury.engine.workload.model import Estimator, Learner, workload_trace
from roadjury.engine.workload.svm import GRID
from roadjury.engine.workload.training import train

TRIP = SHARED_DATA / "workload" / "participant_1.csv"


def direct_pipeline() -> GridSearchCV:
    """C-means, silhouette and the grid search, on every 8 Hz row of the first half."""
    rows = np.genfromtxt(TRIP, delimiter=",", skip_header=1)
    inputs, rating = rows[: len(rows) // 2, 1:5], rows[: len(rows) // 2, 5]
    counts = range(2, DEFAULT_MOST_LEVELS + 1)
    partitions = [cmeans(rating[None], count, 2, 0.005, 1000, seed=0)[1].argmax(axis=0) for count in counts]
    levels = max(partitions, key=lambda each: silhouette_score(rating[:, None], each, metric="sqeuclidean"))
    grid = {"svc__C": GRID, "svc__gamma": GRID}
    return GridSearchCV(make_pipeline(StandardScaler(), SVC()), grid).fit(inputs, levels)


def at_rate(trip: Trip, rate_hz: float) -> Trip:
    """Every channel on every row, as the data set's original files have it."""
    time_s = np.arange(0, trip.duration_s, 1 / rate_hz)
    channels = {
        role: Channel(
            own := time_s[time_s <= each.time_s[-1]], np.interp(own, each.time_s, each.values), each.source
        )
        for role, each in trip.channels.items()
    }
    return replace(trip, channels=channels)


def main() -> None:
    trip = load_trips(TRIP)[0]
    model = train("", [fragments := fragments_of(trip)])
    direct_s = seconds(direct_pipeline, repeats=1)
    jobs = {
        "the same job (levels and SVM, first half)": TrainingSettings(Learner.SVM, protocol=Protocol.HALVES),
        "the default (three models, nested five-fold validation)": TrainingSettings(),
    }
    for job, settings in jobs.items():
        for rate_hz, log in ((8, trip), (128, at_rate(trip, 128))):
            ours_s = seconds(
                lambda log=log, settings=settings: train("", [fragments_of(log)], settings), repeats=3
            )
            show(
                f"Trainings of 30 minutes at {rate_hz} Hz, {job}",
                60 / ours_s,
                "/min",
                "direct pipeline at 8 Hz",
                60 / direct_s,
            )
    estimator, second = Estimator(model.predictor), fragments.samples[600:601]
    show("One live prediction", 1000 * seconds(lambda: estimator.advance(second), repeats=1001), "ms")
    show("Workload of a 30-minute trip", 1000 * seconds(lambda: workload_trace(model, trip)), "ms")


if __name__ == "__main__":
    main()
