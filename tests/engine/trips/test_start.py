import pandas as pd
import pytest

from roadjury.engine.trips.loading import load_trips


@pytest.mark.parametrize(
    ("form", "expected"),
    [
        ("%Y-%m-%d %H:%M:%S.%f", "2024-05-17T10:58:50"),
        ("%Y-%m-%dT%H:%M:%S.%fZ", "2024-05-17T10:58:50+00:00"),
        ("%Y-%m-%dT%H:%M:%S.%f+02:00", "2024-05-17T10:58:50+02:00"),
        ("%a %b %d %H:%M:%S.%f GMT-05:00 %Y", "2024-05-17T10:58:50-05:00"),
        ("%m/%d/%Y %I:%M:%S.%f %p", "2024-05-17T10:58:50"),
        ("%d-%b-%y %H:%M:%S.%f UTC", "2024-05-17T10:58:50+00:00"),
        ("%H:%M:%S.%f", None),
    ],
)
def test_the_start_has_the_zone_that_the_log_states(form, expected, route, write, read):
    trip = read(write({"time": route.stamps(form), "speed_kmh": route.kmh}))
    assert (trip.start_time and trip.start_time.isoformat(), trip.start_candidates) == (expected, ())


@pytest.mark.parametrize(
    ("zero", "per_s", "expected"),
    [(1715943530e3, 1e3, "2024-05-17T10:58:50+00:00"), (45429.5, 1 / 86400, "2024-05-17T12:00:00")],
)
def test_epoch_counts_and_spreadsheet_days_are_dates(zero, per_s, expected, route, write, read):
    trip = read(write({"time": zero + route.t * per_s, "speed_kmh": route.kmh}))
    assert trip.start_time.isoformat() == expected


def test_a_stopwatch_takes_its_date_from_another_column(route, write, read):
    columns = {"time_s": route.t, "date": route.stamps("%Y-%m-%d %H:%M:%S"), "speed_kmh": route.kmh}
    assert read(write(columns)).start_time.isoformat() == "2024-05-17T10:58:50"


@pytest.mark.parametrize("form", ["%d/%m/%Y", "%d-%m-%y"])
def test_day_and_month_are_not_guessed(form, route, write, read):
    trip = read(
        write({"time": route.stamps(f"{form} %H:%M:%S.%f", "2024-02-01T08:00"), "speed_kmh": route.kmh})
    )
    assert (trip.start_time, trip.day_first) == (None, None)
    assert [f"{moment:%F %R}" for moment in trip.start_candidates] == ["2024-02-01 08:00", "2024-01-02 08:00"]


@pytest.mark.parametrize(
    ("form", "start", "day_first"),
    [
        ("%d/%m/%Y", "2024-05-17T08:00", True),
        ("%m/%d/%Y", "2024-05-17T08:00", False),
        ("%m/%d/%Y", "2024-02-01T23:59", False),
        ("%m/%d/%Y", "2024-05-12T23:59", False),
        ("%d.%m.%Y", "2024-02-01T08:00", None),
        ("%d/%m/%Y", "2024-03-03T08:00", None),
    ],
)
def test_the_log_may_show_the_order_of_day_and_month(form, start, day_first, route, write, read):
    trip = read(write({"time": route.stamps(f"{form} %H:%M:%S.%f", start), "speed_kmh": route.kmh}))
    assert (trip.start_time, trip.day_first) == (pd.Timestamp(start), day_first)


def test_each_vehicle_gets_a_trip_with_its_own_start(route, write):
    columns = {"Vehicle": ["Van 1"] * 600 + ["Van 2"] * 601, "time": route.stamps("%Y-%m-%d %H:%M:%S.%f")}
    trips = load_trips(write(columns | {"speed_kmh": route.kmh}))
    assert [(trip.vehicle, f"{trip.start_time:%T}") for trip in trips] == [
        ("Van 1", "10:58:50"),
        ("Van 2", "10:59:50"),
    ]
