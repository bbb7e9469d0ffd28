"""Quantities as people read them."""

import re
from math import ceil, floor

_TICK_STEPS_S = (1, 2, 5, 10, 15, 30, 60, 120, 300, 600, 900, 1800, 3600, 7200, 21600, 86400)


def clock(seconds: float) -> str:
    """m:ss, or h:mm:ss from one hour."""
    minutes, second = divmod(round(max(seconds, 0)), 60)
    hour, minute = divmod(minutes, 60)
    return f"{hour}:{minute:02}:{second:02}" if hour else f"{minute}:{second:02}"


def clock_ticks(start_s: float, end_s: float, most_steps: float) -> list[float]:
    """Round times for an axis."""
    least_s = (end_s - start_s) / most_steps
    step_s = next((step for step in _TICK_STEPS_S if step >= least_s), least_s)
    return [number * step_s for number in range(ceil(start_s / step_s), floor(end_s / step_s) + 1)]


def counted(count: int, noun: str) -> str:
    return f"{count:,} {plural(count, noun)}"


def plural(count: int, noun: str) -> str:
    return noun + "s" * (count != 1)


def natural_key(name: str) -> list[str]:
    """Sorts "trip 2" before "Trip 10"."""
    parts = re.split(r"(\d+)", name.casefold())
    return [*(part.zfill(20) if part.isdigit() else part for part in parts), name]


def readable(name: object) -> str:
    """A file's name or path as text that can be stored and shown, even if its bytes are not UTF-8."""
    return str(name).encode(errors="surrogateescape").decode(errors="replace")
