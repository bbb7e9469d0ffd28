"""Dates and times of day, as text, to seconds."""

import re
from contextlib import suppress
from datetime import UTC, timedelta, timezone, tzinfo
from typing import NamedTuple

import numpy as np
import pandas as pd
import pyarrow as pa

from roadjury.engine.arrays import Floats, Ints
from roadjury.engine.io.cells import (
    Texts,
    cast,
    extract,
    parse_numbers,
    split_labels,
    to_labels,
    to_seconds,
    to_texts,
)
from roadjury.engine.trips.time.clock import Clock
from roadjury.engine.trips.time.dates import DAY_S, MOST_DAYS, read_dates

_NUMERIC_DATE = r"\d+[-./]\d+[-./]\d+"
_ISO_ZONE = re.compile(r":.*[-+Z]")
_UP_TO_HOUR, _MINUTE = r"^(?P<before>.*?)(?P<hour>\d\d?)$", r"^(?P<minute>\d\d?)$"
_FROM_SECOND = r"^(?P<second>\d\d?)(?:[.,:_](?P<part>\d+))?(?P<after>.*)$"
_CLOCKS = [
    rf"^(?P<before>{date})(?P<hour>{hour}){mark}(?P<minute>\d\d?){mark}(?P<second>\d\d?)"
    r"(?:[.,:_](?P<part>\d+))?(?P<after>.*)$"
    for date, hour, mark in (
        (rf"{_NUMERIC_DATE}[ _T]", r"\d\d?", "[-.]"),
        (r"(?:19|20)\d{6}[ _T-]?", r"\d\d", ""),
    )
]
_WITHOUT_SECONDS = (
    r"^(?P<before>.*?)(?P<hour>\d\d?):(?P<minute>\d\d)(?P<second>)(?P<part>)(?P<after>[^\d.,].*|)$"
)
_COMPACT = re.compile(r"(19|20)\d{12}([.,]\d+)?")
_MINUTES = r"^\s*(?P<minute>\d+):(?P<second>\d\d(?:[.,]\d+)?)\s*$"
_TAIL = re.compile(
    r"(?:(?P<half>[ap])\.? ?m\b\.?)?\s*(?P<zone>[a-z]{1,4}\b)?\s*"
    r"(?:(?P<sign>[-+])(?P<hours>\d\d?):?(?P<minutes>\d\d)?)?(?P<date>.*)",
    re.IGNORECASE | re.DOTALL,
)
_UTC_NAMES = ("Z", "UTC", "GMT")
_MOST_ROWS_PER_SECOND = 27
"""With more rows to each, times such as 09:20 are hours and minutes whose seconds were cut off."""
_GLANCE_ROWS = 1000


class _Parts(NamedTuple):
    hours: Floats
    seconds: Floats
    """Within the hour."""
    codes: Ints
    surroundings: list[tuple[str, str]]
    """For each code, the text before the time of day and after it."""


def parse_clock(cells: pd.Series, dates: pd.Series | None = None) -> Clock | None:
    """The times in a column of text or of datetimes, or None if no cell is a time.

    `dates` is a column of dates that stand apart from their times.
    """
    if cells.dtype.kind == "M":
        return Clock(to_seconds(cells), True, cells.dt.tz is None, lambda row: _zone_of(cells.iloc[row]))
    with suppress(pa.ArrowInvalid):
        is_local = not (len(cells) and _ISO_ZONE.search(cells.array[0]))
        seconds = cast(cells, pa.timestamp("ns", None if is_local else "UTC")).view(np.int64) / 1e9
        return Clock(seconds, True, is_local, lambda row: _zone_of(pd.Timestamp(cells.array[row])))
    splits = (_split(cells, pattern) for pattern in _CLOCKS)
    if parts := _split_at_colons(cells) or next(filter(None, splits), None):
        return _joined(parts, dates)
    # 09:20 is hours and minutes if it has a date, and minutes and seconds if it counts up from zero.
    parts = _split(cells, _WITHOUT_SECONDS)
    is_of_day = (
        parts is not None
        and np.nanmax(parts.hours) < 24
        and bool(parts.hours[0] or parts.seconds[0] or parts.surroundings[0][0])
    )
    clock = _joined(parts, dates) if parts and is_of_day else None
    return clock if clock and clock.dated else _minutes_and_seconds(cells)


def is_compact_date(cell: str) -> bool:
    """Whether a number is a date and time, as 20240517105850 is."""
    return _COMPACT.fullmatch(cell) is not None


