from itertools import repeat

import numpy as np
import pytest

from roadjury.engine.compare import filters
from roadjury.engine.compare.comparison import compare
from roadjury.engine.compare.methods import Group
from roadjury.engine.errors import InputError
from roadjury.engine.fuzzy.rules import published_rule_base
from roadjury.engine.panel.panel import Panel
from roadjury.engine.pipeline import MeasureSettings, measure
from roadjury.engine.progress import ignore_progress
from roadjury.engine.simulate.drives import simulate_drive
from roadjury.engine.style.profile import load_profile
from roadjury.engine.style.verdicts import Jury
from roadjury.engine.trips.trip import Role

JURY, SETTINGS = Jury(load_profile("road"), published_rule_base()), MeasureSettings()
DRIVE = simulate_drive(0, 200, briskness=0.6)
TRIP = DRIVE.trip((Role.X, Role.Y, Role.SPEED), "drive")


def compared(trip=TRIP, panel=None, logs=()):
    return compare([measure(trip, SETTINGS)[1]], logs, SETTINGS, JURY, panel)


def notes(comparison):
    return " ".join(str(note) for _, note in comparison.notes)


def test_each_expert_is_judged_by_their_own_ratings_alone():
    ratings = np.array([[1] * 135, [9] * 135, [0] * 135])
    panel = Panel(("Ann", "Bo", "Cy"), ("Expert 1", "Expert 2", "Expert 3"), ratings)
    together, lenient, strict = compared(panel=panel).group(Group.EXPERTS)
    assert (lenient.name, lenient.shares.tolist(), lenient.same_style_share) == ("Expert 1", [1, 0, 0], 0)
    assert together.shares.tolist() == strict.shares.tolist() == [0, 0, 1]


def test_what_cannot_be_compared_is_said():
    comparison = compared()
    assert not comparison.group(Group.EXPERTS) + comparison.group(Group.FILTERS)
    assert "only the published panel's consensus" in notes(comparison)
    assert "Filters are not compared" in notes(comparison)


def test_filters_share_their_windows_and_unfiltered_swerving_is_the_largest():
    methods = compared(logs=[TRIP]).group(Group.FILTERS)
    jerks = {method.name: method.statistics[-1, 3, 0] for method in methods}
    assert len(methods) == 4
    assert len({len(method.style) for method in methods}) == 1
    assert jerks["No filter"] == max(jerks.values()) > 2 * jerks["Smoother"]


def test_filters_read_only_as_many_logs_as_their_limit_allows(monkeypatch):
    monkeypatch.setattr(filters, "MOST_HOURS", 60 / 3600)
    methods, trips = filters.compare_filters(repeat(TRIP), SETTINGS, JURY, ignore_progress)
    assert trips == 1
    assert 0 < len(methods[0].style) <= 12


def test_logs_without_swerving_are_clustered_on_the_other_features():
    comparison = compared(DRIVE.trip((Role.SPEED,), "speed only"))
    assert "lack swerving" in notes(comparison)
    assert all(method.counts.sum() == len(comparison.pool) > 20 for method in comparison.methods)
    assert comparison.group(Group.CLUSTERING)[1].scores.silhouette > 0


def test_no_scored_window_is_a_refusal():
    with pytest.raises(InputError, match="Nothing to compare"):
        compare([], [], SETTINGS, JURY, None)
