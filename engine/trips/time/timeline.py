"""One rising time for the rows of a track, whatever its clock did."""

from collections.abc import Callable

import numpy as np

from roadjury.engine.arrays import Floats, Ints, steps
from roadjury.engine.trips.columns.series import finite_median, quantile
from roadjury.engine.trips.columns.units import UNITS, Unit
from roadjury.engine.trips.findings import Findings
from roadjury.engine.trips.time.clock import Clock
from roadjury.engine.trips.time.dates import DAY_S

_HOUR_S = 3600.0
_YEAR_S = 365 * DAY_S
_EPOCH_RANGE_S = (2e8, 5e9)
_SPREADSHEET_DAYS = (2e4, 8e4)
_SPREADSHEET_1970_DAYS = 25569
_RESTART_GAP_S = 60.0
_STRAY_S = 60.0
_MOST_RESTARTS = 1000
_MOST_DATE_JUMPS = 4
_DENSE_STEP_S = 10.0
"""Between rows further apart, a pause of whole days could be chance."""
_LONGEST_EPOCH_STEP_S = 600.0
_SURELY_SECONDS, _MAYBE_SECONDS = 5, 60
"""Steps of a bare count: below the first they are seconds, and up to the second they may be."""
_LONGEST_STEP_DAYS = 2e-4
_FARTHEST_S = 1e12
_FEWEST_ROWS_FOR_STRAYS = 10
_UNITS = [UNITS[name] for name in ("s", "ms", "us", "ns")]
_DRIVING_MS = (0.3, 150.0)


def time_unit(counts: Floats, find_pace_m: Callable[[], float | None] = lambda: None) -> Unit | None:
    """The unit of a column of numbers. The pace is the distance per count while the vehicle moves."""
    counts = counts[np.isfinite(counts)]
    changes = np.abs(steps(counts))
    step, level = quantile(changes[changes > 0]), quantile(counts)
    if _is_hhmmss(counts, step):
        return UNITS["hhmmss"]
    if (
        _SPREADSHEET_DAYS[0] < level < _SPREADSHEET_DAYS[1] or 0 < level < 1
    ) and 0 < step < _LONGEST_STEP_DAYS:
        return UNITS["days"]
    for unit in _UNITS:
        if (
            _EPOCH_RANGE_S[0] < level * unit.factor < _EPOCH_RANGE_S[1]
            and step * unit.factor < _LONGEST_EPOCH_STEP_S
        ):
            return unit
    if step < _SURELY_SECONDS:
        return UNITS["s"]
    pace_m = find_pace_m()
    for unit in _UNITS:
        if pace_m and _DRIVING_MS[0] < pace_m / unit.factor < _DRIVING_MS[1]:
            return unit
    # Steps of 10 are as likely a slow tracker's seconds as a fast logger's milliseconds.
    return (
        None
        if step <= _MAYBE_SECONDS
        else next((unit for unit in _UNITS if step * unit.factor <= _SURELY_SECONDS), None)
    )


def to_clock(counts: Floats, unit: Unit) -> Clock:
    if unit.name == "hhmmss":
        counts = np.where(np.isinf(counts), np.nan, counts)
        return Clock(
            counts // 10000 * 3600 + counts // 100 % 100 * 60 + counts % 100, dated=False, local=True
        )
    seconds = counts if unit.factor == 1 else counts * unit.factor
    if unit.name == "days":
        dated = bool(finite_median(counts) > _SPREADSHEET_DAYS[0])
        return Clock((seconds - dated * _SPREADSHEET_1970_DAYS * DAY_S).round(3), dated, local=True)
    return Clock(seconds, dated=abs(finite_median(seconds)) > _EPOCH_RANGE_S[0], local=False)


def put_in_order(clock: Clock, findings: Findings) -> tuple[Floats, Ints | slice]:
    """The times that can be used, sorted, and their rows."""
    time_s = clock.seconds
    changes = steps(time_s)
    if len(changes) and changes.min() >= 0 and changes.max() < _STRAY_S:
        return time_s, slice(None)
    rows = np.flatnonzero(np.abs(time_s) < _FARTHEST_S)
    findings.drop(len(time_s) - len(rows), "reading.rows_without_time")
    if len(rows) < 2:
        return time_s[rows], rows
    changes = steps(time_s[rows])
    if (changes < 0).sum() > 4 * (changes > 0).sum():
        rows = rows[::-1]
    time_s = time_s[rows]
    if clock.dated:
        time_s = _undo_date_jumps(time_s, findings)
    if not clock.dated or clock.local:
        time_s = _undo_clock_changes(time_s, clock, findings)
    if not clock.dated and not clock.local:
        time_s = _undo_restarts(time_s, findings)
    order = np.argsort(time_s, kind="stable")
    time_s, rows = time_s[order], rows[order]
    if clock.dated or clock.local:
        time_s = _spread_over_minutes(time_s, findings)
    # A logger without a fix yet dates its rows 1970 or 2080.
    edges = np.concatenate([[0], np.flatnonzero(steps(time_s) > _YEAR_S) + 1, [len(rows)]])
    largest = int(np.diff(edges).argmax())
    start, stop = edges[largest], edges[largest + 1]
    if stop - start > _FEWEST_ROWS_FOR_STRAYS:
        # One row far from all others is a row of totals, or has a time that was cut short.
        far_s = max(_STRAY_S, 100 * quantile(steps(time_s), 0.9))
        start += time_s[start + 1] - time_s[start] > far_s
        stop -= time_s[stop - 1] - time_s[stop - 2] > far_s
    kept = slice(start, stop)
    findings.drop(len(rows) - (stop - start), "reading.stray_times")
    return time_s[kept], rows[kept]


