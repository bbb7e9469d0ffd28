"""Notes on what a log could and could not show."""

from collections import Counter
from typing import NamedTuple

import numpy as np

from roadjury.engine.arrays import Floats
from roadjury.engine.kinematics.sampling import MAX_STEP_S, median
from roadjury.engine.kinematics.sparse import LONGEST_SCORED_STEP_S, MAX_SPARSE_STEP_S
from roadjury.engine.messages import Message
from roadjury.engine.trips.trip import Role, Trip

_STEPS_PROBED = 2000
_SHORTEST_NOTED_GAP_S = 1.0
_LEAST_NOTED_SHARE = 0.01


class Sources(NamedTuple):
    """How many moving ticks each sensor supplied. A key is a sensor's name in motion.toml."""

    speed: Counter[str]
    lateral: Counter[str]
    peaks: Counter[str]


def usual_step_s(trip: Trip) -> float:
    """The median time between samples of speed or of position, whichever comes more often."""
    step_s = np.inf
    for role in (Role.SPEED, Role.X):
        if role in trip.channels and len(time_s := trip.channels[role].time_s) > 1:
            every = len(time_s) // _STEPS_PROBED + 1
            step_s = min(step_s, float(median(time_s[1::every] - time_s[:-1:every])))
    return step_s


def describe(step_s: float, gaps_s: Floats, stops: int, sources: Sources) -> tuple[Message, ...]:
    """Notes on the log's rate, its gaps (their lengths), its unlogged stops and its sensors."""
    if step_s == np.inf:
        return (Message("motion.single_sample"),)
    if step_s > MAX_SPARSE_STEP_S:
        return (Message("motion.too_sparse", step_s=step_s, most_s=MAX_SPARSE_STEP_S),)
    if step_s > MAX_STEP_S:
        notes = [
            Message(
                "motion.sparse_scored" if step_s <= LONGEST_SCORED_STEP_S else "motion.sparse", step_s=step_s
            )
        ]
    else:
        notes = [Message("motion.rate", hz=round(1 / step_s, 0 if step_s < 0.2 else 1))]
    gaps_s = gaps_s[gaps_s >= _SHORTEST_NOTED_GAP_S]
    if len(gaps_s) == 1:
        notes.append(Message("motion.one_gap", seconds=gaps_s[0]))
    elif len(gaps_s):
        notes.append(Message("motion.gaps", count=len(gaps_s), seconds=gaps_s.sum(), longest_s=gaps_s.max()))
    if stops:
        notes.append(Message("motion.unlogged_stops", count=stops))
    moving, turning = sources.speed.total(), sources.lateral.total()
    if moving:
        notes.append(Message("motion.speed_from", sensors=_listed(sources.speed, moving)))
    if sources.peaks.total() > _LEAST_NOTED_SHARE * moving:
        notes.append(Message("motion.peaks_from", share=sources.peaks.total() / moving))
    if turning:
        notes.append(Message("motion.lateral_from", sensors=_listed(sources.lateral, moving)))
    if moving and not turning:
        notes.append(Message("motion.lateral_unknown"))
    elif moving - turning > _LEAST_NOTED_SHARE * moving:
        notes.append(Message("motion.lateral_partly_unknown", share=1 - turning / moving))
    return tuple(notes)


def _listed(counts: Counter[str], total: int) -> Message:
    sensors = [(Message(f"motion.{name}"), count / total) for name, count in counts.most_common()]
    main = [
        Message("motion.sensor_share", sensor=sensor, share=share)
        for sensor, share in sensors
        if share >= _LEAST_NOTED_SHARE
    ]
    return sensors[0][0] if len(main) < 2 else Message("motion.sensors", first=main[:-1], last=main[-1])
