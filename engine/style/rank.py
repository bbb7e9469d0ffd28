"""How a person drives: a percentile among everyday driving at like speeds, from the panel's own values.

The excess of a span of driving is the panel's value for it, less the value for the same speed driven
smoothly. A trip's excess is set beside that of everyday driving under the same rules and sets.
"""

import math
from collections.abc import Mapping
from dataclasses import replace
from functools import lru_cache
from typing import Any, NamedTuple

import numpy as np

from roadjury.engine.arrays import Bools, Floats, Ints
from roadjury.engine.fuzzy.inference import panel_value
from roadjury.engine.fuzzy.rules import RuleBase
from roadjury.engine.fuzzy.styles import AGGRESSIVE, CALM, MODERATE, NO_STYLE, STYLE_NAMES
from roadjury.engine.style.everyday import LONGEST_RANKED_STEP_S, STRIDE_S, linear_weights, spans_of
from roadjury.engine.style.profile import AT_REFERENCE, Profile
from roadjury.engine.style.verdicts import Verdicts, judge

CALM_BELOW, AGGRESSIVE_FROM = 25.0, 90.0
"""Percentiles."""
NOT_ENOUGH = "not enough driving"
RANK_NAMES = (*STYLE_NAMES, NOT_ENOUGH)
"""Indexed by a style, which may be `NO_STYLE`."""
ENOUGH_S, ENOUGH_IF_CLEAR_S = 150.0, 60.0
"""Driving needed for a rank; the lesser amount is enough if the whole interval is aggressive."""
_LEAST_RELIABILITY = 0.1
"""With a smaller share of its variance due to the driver, a rank would be chance."""
_INTERVAL_DEVIATIONS = 1.645
"""For a 90% interval."""
_MEMORY_S = 15.0
"""Driving this long counts as one independent observation, as halves of real trips show."""
_SPEEDING_UNIT = 1 / 9
"""Speeding by one step of the nine-term scale throughout weighs as much as everyday manoeuvres do."""
_SPEED_INPUTS = 33
_SMOOTH_INPUTS = 641
"""How finely the speed input's scale is tabulated, for everyday driving and for smooth driving."""
_NEGLIGIBLE = 1e-9

_erf = np.vectorize(math.erf, otypes=[float])


class RankSums(NamedTuple):
    """Sums over ranked seconds, which add up over trips."""

    ranked_s: float = 0.0
    excess: float = 0.0
    """From accelerating and braking, which every log shows."""
    expected: float = 0.0
    """The excess of everyday driving at the same speeds."""
    spread: float = 0.0
    """How much more a trip would have that is one standard deviation brisker."""
    chance_variance: float = 0.0
    """The variance that the luck of traffic gives to `excess`."""
    cornering_excess: float = 0.0
    """What cornering adds to the panel's value where it was seen, less what it adds in everyday driving."""
    speeding_excess: float = 0.0
    """The panel's value for the speed, less that for keeping to the limit."""


class Ranks(NamedTuple):
    """Percentiles from 0 to 100. They are NaN, and the style is `NO_STYLE`, with not enough driving."""

    style: Ints
    percentile: Floats
    percentile_low: Floats
    percentile_high: Floats


def rank_sums(verdicts: Verdicts, seconds: Bools | slice = slice(None)) -> RankSums:
    """The sums for a trip, or for the chosen seconds of its trace."""
    windows, profile, rule_base = verdicts.windows, verdicts.jury.profile.for_ranking, verdicts.jury.rule_base
    if profile is not verdicts.jury.profile:
        verdicts = judge(windows, replace(verdicts.jury, profile=profile))
    spans = spans_of(windows.trace.only(seconds))
    if not (len(spans.middle_s) and len(windows)):
        return RankSums()
    own, model = windows.nearest(spans.middle_s), _everyday_model(profile, rule_base)
    values = np.array([spans.speed_kmh, spans.accel_ms2, -spans.accel_ms2, np.zeros(len(own))]).T.clip(0)
    inputs = profile.inputs(values, verdicts.reference_kmh[own], verdicts.reference_is_estimate[own])
    value, smooth = panel_value(inputs, profile.variables, rule_base.values), model.smooth_value(inputs[:, 0])
    expected, spread, variance, usual_cornering = model.moments(spans.speed_kmh, inputs[:, 0])
    # Sparse fixes catch or miss each manoeuvre by chance.
    variance *= _MEMORY_S * (1 + (spans.step_s - 1) / LONGEST_RANKED_STEP_S)
    cornering = np.zeros(len(own))
    if profile.uses_peaks:
        bends = spans.lateral_ms2 > profile.variables[3].terms[0].lower[2]
        bent = np.column_stack([inputs[bends, :3], spans.lateral_ms2[bends]])
        cornering[bends] = panel_value(bent, profile.variables, rule_base.values) - value[bends]
        cornering = np.where(np.isnan(spans.lateral_ms2), 0, np.nan_to_num(cornering - usual_cornering))
    speeding = np.fmax(smooth - model.smooth_value(np.minimum(inputs[:, 0], AT_REFERENCE)), 0)
    parts = np.array([np.ones(len(own)), value - smooth, expected, spread, variance, cornering, speeding])
    return RankSums(*(STRIDE_S * parts[:, ~np.isnan(parts.sum(axis=0))].sum(axis=1)).tolist())


