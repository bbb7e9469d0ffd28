"""Dates and times of day, as text, to seconds."""

import re
from datetime import UTC, datetime, timedelta, timezone, tzinfo
from functools import partial, reduce
from typing import NamedTuple

import numpy as np
import pyarrow as pa

from roadjury.engine.arrays import Floats, Ints
from roadjury.engine.io import kernels
from roadjury.engine.io.cells import Texts, offsets_of, parse_numbers, to_floats, to_labels, to_seconds
from roadjury.engine.trips.time.clock import Clock
from roadjury.engine.trips.time.dates import DAY_S, read_dates

_CLOCKS = [
    rf"^(?P<before>{date})(?P<hour>{hour}){mark}(?P<minute>\d\d?){mark}(?P<second>\d\d?)"
    r"(?:[.,:_](?P<part>\d+))?(?P<after>.*)$"
    for date, hour, mark in (
        (".*?", r"\d\d?", ":"),
        (r"\d+[-./]\d+[-./]\d+[ _T]", r"\d\d?", "[-.]"),
        (r"(?:19|20)\d{6}[ _T-]?", r"\d\d", ""),
    )
]
_COMPACT = re.compile(r"(19|20)\d{12}([.,]\d+)?")
_MINUTES = r"^\s*(?P<minute>\d+):(?P<second>\d\d(?:[.,]\d+)?)\s*$"
_TAIL = re.compile(
    r"(?:(?P<half>[ap])\.? ?m\b\.?)?\s*(?P<zone>[a-z]{1,4}\b)?\s*"
    r"(?:(?P<sign>[-+])(?P<hours>\d\d?):?(?P<minutes>\d\d)?)?(?P<date>.*)",
    re.IGNORECASE | re.DOTALL,
)
_MOST_DAYS = 5000
_BLOCK = 65536
_UTC_NAMES = ("Z", "UTC", "GMT")


class _Parts(NamedTuple):
    hours: Floats
    seconds: Floats
    """Within the hour."""
    codes: Ints
    surroundings: list[tuple[str, str]]
    """For each code, the text before the time of day and after it."""


def parse_clock(texts: Texts, dates: Texts | None = None) -> Clock | None:
    """`dates` is a column of dates that stand apart from their times. None if no cell is a time."""
    for zone in (None, "UTC"):
        try:
            _iso_seconds(zone, texts[:1])  # failing on many cells is slow
            return Clock(_iso_seconds(zone, texts), True, zone is None, partial(_iso_zone, texts))
        except pa.ArrowInvalid:
            continue
    parts = _sliced(texts) or _extracted(texts)
    if parts is None:
        return _minutes_and_seconds(texts)
    hours, seconds, codes, surroundings = parts
    if len(surroundings) > _MOST_DAYS:
        return None
    tails = [tail for _, after in surroundings if (tail := _TAIL.match(after.strip()))]
    if any(tail["half"] for tail in tails):
        hours = hours % 12 + 12 * np.array([tail["half"] in ("p", "P") for tail in tails])[codes]
    seconds += hours * 3600
    # Some of the date, or all of it, may follow the time.
    whole = [
        f"{before} {tail['date']}".strip() for (before, _), tail in zip(surroundings, tails, strict=True)
    ]
    days = read_dates(codes, whole, seconds)
    if days is None and dates is not None:
        days = read_dates(*to_labels(dates), seconds)
    offsets_s = np.array(list(map(_offset_s, tails)))
    return Clock(
        seconds - offsets_s[codes] + (days.midnights_s if days else 0),
        dated=days is not None,
        local=not any(
            tail["sign"] or (days and (tail["zone"] or "").upper() in _UTC_NAMES) for tail in tails
        ),
        zone_at=lambda row: _zone(float(offsets_s[codes[row]])),
        dates=days,
    )


def _iso_seconds(zone: str | None, texts: Texts) -> Floats:
    return to_seconds(texts.cast(pa.timestamp("ns", zone)))


