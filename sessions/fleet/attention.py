"""Which drivers need attention, and why."""

from collections.abc import Mapping
from datetime import date
from itertools import compress
from typing import Any

import numpy as np
import pandas as pd

from roadjury.engine.fuzzy.styles import AGGRESSIVE, STYLE_NAMES
from roadjury.engine.messages import Message
from roadjury.engine.style.explain import CAUSES
from roadjury.sessions.report.wording import day_text, percentile_text

_MANY_TIMES_THE_REST = 1.5
"""With a year of driving, half of all drivers are clearly above the average. That is no reason by itself."""
_OVER_LIMIT_SHARE, _LEAST_LIMIT_KNOWN_S = 0.25, 600
_SEVERE = 2.0
"""A severity of twice the threshold: an emergency stop, or some 40% over the limit."""


def needing_attention(drivers: pd.DataFrame, coached_on: Mapping[str, date]) -> pd.DataFrame:
    """The rows of the drivers' table that show a habit, with their `reasons`, the most pressing first.

    One severe episode is a matter for the inbox, since anyone may have to stop for a child. It is only
    mentioned beside a habit, as is the driver's latest coaching date.
    """
    has_many = (drivers.against_rest == "higher") & (
        drivers.rate_low > _MANY_TIMES_THE_REST * drivers.rest_rate
    )
    speeds = (drivers.over_limit_share >= _OVER_LIMIT_SHARE) & (drivers.limit_known_s >= _LEAST_LIMIT_KNOWN_S)
    habits = np.column_stack([drivers["style"] == STYLE_NAMES[AGGRESSIVE], has_many, speeds])
    table, reasons = drivers.assign(habits=habits.sum(axis=1))[habits.any(axis=1)], []
    for driver, shown in zip(table.itertuples(), habits[habits.any(axis=1)], strict=True):
        reasons.append([word(driver) for word in compress((_aggressive, _many_episodes, _speeding), shown)])
        if driver.worst_unreviewed >= _SEVERE:
            reasons[-1].append(Message("casework.attention_severe"))
        if day := coached_on.get(driver.Index):
            reasons[-1].append(Message("casework.attention_coached", day=day_text(day)))
    table = table.assign(reasons=pd.Series(reasons, table.index, object))
    return table.sort_values(["habits", "percentile", "episodes_per_100km"], ascending=False).drop(
        columns="habits"
    )


def _aggressive(driver: Any) -> Message:
    percentile = percentile_text(driver.percentile_low, driver.percentile, driver.percentile_high)
    return Message("casework.attention_style", percentile=percentile)


def _many_episodes(driver: Any) -> Message:
    cause = max(CAUSES, key=lambda each: getattr(driver, f"{each}_episodes"))
    return Message(
        "casework.attention_rate",
        rate=driver.episodes_per_100km,
        rest=driver.rest_rate,
        kind=Message(f"casework.kind_{cause}"),
    )


def _speeding(driver: Any) -> Message:
    return Message("casework.attention_speeding", share=driver.over_limit_share)
