from datetime import UTC, datetime

import numpy as np
import pandas as pd
import pytest

from benchmarks.accuracy_data import DEFAULT_JURY, GPS, judged, thinned
from roadjury.engine.pipeline import Measured
from roadjury.engine.simulate.driver import Harsh
from roadjury.engine.simulate.drives import simulate_drive
from roadjury.engine.style.tables import episodes_table, judge_trips, trips_table, windows_table
from roadjury.sessions.storage.trip_arrays import pack_arrays, unpack_arrays
from tests.engine.style.drives import FORMAT_1_PROFILE, jury_with


@pytest.fixture(scope="module")
def hour():
    return simulate_drive(0, 3600, briskness=0.3, harsh=list(Harsh), rate_hz=2)


def restored(trip, arrays, **changes):
    fields = {name: value for name, value in vars(trip).items() if name != "windows"}
    return Measured.from_arrays(unpack_arrays(pack_arrays(arrays)), **fields | changes)


@pytest.mark.parametrize("step_s", [0.5, 5, 4000])
def test_a_stored_trip_is_small_and_gives_the_very_same_tables(hour, step_s):
    [first] = judged([thinned(hour.trip(), step_s)])
    assert len(pack_arrays(first.trip.arrays())) < 25_000
    again = judge_trips([restored(first.trip, first.trip.arrays())], DEFAULT_JURY)
    for table in (windows_table, episodes_table, trips_table):
        pd.testing.assert_frame_equal(table(again), table([first]), check_exact=True)


@pytest.mark.parametrize("profile", ["road", FORMAT_1_PROFILE])
def test_a_trip_of_format_1_is_judged_on_what_its_windows_show(hour, profile):
    [whole] = judged([hour.trip((*GPS, "speed_limit"))], jury_with(profile))
    names = "start_s", "end_s", "features", "speed_limit_kmh", "status"
    stored = restored(whole.trip, {name: getattr(whole.trip.windows, name) for name in names})
    [old] = judge_trips([stored], jury_with(profile))
    assert np.mean(old.verdicts.style == whole.verdicts.style) > 0.9
    assert old.summary.percentile == pytest.approx(whole.summary.percentile, abs=12)
    assert {"braking", "speed"} <= {each.cause for each in old.episodes}
    assert "Only this trip's windows were kept" in str(stored.notes[0])


def test_episodes_have_their_clock_time(hour):
    trip = judged([hour.trip()])[0].trip
    dated = restored(trip, trip.arrays(), start_time=datetime(2024, 5, 1, 8, tzinfo=UTC))
    table = episodes_table(judge_trips([dated], DEFAULT_JURY))
    since_s = (pd.to_datetime(table.start_time) - dated.start_time).dt.total_seconds()
    assert len(table) >= 2 and since_s.tolist() == table.start_s.tolist()