def _extracted(texts: Texts) -> _Parts | None:
    attempts = (kernels.extract_regex(texts, pattern) for pattern in _CLOCKS)
    fields = next((fields for fields in attempts if fields.null_count < len(fields)), None)
    if fields is None:
        return None
    before, hour, minute, second, part, after = fields.flatten()
    (first_codes, firsts), (last_codes, lasts) = to_labels(before), to_labels(after)
    pairs, codes = np.unique(first_codes.astype(np.int64) * len(lasts) + last_codes, return_inverse=True)
    seconds = to_floats(minute) * 60 + to_floats(second) + _fractions(part)
    return _Parts(
        to_floats(hour), seconds, codes, [(firsts[p // len(lasts)], lasts[p % len(lasts)]) for p in pairs]
    )


def _sliced(texts: Texts) -> _Parts | None:
    """Several times quicker, where every cell has its digits in the same places as the first."""
    offsets = offsets_of(texts)
    first = next(
        filter(None, (re.match(p.encode(), (texts[0].as_py() or "").encode()) for p in _CLOCKS)), None
    )
    if first is None or (np.diff(offsets) != first.end()).any():
        return None
    letters = np.frombuffer(texts.buffers()[2], np.uint8)[offsets[0] : offsets[-1]].reshape(len(texts), -1)
    spans = [range(*first.span(name)) for name in ("hour", "minute", "second", "part")]
    others = [at for at in range(first.end()) if not any(at in span for span in spans)]
    hours, minutes, seconds, parts = numbers = np.zeros((4, len(texts)))
    changed = np.ones(len(texts), bool)
    for start in range(0, len(texts), _BLOCK):
        rows = slice(start, start + _BLOCK)
        block = letters[rows].T.copy()
        for number, span in zip(numbers, spans, strict=True):
            digits = block[span] - ord("0")
            if (digits > 9).any():
                return None
            number[rows] = reduce(lambda total, digit: 10 * total + digit, digits, np.zeros(block.shape[1]))
        changed[rows][1:] = (block[others, 1:] != block[others, :-1]).any(axis=0)
    cells = [letters[at].tobytes() for at in np.flatnonzero(changed)[:_MOST_DAYS]]
    same_form = [first.re.match(cell) for cell in cells]
    if len(cells) == _MOST_DAYS or not all(each and each.regs == first.regs for each in same_form):
        return None
    surroundings = [(each["before"].decode(), each["after"].decode()) for each in same_form if each]
    return _Parts(
        hours, minutes * 60 + seconds + parts / 10.0 ** len(spans[3]), changed.cumsum() - 1, surroundings
    )


def is_compact_date(cell: str) -> bool:
    """20240517105850 looks like a number."""
    return _COMPACT.fullmatch(cell) is not None


def _fractions(digits: Texts) -> Floats:
    padded = kernels.utf8_rpad(kernels.utf8_slice_codeunits(digits, 0, 9), 9, "0")
    return to_floats(padded) / 1e9


def _minutes_and_seconds(texts: Texts) -> Clock | None:
    fields = kernels.extract_regex(texts, _MINUTES)
    if fields.null_count == len(fields):
        return None
    minute, second = fields.flatten()
    if len(texts) > 50 * len(texts.unique()):
        return None  # hours and minutes: a spreadsheet has cut the seconds off
    return Clock(to_floats(minute) * 60 + parse_numbers(second), dated=False, local=True)


def _offset_s(tail: re.Match[str]) -> int:
    return int(f"{tail['sign'] or ''}1") * (int(tail["hours"] or 0) * 3600 + int(tail["minutes"] or 0) * 60)


def _zone(offset_s: float) -> tzinfo:
    return timezone(timedelta(seconds=offset_s)) if abs(offset_s) < DAY_S else UTC


def _iso_zone(texts: Texts, row: int) -> tzinfo | None:
    return datetime.fromisoformat(texts[row].as_py()).tzinfo
