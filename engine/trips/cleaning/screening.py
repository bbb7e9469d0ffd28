"""The first steps of cleaning, which every sensor shares."""

from functools import reduce
from operator import and_

import numpy as np

from roadjury.engine.arrays import Bools
from roadjury.engine.trips.cleaning.repeated_values import at_sensor_rate, on_own_clock, one_per_time
from roadjury.engine.trips.columns.column_roles import Aid
from roadjury.engine.trips.columns.series import Samples, Sensor, Stream, quantile
from roadjury.engine.trips.findings import Findings

_WORST_ACCURACY_M = 30.0
_FEWEST_SATELLITES = 3


def flagged_bad(stream: Stream, *flags: Aid) -> Bools:
    """The rows that the logger itself disowns. A flag that is never good is a column that it never fills."""
    bad = np.zeros(len(stream.time_s), bool)
    for flag in flags:
        values = stream.first(flag)
        if values is None:
            continue
        if flag is Aid.ACCURACY:
            disowned = (values < 0) | (values > max(_WORST_ACCURACY_M, 3 * quantile(values[values > 0])))
        else:
            disowned = values < (_FEWEST_SATELLITES if flag is Aid.SATELLITES else 1)
        if flag in (Aid.VALID, Aid.SPEED_VALID, Aid.FIX_VALID) or not (disowned | np.isnan(values)).all():
            bad |= disowned
    return bad


def without_fix(stream: Stream, flag: Aid) -> Bools:
    return flagged_bad(stream, flag, Aid.VALID, Aid.FIX, Aid.SATELLITES, Aid.ACCURACY)


def fresh_samples(
    sensor: Sensor,
    samples: Samples,
    faults: dict[str, Bools],
    clock: Aid | None,
    findings: Findings,
    resting: Bools | None = None,
) -> Samples:
    """The samples without empty cells, repeats and the `faults`: masks of rows by their message code."""
    good = reduce(and_, map(np.isfinite, samples.axes))
    for what, bad in faults.items():
        if bad.any():
            findings.drop(np.count_nonzero(bad & good), what)
            good &= ~bad
    samples = samples.keep(good)
    if samples.size < 2:
        return samples
    stamps_s = sensor.stream.first(clock) if clock else None
    if stamps_s is not None:
        stamped = on_own_clock(samples, stamps_s[good], None if resting is None else resting[good])
        if stamped is not None:
            samples = stamped
    return at_sensor_rate(one_per_time(samples))
