import re

import numpy as np
import pytest

from roadjury.engine.errors import InputError
from roadjury.engine.trips.loading import UnitUndecided
from roadjury.engine.trips.trip import Role

FORMS = [
    "%Y-%m-%d %H:%M:%S.%f",
    "%Y-%m-%dT%H:%M:%S.%f+02:00",
    "%d/%m/%Y %H:%M:%S.%f",
    "%m/%d/%Y %I:%M:%S.%f %p",
    "%d-%b-%Y %H:%M:%S.%f",
    "%a %b %d %H:%M:%S.%f GMT+08:00 %Y",
    "%H:%M:%S:%f",
    "%I:%M:%S.%f",
    "%H%M%S.%f",
    "%Y%m%d%H%M%S.%f",
    "%Y-%m-%d_%H-%M-%S.%f",
    "%d.%m.%Y %H.%M.%S.%f",
    "%M:%S.%f",
]


@pytest.mark.parametrize("form", FORMS)
@pytest.mark.parametrize("start", ["2024-02-01T23:59:10", "2024-12-31T23:59:10", "2024-05-03T12:59:10"])
def test_clock_times_run_on_across_midnight_and_noon(form, start, route, write, read):
    route.assert_read(read(write({"time": route.stamps(form, start), "speed_kmh": route.kmh})), Role.SPEED)


@pytest.mark.parametrize(
    ("zero", "per_s"),
    [(1.7e9, 1), (1.7e12, 1e3), (1.7e15, 1e6), (1.7e18, 1e9), (0, 1e3), (5e6, 1e6), (45429.5, 1 / 86400)],
)
def test_counts_reveal_their_unit(zero, per_s, route, write, read):
    route.assert_read(read(write({"timestamp": zero + route.t * per_s, "speed_kmh": route.kmh})), Role.SPEED)


def test_steps_of_ten_need_positions_or_the_user(route_at, write, read):
    route = route_at(100, 20)
    columns = {"time": route.t * 1000, "speed_kmh": route.kmh}
    route.assert_read(read(write(columns | {"x": route.x, "y": route.y})), Role.SPEED)
    with pytest.raises(UnitUndecided, match="seconds or milliseconds"):
        read(write(columns))


def test_frames_need_a_rate(route, write, read):
    path = write({"frame": np.arange(len(route.t)), "x": route.x, "y": route.y})
    with pytest.raises(UnitUndecided, match="25Hz"):
        read(path)
    route.assert_read(read(path, "time=frame:10Hz"), Role.X)


@pytest.mark.parametrize("form", ["%d.%m.%Y %H:%M:%S.%f", "%Y-%m-%d %H:%M:%S.%f", "%H:%M:%S.%f"])
@pytest.mark.parametrize(("before", "after"), [("01:59", "02:59"), ("02:59", "01:59")])
def test_a_daylight_saving_change_makes_no_gap(form, before, after, route, write, read):
    stamps = [route.stamps(form, f"2024-03-31T{start}") for start in (before, after)]
    trip = read(write({"time": np.where(route.t < 60, *stamps), "speed_kmh": route.kmh}))
    route.assert_read(trip, Role.SPEED)


def test_a_gap_stays_a_gap(route, write, read):
    trip = read(write({"time_s": route.t + 3600 * (route.t > 60), "speed_kmh": route.kmh}))
    assert np.diff(trip.channels[Role.SPEED].time_s).max() == pytest.approx(3600.1)


@pytest.mark.parametrize("disorder", ["swapped", "repeated", "doubled", "reversed", "shuffled"])
def test_disorder_changes_nothing(disorder, route, write, read):
    rows, rng = np.arange(len(route.t)), np.random.default_rng(1)
    rows = {
        "swapped": np.argsort(rows + rng.uniform(0, 3, len(rows))),
        "repeated": np.sort(np.append(rows, rows[::17])),
        "doubled": rows.repeat(2),
        "reversed": rows[::-1],
        "shuffled": rng.permutation(rows),
    }[disorder]
    speed = read(write({"time_s": route.t[rows], "speed_kmh": route.kmh[rows]})).channels[Role.SPEED]
    assert speed.time_s == pytest.approx(route.t)
    assert speed.values == pytest.approx(route.speed)


def test_rows_are_spread_over_the_ticks_of_a_coarse_clock(route, write, read):
    trip = read(write({"time": route.stamps("%H:%M:%S"), "speed_kmh": route.kmh}))
    assert trip.channels[Role.SPEED].time_s == pytest.approx(route.t)


def test_a_timer_that_restarts_does_not_shuffle_two_drives_together(route, write, read):
    trip = read(write({"time_s": np.tile(route.t, 2), "speed_kmh": np.append(route.kmh, route.kmh / 2)}))
    assert trip.channels[Role.SPEED].values == pytest.approx(np.append(route.speed, route.speed / 2))


def test_rows_dated_before_the_first_fix_are_dropped(route, write, read):
    columns = {"time": np.append([0, 0.1], 1.7e9 + route.t), "speed_kmh": np.append([0, 0], route.kmh)}
    trip = read(write(columns))
    route.assert_read(trip, Role.SPEED)
    assert tuple(map(str, trip.notes)) == ("Dropped 2 rows with a stray time.",)


def test_a_column_of_dates_is_the_time_whatever_its_name(route, write, read):
    route.assert_read(read(write({"": route.stamps(FORMS[0]), "speed_kmh": route.kmh})), Role.SPEED)


def test_a_reaction_time_is_not_a_finer_clock(route, write, read):
    reactions = np.random.default_rng(0).uniform(size=len(route.t))
    columns = {"Reaction time (s)": reactions, "Time": route.stamps("%H:%M:%S"), "speed_kmh": route.kmh}
    route.assert_read(read(write(columns)), Role.SPEED)


def test_hours_and_minutes_are_not_taken_for_minutes_and_seconds(route, write, read):
    with pytest.raises(InputError, match='column "time"'):
        read(write({"time": route.stamps("%H:%M"), "speed_kmh": route.kmh}))


@pytest.mark.parametrize("form", FORMS[1:7])
def test_clock_times_of_uneven_length(form, route, write, read):
    stamps = [re.sub(r"00000(?!\d)", "0" * (at % 3), stamp) for at, stamp in enumerate(route.stamps(form))]
    route.assert_read(read(write({"time": stamps, "speed_kmh": route.kmh})), Role.SPEED)


@pytest.mark.parametrize("zone", ["", "Z", "+02:00"])
@pytest.mark.parametrize("bad_cell", [None, "", "no fix", "2024-13-45T99:00:00"])
def test_iso_times_in_a_large_file_lose_only_their_bad_rows(zone, bad_cell, route_at, write, read):
    route = route_at(100, 400)
    stamps = route.stamps(f"%Y-%m-%dT%H:%M:%S.%f{zone}")
    if bad_cell is not None:
        stamps[35_000] = bad_cell
    speed = read(write({"time": stamps, "speed_kmh": route.kmh})).channels[Role.SPEED]
    assert speed.time_s == pytest.approx(
        route.t if bad_cell is None else np.delete(route.t, 35_000), abs=1e-6
    )


def test_iso_times_in_a_column_named_like_a_position_are_the_time(route, write, read):
    route.assert_read(
        read(write({"x": route.stamps("%Y-%m-%dT%H:%M:%S.%f"), "speed_kmh": route.kmh})), Role.SPEED
    )
