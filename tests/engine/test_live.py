from types import SimpleNamespace

import numpy as np
import pytest

from roadjury.engine import live
from roadjury.engine.live import LogFollower
from roadjury.engine.pipeline import MeasureSettings, measure
from roadjury.engine.simulate.drives import simulate_drive
from roadjury.engine.trips.loading import load_trips
from roadjury.engine.trips.trip import ReadOptions, Role
from roadjury.engine.workload import growing
from roadjury.engine.workload.fragments import fragments_of
from roadjury.engine.workload.model import workload_trace
from roadjury.engine.workload.training import train
from tests.workload_samples import QUICK, rated_fragments

SETTINGS = MeasureSettings()


@pytest.fixture(scope="module")
def log():
    """Forty minutes across midnight, in degrees, with a gap and a speed of no stated unit."""
    drive = simulate_drive(3, 2400, rate_hz=5)
    clock = np.datetime64("2024-05-17T23:45", "ms") + (drive.time_s * 1000).round().astype("timedelta64[ms]")
    rows = zip(clock, drive.logged[Role.X], drive.logged[Role.Y], drive.logged[Role.SPEED], strict=True)
    lines = [
        f"{str(t)[11:]},{48 + y / 111e3:.8f},{9 + x / 74.5e3:.8f},{v * 3.6:.3f}\r\n" for t, x, y, v in rows
    ]
    del lines[7000:7100]
    return "".join(["Fahrt nach Köln\r\n", "time,lat,lon,speed\r\n", *lines]).encode()


def follow(path, data, piece, model=None):
    follower, updates = LogFollower(path, ReadOptions(), SETTINGS, lambda driver: model), []
    with path.open("wb", buffering=0) as file:
        for start in range(0, len(data), piece):
            file.write(data[start : start + piece])
            updates.append(follower.poll())
    return follower, updates


def test_following_ends_with_the_results_of_the_finished_file(log, tmp_path, clock):
    follower, updates = follow(tmp_path / "log.csv", log, 17_003)
    motion, finished = measure(load_trips(tmp_path / "log.csv")[0], SETTINGS)
    last = updates[-1]
    assert follower.poll() is None
    assert np.array_equal(last.windows.start_s, finished.windows.start_s)
    assert last.windows.features == pytest.approx(finished.windows.features, abs=1e-6, nan_ok=True)
    assert last.motion.x_m == pytest.approx(motion.x_m, abs=1e-3, nan_ok=True)
    assert last.motion.distance_m == pytest.approx(motion.distance_m, rel=1e-4)
    for update in updates:
        final = len(update.windows) - update.provisional
        assert np.array_equal(update.windows.features[:final], last.windows.features[:final], equal_nan=True)


@pytest.fixture
def clock(monkeypatch):
    clock = SimpleNamespace(now_s=0.0)
    monkeypatch.setattr(live, "time", SimpleNamespace(monotonic=lambda: clock.now_s))
    return clock


@pytest.mark.parametrize("name", ["torque/trackLog.csv", "twizy/T3_06_07_2021.csv"])
def test_a_faulty_log_ends_with_the_results_of_the_finished_file(shared, tmp_path, clock, name):
    path = shared / "data/trips" / name
    data = path.read_bytes()
    follower, _ = follow(tmp_path / "log.csv", data, len(data) // 25)
    clock.now_s += 3
    motion, finished = measure(load_trips(path)[0], SETTINGS)
    last = follower.poll()
    assert np.array_equal(last.windows.features, finished.windows.features, equal_nan=True)
    assert last.motion.distance_m == motion.distance_m
    clock.now_s += 1000
    assert follower.poll() is None


def test_a_writer_that_pauses_as_a_habit_is_not_taken_for_finished(log, tmp_path, clock):
    path, half = tmp_path / "log.csv", len(log) // 2
    follower, _ = follow(path, log[:half], half)
    for start in range(half, half + 5000, 1000):
        clock.now_s += 10
        assert follower.poll() is None
        with path.open("ab") as file:
            file.write(log[start : start + 1000])
        growing = follower.poll()
    clock.now_s += 21
    finished = follower.poll()
    assert finished.duration_s == growing.duration_s
    with path.open("ab") as file:
        file.write(log[half + 5000 :])
    whole = measure(load_trips(path)[0], SETTINGS)[1]
    assert follower.poll().windows.features == pytest.approx(whole.windows.features, abs=1e-5, nan_ok=True)


def test_the_work_for_an_update_does_not_grow(log, tmp_path, monkeypatch):
    sizes = []

    def counting(trip, settings):
        sizes.append(len(trip.channels[Role.SPEED].values))
        return measure(trip, settings)

    monkeypatch.setattr(live, "measure", counting)
    follow(tmp_path / "log.csv", log, 20_000)
    assert max(sizes) < 5 * 3 * live.HORIZON_S


def test_workload_follows_the_log_without_growing_work_and_ends_like_the_finished_file(
    log, tmp_path, clock, monkeypatch
):
    model, spans_s = train("", [rated_fragments()], QUICK), []
    monkeypatch.setattr(growing, "fragments_of", lambda t: spans_s.append(t.duration_s) or fragments_of(t))
    follower, updates = follow(tmp_path / "log.csv", log, 17_003, model)
    finished = workload_trace(model, load_trips(tmp_path / "log.csv")[0]).estimate
    assert np.nanstd(finished) > 20 and np.isnan(finished).any()
    assert max(spans_s) < 3 * live.HORIZON_S
    for update in updates:
        assert len(update.workload.estimate) == int(update.duration_s) + 1
        complete = update.workload.estimate[:-5]
        assert complete == pytest.approx(finished[: len(complete)], abs=0.01, nan_ok=True)
    clock.now_s += 3
    assert follower.poll().workload.estimate == pytest.approx(finished, abs=1e-6, nan_ok=True)


def test_a_young_log_waits_and_a_half_written_row_is_not_read(tmp_path):
    path = tmp_path / "log.csv"
    follower = LogFollower(path, ReadOptions(), SETTINGS)
    assert follower.poll() is None
    assert "cannot be read" in str(follower.refusal)
    path.write_text("time_s,speed_kmh\n" + "".join(f"{t},50\n" for t in range(11)) + "11,5")
    assert follower.poll().duration_s == 10
    assert (follower.poll(), follower.refusal) == (None, None)
    with path.open("a") as file:
        file.write("0\n")
    assert follower.poll().motion.speed_ms * 3.6 == pytest.approx(50)


def test_a_replaced_file_starts_afresh(log, tmp_path):
    path = tmp_path / "log.csv"
    follower, _ = follow(path, log[:5000], 5000)
    path.write_text("time_s,speed_kmh\n" + "".join(f"{t},50\n" for t in range(2000)))
    update = follower.poll()
    assert update.duration_s == 1999
    assert update.windows.features[:, 0] == pytest.approx(50)


def test_following_a_real_nmea_log(shared, tmp_path):
    [path] = shared.glob("data/trips/nmea/*")
    _, updates = follow(tmp_path / "gps.txt", path.read_bytes(), 50_001)
    finished = measure(load_trips(path)[0], SETTINGS)[1]
    assert updates[-1].windows.features == pytest.approx(finished.windows.features, abs=1e-4, nan_ok=True)
