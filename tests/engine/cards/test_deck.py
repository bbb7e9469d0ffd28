from dataclasses import replace
from itertools import pairwise
from pathlib import Path

import numpy as np
import pytest

from roadjury.engine.cards.deck import deck_for
from roadjury.engine.cards.presentation import Presentation
from roadjury.engine.cards.trace import Caption, Ink, Stroke, Trace
from roadjury.engine.cards.units import KMH, MPH
from roadjury.engine.fuzzy.rules import RULE_INDEX, RULE_LEVELS
from roadjury.engine.fuzzy.sets import Term
from roadjury.engine.languages import ENGLISH
from roadjury.engine.panel.clips import Clip
from roadjury.engine.style.profile import load_profile

FORMAT_1 = Path(__file__).parents[1] / "style" / "road_profile_format_1.json"
HARD_STOP = RULE_INDEX["normal", "small", "large", "small"]


def shown(profile="road", unit=KMH, limit_kmh=None):
    return Presentation(deck_for(load_profile(profile), unit, limit_kmh), unit, ENGLISH)


def test_strong_braking_with_light_acceleration_slows_the_car_and_says_so():
    presentation = shown()
    scene, facts = presentation.scene(HARD_STOP), presentation.facts(HARD_STOP)
    start, top, end = (round(3.6 * speed) for speed in scene.drive.speed_ms[[0, 25, -1]])
    assert top - start < 5 and top - end > 25
    assert facts[2].comparison == f"from {top} to {end} km/h in 2.0 s"
    assert [scene.caption(time_s).partition(", ")[2] for time_s in (0, 1, 4)] == [
        "",
        "light acceleration",
        "strong braking",
    ]
    marks = Trace(scene, 500, 300).marks()
    assert [m.text for m in marks if isinstance(m, Caption) and m.ink == Ink.TEXT] == list(
        map(str, (start, top, end))
    )
    *_, braking = (m for m in marks if isinstance(m, Stroke) and m.ink == Ink.BRAKING)
    assert all(later[1] > earlier[1] for earlier, later in pairwise(braking.points))


@pytest.mark.parametrize("profile", ["road", "published", FORMAT_1])
def test_the_speed_ends_higher_or_lower_as_the_stronger_pedal_says(profile):
    for card in shown(profile).deck.cards():
        _, accel, braking, _ = RULE_LEVELS[card.rule]
        assert [phase.is_braking for phase in card.drive.phases] in ([False, True], [True, False])
        if not card.missed_inputs:
            assert (card.drive.speed_ms[-1] - card.drive.speed_ms[0]) * (accel - braking) >= 0


def test_under_the_default_profile_a_stronger_word_is_always_a_larger_figure():
    values = np.array([card.values for card in shown().deck.cards()])
    for column, levels in zip(values.T, RULE_LEVELS.T, strict=True):
        for level in range(levels.max()):
            assert column[levels == level].max() < column[levels == level + 1].min()


@pytest.mark.parametrize("profile", ["road", FORMAT_1])
def test_the_practice_cards_are_as_gentle_and_as_harsh_as_any(profile):
    deck = shown(profile).deck
    sizes = np.array([card.values[1:] for card in deck.cards()])
    totals = (sizes / sizes.max(axis=0)).sum(axis=1)
    gentlest, harshest, between = totals[list(deck.practice_rules())]
    assert gentlest <= 1.1 * totals.min() and harshest >= 0.95 * totals.max()
    assert gentlest < between < harshest


def test_a_rule_beyond_a_cars_reach_says_which_word_its_drive_misses():
    rule = RULE_INDEX["very_slow", "small", "small", "large"]
    assert shown().warning(rule) == ""
    # At 11 km/h, full lock gives under 2 m/s² sideways.
    assert "falls short of “strong swerving”" in shown(limit_kmh=30).warning(rule)


def test_the_sign_follows_the_unit_and_the_facilitator_and_only_where_the_rules_use_it():
    presentations = shown(), shown(unit=MPH), shown(limit_kmh=90), shown("published", limit_kmh=90)
    assert [each.scene(0).limit for each in presentations] == [50, 30, 90, None]


@pytest.mark.parametrize("which", range(4))
def test_a_term_that_was_edited_down_to_nothing_still_has_a_card(which):
    profile = load_profile("published")
    variables = list(profile.variables)
    first, second, *rest = variables[which].terms
    wider = Term(second.name, (0, 0, *second.upper[2:]), (0, 0, *second.lower[2:]))
    variables[which] = replace(variables[which], terms=(Term(first.name, (0,) * 4, (0,) * 4), wider, *rest))
    presentation = Presentation(deck_for(replace(profile, variables=tuple(variables)), KMH), KMH, ENGLISH)
    assert "nan" not in str(presentation.facts(0))
    assert np.isfinite(presentation.scene(0).drive.path_m).all()


def test_a_clip_is_captioned_without_the_rules_words_and_ignores_jitter():
    speed_kmh = np.concatenate([50 + 0.2 * (np.arange(40) % 2), np.linspace(50, 0, 30), np.zeros(20)])
    scene = shown().clip_scene(Clip(speed_kmh, np.zeros(90), np.full(90, np.nan), (2, 7), None))
    assert [scene.caption(time_s) for time_s in (2, 4, 8)] == ["50 km/h", "50 km/h, braking", "0 km/h"]
    assert "Steering was not recorded" in [
        m.text for m in Trace(scene, 500, 300).marks() if isinstance(m, Caption)
    ]
    assert not scene.drive.path_m.imag.any()


def test_a_clips_figures_are_of_the_stretch_to_rate_alone():
    lead_in = np.arange(90) < 20
    clip = Clip(np.where(lead_in, 90, 40.0), np.where(lead_in, -8, -2.5), np.full(90, np.nan), (2, 7), None)
    assert dict(shown().clip_figures(clip)) == {
        "Speed": "40 km/h on average",
        "Acceleration": "up to 0.0 m/s²",
        "Braking": "up to 2.5 m/s²",
        "Swerving": "–",
    }
