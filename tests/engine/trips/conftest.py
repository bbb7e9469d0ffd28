import numpy as np
import pytest

from roadjury.engine.trips.loading import load_trips
from roadjury.engine.trips.options import parse_column_choice
from roadjury.engine.trips.trip import ReadOptions, Role


class Route:
    """Two minutes on a winding road near Stuttgart, known exactly."""

    def __init__(self, rate_hz=10, duration_s=120):
        fine = np.arange(0, duration_s * 1000 + 1) / 1000
        speed = 15 + 6 * np.sin(fine / 7)
        course = 0.8 + 0.9 * np.sin(fine / 9)
        rows = slice(None, None, round(1000 / rate_hz))
        self.t, self.speed, self.course = fine[rows], speed[rows], course[rows]
        self.x, self.y = (np.cumsum(speed * turn(course))[rows] / 1000 for turn in (np.sin, np.cos))
        self.lat, self.lon = 48.7 + self.y / 111_205, 9.1 + self.x / 73_605
        self.kmh, self.mph, self.heading = (
            self.speed * 3.6,
            self.speed / 0.44704,
            np.degrees(self.course) % 360,
        )
        self.accel, self.yaw_rate = 6 / 7 * np.cos(self.t / 7), 0.1 * np.cos(self.t / 9)

    def stamps(self, form, start="2024-05-17T10:58:50"):
        moments = np.datetime64(start, "ms") + (self.t * 1000).round().astype("timedelta64[ms]")
        return [moment.strftime(form) for moment in moments.tolist()]

    def assert_read(self, trip, *roles, speed_slack=0.01):
        assert trip.duration_s == pytest.approx(self.t[-1], abs=0.11)
        for role in roles:
            channel = trip.channels[role]
            assert len(channel.time_s) >= self.t[-1] - 1
            truth, slack = {
                Role.SPEED: (self.speed, speed_slack),
                Role.X: (self.x - self.x[0], 1.0),
                Role.Y: (self.y - self.y[0], 1.0),
            }[role]
            values = channel.values - (channel.values[0] if role is not Role.SPEED else 0)
            assert values == pytest.approx(np.interp(channel.time_s, self.t, truth), abs=slack)


@pytest.fixture(scope="session")
def route():
    return Route()


@pytest.fixture(scope="session")
def route_at():
    return Route


@pytest.fixture
def write(tmp_path):
    """Writes columns, given by name, as a text file."""

    def write(columns, name="log.csv", *, above="", below="", separator=",", decimal=".", encoding="utf-8"):
        def text(value):
            if isinstance(value, str):
                return value
            return "" if np.isnan(value) else f"{value:.15g}".replace(".", decimal)

        pairs = list(columns.items() if isinstance(columns, dict) else columns)
        length = max(np.size(values) for _, values in pairs)
        cells = [[text(v) for v in np.broadcast_to(np.array(values, object), length)] for _, values in pairs]
        rows = "".join(separator.join(row) + "\n" for row in zip(*cells, strict=True))
        path = tmp_path / name
        path.parent.mkdir(parents=True, exist_ok=True)
        path.write_text(above + separator.join(name for name, _ in pairs) + "\n" + below + rows, encoding)
        return path

    return write


@pytest.fixture
def read():
    """The only trip of a file, with `--column` choices."""

    def read(path, *choices):
        [trip] = load_trips(path, ReadOptions(dict(map(parse_column_choice, choices))))
        return trip

    return read
