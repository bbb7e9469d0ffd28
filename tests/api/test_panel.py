import numpy as np
import pandas as pd
import pytest

import roadjury
from roadjury.engine.panel.rules_document import load_rules
from roadjury.engine.style.profile import load_profile


@pytest.mark.parametrize("quantifier", ["most", "0.3,0.8", (0.3, 0.8)])
def test_the_real_panel_gives_the_expected_rules_as_a_data_frame(shared, quantifier):
    result = roadjury.consensus(shared / "data" / "panel", quantifier=quantifier)
    both = result.rules.merge(pd.read_csv(shared / "expected" / "consensus.csv"))
    assert len(both) == 135 and both.value.to_numpy() == pytest.approx(both.most_value, abs=1e-8)
    assert (len(result.experts), len(result.rounds), len(result.ratings)) == (8, 1, 8 * 135)
    assert result.alpha == pytest.approx(0.5628, abs=5e-5) and result.exclusions.empty


def test_an_open_study_is_left_as_it_was_and_its_exclusions_are_told(tmp_path):
    study = roadjury.Study.create(tmp_path / "study.roadjury")
    study.profile = load_profile("published")
    study.panel.add_expert("Anna", np.full(135, 2))
    study.panel.exclude([study.panel.add_expert("Ben", np.full(135, 9))], "Guessed")
    result = roadjury.consensus(study, "most")
    assert study.panel.quantifier.name == "at least half"
    assert result.exclusions.reason.tolist() == ["Guessed"] and "left out" in result.notes[0]
    result.write(tmp_path / "out")
    assert load_rules(tmp_path / "out" / "rules.json").profile.name == "published"
    with pytest.raises(roadjury.InputError, match="given under the profile published"):
        roadjury.consensus(study, profile="road")


def test_a_bad_file_warns_and_no_ratings_at_all_raise(tmp_path):
    (tmp_path / "bad.csv").write_text("a,b\n1,2\n")
    with (
        pytest.warns(roadjury.RefusalWarning, match="bad.csv"),
        pytest.raises(roadjury.InputError, match="no ratings"),
    ):
        roadjury.consensus(tmp_path)
