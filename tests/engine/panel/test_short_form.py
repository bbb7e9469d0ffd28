from dataclasses import replace

import numpy as np

from roadjury.engine.fuzzy.rules import RULE_LEVELS
from roadjury.engine.panel.panel import flipped_rules
from roadjury.engine.panel.short_form import propose, replay
from roadjury.sessions.panel.rating_import import read_panel


def test_the_real_experts_proposals_are_close_and_keep_the_consensus(shared):
    panel = read_panel([shared / "data" / "panel"])
    answered = np.array([replay(ratings) for ratings in panel.ratings])
    completed = replace(panel, ratings=np.array([propose(each) for each in answered]))
    errors = np.abs(completed.ratings - panel.ratings)[answered == 0]
    assert len(errors) == 8 * 90
    assert (errors <= 1).mean() >= 0.95
    assert len(flipped_rules(panel.rule_base, completed.rule_base)) <= 5


def test_an_expert_who_goes_by_the_worst_manoeuvre_is_understood():
    truth = 1 + 3 * RULE_LEVELS[:, 1:].max(axis=1) + RULE_LEVELS[:, 0] // 2
    assert (np.abs(propose(replay(truth)) - truth) <= 1).mean() >= 0.95


def test_an_expert_who_always_says_the_same_gets_that_proposed():
    assert (propose(replay(np.full(135, 4))) == 4).all()
