from roadjury.engine.trips.trip import ColumnChoice, ReadOptions, Role
from roadjury.sessions.trips.mappings import recall, remember


def test_a_mapping_serves_files_with_the_same_columns_until_it_is_undone(tmp_path):
    first, alike, other = (tmp_path / name for name in ("a.csv", "b.csv", "c.csv"))
    first.write_text("t,pace\n0,1.5\n")
    alike.write_text("T;Pace\n5;2,5\n")
    other.write_text("t,pace,rpm\n0,1.5,9\n")
    options = ReadOptions({Role.SPEED: ColumnChoice("pace", "mph")})
    assert recall(first) is None
    remember(first, options)
    assert [recall(path) for path in (alike, other, tmp_path / "absent.csv")] == [options, None, None]
    remember(alike, ReadOptions())
    assert recall(first) is None
