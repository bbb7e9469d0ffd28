"""Simulated workload ratings, for the demo and for tests. No real driver is behind them."""

import numpy as np

from roadjury.engine.arrays import Floats
from roadjury.engine.kinematics.motion import RATE_HZ, Motion

_TOP = 1000
_MEMORY_S = 8.0
_MOOD_STEP_S = 45.0
_SLIDER_STEP_S = 4.0


def simulate_workload(motion: Motion, time_s: Floats, driver_seed: int, trip_seed: int = 0) -> Floats:
    """Ratings from 0 to 1000 at `time_s`: manoeuvres and speed raise them, late, amid a wandering mood.

    One `driver_seed` is one temperament, so a model of one trip carries over to that driver's others.
    """
    cornering, pedals, pace = np.random.default_rng(driver_seed).uniform(0.6, 1.4, 3)
    demand = (
        0.55 * cornering * np.abs(motion.accel_lat_ms2)
        + 0.55 * pedals * np.abs(motion.accel_long_ms2)
        + 0.25 * pace * (motion.speed_ms / 30) ** 2
    )
    fading = np.exp(-np.arange(5 * _MEMORY_S * RATE_HZ) / (_MEMORY_S * RATE_HZ))
    felt = np.convolve(np.nan_to_num(demand), fading / fading.sum())[: len(demand)]
    moved_s = time_s // _SLIDER_STEP_S * _SLIDER_STEP_S
    knots_s = np.arange(0, time_s[-1] + _MOOD_STEP_S, _MOOD_STEP_S)
    mood = np.random.default_rng([driver_seed, trip_seed]).normal(0, 0.1, len(knots_s))
    level = np.interp(moved_s, motion.time_s, felt) + np.interp(moved_s, knots_s, mood)
    return np.round(_TOP * np.tanh(np.maximum(level, 0)), -1)
