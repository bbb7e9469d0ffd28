import random

import numpy as np
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from roadjury.engine.errors import InputError
from roadjury.engine.fuzzy.rules import INPUTS, RULES
from roadjury.engine.panel.scale import term_label, term_name
from roadjury.engine.panel.simulated import simulate_ratings
from roadjury.sessions.export.table_files import write_table, write_workbook
from roadjury.sessions.panel.export import ratings_table, rules_table
from roadjury.sessions.panel.judgements import Answer, Kind
from roadjury.sessions.panel.rating_import import IfDifferent, import_delivery, read_panel
from roadjury.sessions.panel.rating_sources import holds_ratings, read_delivery
from roadjury.sessions.study import Study

TRUTH = simulate_ratings(3)
RULE_COLUMNS = {name: [terms[at] for terms in RULES] for at, name in enumerate(INPUTS)}
HEADER = "velocity,acceleration,deceleration,lateral_jerk,rating\n"


@pytest.fixture
def store(tmp_path):
    return Study.create(tmp_path / "study.roadjury").panel


def bring(store, *paths, choice=None):
    delivery = read_delivery(store.study, paths)
    assert delivery.refusals == []
    merged = import_delivery(store, delivery, lambda *_: choice or pytest.fail("no difference was expected"))
    return [each.new_count for each in merged]


@settings(max_examples=30)
@given(
    seed=st.integers(0, 999),
    separator=st.sampled_from(",;\t"),
    spell=st.sampled_from([str, "{}.0".format, "{:.2E}".format, term_name, term_label]),
    case=st.sampled_from([str.lower, str.upper, str.title]),
    gap=st.sampled_from("_ -"),
    encoding=st.sampled_from(["utf-8", "utf-8-sig", "utf-16"]),
    title=st.sampled_from(["", "My ratings\n\n"]),
)
def test_any_order_spelling_or_separator_gives_the_same_ratings(
    tmp_path_factory, seed, separator, spell, case, gap, encoding, title
):
    shuffle = random.Random(seed).sample
    rows = shuffle([[*terms, spell(term)] for terms, term in zip(RULES, TRUTH[0], strict=True)], 135)
    order = shuffle(range(5), 5)
    lines = [separator.join(row[at] for at in order) for row in [[*INPUTS, "driving_style"], *rows]]
    path = tmp_path_factory.mktemp("table") / "Zoë.csv"
    lines += [separator.join(["Mean" if at == 0 else "5.25" * (at == 4) for at in order])] * bool(title)
    path.write_text(title + case("\n".join(lines)).replace("_", gap), encoding=encoding)
    panel = read_panel([path])
    assert panel.names == ("Zoë",)
    assert (panel.ratings == TRUTH[0]).all()
    assert holds_ratings(path)


@pytest.mark.parametrize("suffix", [".csv", ".xlsx"])
def test_a_wide_table_has_an_expert_in_each_column(tmp_path, suffix):
    path = tmp_path / f"panel{suffix}"
    experts = dict(zip(["Anna", "Ben", "Cem"], TRUTH, strict=True))
    write_table(path, {"No": np.arange(135), **RULE_COLUMNS, **experts, "Mean": TRUTH.mean(axis=0)})
    panel = read_panel([path])
    assert panel.names == ("Anna", "Ben", "Cem")
    assert (panel.ratings == TRUTH).all()


def test_an_expert_on_another_scale_is_not_silently_left_out(tmp_path):
    write_table(tmp_path / "panel.csv", {**RULE_COLUMNS, "Anna": TRUTH[0], "Ben": ["rustig"] * 135})
    with pytest.raises(InputError, match='column "Ben" holds no ratings'):
        read_panel([tmp_path / "panel.csv"])


def test_a_workbook_may_have_a_sheet_for_each_expert(tmp_path):
    sheets = {name: {**RULE_COLUMNS, "rating": TRUTH[at]} for at, name in enumerate(["Anna", "Ben"])}
    write_workbook(tmp_path / "panel.xlsx", {"Notes": {"note": ["Spring"]}, **sheets})
    assert read_panel([tmp_path / "panel.xlsx"]).names == ("Anna", "Ben")


