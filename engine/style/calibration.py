"""A profile fitted to a fleet's own trips, and how well a profile separates labelled ones."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass, replace

import numpy as np

from roadjury.engine.arrays import Bools, Floats
from roadjury.engine.errors import InputError
from roadjury.engine.fuzzy.styles import AGGRESSIVE
from roadjury.engine.kinematics.windows import Status, Windows
from roadjury.engine.progress import Progress, ignore_progress
from roadjury.engine.style.placing import pace_variable, size_variable
from roadjury.engine.style.profile import Profile, load_profile
from roadjury.engine.style.reference import reference_speeds
from roadjury.engine.style.verdicts import Jury, judge

LEAST_WINDOWS = 100
_FOLDS = 5
_USUAL_PACE = (0.7, 100.0)
"""The quantile of a fleet's pace that is put at this percentage of the reference speed."""
_PACE_STRETCH = (0.96, 1.15)
"""Within these bounds, keeping to the limit is never very fast, and 45% over it always is."""


@dataclass(frozen=True)
class Separation:
    """How trips labelled aggressive compare with those labelled normal."""

    auc: float
    """The chance that an aggressive trip scores above a normal one; 0.5 is no better than a coin."""
    aggressive_share: float
    """Of the aggressive trips' windows, those judged aggressive."""
    normal_share: float
    aggressive_trips: int
    normal_trips: int

    @property
    def sentence(self) -> str:
        return (
            f"AUC {self.auc:.2f}; {self.aggressive_share:.0%} of windows are aggressive in the "
            f"{self.aggressive_trips} labelled aggressive, against {self.normal_share:.0%} in the "
            f"{self.normal_trips} labelled normal."
        )


def calibrate(trips: Sequence[Windows], name: str = "fleet", speed_limit_kmh: float | None = None) -> Profile:
    """The `road` profile with its sets moved to the quantiles of these trips' moving windows.

    How size depends on speed is not refitted. A fleet's fastest windows are its hastiest drivers',
    and a yardstick taken from them would excuse them.
    """
    road = load_profile("road")
    moving = [each.status == Status.MOVING for each in trips]
    if (count := sum(map(np.count_nonzero, moving))) < LEAST_WINDOWS:
        raise InputError(
            f"Calibrating needs at least {LEAST_WINDOWS} windows of driving; these trips have {count}."
        )
    inputs = np.concatenate(
        [
            road.inputs(each.features, reference_speeds(each, speed_limit_kmh)[0])[chosen]
            for each, chosen in zip(trips, moving, strict=True)
        ]
    )
    quantile, pace = _USUAL_PACE
    variables = [pace_variable(float(np.clip(np.quantile(inputs[:, 0], quantile) / pace, *_PACE_STRETCH)))]
    for variable, sizes in zip(road.variables[1:], inputs[:, 1:].T, strict=True):
        known = sizes[~np.isnan(sizes)]
        variables.append(size_variable(variable.name, known) if len(known) >= LEAST_WINDOWS else variable)
    return replace(road, name=name, variables=tuple(variables))


def separation(trips: Sequence[Windows], labels: Sequence[bool | None], jury: Jury) -> Separation:
    """Under the jury's own profile. A label is True for aggressive, False for normal, None for neither."""
    return _separation(trips, labels, dict.fromkeys(_labelled(labels), jury))


def held_out_separation(
    trips: Sequence[Windows], labels: Sequence[bool | None], jury: Jury, progress: Progress = ignore_progress
) -> Separation:
    """Under calibration: five folds of the labelled trips, each judged by a profile fitted to all others."""
    labelled = sorted(_labelled(labels), key=lambda index: bool(labels[index]))
    juries: dict[int, Jury] = {}
    for fold in range(_FOLDS):
        progress(fold / _FOLDS)
        if held := set(labelled[fold::_FOLDS]):
            others = [each for index, each in enumerate(trips) if index not in held]
            profile = calibrate(others, speed_limit_kmh=jury.speed_limit_kmh)
            juries |= dict.fromkeys(held, replace(jury, profile=profile))
    return _separation(trips, labels, juries)


def auc(scores: Floats, positive: Bools) -> float:
    """The area under the ROC curve; a tie counts half."""
    negatives, positives = np.sort(scores[~positive]), scores[positive]
    below = negatives.searchsorted(positives, "left") + negatives.searchsorted(positives, "right")
    return float(below.mean() / 2 / len(negatives))


def _labelled(labels: Sequence[bool | None]) -> list[int]:
    return [index for index, label in enumerate(labels) if label is not None]


def _separation(
    trips: Sequence[Windows], labels: Sequence[bool | None], juries: Mapping[int, Jury]
) -> Separation:
    rows = []
    for index, jury in juries.items():
        verdicts = judge(trips[index], jury)
        if scored := np.count_nonzero(verdicts.status == Status.MOVING):
            rows.append(
                (labels[index], np.nanmean(verdicts.score), (verdicts.style == AGGRESSIVE).sum(), scored)
            )
    label, score, flagged, windows = np.array(rows, float).reshape(-1, 4).T
    aggressive = label == 1
    if aggressive.all() or not aggressive.any():
        raise InputError("Label at least one scored trip as normal and one as aggressive.")
    shares = (float(flagged[group].sum() / windows[group].sum()) for group in (aggressive, ~aggressive))
    return Separation(
        auc(score, aggressive), next(shares), next(shares), int(aggressive.sum()), int((~aggressive).sum())
    )
