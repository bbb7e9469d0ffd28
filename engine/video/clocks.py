"""Matches footage to a trip by their clocks, either of which may lack its time zone."""

from collections.abc import Iterator
from dataclasses import replace
from datetime import datetime, timedelta

from roadjury.engine.video.files import VideoFile
from roadjury.engine.video.footage import Footage, OffsetSource

_HOUR_S = 3600
_MOST_ZONE_HOURS = 14
_QUARTER_HOUR_S = 900
_CLOCK_SLACK_S = 5
_STARTED_TOGETHER_S = 180
"""A zone is guessed only if camera and logger then started this close to each other."""


def matched_by_clock(
    footage: Footage, first: VideoFile, trip_start: datetime | None, trip_s: float
) -> Footage:
    """The footage with the likeliest offset that puts some of it within the trip, or unchanged if none does.

    `first` is the file of its first clip, and `trip_s` the trip's duration.
    """
    readings = list(_offsets(first, trip_start)) if trip_start else []
    possible = [replace(footage, offset_s=offset_s, source=source) for offset_s, source in readings]
    if possible := [each for each in possible if each.covered_s(0, trip_s)]:
        likeliest, *others = possible
        is_sure = bool(trip_start and _start_in_utc(first) and trip_start.tzinfo) or all(
            abs(each.offset_s - likeliest.offset_s) < _CLOCK_SLACK_S for each in others
        )
        return likeliest if is_sure else replace(likeliest, source=OffsetSource.GUESSED_ZONE)
    for offset_s, _ in readings[:1]:
        hours = round(offset_s / _HOUR_S)
        rest_s = offset_s - hours * _HOUR_S
        guessed = replace(footage, offset_s=rest_s, source=OffsetSource.GUESSED_ZONE)
        if (
            abs(hours) <= _MOST_ZONE_HOURS
            and abs(rest_s) <= _STARTED_TOGETHER_S
            and guessed.covered_s(0, trip_s)
        ):
            return guessed
    return footage


def _offsets(file: VideoFile, trip_start: datetime) -> Iterator[tuple[float, OffsetSource]]:
    """The offset under each way to read the file's time, the likeliest first."""
    time, source = file.name_time, OffsetSource.NAME
    if time is None:
        time, source = file.header_time, OffsetSource.HEADER
    if time is None:
        return
    wall, trip_wall = time.replace(tzinfo=None), trip_start.replace(tzinfo=None)
    # `astimezone` takes a time without a zone to be in that of this PC.
    differences: list[timedelta] = []
    if trip_start.tzinfo and (start := _start_in_utc(file)):
        differences.append(start - trip_start)
    if time.tzinfo or trip_start.utcoffset() == timedelta(0):
        differences.append(time.astimezone() - trip_start.astimezone())
    # The camera's figures are then taken as local time, whatever its header claims.
    differences.append(wall - trip_wall)
    if trip_start.utcoffset() == timedelta(0):
        differences.append(wall.astimezone() - trip_start)
    for difference in differences:
        yield difference.total_seconds(), source


def _start_in_utc(file: VideoFile) -> datetime | None:
    """The name's time with its zone, where the header is a zone's difference away from it.

    A header holds the start, or on Android phones the end.
    """
    name, header = file.name_time, file.header_time
    if name and not name.tzinfo and header and header.tzinfo:
        for start in (header, header - timedelta(seconds=file.duration_s)):
            ahead_s = (name - start.replace(tzinfo=None)).total_seconds()
            zone_s = round(ahead_s / _QUARTER_HOUR_S) * _QUARTER_HOUR_S
            if (
                zone_s
                and abs(zone_s) <= _MOST_ZONE_HOURS * _HOUR_S
                and abs(ahead_s - zone_s) <= _CLOCK_SLACK_S
            ):
                return (name - timedelta(seconds=zone_s)).replace(tzinfo=header.tzinfo)
    return None
