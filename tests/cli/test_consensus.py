import csv
import json

import numpy as np
import pytest

from roadjury.engine.fuzzy.rules import INPUTS, RULE_INDEX, published_rule_base
from roadjury.engine.panel.owa import PRESETS
from roadjury.sessions.study import Study


def rules_in(path):
    with path.open(encoding="utf-8", newline="") as file:
        rows = list(csv.DictReader(file))
    return sorted(rows, key=lambda row: RULE_INDEX[tuple(row[name] for name in INPUTS)])


@pytest.mark.parametrize(
    ("name", "quantifier"),
    [("at_least_half", "0,0.5"), ("most", "0.3,0.8"), ("as_many_as_possible", "0.5,1")],
)
def test_the_real_panels_consensus_is_the_expected_one(roadjury, shared, tmp_path, name, quantifier):
    tables = sorted((shared / "data" / "panel").glob("*.csv"))
    assert roadjury("consensus", *tables, "--quantifier", quantifier, "--out", tmp_path).exit_code == 0
    ours, expected = rules_in(tmp_path / "rules.csv"), rules_in(shared / "expected" / "consensus.csv")
    for row, wanted in zip(ours, expected, strict=True):
        assert float(row["value"]) == pytest.approx(float(wanted[f"{name}_value"]), abs=1e-8)
        assert row["style"] == wanted[f"{name}_style"]


def test_the_real_panel_gives_the_built_in_rules_and_its_known_statistics(roadjury, shared, tmp_path):
    assert roadjury("consensus", shared / "data" / "panel", "--out", tmp_path).exit_code == 0
    assert [float(row["value"]) for row in rules_in(tmp_path / "rules.csv")] == list(
        published_rule_base().values
    )
    found = json.loads((tmp_path / "panel.json").read_text(encoding="utf-8"))
    experts = found["experts"]
    assert found["alpha"] == pytest.approx(0.5628, abs=5e-5)
    assert found["alpha_low"] < found["alpha"] < found["alpha_high"]
    assert found["rules"] == {"calm": 5, "moderate": 43, "aggressive": 87, "unrated": 0}
    assert found["rules_spanning_four_steps"] == 86
    assert [each["rules_changed_without"] for each in experts] == [9, 6, 5, 5, 3, 10, 6, 6]
    assert [each["reversals"] for each in experts] == [22, 36, 6, 31, 5, 0, 3, 75]
    assert sorted(round(each["mean_rating"], 2) for each in experts)[::7] == [3.91, 6.77]


def test_a_study_brings_its_quantifier_and_keeps_its_names_private(roadjury, tmp_path):
    store = Study.create(tmp_path / "study.roadjury").panel
    store.add_expert("Anna", np.full(135, 2))
    store.add_expert("Ben", np.full(135, 9))
    store.quantifier = PRESETS["as many as possible"]
    assert roadjury("consensus", store.study.path, "--out", tmp_path).exit_code == 0
    assert rules_in(tmp_path / "rules.csv")[0]["value"] == "0.222222222"
    assert "Anna" not in (tmp_path / "panel.json").read_text(encoding="utf-8")


def test_a_bad_file_is_refused_and_the_rest_is_written(roadjury, tmp_path):
    (tmp_path / "good.csv").write_text(
        "speed,acceleration,braking,swerving,rating\nslow,light,light,light,9\n"
    )
    (tmp_path / "bad.csv").write_text("a,b\n1,2\n")
    result = roadjury("consensus", tmp_path, tmp_path / "gone.csv", "--out", tmp_path / "out")
    assert result.exit_code == 1
    assert "bad.csv: it has no column called velocity" in result.stderr
    assert "gone.csv" in result.stderr
    assert [row["style"] for row in rules_in(tmp_path / "out" / "rules.csv")][26:29] == ["", "aggressive", ""]
    assert json.loads((tmp_path / "out" / "panel.json").read_text())["alpha"] is None


def test_a_backward_quantifier_is_wrong_usage(roadjury, tmp_path):
    assert roadjury("consensus", "any.csv", "--quantifier", "0.8,0.3", "--out", tmp_path).exit_code == 2
