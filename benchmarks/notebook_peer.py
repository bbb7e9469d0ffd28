"""The job as a user would write it in a notebook, with pandas, SciPy and ex-fuzzy: FOLDER OUT.

It knows its columns and units, cleans nothing, and gives no percentiles or explanations.
"""

import sys
from dataclasses import replace
from pathlib import Path

import numpy as np
import pandas as pd
from ex_fuzzy import centroid
from scipy.signal import savgol_filter

from benchmarks.peers import ex_fuzzy_system
from roadjury.engine.fuzzy.rules import published_rule_base
from roadjury.engine.style.profile import load_profile


def window_features(log: pd.DataFrame) -> pd.DataFrame:
    log = log.dropna(subset="speed_kmh")
    speed_ms = log.speed_kmh.to_numpy() / 3.6
    accel = savgol_filter(speed_ms, 5, 3, deriv=1)
    jerk = np.zeros(len(log))
    if "latitude" in log:
        east = log.longitude.bfill().ffill() * np.cos(np.radians(log.latitude.mean()))
        heading = np.unwrap(np.arctan2(np.gradient(log.latitude.bfill().ffill()), np.gradient(east)))
        jerk = savgol_filter(speed_ms * np.gradient(heading), 5, 3, deriv=1)
    signals = log.assign(accel=np.where(accel > 0, accel, np.nan), decel=np.where(accel < 0, -accel, np.nan))
    windows = signals.assign(jerk=jerk).groupby(log.time_s // 5)
    features = windows.agg({"speed_kmh": "mean", "accel": "mean", "decel": "mean", "jerk": "std"}).fillna(0)
    return features[features.speed_kmh >= 2]


def main(folder: Path, out: Path) -> None:
    # ex-fuzzy iterates until two results are equal, which for some inputs needs them rounded. It also needs
    # some lower membership above zero, so the lower sets get the upper corners.
    exact = centroid.center_of_masses
    centroid.center_of_masses = lambda values, weights: round(float(exact(values, weights)), 9)
    variables = [
        replace(variable, terms=tuple(replace(term, lower=term.upper) for term in variable.terms))
        for variable in load_profile("published").variables
    ]
    infer = ex_fuzzy_system(variables, published_rule_base().styles)
    trips = {path.stem: window_features(pd.read_csv(path)) for path in sorted(folder.iterdir())}
    windows = pd.concat(trips, names=["trip", "window"])
    inputs = windows.to_numpy().clip(1e-3, [variable.top - 1e-3 for variable in variables])
    windows["score"] = infer(inputs).mean(axis=1)
    windows.to_csv(out / "windows.csv")
    windows[windows.score > 0.7].to_csv(out / "episodes.csv")
    windows.groupby("trip").score.mean().to_csv(out / "trips.csv")


if __name__ == "__main__":
    main(*map(Path, sys.argv[1:]))
