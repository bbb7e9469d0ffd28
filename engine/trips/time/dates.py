"""The dates in a log, and whether 01/02 is in February or in January."""

import re
from datetime import datetime
from typing import NamedTuple

import numpy as np

from roadjury.engine.arrays import Floats, Ints

DAY_S = 86400.0
EPOCH = datetime(1970, 1, 1)
MOST_DAYS = 5000
"""A column with more different dates than this holds something else."""

_DAY_AND_MONTH = re.compile(r"(?<![\d./-])(\d\d?)([-/. ])(\d\d?)\2(\d{4}|\d\d)(?!\d)")
_YEAR_FIRST = re.compile(r"\d{4}\D|\d{8}")
_LONGEST_DATE = 64
_PAUSE_AT_MIDNIGHT_S = 3600.0
"""Rows of two dates that are closer than this belong to one drive through midnight."""


class Dates(NamedTuple):
    """Each row's midnight, in seconds since 1970. It is NaN where the date cannot be read."""

    midnights_s: Floats
    day_first: bool | None = None
    """Where day and month are both numbers, and the log shows their order."""
    alternatives_s: tuple[Floats, Floats] | None = None
    """With the day first and with the month first, where the log does not show the order."""


def read_dates(codes: Ints, labels: list[str], time_of_day_s: Floats) -> Dates | None:
    """The dates of rows that hold `labels[codes]`, or None if most of them are no dates.

    Where the order of day and month stays open, `midnights_s` takes the one that keeps the log shortest.
    """
    if not any(labels) or len(labels) > MOST_DAYS:
        return None
    readings = {
        day_first: np.array([_midnight_s(label, day_first) for label in labels])
        for day_first in (True, False)
    }
    unread = {day_first: np.isnan(days).sum() for day_first, days in readings.items()}
    best = min(readings, key=lambda order: (unread[order], np.ptp(np.nan_to_num(readings[order]))))
    midnights_s = readings[best][codes]
    if 2 * np.isnan(midnights_s).sum() >= len(codes):
        return None
    if np.array_equal(readings[True], readings[False], equal_nan=True):
        return Dates(midnights_s)
    if unread[True] != unread[False] or _passes_midnight(midnights_s, time_of_day_s):
        return Dates(midnights_s, best)
    return Dates(midnights_s, alternatives_s=(readings[True][codes], readings[False][codes]))


def _passes_midnight(midnights_s: Floats, time_of_day_s: Floats) -> bool:
    last = np.flatnonzero(midnights_s[1:] != midnights_s[:-1])
    days_s = midnights_s[last + 1] - midnights_s[last]
    pauses_s = days_s + time_of_day_s[last + 1] - time_of_day_s[last]
    return bool(((np.abs(days_s) == DAY_S) & (np.abs(pauses_s) < _PAUSE_AT_MIDNIGHT_S)).any())


def _midnight_s(label: str, day_first: bool) -> float:
    from dateutil import parser

    label = label[:_LONGEST_DATE].rstrip("T_-, ")
    numbers = None if _YEAR_FIRST.match(label) else _DAY_AND_MONTH.search(label)
    # No country writes the month first with dots.
    day_first = numbers is not None and (day_first or numbers[2] == ".")
    try:
        day = parser.parse(label, default=EPOCH, dayfirst=day_first, ignoretz=True)
    except (ValueError, OverflowError, ArithmeticError):
        return np.nan
    # dateutil swaps day and month where the order asked for is impossible.
    if numbers and day.month != int(numbers[3 if day_first else 1]):
        return np.nan
    return (day - EPOCH).days * DAY_S