def test_every_problem_is_listed_with_its_row(tmp_path):
    path = tmp_path / "anna.csv"
    path.write_text(
        f"{HEADER}slow,small,small,small,calm\nquick,small,small,small,2\n\n"
        "slow,small,small,medium,10\nslow,small,small,small,3\nslow,small,small,large,4.5\n"
    )
    with pytest.raises(InputError) as refusal:
        read_panel([path])
    expected = [(3, '"quick"'), (5, '"10"'), (6, "row 2 answers the same rule"), (7, '"4.5"')]
    for line, (row, cause) in zip(str(refusal.value).splitlines(), expected, strict=True):
        assert f"anna.csv, row {row}," in line
        assert cause in line


def test_a_consensus_or_a_trip_is_not_taken_for_ratings(tmp_path, store):
    write_table(tmp_path / "rules.csv", rules_table(store.rule_base()))
    (tmp_path / "trip.csv").write_text("speed,accel,decel,jerk,rating\n" + "30,1,0,2,5\n" * 9)
    with pytest.raises(InputError, match="consensus"):
        read_panel([tmp_path / "rules.csv"])
    assert not holds_ratings(tmp_path / "trip.csv")


def test_files_of_one_name_in_two_folders_are_two_experts(tmp_path):
    for name, term in (("anna", 1), ("ben", 9)):
        write_table(tmp_path / name / "rules.csv", {**RULE_COLUMNS, "rating": [term] * 135})
    paths = [tmp_path / "anna", tmp_path / "ben" / "rules.csv", tmp_path / "anna" / "rules.csv"]
    assert read_panel(paths).names == ("anna rules", "ben rules")


@pytest.mark.parametrize(
    ("choice", "terms"),
    [(IfDifferent.KEEP, [2]), (IfDifferent.REPLACE, [7]), (IfDifferent.NEW_EXPERT, [2, 7])],
)
def test_a_table_that_contradicts_the_study_needs_a_decision(tmp_path, store, choice, terms):
    store.add_expert("Anna", np.full(135, 2))
    path = tmp_path / "anna.csv"
    path.write_text(f"{HEADER}very_slow,small,small,small,7\n")
    bring(store, path, choice=choice)
    assert store.panel().ratings[:, 0].tolist() == terms


@pytest.mark.parametrize("suffix", [".csv", ".xlsx"])
def test_exported_ratings_have_pseudonyms_and_import_whole(tmp_path, store, suffix):
    anna = store.add_expert("Anna", TRUTH[0])
    store.add_expert("Ben", TRUTH[1])
    store.open_round([3, 4])
    answers = {3: Answer(Kind.ACCEPTED_PROPOSAL, 5, "=1+1, <b>"), 4: Answer(Kind.CANNOT_JUDGE)}
    store.log.record(anna.id, 2, answers)
    write_table(path := tmp_path / f"ratings{suffix}", ratings_table(store))
    other = Study.create(tmp_path / "other.roadjury").panel
    assert bring(other, path) == [135, 135, 2]
    assert bring(other, path) == [0, 0, 0]
    assert other.panel().names == ("Expert 1", "Expert 2")
    assert (other.panel(1).ratings == TRUTH[:2]).all()
    assert {each.rule: each.answer for each in other.log.select("round = 2")} == answers


@pytest.mark.parametrize(
    "text",
    [
        "Tempo;Beschleunigen;Bremsen;Lenken;Bewertung\n"
        "sehr schnell;leicht;stark;mittel;eher ruhig als GEMÄSSIGT",
        "velocidad,aceleracion,frenada,giro,valoracion\n"
        "muy rapida,suave,fuerte,media,mas tranquilo que moderado",
        "Vitesse;Accélération;Freinage;Écart;Évaluation\ntrès rapide;léger;forte;moyen;plus calme que modéré",
        f"{HEADER}muito rápida,leve,forte,médio,2 mais calmo que moderado",
    ],
)
def test_a_table_may_use_the_cards_languages_with_or_without_accents(tmp_path, text):
    (path := tmp_path / "anna.csv").write_text(text, encoding="utf-8")
    [ratings] = read_panel([path]).ratings
    assert {RULES[rule]: ratings[rule] for rule in np.flatnonzero(ratings)} == {
        ("very_fast", "small", "large", "medium"): 2
    }


def test_a_flood_of_problems_is_cut_short(tmp_path):
    (path := tmp_path / "anna.csv").write_text(HEADER + "slow,small,small,small,12\n" * 1000)
    with pytest.raises(InputError, match="and 800 more problems"):
        read_panel([path])
