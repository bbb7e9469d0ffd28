import os
import shutil
import sqlite3
from contextlib import closing
from dataclasses import replace
from itertools import permutations
from pathlib import Path

import numpy as np
import pytest

from roadjury.engine.errors import InputError
from roadjury.sessions.panel.judgements import Answer, Kind
from roadjury.sessions.panel.packs import Pack, export_pack, file_for, merge_packs, read_returned_pack
from roadjury.sessions.panel.protocol import CardSettings
from roadjury.sessions.panel.rating_import import read_panel
from roadjury.sessions.panel.rating_session import RatingSession
from roadjury.sessions.study import Study


@pytest.fixture
def store(tmp_path):
    store = Study.create(tmp_path / "Spring panel.roadjury").panel
    store.add_expert("Anna")
    ben = store.add_expert("Benedikt", np.full(135, 9))
    store.log.record(ben.id, 1, {7: Answer(Kind.RATED, 9, "Far too close")})
    return store


def hand_out(store, name="anna.rjpack"):
    path = store.study.path.with_name(name)
    export_pack(store, store.expert_named("Anna"), path)
    return path


def rate(path, terms):
    with closing(Pack.open(path)) as pack:
        answers = {rule: Answer(Kind.RATED, term) for rule, term in terms.items()}
        pack.panel.log.record(pack.expert.id, pack.expert.invited_round, answers)
    return path


def merge(store, *paths):
    return [
        each.new_count for each in merge_packs(store, [read_returned_pack(store.study, p) for p in paths])
    ]


def test_a_first_round_pack_holds_nothing_of_anybody_else(store):
    path = hand_out(store)
    for secret in ("Benedikt", "Far too close", store.expert_named("Benedikt").id):
        assert secret.encode() not in path.read_bytes()
    assert Pack.read(path).panel.log.select() == []


def test_a_later_pack_has_the_panels_answers_without_names(store):
    merge(store, rate(hand_out(store), {7: 2}))
    store.open_round([7])
    path = hand_out(store, "second.rjpack")
    assert Pack.read(path).panel.feedback(2) == {7: ((0, 1, 0, 0, 0, 0, 0, 0, 1), ("Far too close",))}
    assert b"Benedikt" not in path.read_bytes()
    merge(store, rate(path, {7: 6}))
    assert [store.panel(round_).ratings[0, 7] for round_ in (1, 2)] == [2, 6]


def test_merging_twice_or_in_any_order_gives_the_same_study(store, tmp_path):
    early = rate(hand_out(store), {0: 1, 1: 2})
    late = rate(shutil.copy(early, tmp_path / "late.rjpack"), {0: 3, 2: 4})
    rival = rate(shutil.copy(early, tmp_path / "rival.rjpack"), {0: 5})
    outcomes = []
    for index, order in enumerate(permutations([early, late, rival])):
        copy = Study.open(shutil.copy(store.study.path, tmp_path / f"{index}.roadjury")).panel
        for path in (*order, order[0]):
            merge(copy, path)
        outcomes.append((copy.log.select(), copy.conflicts(), copy.panel().ratings[0, :3].tolist()))
    assert all(outcome == outcomes[0] for outcome in outcomes)
    assert outcomes[0][2] == [5, 2, 4]


def test_a_stale_pack_changes_nothing(store):
    path = rate(hand_out(store), {0: 1})
    assert merge(store, path) == [1]
    store.log.record(store.expert_named("Anna").id, 1, {0: Answer(Kind.RATED, 4)})
    assert merge(store, path) == [0]
    assert (store.panel().ratings[0, 0], store.conflicts()) == (4, [])


def test_rival_answers_are_a_conflict_until_settled(store):
    anna, path = store.expert_named("Anna"), rate(hand_out(store), {0: 1, 1: 6})
    store.log.record(anna.id, 1, {0: Answer(Kind.RATED, 4), 1: Answer(Kind.RATED, 6)})
    merge(store, path)
    assert [[rival.term for rival in conflict] for conflict in store.conflicts()] == [[1, 4]]
    store.log.record(anna.id, 1, {0: Answer(Kind.RATED, 1)})
    merge(store, path)
    assert (store.panel().ratings[0, 0], store.conflicts()) == (1, [])


def test_a_pack_of_another_study_or_profile_is_refused_by_name(store, tmp_path):
    path = hand_out(store)
    with pytest.raises(InputError, match=r"anna\.rjpack.*another study, “Spring panel”"):
        read_returned_pack(Study.create(tmp_path / "other.roadjury"), path)
    before = store.study.profile
    store.study.profile = replace(before, name="fleet")
    with pytest.raises(InputError, match=f"profile {before.name} .*now has fleet"):
        read_returned_pack(store.study, path)


def run_sql(statement):
    def damage(path):
        with closing(sqlite3.connect(path, isolation_level=None)) as file:
            file.execute(statement)

    return damage


