"""Which drivers need attention, and why."""

from itertools import compress
from typing import Any

import numpy as np
import pandas as pd

from roadjury.engine.fuzzy.styles import AGGRESSIVE, STYLE_NAMES
from roadjury.engine.messages import Message
from roadjury.engine.style.explain import CAUSES

_MANY_TIMES_THE_REST = 1.5
"""With a year of driving, half of all drivers are clearly above the average. That is no reason by itself."""
_OVER_LIMIT_SHARE, _LEAST_LIMIT_KNOWN_S = 0.25, 600
_SEVERE = 2.0
"""A severity of twice the threshold: an emergency stop, or some 40% over the limit."""
_WEIGHT_OF_A_MOMENT = 0.5
"""Beside that of a habit."""


def needing_attention(drivers: pd.DataFrame) -> pd.DataFrame:
    """The rows of the drivers' table that give a reason, with their `reasons`, the most pressing first."""
    has_many = (drivers.against_rest == "higher") & (
        drivers.rate_low > _MANY_TIMES_THE_REST * drivers.rest_rate
    )
    speeds = (drivers.over_limit_share >= _OVER_LIMIT_SHARE) & (drivers.limit_known_s >= _LEAST_LIMIT_KNOWN_S)
    is_aggressive, has_severe = (
        drivers["style"] == STYLE_NAMES[AGGRESSIVE],
        drivers.worst_unreviewed >= _SEVERE,
    )
    signs = np.column_stack([is_aggressive, has_many, speeds, has_severe])
    wordings, weights = (_aggressive, _many_episodes, _speeding, _severe), (1, 1, 1, _WEIGHT_OF_A_MOMENT)
    table = drivers.assign(weight=signs @ weights)[signs.any(axis=1)]
    reasons = [
        [word(row) for word in compress(wordings, shown)]
        for row, shown in zip(table.itertuples(), signs[signs.any(axis=1)], strict=True)
    ]
    table = table.assign(reasons=pd.Series(reasons, table.index, object))
    order = ["weight", "percentile", "episodes_per_100km"]
    return table.sort_values(order, ascending=False).drop(columns="weight")


def _aggressive(driver: Any) -> Message:
    low, percentile, high = driver.percentile_low, driver.percentile, driver.percentile_high
    return Message("casework.attention_style", percentile=percentile, low=low, high=high)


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


def _severe(driver: Any) -> Message:
    return Message("casework.attention_severe", severity=driver.worst_unreviewed)
