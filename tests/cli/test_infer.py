import pandas as pd
import pytest

HEADER = "mean_speed_kmh,mean_accel_ms2,mean_decel_ms2,std_lateral_jerk_ms3"


@pytest.fixture
def infer(roadjury, tmp_path):
    def run(text, *options):
        (tmp_path / "in.csv").write_text(text)
        result = roadjury("infer", tmp_path / "in.csv", "--out", tmp_path / "out.csv", *options)
        return result, pd.read_csv(tmp_path / "out.csv") if (tmp_path / "out.csv").exists() else None

    return run


def test_the_published_profile_gives_the_expected_results(infer, shared):
    path = shared / "expected/inference.csv"
    expected, (_, table) = pd.read_csv(path), infer(path.read_text(), "--profile", "published")
    pd.testing.assert_frame_equal(table, expected, atol=1e-4)


def test_speed_is_judged_against_the_rows_limit_then_the_option_then_an_estimate(infer):
    rows = f"{HEADER},speed_limit_kmh\n80,0,0,0,50\n80,0,0,0,\n"
    assert infer(rows)[1]["style"].tolist() == ["aggressive", "moderate"]
    assert infer(rows, "--speed-limit", 160)[1]["style"].tolist() == ["aggressive", "calm"]
    assert "estimated" in infer(f"{HEADER}\n80,0,0,0\n")[0].stderr


def test_another_ordinary_spelling_gives_the_same_table(infer):
    plain = infer(f"{HEADER}\n52.5,1.5,0.25,0.5\n")[1]
    other = infer(f"Windows\n\n{HEADER.upper().replace(',', ';')}\n52,5;1,5;0,25;0,5\n\n")[1]
    pd.testing.assert_frame_equal(other, plain)


def test_bad_rows_are_named_and_left_unscored_while_the_rest_is_written(infer):
    result, table = infer(f"{HEADER}\n50,0,0,0\n50,0,-2,0\n50,0,0,lots\n50,0,0,\n,,1,1\n")
    assert result.exit_code == 1
    assert 'data row 2, column "mean_decel_ms2"' in result.stderr
    assert 'data row 3, column "std_lateral_jerk_ms3"' in result.stderr
    assert (
        table["score"].notna().tolist()
        == table["style"].notna().tolist()
        == [True, False, False, True, False]
    )


def test_a_missing_column_is_named(infer):
    result, table = infer("mean_speed_kmh,mean_accel_ms2,mean_decel_ms2\n1,1,1\n")
    assert (result.exit_code, table) == (1, None)
    assert "no column std_lateral_jerk_ms3" in result.stderr


def test_the_input_is_never_overwritten(roadjury, tmp_path):
    path = tmp_path / "in.csv"
    path.write_text(text := f"{HEADER},note\n50,0,0,0,mine\n")
    assert roadjury("infer", path, "--out", path).exit_code == 1
    assert path.read_text() == text