@pytest.mark.parametrize(
    ("damage", "cause"),
    [
        (lambda path: path.write_bytes(path.read_bytes()[:-3000]), "damaged"),
        (lambda path: path.write_bytes(b""), "not a RoadJury expert pack"),
        (lambda path: path.write_text("velocity,rating\n" * 99), "not a RoadJury expert pack"),
        (
            lambda path: shutil.copy(path.with_name("Spring panel.roadjury"), path),
            "not a RoadJury expert pack",
        ),
        (lambda path: os.truncate(path, 2**25 + 1), "larger than the 32 MiB"),
        (run_sql("PRAGMA user_version = 99"), "newer RoadJury"),
        (run_sql("UPDATE judgement SET term = 7"), "damaged"),
        (run_sql("UPDATE setting SET value = '{' WHERE key = 'profile'"), "damaged"),
        (run_sql("UPDATE expert SET removed = 1"), "damaged"),
    ],
)
@pytest.mark.parametrize("load", [Pack.open, Pack.read])
def test_a_truncated_foreign_newer_or_damaged_pack_is_refused_untouched(store, damage, cause, load):
    path = rate(hand_out(store), {0: 1})
    damage(path)
    before = path.read_bytes()
    with pytest.raises(InputError, match=rf"anna\.rjpack.*{cause}"):
        load(path)
    assert path.read_bytes() == before


def test_a_pack_of_format_1_opens_whole():
    pack = Pack.read(Path(__file__).parents[1] / "fixtures" / "format_1.rjpack")
    session = RatingSession(pack.panel, pack.expert)
    assert (pack.study_name, pack.expert.name) == ("Simulated study", "Simulated expert 1")
    assert (pack.profile.name, session.round, session.rules, session.rule) == ("published", 2, [1, 2, 3], 2)
    assert session.ratings[:5].tolist() == [1, 7, 3, 0, 0]
    assert session.answer(1) == Answer(Kind.RATED, 7, "Schön ruhig")
    assert session.feedback[2] == ((0, 0, 1, 0, 0, 0, 0, 0, 1), ("Too close",))


def test_a_new_pack_never_takes_the_place_of_an_old_one(store, tmp_path):
    expert = store.add_expert('A/B: "C"')
    first = file_for(expert, store, tmp_path, ".rjpack")
    export_pack(store, expert, first)
    assert first.name == "Spring panel - A_B_ _C_ - round 1.rjpack"
    assert not file_for(expert, store, tmp_path, ".rjpack").exists()


def test_packs_make_a_panel_with_or_without_their_study_and_change_neither(store):
    path = rate(hand_out(store), {0: 1})
    before = store.study.path.read_bytes()
    assert read_panel([path]).names == ("Anna",)
    assert read_panel([path, store.study.path]).ratings[:, 0].tolist() == [1, 9]
    assert store.study.path.read_bytes() == before


def test_a_pack_of_format_1_still_merges(tmp_path):
    pack = Pack.read(Path(__file__).parents[1] / "fixtures" / "format_1.rjpack")
    study = Study.untitled(tmp_path / "study.roadjury")
    study.set_setting("id", pack.id)
    study.profile = pack.profile
    merge(study.panel, pack.path)
    assert study.panel.panel().ratings[0, :5].tolist() == [1, 7, 3, 0, 0]
    assert study.panel.experts()[0].is_simulated


def test_the_card_settings_travel_and_the_facilitators_notes_do_not(tmp_path):
    store = Study.create(tmp_path / "study.roadjury").panel
    store.card_settings = settings = CardSettings("Assume a dry road", 80, True)
    store.describe(store.add_expert("Anna", is_simulated=True), background="Failed twice", consent="Oral")
    path = rate(hand_out(store), {0: 1})
    pack = Pack.read(path)
    assert (pack.panel.card_settings, pack.expert.is_simulated) == (settings, True)
    assert b"Failed twice" not in path.read_bytes()
    assert read_panel([path]).names == ("Anna",)

    store.card_settings = replace(settings, road_limit_kmh=30)
    with pytest.raises(InputError, match=r"80 km/h road.*30 km/h road"):
        merge(store, path)
    store.card_settings = settings
    merge(store, path)
    with pytest.raises(InputError, match="can no longer change"):
        store.card_settings = CardSettings()


@pytest.mark.parametrize("is_held_first", [True, False])
def test_a_held_back_comment_reaches_no_pack(store, is_held_first):
    merge(store, rate(hand_out(store), {7: 2}))
    steps = [lambda: store.hold_comment(7, "Far too close"), lambda: store.open_round([7])]
    for step in steps if is_held_first else steps[::-1]:
        step()
    assert b"Far too close" not in hand_out(store, "second.rjpack").read_bytes()
    store.hold_comment(7, "Far too close", held=False)
    assert store.feedback(2)[7].comments == ("Far too close",)
