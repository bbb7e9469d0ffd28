import shutil
import sqlite3
from contextlib import closing

import numpy as np
import pytest

from roadjury.engine.errors import InputError
from roadjury.engine.style.profile import load_profile
from roadjury.engine.style.verdicts import judge
from roadjury.sessions.panel.clip_drawing import draw_check_round
from roadjury.sessions.panel.evidence import check_result
from roadjury.sessions.panel.packs import Pack, export_pack, merge_packs, read_returned_pack
from roadjury.sessions.panel.simulated import simulate_check_round
from roadjury.sessions.study import Study


def hand_out(study):
    export_pack(study.panel, study.panel.experts()[0], path := study.path.with_name("anna.rjpack"))
    return path


def rate(path, term):
    with Pack.open(path) as pack:
        for showing in pack.panel.check.showings(pack.expert):
            pack.panel.check.record(pack.expert, showing.id, term)
    return path


def merge(study, path):
    return merge_packs(study.panel, [read_returned_pack(study, path)])[0]


@pytest.mark.parametrize("profile", ["road", "published"])
def test_a_clip_shows_the_window_that_the_rules_judge_under_any_later_profile(driven, profile):
    assert draw_check_round(driven, 20, seed=0) == 20
    driven.profile, check = load_profile(profile), driven.panel.check
    verdicts = judge(driven.trips.measured(driven.trips.records()[0]).windows, driven.jury)
    for clip, source, inputs in zip(check.clips(), check.sources(), check.ratings([]).inputs, strict=True):
        (window,) = np.flatnonzero(np.isclose(verdicts.windows.start_s, source.start_s + clip.judged_s[0]))
        judged = (clip.time_s >= clip.judged_s[0] - 0.01) & (clip.time_s < clip.judged_s[1] - 0.01)
        assert clip.speed_kmh[judged].mean() == pytest.approx(verdicts.windows.features[window, 0], abs=0.1)
        assert inputs == pytest.approx(verdicts.inputs[window], nan_ok=True)


def test_each_expert_has_an_order_of_their_own_with_the_same_repeats(driven):
    draw_check_round(driven, 20, seed=0)
    anna, ben = ([s.id for s in driven.panel.check.showings(e)] for e in driven.panel.experts()[:2])
    assert anna != ben and sorted(anna) == sorted(ben) and len(set(anna)) == 23


def test_a_pack_has_the_clips_but_nothing_of_their_trip_or_of_other_experts(driven):
    simulate_check_round(driven)
    anna, path = driven.panel.experts()[0], hand_out(driven)
    inside = Pack.read(path).panel
    theirs, ours = inside.check.showings(anna), driven.panel.check.showings(anna)
    assert [(s.id, s.clip.speed_kmh.tolist()) for s in theirs] == [
        (s.id, s.clip.speed_kmh.tolist()) for s in ours
    ]
    assert inside.check.answered_counts() == {anna.id: 46}
    assert inside.check.source(theirs[0].id) is None and driven.panel.check.source(ours[0].id)
    for secret in (b"Secret", b"trip_id", b"features", b"start_s"):
        assert secret not in path.read_bytes()


def test_ratings_return_in_a_pack_once_and_a_later_change_stands(driven, monkeypatch):
    draw_check_round(driven, 20, seed=0)
    anna, check, path = driven.panel.experts()[0], driven.panel.check, rate(hand_out(driven), 3)
    assert merge(driven, path).new_count == 23
    monkeypatch.setattr("time.time_ns", lambda: 0)
    check.record(anna, first := check.showings(anna)[0].id, 8)
    assert merge(driven, path).new_count == 0
    assert check.answers(anna)[first] == 8 and check.progress(anna) == (23, 23)


def test_ratings_of_earlier_clips_are_kept_but_do_not_count_for_new_ones(driven):
    draw_check_round(driven, 20, seed=0)
    path = rate(hand_out(driven), 3)
    draw_check_round(driven, 20, seed=0)
    assert merge(driven, path).new_count == 23
    assert driven.panel.check.latest().number == 2 and driven.panel.check.answered_counts() == {}


def test_ratings_of_clips_that_a_copy_of_the_study_drew_are_left_out_with_a_note(driven, tmp_path):
    with Study.open(shutil.copy(driven.path, tmp_path / "copy.roadjury")) as copy:
        draw_check_round(copy, 20, seed=0)
        path = rate(hand_out(copy), 3)
    assert "did not draw" in str(merge(driven, path).note)


@pytest.mark.parametrize("signals", ["{", "[]", '{"speed_kmh": [1, "x"]}', '{"speed_kmh": [[1, 2], [3, 4]]}'])
def test_a_pack_with_a_damaged_clip_is_refused(driven, signals):
    draw_check_round(driven, 12, seed=0)
    with closing(sqlite3.connect(path := hand_out(driven), isolation_level=None)) as file:
        file.execute("UPDATE clip SET signals = ? WHERE place = 3", (signals,))
    with pytest.raises(InputError, match="damaged"):
        Pack.read(path)


def test_a_pack_with_one_term_throughout_is_found_and_a_later_round_is_admitted(driven):
    simulate_check_round(driven)
    merge(driven, rate(hand_out(driven), 5))
    result = check_result(driven.panel, driven.jury.rule_base)
    assert [check.is_erratic for check in result.experts] == [True, False, False, False]
    driven.panel.open_round([result.clips[0].rule])
    assert "may flatter" in str(list(check_result(driven.panel, driven.jury.rule_base).statements())[-1])


def test_without_trips_or_with_a_wild_count_nothing_is_drawn(driven):
    with pytest.raises(InputError, match="12 to 200"):
        draw_check_round(driven, 5000)
    driven.trips.remove([record.id for record in driven.trips.records()])
    with pytest.raises(InputError, match="only 0 clips"):
        draw_check_round(driven)
    assert driven.panel.check.latest() is None


def test_after_an_exclusion_the_agreement_with_that_expert_is_given_too(driven):
    simulate_check_round(driven)
    store, rules = driven.panel, driven.jury.rule_base
    before = check_result(store, rules)
    store.exclude(store.experts()[:1], "Disagreed")
    after = check_result(store, rules)
    assert before.rules_with_everybody is None
    assert after.everybody_with_each_other == before.experts_with_each_other != after.experts_with_each_other
    assert after.rules_with_everybody == before.rules_with_experts