def _undo_date_jumps(time_s: Floats, findings: Findings) -> Floats:
    """Times in which the date leaps while the time of day runs on. The last date is taken as the right one.

    A receiver corrects its date once it has heard the satellites, often by 1,024 weeks.
    """
    changes = steps(time_s)
    days = np.rint(changes / DAY_S)
    step_s = quantile(np.abs(changes))
    rest_s = changes - days * DAY_S
    jumps = (days != 0) & (rest_s >= 0) & (rest_s < 2 + 3 * step_s)
    if not 0 < jumps.sum() <= _MOST_DATE_JUMPS or step_s > _DENSE_STEP_S:
        return time_s
    findings.note("reading.date_changed")
    shifts_s = np.append(0, (days * jumps * DAY_S).cumsum())
    return time_s + (shifts_s[-1] - shifts_s)


def _spread_over_minutes(time_s: Floats, findings: Findings) -> Floats:
    """Sorted times that a spreadsheet has cut to the minute, with the rows spread over each minute.

    A minute in which the log starts or stops has fewer rows, which keep the rate of the whole minutes.
    """
    if (time_s % 60).any():
        return time_s
    minutes_s, firsts, counts = np.unique(time_s, return_index=True, return_counts=True)
    follows = np.append(False, steps(minutes_s) == 60)
    is_followed = np.append(follows[1:], False)
    whole = follows & is_followed
    usual = quantile(counts[whole].astype(float)) if whole.any() else counts.max()
    if usual < 2:
        return time_s
    findings.note("reading.minutes_only")
    slots = np.where(whole, counts, np.maximum(counts, usual))
    skipped = np.where(is_followed, slots - counts, 0)
    return time_s + 60 * (np.arange(len(time_s)) + np.repeat(skipped - firsts, counts)) / np.repeat(
        slots, counts
    )


def _is_hhmmss(counts: Floats, step: float) -> bool:
    """Such a clock leaps from 59 to 100 each minute."""
    if not len(counts) or step > 30 or counts[0] % 100 >= 60 or counts.min() < 0 or counts.max() >= 240000:
        return False
    leaps = np.flatnonzero(np.abs(steps(counts)) > 40)
    if not len(leaps) or (counts % 100 >= 60).any() or (counts % 10000 >= 6000).any():
        return False
    return bool((counts[leaps] % 100 >= 60 - 2 * step).any())


def _undo_clock_changes(time_s: Floats, clock: Clock, findings: Findings) -> Floats:
    """Midnight, the turn of a 12-hour clock, and a change by an hour between two rows."""
    changes = steps(time_s)
    slack_s = 2 + 3 * quantile(np.abs(changes))
    if slack_s > 600:
        return time_s  # the rows are in no order
    shifts = np.zeros(len(changes))
    if clock.local:
        for jump_s in (_HOUR_S, -_HOUR_S, -12 * _HOUR_S):
            shifts[np.abs(changes - jump_s) < slack_s] = -jump_s
        if shifts.sum():
            findings.note("reading.clock_changed")
    if not clock.dated:
        slack_s = 6 * _HOUR_S if clock.local else slack_s
        shifts[np.abs(changes + DAY_S) < slack_s] = DAY_S
        shifts[np.abs(changes - DAY_S) < min(slack_s, 60)] = -DAY_S  # a late row from before midnight
    return time_s + np.concatenate([[0], shifts.cumsum()])


def _undo_restarts(time_s: Floats, findings: Findings) -> Floats:
    """A timer that starts again begins another recording. Sorting would shuffle the two together."""
    changes = steps(time_s)
    slack_s = 2 + 3 * quantile(np.abs(changes))
    backs = np.flatnonzero(changes[:-1] < -2 * slack_s)
    if len(backs) > min(_MOST_RESTARTS, len(time_s) // 20):
        return time_s
    anew = np.abs(time_s[backs + 1] - time_s[0]) < slack_s
    backs = backs[anew & (np.abs(changes[backs + 1]) < slack_s)]
    if not len(backs):
        return time_s
    findings.note("reading.timer_restarts")
    shifts = np.zeros(len(time_s))
    shifts[backs + 1] = _RESTART_GAP_S - changes[backs]
    return time_s + shifts.cumsum()
