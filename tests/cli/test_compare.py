import pandas as pd
import pytest

from roadjury.engine.simulate.drives import simulate_drive, write_plain_csv


def test_the_tables_agree_with_analyse_and_a_bad_file_does_not_stop_them(roadjury, tmp_path):
    write_plain_csv(simulate_drive(0, 200, briskness=0.6), tmp_path / "good.csv")
    (tmp_path / "bad.csv").write_text("no,log\nat,all\n")
    result = roadjury("compare", tmp_path / "good.csv", tmp_path / "bad.csv", "--out", tmp_path / "out")
    assert result.exit_code == 1
    assert "bad.csv" in result.stderr
    assert "Single experts are not compared" in result.stderr

    roadjury("analyse", tmp_path / "good.csv", "--out", tmp_path / "out")
    methods, statistics, styles, windows = (
        pd.read_csv(tmp_path / "out" / f"{name}.csv")
        for name in ("methods", "statistics", "styles", "windows")
    )
    scored = windows.dropna(subset="score")
    assert styles["Type-2"].tolist() == scored["style"].tolist()
    assert methods.groupby("group").size().to_dict() == {"inference": 2, "filters": 4, "clustering": 5}
    speed = statistics.query("method == 'Type-1' and style == 'all' and feature == 'mean_speed_kmh'")
    assert speed["mean"].item() == pytest.approx(scored["mean_speed_kmh"].mean())


def test_a_single_window_is_compared_without_clustering(roadjury, shared, tmp_path):
    scene = min((shared / "data/trips/argoverse1").glob("*.csv"))
    ratings = sorted((shared / "data/panel").glob("*.csv"))
    result = roadjury("compare", scene, "--ratings", *ratings, "--out", tmp_path)
    assert result.exit_code == 0
    assert "Clustering is not compared" in result.stderr
    assert pd.read_csv(tmp_path / "methods.csv").query("group == 'experts'")["windows"].tolist() == [1] * 9
