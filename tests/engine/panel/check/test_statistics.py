from dataclasses import replace

import krippendorff
import numpy as np
import pytest

from roadjury.engine.fuzzy.inference import panel_value
from roadjury.engine.fuzzy.rules import RULE_LEVELS, RuleBase
from roadjury.engine.panel.check.experts import check_experts
from roadjury.engine.panel.check.ratings import ClipRatings
from roadjury.engine.panel.check.rules import check_rules, choose_quantifier
from roadjury.engine.panel.check.simulated import Fault, faulty_cards, simulate_clip_ratings
from roadjury.engine.panel.owa import PRESETS
from roadjury.engine.panel.panel import Panel
from roadjury.engine.panel.simulated import SOUND_VARIETY_STEPS, simulate_ratings
from roadjury.engine.style.profile import load_profile

VARIABLES = load_profile("published").variables
SEEDS = range(20)


def inputs_of(rules):
    """Inputs that fire these rules alone."""
    return np.array(
        [[v.terms[at].centre for v, at in zip(VARIABLES, RULE_LEVELS[r], strict=True)] for r in rules]
    )


def simulated(seed=0, faults=None, size=8):
    faults = faults or {}
    cards = faulty_cards(simulate_ratings(size, seed, SOUND_VARIETY_STEPS), faults)
    # Real driving is mostly gentle.
    weights = 0.45 ** RULE_LEVELS[:, 1:].sum(axis=1) * 0.7 ** RULE_LEVELS[:, 0]
    inputs = inputs_of(np.random.default_rng(seed).choice(135, 40, replace=False, p=weights / weights.sum()))
    first, repeats = simulate_clip_ratings(cards, inputs, VARIABLES, faults, seed=seed)
    repeats[:, 6:] = 0
    names = tuple(f"Expert {number + 1}" for number in range(size))
    return ClipRatings(inputs, VARIABLES, first, repeats), Panel(names, names, cards)


def test_both_alphas_are_those_of_the_krippendorff_package():
    ratings, panel = simulated()
    ratings.first[0, :5] = 0
    result = check_rules(ratings, panel.rule_base, panel)
    terms = np.where(ratings.first > 0, ratings.first, np.nan)
    by_rules = np.floor((9 * panel_value(ratings.inputs, VARIABLES, panel.rule_base.values)).round(6) + 0.5)
    for ours, theirs in (
        (result.experts_with_each_other.alpha, terms),
        (result.rules_with_experts.alpha, [np.tile(by_rules, 8), terms.ravel()]),
    ):
        assert ours.value == pytest.approx(krippendorff.alpha(theirs, level_of_measurement="ordinal"))
        assert ours.low < ours.value < ours.high
    assert result.lean_steps.value == pytest.approx(np.nanmean(by_rules - terms), abs=0.15)


def test_the_panels_own_rules_pass_and_shuffled_rules_fail():
    ratings, panel = simulated()
    own = check_rules(ratings, panel.combined_by(PRESETS["plain average"]), panel)
    shuffled = RuleBase("Shuffled", np.random.default_rng(0).permutation(panel.rule_base.values))
    assert own.headline.code == "panel.check_better"
    assert "less well" in str(check_rules(ratings, shuffled, panel).headline)


def test_the_clip_of_a_spoiled_rule_comes_first_and_names_that_rule():
    ratings, panel = simulated()
    clip = ratings.first.mean(axis=0).argmin()
    values, rule = panel.rule_base.values.copy(), ratings.rule_shares[:, clip].argmax()
    values[rule] = 1
    worst = check_rules(ratings, RuleBase("Spoiled", values), panel).clips[0]
    assert (worst.clip, worst.rule, worst.rules_value) == (clip, rule, pytest.approx(9))
    assert worst.experts_median == np.median(ratings.first[:, clip])