def ranks(sums: Mapping[str, Any]) -> Ranks:
    """The ranks of groups, from each field of `RankSums` as an array over the groups: a DataFrame will do.

    The percentile is among everyday drives of the same length, by a normal model. Short drives differ more by
    chance, so the same briskness lies nearer to 50 among them. The interval is that of the lasting habit.
    """
    ranked_s, excess, expected, spread, variance, cornering, speeding = (
        np.asarray(sums[name], float) for name in RankSums._fields
    )
    with np.errstate(invalid="ignore", divide="ignore"):
        # As the root of a sum of squares, the worst of the three mostly decides.
        parts = np.maximum([excess, cornering, expected * speeding / ranked_s / _SPEEDING_UNIT], 0)
        together = np.sqrt((parts**2).sum(axis=0))
        # Chance plays less of a part in driving that is smoother than everyday driving.
        variance = variance * np.minimum((1 + together / expected) / 2, 1) ** 2
        reliability = spread**2 / (spread**2 + variance)
        deviations = (together - expected) / np.sqrt(spread**2 + variance)
        margin = _INTERVAL_DEVIATIONS * np.sqrt(variance)
        least, most = (together - expected + np.multiply.outer([-1, 1], margin)) / spread
    bounded = np.array([deviations, np.minimum(least, deviations), np.maximum(most, deviations)])
    middle, low, high = 50 + 50 * _erf(bounded / math.sqrt(2))
    is_clear = (ranked_s >= ENOUGH_IF_CLEAR_S) & (low >= AGGRESSIVE_FROM)
    is_enough = (ranked_s >= ENOUGH_S) & (reliability >= _LEAST_RELIABILITY)
    is_ranked = (is_enough | is_clear) & (spread > _NEGLIGIBLE * ranked_s)
    middle, low, high = np.where(is_ranked, [middle, low, high], np.nan).round(1)
    cases = [~is_ranked, middle < CALM_BELOW, middle < AGGRESSIVE_FROM]
    return Ranks(np.select(cases, [NO_STYLE, CALM, MODERATE], AGGRESSIVE), middle, low, high)


class _EverydayModel:
    """Everyday driving's excess under one profile and rule base, tabulated by speed and by speed input."""

    def __init__(self, profile: Profile, rule_base: RuleBase) -> None:
        self._profile, self._values, everyday = profile, rule_base.values, profile.everyday
        top = profile.variables[0].top
        self._smooth_inputs = np.linspace(0, top, _SMOOTH_INPUTS)
        self._smooth = panel_value(
            np.outer(self._smooth_inputs, (1, 0, 0, 0)), profile.variables, self._values
        )
        self._speed_inputs = np.linspace(0, top, _SPEED_INPUTS)
        along = self._tabulate({1: everyday.accelerating, 2: everyday.braking})
        self._moments = np.concatenate([along, self._tabulate({3: everyday.cornering})[:1]])

    def smooth_value(self, speed_input: Floats) -> Floats:
        return np.interp(speed_input, self._smooth_inputs, self._smooth)

    def moments(self, speed_kmh: Floats, speed_input: Floats) -> Floats:
        """Shape (4, n): the excess's mean, rise by one deviation and variance; and cornering's mean."""
        column = np.rint(np.interp(speed_input, self._speed_inputs, np.arange(_SPEED_INPUTS))).astype(int)
        weights = linear_weights(speed_kmh, self._profile.everyday.speed_kmh)
        return np.einsum("msn,ns->mn", self._moments[:, :, column], weights)

    def _tabulate(self, shares_by_input: Mapping[int, Any]) -> Floats:
        """Shape (3, speeds, speed inputs): the moments of the manoeuvres that share the time as given."""
        everyday = self._profile.everyday
        shares = np.hstack(list(shares_by_input.values()))[:, None]
        sizes = np.vstack([np.outer(everyday.size_ms2, np.eye(4)[each]) for each in shares_by_input])
        usual, brisker = (self._excess(gain * sizes) for gain in (1, 1 + everyday.spread))

        def mean(values: Floats) -> Floats:
            with np.errstate(invalid="ignore"):
                return np.nansum(shares * values, axis=2) / (shares * ~np.isnan(values)).sum(axis=2)

        return np.array([mean(usual), mean(brisker) - mean(usual), mean(usual**2) - mean(usual) ** 2])

    def _excess(self, sizes: Floats) -> Floats:
        """Shape (speeds, speed inputs, manoeuvres), for `sizes` of shape (manoeuvres, 4)."""
        profile = self._profile
        values = np.tile(sizes, (len(profile.everyday.speed_kmh), 1, 1))
        values[:, :, 0] = np.array(profile.everyday.speed_kmh)[:, None]
        scaled = profile.inputs(values.reshape(-1, 4), values[:, :, 0].ravel()).reshape(values.shape)
        inputs = np.repeat(scaled[:, None], _SPEED_INPUTS, axis=1)
        inputs[..., 0] = self._speed_inputs[:, None]
        value = panel_value(inputs.reshape(-1, 4), profile.variables, self._values).reshape(inputs.shape[:3])
        return value - self.smooth_value(self._speed_inputs)[:, None]


_everyday_model = lru_cache(maxsize=16)(_EverydayModel)
