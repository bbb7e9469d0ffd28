import numpy as np
import pytest

from roadjury.engine.panel.agenda import draw_up_agenda, rule_usage
from roadjury.engine.panel.panel import Panel
from roadjury.engine.style.profile import load_profile


def panel_with(**votes_by_rule):
    ratings = np.full((2, 135), 9)
    for rule, votes in votes_by_rule.items():
        ratings[:, int(rule[1:])] = votes
    return Panel(("", ""), ("", ""), ratings)


def test_unrated_split_and_borderline_rules_come_first():
    agenda = draw_up_agenda(
        (panel := panel_with(r5=(0, 0), r7=(1, 6), r9=(6, 6))).votes, panel.rule_base.values
    )
    assert agenda.ranked_rules[:3].tolist() == [5, 7, 9]
    assert agenda.spread_steps[7] == 2.5
    assert agenda.boundary_steps[9] == pytest.approx(0.3)


def test_of_two_equal_rules_the_one_that_trips_fire_comes_first():
    usage = np.zeros(135)
    usage[9] = 0.4
    panel = panel_with(r7=(1, 6), r9=(1, 6))
    assert draw_up_agenda(panel.votes, panel.rule_base.values, usage).ranked_rules[:2].tolist() == [9, 7]


def test_usage_is_the_share_of_windows_that_fire_a_rule():
    inputs = np.array([[5.0, 1, 1, 1]] * 3000 + [[95.0, 9, 9, 15]] * 1000)
    usage = rule_usage(inputs, load_profile("published").variables)
    assert (usage[0], usage[134], usage.sum()) == (0.75, 0.25, 1)
