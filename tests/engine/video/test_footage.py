import time
from datetime import UTC, datetime
from pathlib import Path

import pytest

from roadjury.engine.video.clocks import matched_by_clock
from roadjury.engine.video.files import VideoFile, time_in_name
from roadjury.engine.video.footage import lay_out


def video(name, duration_s=60.0, header=None):
    return VideoFile(
        Path(name), 1, duration_s, time_in_name(Path(name).stem), header and datetime.fromisoformat(header)
    )


def starts(*files):
    return [(clip.path.stem, clip.start_s) for clip in lay_out(files)[1].clips]


@pytest.mark.parametrize(
    "name",
    [
        "2024_0305_101112_001F",
        "20240305_101112_NF",
        "20240305101112_000123",
        "240305_101112_001_FH",
        "FILE240305-101112F",
        "NO20240305-101112-000123",
        "REC_2024_03_05_10_11_12_F",
        "2024-03-05_10-11-12-front",
        "VID_20240305_101112",
        "Video 2024-03-05 at 10.11.12",
        "0042_20240305101112",
    ],
)
def test_the_time_in_a_cameras_file_name_is_read(name):
    assert time_in_name(name) == datetime(2024, 3, 5, 10, 11, 12)


@pytest.mark.parametrize("name", ["GH010123", "MOVI0001", "2024-03-05", "20241305_101112", "1709633472000"])
def test_a_name_without_a_whole_time_has_none(name):
    assert time_in_name(name) is None


def test_a_pixel_phones_name_is_in_utc():
    assert time_in_name("PXL_20240305_101112500") == datetime(2024, 3, 5, 10, 11, 12, 500_000, UTC)


def test_a_run_keeps_its_gaps_and_overlaps_and_joins_files_that_miss_by_rounding():
    names = ["20240305_101112", "20240305_101212", "20240305_101311", "20240305_102112"]
    files = [video(f"{name}.mp4", 60.25) for name in reversed(names)]
    assert starts(*files) == list(zip(names, [0, 60.25, 119, 600], strict=True))
    footage = lay_out(files)[1]
    assert footage.locate(119.5) == (footage.clips[2], 0.5)
    assert footage.locate(300) is footage.locate(-1) is footage.locate(661) is None
    assert footage.covered_s(0, 630) == 179.25 + 30


@pytest.mark.parametrize(
    ("front", "rear"), [("_NF", "_NR"), ("_002F", "_001R"), ("-front", "-back"), ("_FH", "_RH")]
)
def test_of_two_cameras_the_one_that_looks_ahead_is_kept(front, rear):
    files = [video(f"20240305_10{minute}12{end}.mp4") for minute in (11, 12) for end in (rear, front)]
    assert starts(*files) == [(f"20240305_101112{front}", 0), (f"20240305_101212{front}", 60)]


@pytest.mark.parametrize("header", [None, "2024-03-05T10:11:12Z"])
def test_files_without_times_of_their_own_run_end_to_end(header):
    files = video("part 10.mp4", 20, header), video("part 2.mp4", 50, header)
    assert starts(*files) == [("part 2", 0), ("part 10", 50)]


@pytest.fixture
def pc_in_berlin(monkeypatch):
    if not hasattr(time, "tzset"):
        pytest.skip("The zone cannot be set on Windows.")
    monkeypatch.setenv("TZ", "CET-1")
    time.tzset()
    yield
    monkeypatch.undo()
    time.tzset()


@pytest.mark.parametrize(
    ("name", "header", "trip_start", "expected"),
    [
        ("20240305_101112", None, "2024-03-05T10:11:00", (12, "name")),
        ("20240305_101112", None, "2024-03-05T10:11:30", (-18, "name")),
        ("20240305_101112", None, "2024-03-05T09:11:00Z", (12, "name")),
        ("20240305_101112", None, "2024-03-05T10:11:00-05:00", (12, "name")),
        ("20240305_101112", "2024-03-05T10:11:12Z", "2024-03-05T09:11:00Z", (12, "name")),
        ("VID_20240305_101112", "2024-03-05T15:12:13Z", "2024-03-05T15:01:00Z", (612, "name")),
        ("20240305_101112", None, "2024-03-05T15:11:00Z", (12, "guessed_zone")),
        ("IMG_1", "2024-03-05T09:11:12Z", "2024-03-05T09:11:00Z", (12, "header")),
        ("IMG_1", "2024-03-05T09:11:12Z", "2024-03-05T10:11:00", (12, "header")),
        ("MOVI1", "2024-03-05T10:11:12Z", "2024-03-05T10:11:00", (12, "header")),
        ("MOVI1", "2024-03-05T10:11:12Z", "2024-03-05T09:11:00Z", (12, "header")),
        ("20240306_101112", None, "2024-03-05T10:11:00", (0, "none")),
        ("20240305_164112", None, "2024-03-05T10:11:00", (0, "none")),
        ("20240305_101112", None, None, (0, "none")),
    ],
)
def test_the_offset_comes_from_the_clocks_whatever_their_zones(
    pc_in_berlin, name, header, trip_start, expected
):
    file = video(f"{name}.mp4", 60, header)
    footage = matched_by_clock(
        lay_out([file])[1], file, trip_start and datetime.fromisoformat(trip_start), 1800
    )
    assert (footage.offset_s, footage.source) == expected


def test_on_a_long_trip_an_offset_that_depends_on_the_zone_is_marked_as_guessed(pc_in_berlin):
    file = video("MOVI1.mp4", 60, "2024-03-05T10:11:12Z")
    footage = matched_by_clock(lay_out([file])[1], file, datetime(2024, 3, 5, 10, 11), 3 * 3600)
    assert footage.source == "guessed_zone"
