"""What a log could and could not tell, in plain sentences."""

from collections import Counter
from typing import NamedTuple

import numpy as np

from roadjury.engine.arrays import Floats
from roadjury.engine.kinematics.sampling import MAX_STEP_S, median
from roadjury.engine.trips.trip import Role, Trip

_STEPS_PROBED = 2000
_SHORTEST_NOTED_GAP_S = 1.0


class Sources(NamedTuple):
    """How many moving ticks each sensor supplied."""

    speed: Counter[str]
    lateral: Counter[str]


def usual_step_s(trip: Trip) -> float:
    """The median time between samples of speed or of position, whichever comes more often."""
    step_s = np.inf
    for role in (Role.SPEED, Role.X):
        if role in trip.channels and len(time_s := trip.channels[role].time_s) > 1:
            every = len(time_s) // _STEPS_PROBED + 1
            step_s = min(step_s, float(median(time_s[1::every] - time_s[:-1:every])))
    return step_s


def describe(step_s: float, gaps_s: Floats, sources: Sources) -> tuple[str, ...]:
    if step_s == np.inf:
        return ("Too sparse: the log has a single sample.",)
    if step_s > MAX_STEP_S:
        return (f"Too sparse: a sample every {step_s:,.1f} s, but windows need one every {MAX_STEP_S} s.",)
    notes = [f"Logged at {round(1 / step_s, 0 if step_s < 0.2 else 1):g} Hz."]
    lengths_s = [length for length in (gaps_s[1] - gaps_s[0]).tolist() if length >= _SHORTEST_NOTED_GAP_S]
    if len(lengths_s) == 1:
        notes.append(f"One gap, of {lengths_s[0]:,.0f} s.")
    elif lengths_s:
        notes.append(
            f"{len(lengths_s):,} gaps, {sum(lengths_s):,.0f} s in all, the longest {max(lengths_s):,.0f} s."
        )
    moving, turning = sources.speed.total(), sources.lateral.total()
    if moving:
        notes.append(f"Speed, acceleration and braking come from {_listed(sources.speed, moving)}.")
    if turning:
        notes.append(f"Lateral jerk (swerving) comes from {_listed(sources.lateral, moving)}.")
    if moving - turning > 0.01 * moving:
        part = f" for {1 - turning / moving:.0%} of the drive" if turning else ""
        notes.append(
            f"Lateral jerk (swerving) is unknown{part}: no position, heading or usable lateral sensor. "
            "Those verdicts allow for any swerving, so their bands are wide."
        )
    return tuple(notes)


def _listed(counts: Counter[str], total: int) -> str:
    main = [(name, count / total) for name, count in counts.most_common() if count >= 0.01 * total]
    if len(main) < 2:
        return counts.most_common(1)[0][0]
    *first, last = (f"{name} ({share:.0%})" for name, share in main)
    return f"{', '.join(first)} and {last}"
