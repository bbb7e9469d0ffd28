from types import SimpleNamespace

import pytest

from roadjury.engine.errors import InputError
from roadjury.sessions.casework.reviews import Decision, Review
from roadjury.sessions.study import Study


@pytest.fixture
def casework(tmp_path):
    (tmp_path / "log.csv").write_text("time_s,speed_kmh\n" + "".join(f"{s},50\n" for s in range(60)))
    with Study.create(tmp_path / "study.roadjury") as study:
        study.trips.add(tmp_path / "log.csv")
        yield study.casework


def episode(start_s, end_s, peak_s, cause="braking"):
    return SimpleNamespace(start_s=start_s, end_s=end_s, peak_s=peak_s, cause=cause)


@pytest.mark.parametrize(
    ("later", "is_dismissed"),
    [
        (episode(8, 20, 13), True),
        (episode(10, 15, 12, "swerving"), True),
        (episode(10, 40, 35), False),
        (episode(0, 60, 12, "speed"), False),
    ],
)
def test_a_review_follows_the_peak_that_was_seen_and_hides_no_other(casework, later, is_dismissed):
    casework.review(1, episode(10, 15, 12), decision="dismissed", reason="A deer")
    assert (casework.reviews_of(1, [later])[0].decision == Decision.DISMISSED) == is_dismissed


def test_of_two_episodes_under_one_old_review_each_can_be_changed_alone(casework):
    casework.review(1, episode(10, 40, 12), decision="confirmed")
    halves = [episode(10, 15, 12), episode(30, 40, 35)]
    undo = casework.review(1, halves[1], decision="")
    assert [each.decision for each in casework.reviews_of(1, halves)] == ["confirmed", ""]
    undo()
    assert [each.decision for each in casework.reviews_of(1, halves)] == ["confirmed", "confirmed"]


def test_parts_of_a_review_change_apart_and_are_undone_in_turn(casework):
    stop = episode(10, 15, 12)
    steps = [{"note": "Wet road"}, {"decision": "dismissed", "reason": "A deer"}, {"decision": "confirmed"}]
    undos = [casework.review(1, stop, **step) for step in steps]
    assert casework.reviews_of(1, [stop]) == [Review(Decision.CONFIRMED, "", "Wet road")]
    undos.pop()()
    assert casework.reviews_of(1, [stop]) == [Review(Decision.DISMISSED, "A deer", "Wet road")]


@pytest.mark.parametrize(
    "change", [{"decision": "dismissed", "reason": " "}, {"decision": "maybe"}, {"note": "x" * 10_001}]
)
def test_a_faulty_review_is_refused(casework, change):
    with pytest.raises(InputError):
        casework.review(1, episode(10, 15, 12), **change)
    assert not casework.reviewed_ids()


@pytest.mark.parametrize(
    ("driver", "day"), [("Nobody", "2026-03-04"), ("log", "03/04/2026"), ("log", "0001-01-01")]
)
def test_a_faulty_coaching_date_is_refused(casework, driver, day):
    with pytest.raises(InputError):
        casework.mark_coaching(driver, day)
