"""The figures of docs/comparison.md, from the style paper's own Argoverse scenes and experts."""

from collections.abc import Iterable, Sequence
from dataclasses import astuple
from itertools import product
from pathlib import Path

import numpy as np
import pandas as pd
from scipy.signal import savgol_filter

from benchmarks.timing import SHARED_DATA
from roadjury.engine.arrays import Floats
from roadjury.engine.compare.clustering import CLUSTERINGS, cluster_styles
from roadjury.engine.compare.comparison import compare
from roadjury.engine.compare.methods import Group
from roadjury.engine.fuzzy.inference import infer
from roadjury.engine.fuzzy.rules import published_rule_base
from roadjury.engine.fuzzy.styles import STYLE_NAMES, classify
from roadjury.engine.fuzzy.type1 import infer_type1
from roadjury.engine.kinematics.motion import KMH_PER_MS, RATE_HZ, Filter
from roadjury.engine.kinematics.polynomials import Fit
from roadjury.engine.pipeline import MeasureSettings, measure
from roadjury.engine.style.profile import load_profile
from roadjury.engine.style.verdicts import Jury
from roadjury.engine.trips.loading import load_trips
from roadjury.sessions.panel.rating_import import read_panel

_ORDERS = (1, 2, 3)


def subject_positions(scene: Path) -> Floats:
    """Shape (2, n), as the authors take them: uncleaned, and assumed to be 0.1 s apart."""
    rows = pd.read_csv(scene, usecols=["OBJECT_TYPE", "X", "Y"])
    return rows.loc[rows["OBJECT_TYPE"] == "AGENT", ["X", "Y"]].to_numpy().T


def our_derivatives(positions: Floats) -> Floats:
    """Shape (orders, 2, n)."""
    return Fit(_ORDERS, savgol=True).derivatives(positions)[:, 0].swapaxes(0, 1)


def scipy_derivatives(positions: Floats) -> Floats:
    return np.array([savgol_filter(positions, 25, 3, order, 1 / RATE_HZ) for order in _ORDERS])


def authors_features(derivatives: Floats) -> list[float]:
    """The whole acceleration vector, split by whether speed rises; and jerk along the map's y axis."""
    speed, size = np.linalg.norm(derivatives[:2], axis=1)
    rising = np.diff(speed) >= 0
    means = [size[1:][chosen].mean() if chosen.any() else 0.0 for chosen in (rising, ~rising)]
    return [speed.mean(), *means, derivatives[2, 1].std()]


def _row(*cells: str | Iterable[str]) -> None:
    print("|", " | ".join(cell if isinstance(cell, str) else " | ".join(cell) for cell in cells), "|")


def _in_si(features: Floats) -> list[str]:
    return [f"{value:.2f}" for value in features / [KMH_PER_MS, 1, 1, 1]]


def recipe(scenes: Sequence[Path]) -> None:
    tracks = [subject_positions(scene) for scene in scenes]
    print(f"\nThe authors' recipe on {len(tracks)} scenes: mean features")
    for name, derive in (("SciPy's filter", scipy_derivatives), ("Our filter", our_derivatives)):
        means = np.mean([authors_features(derive(track)) for track in tracks], axis=0)
        _row(name, (f"{value:.2f}" for value in means))
    difference = max(np.abs(our_derivatives(track) - scipy_derivatives(track)).max() for track in tracks)
    print(f"Largest difference in any derivative: {difference:.1e}")


def comparison(scenes: Sequence[Path]) -> None:
    panel, settings = read_panel([SHARED_DATA / "panel"]), MeasureSettings(Filter.SAVGOL)
    logs = [trip for scene in scenes for trip in load_trips(scene)]
    trips = [measure(trip, settings)[1] for trip in logs]
    result = compare(trips, logs, settings, Jury(load_profile("published"), panel.rule_base), panel)
    print(f"\nFilters on {len(result.pool)} windows: mean features")
    for method in result.group(Group.FILTERS):
        _row(method.name, _in_si(method.statistics[-1, :, 0]))
    print("\nMethods: shares, same style, silhouette, Calinski-Harabasz, Davies-Bouldin")
    for method in result.methods:
        shares = (f"{share:.0%}" for share in (*method.shares, method.same_style_share))
        _row(method.name, shares, map(format, astuple(method.scores), (".2f", ".0f", ".2f")))


def beside_the_papers_tables(scenes: Sequence[Path]) -> None:
    """Mean features by style, by the authors' recipe, each beside the paper's in its Tables V and VI."""
    features = np.array([authors_features(our_derivatives(subject_positions(scene))) for scene in scenes])
    inputs, variables = features * [KMH_PER_MS, 1, 1, 1], load_profile("published").variables
    rules = published_rule_base().styles
    styles = {
        "type-2 panel": classify(infer(inputs, variables, rules).score),
        "type-1 panel": classify(infer_type1(inputs, variables, rules)),
        **{name.lower(): cluster_styles(features, name) for name in CLUSTERINGS},
    }
    table = pd.read_csv(SHARED_DATA.parent / "expected/paper-tables.csv")
    papers = table.set_index(["method", "style"]).sort_index(kind="stable")["mean"]
    print("\nMean features by style: scenes, then ours (the paper's)")
    for method, style in product(styles, range(len(STYLE_NAMES))):
        own, theirs = features[styles[method] == style], papers.loc[method, STYLE_NAMES[style]]
        ours = [f"{mean:.2f}" for mean in own.mean(axis=0)] if len(own) else ["–"] * len(theirs)
        cells = (f"{mine} ({other:.2f})" for mine, other in zip(ours, theirs, strict=True))
        _row(method.capitalize(), STYLE_NAMES[style], str(len(own)), cells)


if __name__ == "__main__":
    files = sorted((SHARED_DATA / "trips" / "argoverse1").glob("*.csv"))
    recipe(files)
    comparison(files)
    beside_the_papers_tables(files)
