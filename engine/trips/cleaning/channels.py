"""From a track's streams to its cleaned channels."""

from collections.abc import Sequence

from roadjury.engine.trips.cleaning.heading import find_heading
from roadjury.engine.trips.cleaning.inertial import GROUPS, find_inertial
from roadjury.engine.trips.cleaning.other_channels import find_speed_limit, find_steering, find_workload
from roadjury.engine.trips.cleaning.position import find_position
from roadjury.engine.trips.cleaning.speed import SpeedEvidence, find_speed
from roadjury.engine.trips.columns.series import Samples, Sensor, Stream, sensors
from roadjury.engine.trips.columns.unit_inference import travel
from roadjury.engine.trips.findings import Findings
from roadjury.engine.trips.trip import Channel, Role


def find_channels(streams: list[Stream], findings: Findings) -> tuple[dict[Role, Channel], Findings]:
    """The channels by role, and the findings as they stand after choosing among rival columns."""
    channels: dict[Role, Channel] = {}

    def add(roles: Sequence[Role], found: tuple[Samples, Sensor] | None) -> None:
        if found:
            samples, sensor = found
            samples = samples.keep(samples.time_s >= 0) if samples.time_s[0] < 0 else samples
            for at, (role, values) in enumerate(zip(roles, samples.axes, strict=False)):
                source = (
                    sensor.columns[at].label if len(sensor.columns) == len(samples.axes) else sensor.label
                )
                channels[role] = Channel(samples.time_s, values, source)

    position = find_position(streams, findings)
    add((Role.X, Role.Y, Role.LATITUDE, Role.LONGITUDE), position)
    moves = (
        travel(position.metres) if position and sum(len(stream.values) for stream in streams) > 2 else None
    )

    acceleration = None
    if (
        any(findings.unit_of(sensor.columns[0]) is None for sensor in sensors(streams, Role.SPEED))
        and not position
    ):
        trials = (find_inertial(streams, roles, None, None, findings.branch()) for roles in GROUPS[1::-1])
        acceleration = next((trial.samples for trial in trials if trial), None)
    speed = find_speed(
        streams, SpeedEvidence(position.metres if position else None, moves, acceleration), findings
    )
    if speed:
        findings = speed.findings
        add((Role.SPEED,), (speed.samples, speed.sensor))

    pace = speed.samples if speed else None
    if pace is None and moves and len(moves.time_s):
        pace = Samples(moves.time_s, (moves.speed_ms,))
    for roles in GROUPS:
        add(roles, find_inertial(streams, roles, pace, moves, findings))
    add((Role.HEADING,), find_heading(streams, position.metres if position else None, moves, findings))
    add((Role.SPEED_LIMIT,), find_speed_limit(streams, speed.unit if speed else None, findings))
    add((Role.STEERING,), find_steering(streams, findings))
    add((Role.WORKLOAD,), find_workload(streams, findings))
    return channels, findings
