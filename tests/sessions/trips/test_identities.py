from datetime import date, datetime
from pathlib import Path
from types import SimpleNamespace

import pandas as pd
import pytest

from roadjury.engine.errors import InputError
from roadjury.sessions.study import Study
from roadjury.sessions.trips.identities import Identity, NamePattern, driver_from_folder
from roadjury.sessions.trips.roster import Roster


def trip(path="/logs/a.csv", vehicle=None, start=None):
    return SimpleNamespace(file=Path(path), name=Path(path).stem, vehicle=vehicle, start=start)


@pytest.mark.parametrize(
    ("folder", "driver"),
    [
        ("Ann", "Ann"),
        ("Ann/2026/03/14", "Ann"),
        ("Ann/2026-03", "Ann"),
        ("Ann/20260314", "Ann"),
        ("2014", "2014"),
    ],
)
def test_the_folder_names_the_driver_unless_it_is_a_date(folder, driver):
    assert driver_from_folder(trip(f"/logs/{folder}/a.csv")).driver == driver


@pytest.mark.parametrize(
    ("pattern", "path", "expected"),
    [
        ("{driver}", "/logs/J. Smith.csv.gz", Identity("J. Smith")),
        ("{vehicle}_{driver}_*", "/logs/van7_Ann_04_12.gpx", Identity("Ann", "van7")),
        ("{driver}\\{tag}\\*.CSV", "/logs/Ann/rain/a.csv", Identity("Ann", tags=("rain",))),
        ("* ({date})", "/logs/a (2026-03-14 08.30).csv", Identity(start=datetime(2026, 3, 14, 8, 30))),
        ("{driver}_{date}", "/logs/Ann_20261340.csv", Identity("Ann")),
        ("{driver}_*", "/my_logs/a.csv", Identity()),
    ],
)
def test_a_pattern_reads_the_end_of_the_path(pattern, path, expected):
    assert NamePattern(pattern)(trip(path)) == expected


@pytest.mark.parametrize("pattern", ["*", "{name}", "{driver}_{driver}", "{driver}" + "a*" * 9])
def test_a_faulty_pattern_is_refused(pattern):
    with pytest.raises(InputError):
        NamePattern(pattern)


@pytest.mark.parametrize("suffix", [".csv", ".xlsx", ".parquet"])
def test_a_roster_of_days_gives_each_day_whole_and_nothing_where_it_is_unclear(tmp_path, suffix):
    days = [date(2026, 3, day) for day in (2, 3, 3)]
    table = pd.DataFrame({"Date": days, "Van": "V1", "Driver": ["Ann", "Bo", "Cy"]})
    write = {".csv": table.to_csv, ".xlsx": table.to_excel, ".parquet": table.to_parquet}[suffix]
    write(path := tmp_path / f"roster{suffix}", index=False)
    starts = datetime(2026, 3, 2, 23, 59), datetime(2026, 3, 3, 8), datetime(2026, 3, 4), None
    assert [Roster(path)(trip(vehicle="v1", start=each)).driver for each in starts] == [
        "Ann",
        None,
        None,
        None,
    ]


@pytest.mark.parametrize(
    ("text", "cause"),
    [
        ("vehicle,driver,from\nV1,Ann,03/04/2026\n", "row 2.*year first"),
        ("file,driver\na.csv,Ann\na.csv,Bo\n", "row 3.*twice"),
        ("apples,pears\n1,2\n", "needs a"),
    ],
)
def test_a_faulty_roster_is_refused_with_its_cause(tmp_path, text, cause):
    (tmp_path / "roster.csv").write_text(text)
    with pytest.raises(InputError, match=cause):
        Roster(tmp_path / "roster.csv")


def test_an_entered_start_outlasts_rereading_and_can_be_taken_back(tmp_path):
    rows = "".join(f"2026-03-02T08:00:{second:02}Z,50\n" for second in range(60))
    (tmp_path / "log.csv").write_text("timestamp,speed_kmh\n" + rows)
    with Study.create(tmp_path / "study.roadjury") as study:
        trips = study.trips
        trips.add(tmp_path / "log.csv")
        trips.set_start_time(1, "2026-03-02 09:00+01:00")
        list(trips.read(trips.requests_to_reread(), lambda _: None))
        assert trips.record(1).start_time == "2026-03-02T09:00:00+01:00"
        trips.set_start_time(1, None)
        assert trips.record(1).start_time == "2026-03-02T08:00:00+00:00"
