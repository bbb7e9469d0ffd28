import numpy as np
import pytest

from roadjury.engine.errors import InputError
from roadjury.engine.fuzzy.rules import published_rule_base
from roadjury.engine.panel.owa import PRESETS
from roadjury.sessions.panel.frozen import frozen_key
from roadjury.sessions.panel.judgements import Answer, Kind
from roadjury.sessions.panel.store import LIVE
from roadjury.sessions.study import Study


@pytest.fixture
def store(tmp_path):
    return Study.create(tmp_path / "study.roadjury").panel


def test_the_published_rules_judge_until_the_panel_has_answered_every_rule(store):
    anna = store.add_expert("Anna")
    store.log.record(anna.id, 1, dict.fromkeys(range(134), Answer(Kind.RATED, 3)))
    assert store.rule_base().label == published_rule_base().label
    store.log.record(anna.id, 1, {134: Answer(Kind.CANNOT_JUDGE)})
    assert store.in_use()[0] == LIVE


def test_an_unfinished_consensus_judges_when_chosen(store):
    store.log.record(store.add_expert("Anna").id, 1, {4: Answer(Kind.RATED, 3)})
    store.use_rule_base(LIVE)
    assert store.rule_base().values[4] == pytest.approx(3 / 9)
    assert np.isnan(store.rule_base().values).sum() == 134


def test_a_changed_rating_is_appended_and_survives_reopening(store):
    anna = store.add_expert("Anna", np.full(135, 2))
    store.log.record(anna.id, 1, {0: Answer(Kind.RATED, 8)})
    reopened = Study.read(store.study.path).panel
    assert [each.term for each in reopened.log.select("rule = 0")] == [2, 8]
    assert reopened.panel().ratings[0, :2].tolist() == [8, 2]


def test_a_later_answer_stands_even_if_the_clock_went_back(store, monkeypatch):
    anna = store.add_expert("Anna", np.full(135, 2))
    monkeypatch.setattr("time.time_ns", lambda: 0)
    store.log.record(anna.id, 1, {0: Answer(Kind.RATED, 8)})
    assert store.panel().ratings[0, 0] == 8


def test_what_a_failed_transaction_wrote_is_forgotten(store):
    anna = store.add_expert("Anna")
    with pytest.raises(ZeroDivisionError), store.study.transaction():
        store.log.record(anna.id, 1, {0: Answer(Kind.RATED, 8)})
        1 / store.panel().ratings[0, 1].item()
    store.log.record(anna.id, 1, {1: Answer(Kind.RATED, 3)})
    assert store.panel().ratings[0, :2].tolist() == [0, 3]


@pytest.mark.parametrize(("out", "back"), [("exclude", "include"), ("remove", "restore")])
def test_excluding_or_removing_an_expert_deletes_nothing(store, out, back):
    store.add_expert("Anna", np.full(135, 2))
    ben = store.add_expert("Ben", np.full(135, 9))
    getattr(store, out)([ben], "Guessed")
    assert store.rule_base().values[0] == pytest.approx(2 / 9)
    getattr(store, back)([ben])
    assert store.rule_base().values[0] == 1


def test_names_in_free_text_become_pseudonyms_but_other_words_stay(store):
    for name in ("Zoë van Dijk", "Anna Berg", "Anna Lind", "rules_6"):
        store.add_expert(name)
    text = "Zoe\u0308 and BERG met Anna Lind's van at Bergen; Anna sent rules_6.csv"
    hidden = "Expert 1 and Expert 2 met Expert 3's van at Bergen; an expert sent Expert 4.csv"
    assert store.name_hider()(text) == hidden


@pytest.mark.parametrize("name", ["  zoë ", "ZOE\u0308", "", "x" * 200])
def test_a_name_must_be_new_and_of_a_sensible_length(store, name):
    store.add_expert("Zoë")
    with pytest.raises(InputError, match="expert"):
        store.add_expert(name)


def test_a_frozen_rule_base_ignores_later_ratings_and_quantifiers(store):
    store.add_expert("Anna", np.full(135, 2))
    store.freeze("Spring")
    store.use_rule_base(frozen_key("Spring"))
    store.add_expert("Ben", np.full(135, 9))
    store.quantifier = PRESETS["most"]
    assert store.rule_base().name == "Spring"
    assert store.rule_base().values == pytest.approx(2 / 9)
    with pytest.raises(InputError, match="already"):
        store.freeze("spring")


def test_a_further_round_keeps_the_first_and_gives_anonymous_feedback(store):
    anna, ben = store.add_expert("Anna", np.full(135, 2)), store.add_expert("Ben", np.full(135, 9))
    store.log.record(ben.id, 1, {7: Answer(Kind.RATED, 9, "Too close")})
    assert store.open_round([7, 8]) == 2
    store.log.record(anna.id, 2, {7: Answer(Kind.RATED, 8), 8: Answer(Kind.CANNOT_JUDGE)})
    assert store.feedback(2)[7] == ((0, 1, 0, 0, 0, 0, 0, 0, 1), ("Too close",))
    assert store.panel(1).ratings[0, 6:9].tolist() == [2, 2, 2]
    assert store.panel().ratings[0, 6:9].tolist() == [2, 8, 0]
    assert [(v.expert.name, v.answer.comment, v.weight) for v in store.votes(7)] == [
        ("Ben", "Too close", 1),
        ("Anna", "", 0),
    ]


def test_a_latecomer_finishes_the_blind_round_first(store):
    store.add_expert("Anna", np.full(135, 2))
    store.open_round([7])
    late = store.add_expert("Late", np.arange(135) > 0)
    assert [store.round_for(expert) for expert in store.experts()] == [2, 1]
    store.log.record(late.id, 1, {0: Answer(Kind.CANNOT_JUDGE)})
    assert store.round_for(late) == 2
