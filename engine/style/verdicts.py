"""The jury, and its verdict on each window."""

import hashlib
from collections.abc import Sequence
from dataclasses import dataclass
from functools import cached_property
from itertools import accumulate, pairwise, starmap

import numpy as np

from roadjury.engine.arrays import Bools, Floats, Ints
from roadjury.engine.fuzzy.inference import Interval, infer
from roadjury.engine.fuzzy.rules import RuleBase
from roadjury.engine.fuzzy.styles import classify
from roadjury.engine.kinematics.windows import LimitSource, Status, Windows
from roadjury.engine.messages import Message
from roadjury.engine.style.profile import Profile
from roadjury.engine.style.reference import limits_of, reference_speeds

_SLOWING_S = 10
"""The time allowed for slowing down to a lower limit, which a map may also place a little early."""
_LIMIT_REACH_S = 5
"""A window's limit is trusted for this long before and after it."""
JUDGING_VERSION = 3
"""Raise it when the same windows and jury would give another summary, so that kept ones are renewed."""


@dataclass(frozen=True)
class Jury:
    """Everything that turns a trip's windows into verdicts, episodes and a rank."""

    profile: Profile
    rule_base: RuleBase
    speed_limit_kmh: float | None = None
    """The study's limit, for windows that have none of their own."""

    @cached_property
    def key(self) -> str:
        """Equal for juries that give the same results, so results can be kept under it."""
        rules = self.rule_base
        doubts = [styles.tolist() for styles in rules.doubted_styles]
        parts = JUDGING_VERSION, self.profile.to_json(), self.profile.everyday, rules.fingerprint, doubts
        return hashlib.sha256(repr((parts, self.speed_limit_kmh)).encode()).hexdigest()[:16]

    @property
    def notes(self) -> list[Message]:
        """What every result of this jury must say."""
        rules, label = self.rule_base, self.profile.label
        notes = [Message("style.earlier_profile")] if self.profile.ordinary else []
        if self.profile.for_ranking is not self.profile:
            notes.append(Message("style.ranked_by_default"))
        if rules.rated_under not in (None, label):
            notes.append(
                Message("style.other_profile", rules=rules.name, rated_under=rules.rated_under, profile=label)
            )
        return notes

    def score(self, inputs: Floats) -> Interval:
        """The type-2 interval of each row of `inputs`, shape (n, 4), which are on the profile's scales."""
        return infer(inputs, self.profile.variables, self.rule_base.styles)


@dataclass(frozen=True, eq=False)
class Verdicts:
    """Arrays over `windows`. Scores are NaN wherever `status` is not MOVING."""

    windows: Windows
    jury: Jury
    limit_kmh: Floats
    """The real limit, which alone speeding is judged against. NaN if unknown; infinite if there is none."""
    limit_source: Ints
    reference_kmh: Floats
    """The limit, or an estimate in its place. NaN under a profile that uses none."""
    values: Floats
    """Shape (n, 4): the measured values that the terms stand for, in the profile's `units`."""
    inputs: Floats
    """Shape (n, 4): those values on the profile's scales."""
    score_low: Floats
    score_high: Floats
    status: Ints

    @cached_property
    def reference_is_estimate(self) -> Bools:
        return ~np.isfinite(self.limit_kmh) & self.jury.profile.uses_reference_speed

    @cached_property
    def score(self) -> Floats:
        return (self.score_low + self.score_high) / 2

    @cached_property
    def style(self) -> Ints:
        return classify(self.score)

    @cached_property
    def uncertain(self) -> Bools:
        """Whether the type-2 interval straddles a class boundary, or one of the next two doubts holds."""
        straddles = classify(self.score_low) != classify(self.score_high)
        return straddles | self.hangs_on_one_expert | self.lacks_peaks

    @cached_property
    def lacks_peaks(self) -> Bools:
        """Whether the window was scored from its means, the log being too sparse or short to show peaks."""
        return (self.status == Status.MOVING) & np.isnan(self.windows.peaks_ms2[:, 0])

    @cached_property
    def hangs_on_one_expert(self) -> Bools:
        """Whether the style would be another under the rule base's `low` or `high` values."""
        hangs, scored = np.zeros(len(self.status), bool), self.status == Status.MOVING
        for styles in self.jury.rule_base.doubted_styles:
            score = infer(self.inputs[scored], self.jury.profile.variables, styles).score
            hangs[scored] |= classify(score) != self.style[scored]
        return hangs

    @cached_property
    def window_of_second(self) -> Ints:
        """For each second of the windows' trace, the nearest window."""
        return self.windows.nearest(self.windows.trace.time_s + 0.5)

    @cached_property
    def allowed_kmh(self) -> Floats:
        """For each second of the windows' trace, the real limit, or a higher one that has only just ended."""
        time_s, own = self.windows.trace.time_s, self.window_of_second
        if not len(self.windows):
            return np.full(len(time_s), np.nan)
        # Long windows leave up to a minute at the trip's end uncovered, which may be on another road.
        beyond_s = np.maximum(self.windows.start_s[own] - time_s, time_s - self.windows.end_s[own])
        is_for_whole_trip = np.isin(self.limit_source[own], (LimitSource.STUDY, LimitSource.TRIP))
        limit_kmh = np.where(is_for_whole_trip | (beyond_s <= _LIMIT_REACH_S), self.limit_kmh[own], np.nan)
        earlier_kmh = limit_kmh[time_s.searchsorted(time_s - _SLOWING_S)]
        return np.where(earlier_kmh > limit_kmh, earlier_kmh, limit_kmh)

    @cached_property
    def over_limit_kmh(self) -> Floats:
        """For each second of the windows' trace, its speed less `allowed_kmh`."""
        return self.windows.trace.speed_kmh - self.allowed_kmh


def judge(windows: Windows, jury: Jury) -> Verdicts:
    return judge_all([windows], jury)[0]


def judge_all(trips: Sequence[Windows], jury: Jury) -> list[Verdicts]:
    """The verdicts on each trip, from one inference, which for short trips is many times as quick."""
    if not trips:
        return []
    profile, limits = jury.profile, [limits_of(windows, jury.speed_limit_kmh) for windows in trips]
    limit_kmh, source = (np.concatenate(parts) for parts in zip(*limits, strict=True))
    reference_kmh = np.full(len(limit_kmh), np.nan)
    if profile.uses_reference_speed:
        reference_kmh = np.concatenate(
            list(map(reference_speeds, trips, (each.limit_kmh for each in limits)))
        )
    values = np.concatenate([profile.values_used(each.features, each.peaks_ms2) for each in trips])
    inputs = profile.inputs(values, reference_kmh, ~np.isfinite(limit_kmh))
    status = np.concatenate([windows.status for windows in trips])
    moving = status == Status.MOVING
    interval = jury.score(inputs[moving])
    low, high = np.full((2, len(status)), np.nan)
    low[moving], high[moving] = interval.low, interval.high
    status[moving] = np.where(interval.fires_unrated, Status.UNRATED_RULE, Status.MOVING)
    arrays = limit_kmh, source, reference_kmh, values, inputs, low, high, status
    spans = starmap(slice, pairwise(accumulate(map(len, trips), initial=0)))
    return [
        Verdicts(windows, jury, *(array[own] for array in arrays))  # type: ignore[arg-type]
        for windows, own in zip(trips, spans, strict=True)
    ]
