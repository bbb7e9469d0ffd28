"""Finds, for a rule, five seconds of driving that a car can do and that fire that rule most strongly.

Each input aims at the middle of its term's range. Every shape of drive is scaled to those aims, at several
speeds. The most promising drives are then measured as a log would be, and the nearest is kept.
"""

from pathlib import Path
from typing import NamedTuple

import numpy as np

from roadjury.engine.arrays import Floats
from roadjury.engine.cards.drive import Drive
from roadjury.engine.cards.ranges import rule_ranges
from roadjury.engine.cards.shapes import Driven, Shapes, all_shapes, drive_shapes
from roadjury.engine.fuzzy.rules import RULE_LEVELS
from roadjury.engine.kinematics.estimate import estimate_motion
from roadjury.engine.kinematics.windows import window_features
from roadjury.engine.style.profile import Profile
from roadjury.engine.trips.trip import Channel, Trip

_SPEED_SHIFTS = np.array([0.0, 0.3, 0.55, 0.75, 0.94])
"""How far the speed may move from the middle of its range towards the top."""
_WEIGHTS = np.array([0.5, 1, 1, 1])
"""Of each input's squared distance from its aim, in half ranges. These distances add up to a drive's cost."""
_LATER_TIMING_COST, _QUICKER_WEAVE_COST = 0.01, 0.002
_WRONG_TREND_COST = 2.0
"""For ending slower although the acceleration is the stronger term, or faster although the braking is."""
_SURGE_COST, _PLAIN_SURGE = 0.5, 2.0
"""For a top speed beyond this multiple of the mean, which makes a slow drive look fast."""
_OUT_OF_RANGE_COST, _EDGE_OF_RANGE = 10.0, 0.97
_GOOD_ENOUGH = 0.02
"""The search ends once no drive that is left promises to cost this much less."""
_MOST_TRIES = 24


class Staged(NamedTuple):
    drive: Drive
    values: Floats
    """Shape (4,): what RoadJury measures in the drive, in the profile's `units`."""


def stage(profile: Profile, rule: int, limit_kmh: float) -> Staged:
    """The drive that comes nearest to the middle of the rule's four terms."""
    return _Search(profile, rule, limit_kmh).run()


def measure_drive(drive: Drive, profile: Profile) -> Floats:
    """Shape (4,): the values that the analysis finds in the drive's log, in the profile's `units`."""
    channels = {role: Channel(drive.time_s, values, role) for role, values in drive.signals().items()}
    windows = window_features(estimate_motion(Trip("", Path(), channels, drive.duration_s)))
    return np.nan_to_num(profile.values_used(windows.features, windows.peaks_ms2)[0])


class _Search:
    def __init__(self, profile: Profile, rule: int, limit_kmh: float) -> None:
        self._profile, self._limit_kmh = profile, limit_kmh
        low, high = rule_ranges(profile, rule)
        self._aim, self._half_range = (low + high) / 2, np.maximum((high - low) / 2, 1e-9)
        self._trend = np.sign(RULE_LEVELS[rule, 1] - RULE_LEVELS[rule, 2])

    def run(self) -> Staged:
        shapes, wanted = self._candidates()
        promised = self._costs(shapes, drive_shapes(shapes, wanted, self._profile.uses_peaks))
        tried: list[tuple[float, Staged]] = []
        # Shapes whose limits were not reached give one and the same drive, at the same cost.
        for row in np.unique(promised, return_index=True)[1][:_MOST_TRIES]:
            if any(cost < promised[row] + _GOOD_ENOUGH for cost, _ in tried):
                break
            tried += self._measured(shapes.only(row[None]), wanted[row, None])
        return min(tried, key=lambda each: each[0])[1]

    def _candidates(self) -> tuple[Shapes, Floats]:
        """Every shape at every speed, with the four values that it aims at."""
        shapes = all_shapes(self._profile.uses_peaks)
        rows, shifts = np.indices((len(shapes.timing), len(_SPEED_SHIFTS))).reshape(2, -1)
        aims = np.tile(self._aim, (len(rows), 1))
        aims[:, 0] += _SPEED_SHIFTS[shifts] * self._half_range[0]
        return shapes.only(rows), self._profile.measured(aims, np.full(len(aims), self._limit_kmh))

    def _measured(self, shape: Shapes, wanted: Floats) -> list[tuple[float, Staged]]:
        """One shape's drive with its true cost, and again with the estimate's error allowed for."""
        results, gains = [], np.ones(4)
        shown_limit_kmh = self._limit_kmh if self._profile.uses_reference_speed else None
        for _ in range(2):
            driven = drive_shapes(shape, wanted / gains, self._profile.uses_peaks)
            drive = Drive(driven.speed_ms[0], driven.lateral_ms2[0], shown_limit_kmh)
            values = measure_drive(drive, self._profile)
            [cost] = self._costs(shape, driven._replace(values=values[None]))
            results.append((float(cost), Staged(drive, values)))
            gains[1:] = np.clip(values[1:] / np.maximum(driven.values[0, 1:], 1e-9), 0.5, 2)
        return results

    def _costs(self, shapes: Shapes, driven: Driven) -> Floats:
        inputs = self._profile.inputs(driven.values, np.full(len(driven.values), self._limit_kmh))
        away = np.abs(inputs - self._aim) / self._half_range
        gained_ms = driven.speed_ms[:, -1] - driven.speed_ms[:, 0]
        surge = driven.speed_ms.max(axis=1) / driven.speed_ms.mean(axis=1)
        return (
            away**2 @ _WEIGHTS
            + _OUT_OF_RANGE_COST * (away > _EDGE_OF_RANGE).sum(axis=1)
            + _WRONG_TREND_COST * (gained_ms * self._trend < 0)
            + _SURGE_COST * np.maximum(surge - _PLAIN_SURGE, 0)
            + _LATER_TIMING_COST * shapes.timing
            + _QUICKER_WEAVE_COST * shapes.rhythm
        )