@pytest.mark.parametrize("name", ["at least half", "as many as possible"])
def test_the_quantifier_by_which_the_clips_were_rated_is_found(name):
    ratings, panel = simulated()
    panel = replace(panel, ratings=simulate_ratings(8), quantifier=PRESETS["most"])
    terms = np.rint(ratings.on_scale(panel.combined_by(PRESETS[name]).values)).astype(int)
    choice = choose_quantifier(replace(ratings, first=np.tile(terms, (8, 1))), panel)
    assert choice.scores[0].quantifier.name == name and choice.gain_steps.low > 0


def test_a_clip_is_scored_by_a_quantifier_that_was_chosen_without_it():
    """Half the clips favour each of two quantifiers, so leaving one out always picks the other."""
    cards = np.array([[3] * 135, [7] * 135])
    panel = Panel(("a", "b"), ("a", "b"), cards)
    terms = np.array([[7, 3] * 6])
    choice = choose_quantifier(ClipRatings(inputs_of(range(12)), VARIABLES, terms, 0 * terms), panel)
    assert choice.scores[0].error_steps == pytest.approx(2)
    assert choice.held_out_error_steps.value == pytest.approx(4)


@pytest.mark.parametrize(
    ("fault", "words", "fewest"),
    [
        (Fault.CARELESS, "careless", 19),
        (Fault.SEVERE, "harsher", 18),
        (Fault.BLIND, "ignores swerving on cards", 20),
        (Fault.BLIND_IN_CLIPS, "ignores swerving in clips", 16),
    ],
)
def test_a_known_fault_is_found(fault, words, fewest):
    checks = [check_experts(*simulated(seed, {2: fault}))[2] for seed in SEEDS]
    assert sum(any(words in str(finding) for finding in check.findings) for check in checks) >= fewest


def test_sound_experts_are_not_accused_even_beside_faulty_ones():
    faults = {0: Fault.CARELESS, 1: Fault.SEVERE, 2: Fault.BLIND}
    sound = [check for seed in SEEDS for check in check_experts(*simulated(seed))]
    sound += [check for seed in SEEDS for check in check_experts(*simulated(seed, faults))[3:]]
    assert sum(bool(check.findings) for check in sound) <= 0.02 * len(sound)


def test_an_expert_who_gives_every_clip_the_same_term_is_careless():
    ratings, panel = simulated()
    ratings.first[0], ratings.repeats[0, :6] = 5, 5
    assert list(map(str, check_experts(ratings, panel)[0].findings)) == ["clip ratings look careless"]


def test_an_experts_own_figures_are_mean_distances_in_steps():
    cards, terms = np.full((1, 135), 4), np.array([[4, 6] * 6])
    repeats = np.array([[5, 3] + [0] * 10])
    (check,) = check_experts(
        ClipRatings(inputs_of(range(12)), VARIABLES, terms, repeats), Panel(("a",), ("a",), cards)
    )
    assert (check.repeat_gap_steps, check.cards_gap_steps, check.findings) == (2, pytest.approx(1), [])


def test_nobody_is_said_to_ignore_swerving_in_clips_that_do_not_show_it():
    ratings, panel = simulated(faults={0: Fault.BLIND_IN_CLIPS})
    ratings.inputs[:, 3] = np.nan
    assert not any(3 in check.ignored_in_clips for check in check_experts(ratings, panel))


@pytest.mark.filterwarnings("error")
@pytest.mark.parametrize("size", [1, 2])
def test_one_or_two_experts_give_results_but_no_findings(size):
    ratings, panel = simulated(faults={0: Fault.SEVERE}, size=size)
    result = check_rules(ratings, panel.rule_base, panel)
    assert np.isfinite(result.rules_with_experts.alpha.value)
    assert ("nothing to compare" in str(result.headline)) == (size == 1)
    assert not any(check.findings for check in result.experts)


def test_too_few_rated_or_scored_clips_give_no_result():
    ratings, panel = simulated()
    assert check_rules(ratings, RuleBase("Unrated", np.full(135, np.nan)), panel) is None
    assert (
        check_rules(replace(ratings, first=ratings.first * (np.arange(40) < 9)), panel.rule_base, panel)
        is None
    )
