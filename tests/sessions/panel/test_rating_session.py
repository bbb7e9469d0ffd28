import numpy as np
import pytest

from roadjury.engine.panel.short_form import replay
from roadjury.engine.panel.simulated import simulate_ratings
from roadjury.sessions.panel.judgements import Answer, Kind
from roadjury.sessions.panel.protocol import CardSettings
from roadjury.sessions.panel.rating_session import RatingSession
from roadjury.sessions.study import Study


@pytest.fixture
def store(tmp_path):
    return Study.create(tmp_path / "study.roadjury").panel


def begun(store, name="Anna", is_short=False):
    session = RatingSession(store, store.add_expert(name))
    session.begin(is_short=is_short)
    return session


def rate_all(session, truth):
    seen = []
    while session.rule is not None:
        seen.append(session.rule)
        session.rate(truth[session.rule])
    return seen


def test_each_expert_meets_every_rule_once_in_an_order_of_their_own(store):
    truth = simulate_ratings(1)[0]
    first, second = (rate_all(begun(store, name), truth) for name in ("Anna", "Ben"))
    assert sorted(first) == sorted(second) == list(range(135))
    assert first != second
    assert (store.panel().ratings == truth).all()


def test_resumes_on_the_same_card(store):
    session = begun(store)
    session.rate(3)
    session.skip()
    session.skip()
    session.back()
    resumed = RatingSession(Study.read(store.study.path).panel, session.expert)
    assert (resumed.rule, resumed.progress()) == (session.rule, (1, 135))


def test_after_a_correction_the_cards_go_on_where_they_were(store):
    session = begun(store)
    first = session.rule
    session.rate(3)
    session.rate(4)
    third = session.rule
    session.back()
    session.back()
    session.rate(9)
    assert (session.answer(first).term, session.rule) == (9, third)


def test_undo_restores_the_answer_and_the_card_but_keeps_the_record(store):
    session = begun(store)
    rule = session.rule
    session.comment(rule, " Wet road? ")
    session.rate(0)
    assert session.answer(rule) == Answer(Kind.CANNOT_JUDGE, 0, "Wet road?")
    assert session.undo() == session.rule == rule
    assert session.answer(rule) == Answer(Kind.OPEN, 0, "Wet road?")
    assert len(store.log.select()) == 3
    assert not store.conflicts()


def test_time_left_follows_the_experts_pace_and_ignores_breaks(store, monkeypatch):
    session = begun(store)
    assert session.seconds_left() == 135 * 15
    for second in (1, 7, 13, 5000, 5006):
        monkeypatch.setattr("time.time_ns", lambda second=second: second * 10**9)
        session.rate(5)
    assert session.seconds_left() == 130 * 6


def test_short_form_proposals_count_only_once_accepted_and_are_recorded_as_such(store):
    session = begun(store, is_short=True)
    assert session.proposals() == {}
    truth = simulate_ratings(8)[0]
    assert sorted(rate_all(session, truth)) == np.flatnonzero(replay(truth)).tolist()
    proposals = session.proposals()
    assert (len(proposals), store.panel().votes.sum()) == (90, 45)
    corrected = next(iter(proposals))
    session.correct(corrected, 9 if proposals.pop(corrected) < 5 else 1)
    assert session.proposals() == proposals
    session.accept(range(135))
    assert np.bincount(session.kinds).tolist() == [0, 46, 89]
    session.undo()
    assert session.proposals() == proposals


def test_short_form_deals_another_card_for_each_one_passed_over(store):
    session = begun(store, is_short=True)
    session.skip()
    session.rate(0)
    assert len(rate_all(session, simulate_ratings(1)[0])) == 45
    assert len(session.proposals()) == 89


def test_short_form_ends_even_if_nothing_can_be_judged(store):
    session = begun(store, is_short=True)
    assert len(rate_all(session, np.zeros(135, int))) == 135
    assert session.proposals() == {}


def test_proposals_owe_nothing_to_other_experts(store):
    truth = simulate_ratings(1)[0]
    alone = begun(store, is_short=True)
    rate_all(alone, truth)
    proposals = alone.proposals()
    store.add_expert("Harsh", np.full(135, 9))
    later = begun(store, "Ben", is_short=True)
    rate_all(later, truth)
    assert later.proposals() == proposals
    assert later.feedback == {}


def test_requiring_the_full_form_ends_a_short_one_and_keeps_its_answers(store):
    truth, session = simulate_ratings(1)[0], begun(store, is_short=True)
    rate_all(session, truth)
    store.card_settings = CardSettings(requires_full_form=True)
    session = RatingSession(store, session.expert)
    session.begin(is_short=True)
    assert (session.progress(), session.proposals()) == ((45, 135), {})
    assert len(rate_all(session, truth)) == 90
