import pandas as pd
import pytest

from roadjury.engine.simulate.drives import simulate_drive, write_plain_csv


@pytest.fixture(scope="module")
def fleet(tmp_path_factory):
    folder = tmp_path_factory.mktemp("fleet")
    for seed in range(6):
        drive = simulate_drive(seed, 600, roads=["country"], briskness=0.6 * (seed % 2), rate_hz=1)
        write_plain_csv(drive, folder / f"trip{seed}.csv")
    return folder


@pytest.fixture
def labelled(roadjury, fleet, tmp_path):
    def run(rows):
        (tmp_path / "labels.csv").write_text("Trip;Label\n" + "\n".join(rows))
        return roadjury("calibrate", fleet, "--labels", tmp_path / "labels.csv", "--out", tmp_path / "p.json")

    return run


def test_analyse_and_infer_agree_under_the_calibrated_profile(roadjury, fleet, tmp_path):
    profile = tmp_path / "vans.json"
    assert roadjury("calibrate", fleet, "--out", profile).exit_code == 0
    roadjury("analyse", fleet, "--profile", profile, "--out", tmp_path)
    roadjury("infer", tmp_path / "windows.csv", "--profile", profile, "--out", tmp_path / "again.csv")
    assert set(pd.read_csv(tmp_path / "trips.csv")["profile"]) == {"fleet (vans)"}
    first, again = (pd.read_csv(tmp_path / name)["score"].to_numpy() for name in ("windows.csv", "again.csv"))
    assert again == pytest.approx(first, abs=1e-4)


def test_labels_give_the_separation_on_trips_left_out(labelled):
    result = labelled(["trip0;normal", "TRIP1.csv;Aggressive", "trip2;normal", "trip3;aggressive", "trip4;"])
    assert "on trips left out: AUC 1.00" in result.stdout
    assert "of the 2 labelled normal" in result.stdout


@pytest.mark.parametrize(
    ("row", "cause"),
    [
        ("trip9;normal", "not among the trips"),
        ("trip1;wild", "neither normal"),
        ("trip0;aggressive", "other label"),
    ],
)
def test_a_bad_label_is_refused_by_its_row_and_the_profile_is_still_written(labelled, tmp_path, row, cause):
    result = labelled(["trip0;normal", row])
    assert result.exit_code == 1
    assert "row 3" in result.stderr
    assert cause in result.stderr
    assert (tmp_path / "p.json").exists()