def _split_at_colons(cells: Texts) -> _Parts | None:
    """The parts of times such as 17/05/2024 10:58:50.25.

    Between its colons a long column has few distinct texts. Matching only those takes a third of the time.
    """
    if ":" not in "".join(_glance(cells)):
        return None
    (first_codes, firsts), (minute_codes, minutes), (last_codes, lasts) = split_labels(cells, ":", 3)
    start, middle, end = extract(firsts, _UP_TO_HOUR), extract(minutes, _MINUTE), extract(lasts, _FROM_SECOND)
    hours = parse_numbers(start["hour"])[first_codes]
    seconds = (60 * parse_numbers(middle["minute"]))[minute_codes] + _seconds(end)[last_codes]
    if np.isnan(hours).all() or np.isnan(seconds).all():
        return None
    (before_codes, befores), (after_codes, afters) = to_labels(start["before"]), to_labels(end["after"])
    return _parts(hours, seconds, (before_codes[first_codes], befores), (after_codes[last_codes], afters))


def _split(cells: Texts, pattern: str) -> _Parts | None:
    if not extract(_glance(cells), pattern)["hour"].ne("").any():
        return None
    fields = extract(cells, pattern)
    seconds = 60 * parse_numbers(fields["minute"]) + np.nan_to_num(_seconds(fields))
    return _parts(
        parse_numbers(fields["hour"]), seconds, to_labels(fields["before"]), to_labels(fields["after"])
    )


def _glance(cells: Texts) -> Texts:
    return cells.iloc[:: len(cells) // _GLANCE_ROWS + 1]


def _seconds(fields: pd.DataFrame) -> Floats:
    fractions = np.nan_to_num(parse_numbers(fields["part"])) / 10.0 ** fields["part"].str.len().to_numpy()
    return parse_numbers(fields["second"]) + fractions


def _parts(
    hours: Floats, seconds: Floats, before: tuple[Ints, list[str]], after: tuple[Ints, list[str]]
) -> _Parts:
    (before_codes, befores), (after_codes, afters) = before, after
    codes, pairs = before_codes, np.arange(len(befores))
    if len(afters) > 1:
        codes, pairs = pd.factorize(before_codes.astype(np.int64) * len(afters) + after_codes)
    surroundings = [
        (befores[pair // len(afters)], afters[pair % len(afters)]) for pair in pairs[: MOST_DAYS + 1]
    ]
    return _Parts(hours, seconds, codes, surroundings)


def _joined(parts: _Parts, dates: pd.Series | None) -> Clock | None:
    hours, seconds, codes, surroundings = parts
    if len(surroundings) > MOST_DAYS:
        return None
    tails = [tail for _, after in surroundings if (tail := _TAIL.match(after))]
    if any(tail["half"] for tail in tails):
        hours = hours % 12 + 12 * np.array([tail["half"] in ("p", "P") for tail in tails])[codes]
    seconds += hours * 3600
    # Some of the date, or all of it, may follow the time.
    whole = [
        f"{before} {tail['date']}".strip() for (before, _), tail in zip(surroundings, tails, strict=True)
    ]
    days = read_dates(codes, whole, seconds)
    if days is None and dates is not None:
        days = read_dates(*to_labels(to_texts(dates)), seconds)
    offsets_s = np.array(list(map(_offset_s, tails)))
    is_zoned = any(tail["sign"] or (days and (tail["zone"] or "").upper() in _UTC_NAMES) for tail in tails)
    seconds += days.midnights_s if days else 0
    seconds -= offsets_s[codes] if offsets_s.any() else 0
    return Clock(
        seconds,
        dated=days is not None,
        local=not is_zoned,
        zone_at=lambda row: _zone(float(offsets_s[codes[row]])),
        dates=days,
    )


def _minutes_and_seconds(cells: Texts) -> Clock | None:
    fields = extract(cells, _MINUTES)
    is_time = fields["minute"].ne("")
    if not is_time.any() or cells[is_time].value_counts().quantile(0.75, "higher") > _MOST_ROWS_PER_SECOND:
        return None
    seconds = parse_numbers(fields["minute"]) * 60 + parse_numbers(fields["second"])
    return Clock(seconds, dated=False, local=True)


def _offset_s(tail: re.Match[str]) -> int:
    return int(f"{tail['sign'] or ''}1") * (int(tail["hours"] or 0) * 3600 + int(tail["minutes"] or 0) * 60)


def _zone(offset_s: float) -> tzinfo:
    return timezone(timedelta(seconds=offset_s)) if abs(offset_s) < DAY_S else UTC


def _zone_of(moment: pd.Timestamp) -> tzinfo:
    return _zone((moment.utcoffset() or timedelta()).total_seconds())
