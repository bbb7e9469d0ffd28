"""The commands against the style paper's method, written out here from its definitions. No outside data."""

from itertools import product

import numpy as np
import pandas as pd
import pytest

# Table II of the paper: each term's upper and lower trapezoid.
SPEED = {
    "very_slow": ((0, 0, 15, 25), (0, 0, 12, 20)),
    "slow": ((15, 25, 35, 45), (20, 28, 32, 40)),
    "normal": ((35, 45, 55, 65), (40, 48, 52, 60)),
    "fast": ((55, 65, 75, 85), (60, 68, 72, 80)),
    "very_fast": ((75, 85, 100, 100), (80, 88, 100, 100)),
}
ACCELERATION = {
    "small": ((0, 0, 2, 3.5), (0, 0, 1.5, 2.7)),
    "medium": ((2, 3.5, 5.5, 7), (2.7, 4, 5, 6.2)),
    "large": ((5.5, 7, 10, 10), (6.2, 7.5, 10, 10)),
}
JERK = {
    "small": ((0, 0, 4, 6), (0, 0, 3, 4.5)),
    "medium": ((3, 6, 10, 12.9), (4.5, 6.9, 9.1, 11.4)),
    "large": ((10, 12, 16, 16), (11.5, 13, 16, 16)),
}
VARIABLES = (SPEED, ACCELERATION, ACCELERATION, JERK)
CENTROIDS = np.array([[0.109950, 0.164595], [0.450287, 0.549713], [0.835405, 0.890050]])
RULES = pd.DataFrame(
    product(*VARIABLES), columns=["velocity", "acceleration", "deceleration", "lateral_jerk"]
)
FEATURES = ["mean_speed_kmh", "mean_accel_ms2", "mean_decel_ms2", "std_lateral_jerk_ms3"]


@pytest.fixture
def ratings(tmp_path):
    """Those of seven simulated experts, shape (7, 135). They are also written as tables."""
    rng = np.random.default_rng(3)
    ratings = (rng.integers(1, 10, 135) + rng.integers(-2, 3, (7, 135))).clip(1, 9)
    (tmp_path / "ratings").mkdir()
    for number, own in enumerate(ratings):
        table = RULES.assign(rating=own).sample(frac=1, random_state=number)
        table.to_csv(tmp_path / "ratings" / f"simulated expert {number}.csv", index=False)
    return ratings


def owa(ratings, a, b):
    shares = np.clip((np.arange(len(ratings) + 1) / len(ratings) - a) / (b - a), 0, 1)
    return np.diff(shares) @ np.sort(ratings / 9, axis=0)[::-1]


def trapezoid(x, a, b, c, d):
    return 1.0 if b <= x <= c else (x - a) / (b - a) if a < x < b else (d - x) / (d - c) if c < x < d else 0.0


def firing(row, side):
    """Each rule's strength on the upper (0) or lower (1) trapezoids, at height 1."""
    grades = [
        [trapezoid(x, *term[side]) for term in terms.values()]
        for x, terms in zip(row, VARIABLES, strict=True)
    ]
    return np.array([min(each) for each in product(*grades)])


def bounds(row, styles):
    """The least and greatest weighted mean of the consequents, by trying every corner of the firing box."""
    upper, lower = firing(row, 0), firing(row, 1)
    fired = np.flatnonzero(upper)
    corners = np.array(list(product((0, 1), repeat=len(fired))))
    weights = np.where(corners, upper[fired], 0.8 * lower[fired])
    weights = weights[weights.sum(axis=1) > 0]
    means = weights @ CENTROIDS[styles[fired]] / weights.sum(axis=1, keepdims=True)
    return means[:, 0].min(), means[:, 1].max()


@pytest.mark.parametrize(("a", "b"), [(0, 0.5), (0.3, 0.8), (0.5, 1)])
def test_the_consensus_is_the_ordered_weighted_average(roadjury, ratings, tmp_path, a, b):
    roadjury("consensus", tmp_path / "ratings", "--quantifier", f"{a},{b}", "--out", tmp_path / "out")
    found = RULES.merge(pd.read_csv(tmp_path / "out" / "rules.csv"))
    assert found.value.to_numpy() == pytest.approx(owa(ratings, a, b), abs=1e-6)


def test_the_published_profile_gives_the_exact_bounds_on_and_between_set_corners(roadjury, ratings, tmp_path):
    rng = np.random.default_rng(4)
    corners = [np.unique(list(terms.values())) for terms in VARIABLES]
    rows = [
        [rng.choice(own) if rng.random() < 0.5 else rng.uniform(0, own[-1]) for own in corners]
        for _ in range(150)
    ]
    pd.DataFrame(rows, columns=FEATURES).to_csv(features := tmp_path / "features.csv", index=False)
    out = tmp_path / "scores.csv"
    roadjury("infer", features, "--profile", "published", "--ratings", tmp_path / "ratings", "--out", out)
    styles = np.digitize(owa(ratings, 0, 0.5).round(9), [0.3, 0.7], right=True)
    expected = np.array([bounds(row, styles) for row in rows])
    assert pd.read_csv(out)[["score_low", "score_high"]].to_numpy() == pytest.approx(expected, abs=2e-6)
