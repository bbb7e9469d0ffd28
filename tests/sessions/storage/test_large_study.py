"""A study past the size that is held whole in memory. The tests lower that size."""

import os
import shutil

import numpy as np
import pytest
from hypothesis import given
from hypothesis.extra.numpy import array_shapes, arrays, scalar_dtypes

from roadjury.engine.errors import Cancelled, InputError
from roadjury.engine.simulate.drives import simulate_drive, write_plain_csv
from roadjury.sessions.storage import loading
from roadjury.sessions.storage.trip_arrays import get_arrays, pack_arrays, put_arrays, unpack_arrays
from roadjury.sessions.study import Study

NOISE = np.random.default_rng(0).random(50_000)


@pytest.fixture
def study(tmp_path, monkeypatch):
    monkeypatch.setattr(loading, "WHOLE_IN_MEMORY_BYTES", 0)
    write_plain_csv(simulate_drive(1, 60), tmp_path / "log.csv")
    with Study.create(tmp_path / "stick" / "study.roadjury") as study:
        study.trips.add(tmp_path / "log.csv")
        put_arrays(study.database, 1, "noise", {"values": NOISE})
    with Study.open(study.path) as study:
        study.tolerate_problems()
        yield study


def noise_in(path):
    return (get_arrays(Study.read(path).database, 1, "noise") or {}).get("values")


@given(arrays(scalar_dtypes(), array_shapes(min_side=0)))
def test_arrays_come_back_as_they_were(values):
    back = unpack_arrays(pack_arrays({"first": values, "second": NOISE[:3]}))
    assert (back["first"].dtype, back["first"].shape) == (values.dtype, values.shape)
    assert back["first"].tobytes() == values.tobytes() and np.array_equal(back["second"], NOISE[:3])


def test_its_arrays_stay_on_disk_and_go_with_their_trip(study):
    assert not study.database.query("SELECT * FROM blob")
    assert np.array_equal(get_arrays(study.database, 1, "noise")["values"], NOISE)
    (key,) = study.database.query("SELECT key FROM trip_arrays WHERE kind = 'noise'")[0]
    study.trips.remove([1])
    assert study.database.blob(key) is None


def test_its_backup_holds_the_panel_and_copies_no_trip(study):
    study.panel.add_expert("Simulated expert", [4] * 135)
    backup = study.backup("before merge")
    assert "panel only" in backup.name and backup.stat().st_size < NOISE.nbytes * 0.8
    assert (Study.read(backup).panel.panel().ratings == 4).all()


def test_saving_as_takes_everything_and_what_changes_meanwhile(study, tmp_path):
    def work_meanwhile(_):
        study.set_setting("once", 1)
        put_arrays(study.database, 1, "noise", {"values": -NOISE})

    study.save_as(tmp_path / "copy.roadjury", work_meanwhile)
    assert np.array_equal(noise_in(tmp_path / "copy.roadjury"), -NOISE)
    assert Study.read(tmp_path / "copy.roadjury").setting("once") == 1


def test_a_cancelled_save_leaves_no_file_and_the_study_at_work(study, tmp_path):
    def cancel(_):
        raise Cancelled

    with pytest.raises(Cancelled):
        study.save_as(tmp_path / "elsewhere" / "copy.roadjury", cancel)
    study.set_setting("later", 1)
    assert not list((tmp_path / "elsewhere").iterdir()) and Study.read(study.path).setting("later") == 1


@pytest.mark.skipif(os.name != "posix", reason="an open file cannot be removed here")
def test_a_removed_file_is_rescued_whole(study, tmp_path):
    shutil.rmtree(study.path.parent)
    study.panel.add_expert("Simulated expert", [4] * 135)
    assert study.has_unsaved_changes
    study.save_as(tmp_path / "rescued.roadjury")
    assert np.array_equal(noise_in(study.path), NOISE) and len(Study.read(study.path).panel.experts()) == 1


def test_judgements_outlive_a_wiped_disk_and_the_trips_can_be_read_again(study, tmp_path):
    study.path.write_bytes(bytes(1000))
    study.panel.add_expert("Simulated expert", [4] * 135)
    study.save_as(tmp_path / "rescued.roadjury")
    assert (Study.read(study.path).panel.panel().ratings == 4).all()
    (record,) = study.trips.records()
    with pytest.raises(InputError, match="Read its file again"):
        study.trips.measured(record)
    study.trips.add(tmp_path / "log.csv")
    assert len(study.trips.measured(record).windows) == 12
