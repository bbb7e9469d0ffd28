"""Windows, judged."""

from collections.abc import Sequence
from dataclasses import dataclass
from functools import cached_property
from itertools import accumulate, pairwise, starmap

import numpy as np

from roadjury.engine.arrays import Bools, Floats, Ints
from roadjury.engine.fuzzy.inference import infer
from roadjury.engine.fuzzy.rules import RuleBase
from roadjury.engine.fuzzy.styles import classify
from roadjury.engine.kinematics.windows import Status, Windows
from roadjury.engine.style.profile import Profile
from roadjury.engine.style.reference import reference_speeds


@dataclass(frozen=True)
class Jury:
    """Everything that turns features into verdicts."""

    profile: Profile
    rule_base: RuleBase
    speed_limit_kmh: float | None = None
    """The user's reference speed, for windows whose log gives no limit."""


@dataclass(frozen=True, eq=False)
class Verdicts:
    """Arrays over `windows`. Scores are NaN wherever `status` is not MOVING."""

    windows: Windows
    jury: Jury
    reference_kmh: Floats
    """NaN under a profile that uses none."""
    reference_is_estimate: Bools
    inputs: Floats
    """Shape (n, 4): the features on the profile's scales."""
    score_low: Floats
    score_high: Floats
    status: Ints

    @cached_property
    def score(self) -> Floats:
        return (self.score_low + self.score_high) / 2

    @cached_property
    def style(self) -> Ints:
        return classify(self.score)

    @cached_property
    def uncertain(self) -> Bools:
        """The type-2 interval straddles a class boundary."""
        return classify(self.score_low) != classify(self.score_high)


def judge(windows: Windows, jury: Jury) -> Verdicts:
    return judge_all([windows], jury)[0]


def judge_all(trips: Sequence[Windows], jury: Jury) -> list[Verdicts]:
    """All in one inference, which for short trips is many times as quick as one for each."""
    if not trips:
        return []
    references = [_references(windows, jury) for windows in trips]
    features = np.concatenate([windows.features for windows in trips])
    status = np.concatenate([windows.status for windows in trips])
    inputs = jury.profile.inputs(features, np.concatenate([kmh for kmh, _ in references]))
    moving = status == Status.MOVING
    interval = infer(np.where(moving[:, None], inputs, np.nan), jury.profile.variables, jury.rule_base.styles)
    status = np.where(moving & interval.fires_unrated, Status.UNRATED_RULE, status)
    spans = starmap(slice, pairwise(accumulate(map(len, trips), initial=0)))
    return [
        Verdicts(windows, jury, *reference, inputs[own], interval.low[own], interval.high[own], status[own])
        for windows, reference, own in zip(trips, references, spans, strict=True)
    ]


def _references(windows: Windows, jury: Jury) -> tuple[Floats, Bools]:
    if jury.profile.uses_reference_speed:
        return reference_speeds(windows, jury.speed_limit_kmh)
    return np.full(len(windows), np.nan), np.zeros(len(windows), bool)
