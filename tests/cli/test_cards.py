from pathlib import Path

import numpy as np
import pandas as pd
import pypdf
import pytest

from roadjury.engine.cards.deck import deck_for
from roadjury.engine.cards.units import KMH
from roadjury.engine.fuzzy.inference import firing
from roadjury.engine.fuzzy.rules import RULES, published_rule_base
from roadjury.engine.pipeline import MeasureSettings, measure_file
from roadjury.engine.style.profile import load_profile
from roadjury.engine.style.verdicts import Jury, judge
from roadjury.engine.trips.trip import ReadOptions
from roadjury.sessions.panel.protocol import CardSettings
from roadjury.sessions.study import Study

FORMAT_1 = Path(__file__).parents[1] / "engine" / "style" / "road_profile_format_1.json"


def pdf_text(folder):
    return " ".join(
        " ".join(page.extract_text() for page in pypdf.PdfReader(folder / "cards.pdf").pages).split()
    )


def assert_a_car_could_drive(path):
    """From the logged positions alone, which the analysis does not use where it has speed and heading."""
    log = pd.read_csv(path)
    velocity = np.diff(log.x_m + 1j * log.y_m) * 10
    assert np.abs(np.diff(velocity) * 10).max() < 9.9
    step_m = np.abs(velocity[1:] + velocity[:-1]) / 20
    assert (np.abs(np.angle(velocity[1:] / velocity[:-1])) / step_m).max() < 1 / 4.9
    assert np.abs(np.abs(velocity) * 3.6 - log.speed_kmh.rolling(2).mean()[1:]).max() < 0.1


@pytest.mark.parametrize(("name", "most_missed"), [("road", 0), ("published", 12), (FORMAT_1, 0)])
def test_each_cards_log_fires_its_own_rule_most_strongly_or_the_card_says_why_not(
    roadjury, tmp_path, name, most_missed
):
    result = roadjury("cards", "--profile", name, "--out", tmp_path)
    profile, missed = load_profile(name), []
    assert (result.exit_code, len(list(tmp_path.iterdir()))) == (0, 136)
    for rule, terms in enumerate(RULES):
        [trip] = measure_file(path := tmp_path / f"{'-'.join(terms)}.csv", ReadOptions(), MeasureSettings())
        verdicts = judge(trip.windows, Jury(profile, published_rule_base()))
        strengths = firing(verdicts.inputs, profile.variables).sum(axis=0).squeeze(axis=1)
        if strengths[rule] <= np.delete(strengths, rule).max():
            missed.append(path.name)
        assert verdicts.values[0] == pytest.approx(deck_for(profile, KMH).card(rule).values, abs=0.06)
        assert_a_car_could_drive(path)
    assert len(missed) <= most_missed
    assert all(each.startswith("very_slow-") for each in missed)
    assert [word for word in result.stderr.split() if word.endswith(".csv")] == missed
    text = pdf_text(tmp_path)
    assert (text.count("Sideways force"), text.count("A car can hardly do")) == (135, len(missed))


def test_a_studys_cards_have_its_briefing_and_limit_in_the_language_asked_for(roadjury, tmp_path):
    with Study.create(tmp_path / "study.roadjury") as study:
        study.panel.card_settings = CardSettings("<b>Dry</b> road & daylight", 80)
    roadjury("cards", "--study", study.path, "--language", "fr", "--out", tmp_path / "cards")
    text = pdf_text(tmp_path / "cards")
    assert "<b>Dry</b> road & daylight" in text and "Traduction automatique" in text
    assert text.count("limitation à 80 km/h") == 135
    assert set(pd.read_csv(tmp_path / "cards" / "very_fast-small-large-small.csv").speed_limit_kmh) == {80}


def test_earlier_cards_are_replaced_but_a_users_log_of_the_same_name_is_not(roadjury, tmp_path):
    assert [roadjury("cards", "--out", tmp_path).exit_code for _ in range(2)] == [0, 0]
    own = "time_s,speed_kmh\n" + "".join(f"{second},{30 + second % 7}\n" for second in range(60))
    (path := tmp_path / "slow-small-small-small.csv").write_text(own)
    assert roadjury("cards", "--out", tmp_path).exit_code == 1
    assert path.read_text() == own
