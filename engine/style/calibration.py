"""A profile that ranks against a fleet's own trips, and how well a profile separates labelled ones."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass, replace

import numpy as np

from roadjury.engine.errors import InputError
from roadjury.engine.fuzzy.styles import AGGRESSIVE, NO_STYLE
from roadjury.engine.messages import Message
from roadjury.engine.pipeline import Measured
from roadjury.engine.progress import Progress, ignore_progress
from roadjury.engine.style.everyday import STRIDE_S, spans_of
from roadjury.engine.style.fitting import fit_everyday
from roadjury.engine.style.profile import Profile
from roadjury.engine.style.summary import summarise
from roadjury.engine.style.verdicts import Jury, judge

LEAST_DRIVING_S = 420
_FOLDS = 5
_CLEARLY = 0.02


@dataclass(frozen=True)
class Separation:
    """How the ranked trips labelled aggressive compare with those labelled normal."""

    auc: float
    """The chance that an aggressive trip has a higher percentile than a normal one; 0.5 is a coin's."""
    aggressive_trips: int
    aggressive_flagged: int
    """How many of them are ranked aggressive."""
    normal_trips: int
    normal_flagged: int

    def is_better_than(self, other: "Separation") -> bool:
        """Whether the AUC and the share of right verdicts together are clearly higher."""
        return self._merit > other._merit + _CLEARLY

    @property
    def _merit(self) -> float:
        right = self.aggressive_flagged / self.aggressive_trips + 1 - self.normal_flagged / self.normal_trips
        return self.auc + right / 2

    @property
    def sentence(self) -> str:
        return str(Message("style.separation", **vars(self)))


def calibrate(trips: Sequence[Measured], profile: Profile, name: str = "fleet") -> Profile:
    """`profile`, ranking against these trips. Its sets stay, so the words keep their meaning."""
    profile = profile.for_ranking
    traces = [trip.windows.trace for trip in trips]
    if (driven_s := STRIDE_S * sum(len(spans_of(trace).middle_s) for trace in traces)) < LEAST_DRIVING_S:
        raise InputError(
            Message("style.too_little_to_calibrate", least=LEAST_DRIVING_S / 60, minutes=driven_s // 60)
        )
    fleet = fit_everyday(traces, [trip.driver for trip in trips], replace(profile, fleet=None).everyday)
    return replace(profile, name=name, fleet=fleet, sets_name=profile.sets_name or profile.name)


def separation(trips: Sequence[Measured], labels: Sequence[bool | None], jury: Jury) -> Separation:
    """Under the jury's own profile. A label is True for aggressive, False for normal, None for neither."""
    return _separation(trips, labels, dict.fromkeys(_labelled(labels), jury))


def held_out_separation(
    trips: Sequence[Measured], labels: Sequence[bool | None], jury: Jury, progress: Progress = ignore_progress
) -> Separation:
    """Under calibration: five folds of the labelled trips, each ranked by a profile fitted to all others."""
    labelled = sorted(_labelled(labels), key=lambda index: bool(labels[index]))
    juries: dict[int, Jury] = {}
    for fold in range(_FOLDS):
        progress(fold / _FOLDS)
        if held := set(labelled[fold::_FOLDS]):
            others = [each for index, each in enumerate(trips) if index not in held]
            juries |= dict.fromkeys(held, replace(jury, profile=calibrate(others, jury.profile)))
    return _separation(trips, labels, juries)


def _labelled(labels: Sequence[bool | None]) -> list[int]:
    return [index for index, label in enumerate(labels) if label is not None]


def _separation(
    trips: Sequence[Measured], labels: Sequence[bool | None], juries: Mapping[int, Jury]
) -> Separation:
    from sklearn.metrics import roc_auc_score

    summaries = {index: summarise(judge(trips[index].windows, jury)) for index, jury in juries.items()}
    rows = [(labels[index], s.percentile, s.style) for index, s in summaries.items() if s.style != NO_STYLE]
    label, percentile, style = np.array(rows, float).reshape(-1, 3).T
    aggressive = label == 1
    if aggressive.all() or not aggressive.any():
        raise InputError(Message("style.too_few_labels"))
    groups = (aggressive, ~aggressive)
    counts = [int(each.sum()) for group in groups for each in (group, style[group] == AGGRESSIVE)]
    return Separation(float(roc_auc_score(aggressive, percentile)), *counts)
