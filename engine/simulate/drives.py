"""Simulated drives: the true motion, and the log that imperfect sensors would write of it."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from pathlib import Path

import numpy as np

from roadjury.engine.arrays import Floats
from roadjury.engine.kinematics.motion import KMH_PER_MS, RATE_HZ, Motion
from roadjury.engine.simulate.driver import PLAN_HZ, Driver, Event, Harsh
from roadjury.engine.trips.trip import GRAVITY_MS2, Channel, Role, Trip

PLAIN_COLUMNS = {
    Role.X: ("x_m", 1.0),
    Role.Y: ("y_m", 1.0),
    Role.SPEED: ("speed_kmh", KMH_PER_MS),
    Role.HEADING: ("heading_deg", 180 / np.pi),
    Role.SPEED_LIMIT: ("speed_limit_kmh", KMH_PER_MS),
    Role.ACCEL_X: ("accel_x_ms2", 1.0),
    Role.ACCEL_Y: ("accel_y_ms2", 1.0),
    Role.ACCEL_Z: ("accel_z_ms2", 1.0),
}
"""Each logged role's column in the plain layout, and its factor from SI."""
ALL_ROLES = tuple(PLAIN_COLUMNS)


@dataclass(frozen=True)
class Noise:
    """Standard deviations of white sensor noise."""

    position_m: float = 0.0
    speed_ms: float = 0.0
    heading_deg: float = 0.0
    accel_ms2: float = 0.0


CLEAN = Noise()
TYPICAL = Noise(position_m=0.2, speed_ms=0.05, heading_deg=0.2, accel_ms2=0.15)


@dataclass(frozen=True, eq=False)
class Drive:
    time_s: Floats
    logged: Mapping[Role, Floats]
    """In SI units, with noise. The accelerometer's x points forward, y left and z up, with gravity."""
    truth: Motion
    events: tuple[Event, ...] = ()

    def trip(self, roles: Sequence[Role] = ALL_ROLES, name: str = "simulated") -> Trip:
        """As if a log with these roles had been read."""
        channels = {role: Channel(self.time_s, self.logged[role], PLAIN_COLUMNS[role][0]) for role in roles}
        return Trip(name, Path(f"{name}.csv"), channels, float(self.time_s[-1]))


def simulate_drive(
    seed: int,
    duration_s: float,
    *,
    roads: Sequence[str] = ("town", "country", "motorway"),
    briskness: float = 0.0,
    harsh: Sequence[Harsh] = (),
    rate_hz: float = 10.0,
    noise: Noise = TYPICAL,
) -> Drive:
    """A drive over `roads` in turn, in stretches of at most ten minutes, with `harsh` events spread along it.

    At `briskness` 0 the driver keeps just under the limit; 0.4 is 10% faster with 40% stronger manoeuvres;
    -0.3 is gentle.
    """
    rng = np.random.default_rng(seed)
    driver = Driver(rng, briskness)
    speed_ms, lateral_ms2, limit_ms = driver.drive(duration_s, roads, harsh)[
        :, : round(duration_s * PLAN_HZ) + 1
    ]
    alive = np.minimum(speed_ms / 8, 1) ** 2
    speed_ms = speed_ms + 0.5 * (1 + briskness) * alive * _wander(rng, len(alive), 16.0)
    lateral_ms2 = lateral_ms2 + 0.2 * (1 + briskness) * alive * _wander(rng, len(alive), 5.0)
    events = tuple(event for event in driver.events if event.end_s <= duration_s)
    return record(speed_ms, lateral_ms2, limit_ms, rate_hz=rate_hz, noise=noise, seed=seed, events=events)


def record(
    speed_ms: Floats,
    lateral_ms2: Floats | float = 0.0,
    limit_ms: Floats | float = np.nan,
    *,
    rate_hz: float = 10.0,
    noise: Noise = CLEAN,
    seed: int = 0,
    events: tuple[Event, ...] = (),
) -> Drive:
    """The drive with this speed and lateral acceleration, which are given at `PLAN_HZ`."""
    rng = np.random.default_rng([seed, 1])
    plan_s = np.arange(len(speed_ms)) / PLAN_HZ
    lateral, limit = np.broadcast_to(lateral_ms2, plan_s.shape), np.broadcast_to(limit_ms, plan_s.shape)
    direction = rng.uniform(0, 2 * np.pi) + _integral(lateral / np.maximum(speed_ms, 0.1))
    x_m, y_m = _integral(speed_ms * np.cos(direction)), _integral(speed_ms * np.sin(direction))
    accel, jerk = np.gradient(speed_ms, 1 / PLAN_HZ), np.gradient(lateral, 1 / PLAN_HZ)
    time_s = np.arange(int(plan_s[-1] * rate_hz + 1e-6) + 1) / rate_hz

    def sensed(values: Floats, deviation: float) -> Floats:
        return np.interp(time_s, plan_s, values) + (rng.normal(0, deviation, len(time_s)) if deviation else 0)

    logged = {
        Role.X: sensed(x_m, noise.position_m),
        Role.Y: sensed(y_m, noise.position_m),
        Role.SPEED: np.abs(sensed(speed_ms, noise.speed_ms)),
        Role.HEADING: sensed(np.pi / 2 - direction, np.radians(noise.heading_deg)) % (2 * np.pi),
        Role.SPEED_LIMIT: limit[(time_s * PLAN_HZ).astype(int)],
        Role.ACCEL_X: sensed(accel, noise.accel_ms2),
        Role.ACCEL_Y: sensed(lateral, noise.accel_ms2),
        Role.ACCEL_Z: sensed(np.full(len(plan_s), GRAVITY_MS2), noise.accel_ms2),
    }
    signals = (plan_s, speed_ms, accel, lateral, jerk, x_m, y_m, limit)
    t, v, along, across, jerk, x, y, limits = (signal[:: PLAN_HZ // RATE_HZ].copy() for signal in signals)
    zeros, distance_m = np.zeros(len(t)), float(_integral(speed_ms)[-1])
    truth = Motion(t, v, along, across, jerk, x, y, limits, zeros, along, across, zeros, distance_m)
    return Drive(time_s, logged, truth, events)


def write_plain_csv(
    drive: Drive, path: Path, roles: Sequence[Role] = ALL_ROLES, extra: Mapping[str, Floats] | None = None
) -> None:
    """The log in the plain layout. `extra` adds columns by name, with a value for each of `drive.time_s`."""
    import pyarrow as pa
    import pyarrow.csv

    columns = {PLAIN_COLUMNS[role][0]: drive.logged[role] * PLAIN_COLUMNS[role][1] for role in roles}
    columns = {"time_s": drive.time_s, **columns, **(extra or {})}
    table = pa.table(
        {name: pa.array(np.round(values, 4), from_pandas=True) for name, values in columns.items()}
    )
    with path.open("wb") as file:
        pyarrow.csv.write_csv(table, file, pyarrow.csv.WriteOptions(quoting_header="none"))


def _integral(values: Floats) -> Floats:
    return (np.cumsum(values) - (values + values[0]) / 2) / PLAN_HZ


def _wander(rng: np.random.Generator, count: int, period_s: float) -> Floats:
    """Smooth random drift of about unit size: a driver's small corrections."""
    length = round(period_s * PLAN_HZ / 2)
    knots = rng.normal(size=count // length + 2)
    blend = np.sin(np.arange(length) / length * np.pi / 2) ** 2
    return (knots[:-1, None] + np.diff(knots)[:, None] * blend).ravel()[:count]
