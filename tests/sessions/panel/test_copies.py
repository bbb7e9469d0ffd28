import pandas as pd
import pytest

from roadjury.engine.fuzzy.rules import INPUTS, RULES
from roadjury.engine.panel.simulated import simulate_ratings
from roadjury.sessions.panel.rating_import import gather_ratings

FIRST, SECOND = simulate_ratings(2)


def write(path, ratings):
    path.parent.mkdir(exist_ok=True)
    pd.DataFrame(RULES, columns=INPUTS).assign(rating=ratings).to_csv(path, index=False)
    return path


@pytest.mark.parametrize(
    "name",
    [
        "rules_6 (1)",
        "rules_6(2)",
        "rules_6 - Copy",
        "Copy of rules_6",
        "rules_6 - Kopie (2)",
        "z",
        "z/rules_6",
    ],
)
def test_an_exact_copy_under_any_name_is_not_another_expert(tmp_path, name):
    files = write(tmp_path / "rules_6.csv", FIRST), write(tmp_path / f"{name}.csv", FIRST)
    gathered = gather_ratings(files if "z" in name else files[::-1])
    (expert,) = gathered.store.experts()
    assert expert.name.endswith("rules_6") and not gathered.refusals
    assert "is a copy of the ratings of" in str(gathered.notes[0])


def test_an_edited_copy_is_the_same_experts_and_its_changes_are_refused(tmp_path):
    write(tmp_path / "rules_6.csv", FIRST)
    write(tmp_path / "rules_6 (1).csv", [9, 9, *FIRST[2:]])
    gathered = gather_ratings([tmp_path])
    assert gathered.store.panel().ratings.tolist() == [FIRST.tolist()]
    assert "rules_6 (1).csv: 2 of its answers differ from those that rules_6" in str(gathered.refusals[0])


def test_two_experts_files_that_were_downloaded_under_one_name_are_two_experts(tmp_path):
    write(tmp_path / "ratings.csv", FIRST)
    write(tmp_path / "ratings (1).csv", SECOND)
    assert len(gather_ratings([tmp_path]).store.experts()) == 2


def test_experts_whom_a_table_names_may_agree_entirely(tmp_path):
    pd.DataFrame(RULES, columns=INPUTS).assign(Anna=FIRST, Ben=FIRST).to_csv(
        tmp_path / "both.csv", index=False
    )
    assert gather_ratings([tmp_path]).store.panel().names == ("Anna", "Ben")
