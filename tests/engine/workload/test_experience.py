from dataclasses import replace

import numpy as np
import pytest

from roadjury.engine.simulate.drives import ALL_ROLES, simulate_drive
from roadjury.engine.trips.loading import load_trips
from roadjury.engine.workload.fragments import fragments_of
from roadjury.engine.workload.levels import NO_LEVEL
from roadjury.engine.workload.model import workload_trace
from roadjury.engine.workload.tables import predictions_table
from roadjury.engine.workload.training import train
from tests.workload_samples import QUICK, rated_fragments, with_rating


@pytest.fixture(scope="module")
def model():
    return train("Ann", [rated_fragments()], QUICK)


def test_the_rated_trip_itself_is_trusted_throughout(model):
    trace = workload_trace(model, rated_fragments())
    assert (trace.trusted_share, trace.caveat) == (1, "")
    assert trace.text_at(100.5) == trace.level_names[trace.level[100]]


def test_a_kind_of_road_that_was_never_rated_keeps_its_estimates_but_has_no_level(model):
    motorway = fragments_of(simulate_drive(5, 600, roads=("motorway",)).trip(ALL_ROLES, "motorway"))
    trace, table = workload_trace(model, motorway), predictions_table([("Ann", motorway, model)])[200:600]
    assert (trace.level[200:] == NO_LEVEL).all() and trace.high_share is None
    assert trace.text_at(400) == "unfamiliar driving" and "unlike the driving" in trace.caveat
    assert table.workload.notna().all() and table.level.notna().all() and not table.trusted.any()


def test_a_model_without_skill_gives_no_level_even_on_its_own_trip():
    trip = with_rating(rated_fragments(), np.random.default_rng(1).uniform(0, 100, 41)[np.arange(601) // 15])
    trace = workload_trace(train("Ann", [trip], QUICK), trip)
    assert np.isfinite(trace.estimate[:600]).all() and (trace.level == NO_LEVEL).all()
    assert (trace.high_share, trace.text_at(10)) == (None, "no reliable model")


def test_most_models_of_a_slow_mood_give_no_level_though_many_beat_the_baseline():
    trip, seconds = rated_fragments(0, 1500), np.arange(1501)
    moods = [
        np.interp(seconds, seconds[::150], np.random.default_rng(seed).uniform(0, 100, 11))
        for seed in range(10)
    ]
    models = [train("Ann", [with_rating(trip, mood)], QUICK) for mood in moods]
    assert sum(model.beats_baseline(model.scores[0]) for model in models) >= 5
    assert sum(model.fault is None for model in models) <= 2


def test_real_models_from_fast_roads_give_no_share_of_high_workload_in_town(shared):
    for path in (shared / "data" / "workload").glob("*.csv"):
        trip = fragments_of(load_trips(path)[0])
        first_half = np.arange(len(trip))[:, None] < 750
        model = train("", [replace(trip, ratings=np.where(first_half, trip.ratings, np.nan))], QUICK)
        assert workload_trace(model, trip).familiar[960:1400].mean() < 0.1
