"""No command writes over an input, a study or a pack, or leaks what it refused."""

import os
import shutil
import sys
import zipfile

import pandas as pd
import pytest

from roadjury import resources
from roadjury.engine.simulate.drives import simulate_drive, write_plain_csv
from roadjury.sessions.study import Study


@pytest.fixture
def log(tmp_path):
    write_plain_csv(simulate_drive(1, 900, rate_hz=1), tmp_path / "drive.csv")
    return tmp_path / "drive.csv"


@pytest.mark.parametrize("given", ["the file", "its folder", "another log"])
@pytest.mark.parametrize(
    ("command", "name"), [("analyse", "trips.csv"), ("workload", "levels.csv"), ("compare", "notes.csv")]
)
def test_a_log_with_the_name_of_a_result_is_kept(roadjury, log, command, name, given):
    namesake = shutil.copy(log, log.with_name(name))
    source = {"the file": namesake, "its folder": log.parent, "another log": log}[given]
    result = roadjury(command, source, "--out", log.parent)
    assert result.exit_code == 1 and "would replace it" in result.stderr
    assert namesake.read_bytes() == log.read_bytes()


def test_a_rating_table_called_rules_is_kept(roadjury, tmp_path):
    rules = pd.read_csv(resources.FOLDER / "published_rules.csv").iloc[:, :4]
    rules.assign(rating=5).to_csv(table := tmp_path / "rules.csv", index=False)
    before = table.read_bytes()
    for source in (table, tmp_path):
        assert "would replace it" in roadjury("consensus", source, "--out", tmp_path).stderr
    assert table.read_bytes() == before


@pytest.mark.parametrize("name", ["S.roadjury", "renamed.json"])
def test_a_study_is_kept_whatever_its_name(roadjury, log, name):
    Study.create(study := log.with_name(name)).close()
    before = study.read_bytes()
    assert "never writes over" in roadjury("calibrate", log, "--out", study).stderr
    assert study.read_bytes() == before


@pytest.mark.parametrize("kind", ["csv", "xlsx", "parquet"])
@pytest.mark.parametrize("folder", [".", "results"])
def test_a_rerun_into_a_folder_among_the_logs_skips_its_own_tables(roadjury, log, folder, kind):
    for _ in range(2):
        result = roadjury("analyse", log.parent, "--out", log.parent / folder, "--format", kind)
        assert result.exit_code == 0 and "Judged 1 trip" in result.stderr


def test_a_refused_member_of_a_zip_leaves_no_path_or_line_in_the_tables(roadjury, log, tmp_path):
    with zipfile.ZipFile(archive := tmp_path / "logs.zip", "w") as packed:
        packed.write(log, "drive.csv")
        packed.writestr("staff.csv", "Secret Name,Secret Street\n1,2\n3,4\n")
    assert "staff.csv" in roadjury("analyse", archive, "--out", tmp_path / "out").stderr
    (notes,) = pd.read_csv(tmp_path / "out/trips.csv").notes
    assert "Left out" in notes and "Secret" not in notes and str(tmp_path) not in notes


@pytest.mark.skipif(sys.platform != "linux", reason="other systems refuse such names")
def test_a_name_that_is_not_utf_8_is_judged(roadjury, log, tmp_path):
    log.rename(log.with_name(os.fsdecode(b"M\xfcller.csv")))
    assert roadjury("analyse", tmp_path, "--out", tmp_path / "out").exit_code == 0
    assert list(pd.read_csv(tmp_path / "out/trips.csv").trip) == ["M\ufffdller"]
